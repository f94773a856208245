"""Three or more classes: the heatmap and the dearest confusions."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from generator.cases import Floats
from generator.evaluation.analyses.classes import Confusion, Excerpt, excerpt
from generator.figures.figure import Bar, Block, Cell, Figure, Folded, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, joined, named, number, percent, sentence, shortened
from generator.wording.words import Words

# As many columns as fit a phone. Beyond that, the classes with the dearest confusions stand for the rest.
_MOST_IN_HEATMAP, _MOST_LISTED = 10, 10
_LONGEST_HEADER, _LONGEST_NAME, _LETTERS_ACROSS = 14, 80, 36


@dataclass(frozen=True)
class Heat(Table):
    """Its widths are counted in digits. The page needs them to lay it out without shortening a number."""

    @property
    def column_widths(self) -> list[float]:
        """A comma is half a digit wide, and so is the gap between two cells."""
        texts = [[cell.text for cell in row if isinstance(cell, Cell)] for row in self.rows]
        widths = np.array([[len(text) - text.count(",") / 2 for text in row] for row in texts])
        return list(np.maximum(widths.max(0), 2) + 0.5)

    @property
    def name_width(self) -> int:
        return max(len(text) for text in (self.headers[0], *(str(row[0]) for row in self.rows)))

    @property
    def is_upright(self) -> bool:
        longest = max(map(len, self.headers[1:]))
        return longest > 2 and (longest + 1) * len(self.headers) > _LETTERS_ACROSS


def heatmap(study: Scored, words: Words) -> Figure:
    dearest = study.by_class.confusions
    found = excerpt(study.evaluation, dearest, _MOST_IN_HEATMAP)
    names = [study.dataset.classes[code] for code in found.shown]
    body: list[Block] = [_heat(found.counts, names, "Counts. Rows are what happened, columns what was said.")]
    if len(names) < len(study.dataset.classes):
        body.append(Text(_left_out(study, found), "note"))
    body += [
        Folded("As a share of each row", [_heat(found.shares(1), names, "Per cent of what happened.", _per_cent)]),
        Folded("As a share of each column", [_heat(found.shares(0), names, "Per cent of what was said.", _per_cent)]),
        Folded("By cost", [_heat(found.bills, names, "The bill for each confusion.")]),
    ]
    right, size = study.evaluation.best.counts.trace(), study.cases.size
    phrases = [f"{words.money(each.bill)} comes from {_in_words(study, each)}" for each in dearest[:3]]
    told = "; ".join(phrases if len(joined(phrases)) <= 3 * _LONGEST_NAME else phrases[:1])
    bill, who = words.money(study.evaluation.bill()), sentence(study.names.who(study.chosen))
    cost = f"The bill is {bill}. Of that, {told}." if told else f"No mistake cost anything: the bill is {bill}."
    title = f"{who} got {number(right)} of {words.cases(size)} right ({percent(right / size, size)})"
    return Figure("matrix", title, body, cost)


def confusions(study: Scored, words: Words) -> Figure | None:
    if not (listed := study.by_class.confusions[:_MOST_LISTED]):
        return None
    rows: list[Row] = []
    for each in listed:
        bar = Cell(words.money(each.bill), bar=Bar(each.bill / listed[0].bill, tone="miss"))
        rows.append([sentence(_in_words(study, each)), bar, f"{number(each.cases)} × {number(each.price)}"])
    part, bill = sum(each.bill for each in listed), study.evaluation.bill()
    these = "This confusion makes" if len(listed) == 1 else f"These {len(listed)} confusions make"
    cost = f"{these} {words.money(part)} of the {words.money(bill)} ({percent(part / bill)})."
    if unlisted := study.by_class.costly_confusions - len(listed):
        cost += f" The rest comes from {counted(unlisted, 'other confusion')}."
    table = Table(["Confusion", "Bill", "Count × price"], rows, "bars")
    return Figure("confusions", f"The dearest confusion is {_in_words(study, listed[0])}", [table], cost)


def _in_words(study: Scored, confusion: Confusion) -> str:
    actual, said = (shortened(study.dataset.classes[code], _LONGEST_NAME) for code in confusion[:2])
    return f"{named(actual)} taken for {named(said)}"


def _left_out(study: Scored, found: Excerpt) -> str:
    classes, shown = len(study.dataset.classes), len(found.shown)
    wrong, right = counted(found.counts[-1, -1], "mistake"), counted(found.others_right, "right answer")
    return (
        f"Of {classes:,} classes, {shown} are shown, picked by the dearest confusions. "
        f"The last row and column pool the other {classes - shown:,}. "
        f"Their corner holds only the {wrong} among them, not their {right}."
    )


def _per_cent(share: float) -> str:
    """Never a rounded 0 or 100."""
    if 0.995 <= share < 1:
        return ">99"
    return "<1" if share < 0.005 else percent(share).removesuffix("%")


def _heat(values: Floats, names: list[str], caption: str, written: Callable[[float], str] = number) -> Heat:
    """Only mistakes are coloured. A row and column beyond the `names` pool all other classes."""
    is_right = np.diag(np.arange(len(values)) < len(names))
    # Pooled cells would outshine all others, so the named classes set the scale.
    wrong = values * ~is_right
    top = wrong[: len(names), : len(names)].max() or wrong.max()
    names = [shortened(name, _LONGEST_NAME) for name in names] + ["all others"] * (len(values) - len(names))
    headers = labels = names
    if max(map(len, names)) > _LONGEST_HEADER:
        # Cut to fit a header, long names may all read the same.
        headers = list(ascii_uppercase[: len(names)])
        labels = [f"{letter}: {name}" for letter, name in zip(headers, names, strict=True)]

    def cell(actual: int, said: int) -> Cell:
        value, tone = float(values[actual, said]), "right" if is_right[actual, said] else ""
        if not value:
            return Cell("·", tone=tone)
        hint = f"{names[actual]} said as {names[said]}: {written(value)}"
        return Cell(written(value), tone=tone, shade=None if tone else min(value / top, 1), hint=hint)

    rows: list[Row] = [[label, *(cell(row, said) for said in range(len(names)))] for row, label in enumerate(labels)]
    return Heat(["Was", *headers], rows, "heat", caption=caption)
