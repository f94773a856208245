"""Three or more classes: the heatmap, the dearest confusions and the per-class report."""

import numpy as np

from generator.cases import Codes, Floats
from generator.evaluation.analyses.classes import Confusion
from generator.evaluation.class_metrics import RATIOS
from generator.figures.cells import metric_cell
from generator.figures.common.class_report import report_table
from generator.figures.figure import Bar, Block, Cell, Figure, Folded, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import compact, counted, joined, named, number, percent, sentence, shortened
from generator.wording.words import Words

# As many columns as fit a phone. Beyond that, the classes with the dearest confusions stand for the rest.
_MOST_IN_HEATMAP, _MOST_LISTED, _MOST_UNFOLDED = 10, 10, 15
_AVERAGES = {
    "micro": "all answers pooled; equals accuracy",
    "macro": "every class counts the same",
    "weighted": "classes count by their size",
}


def heatmap(study: Scored, words: Words) -> Figure:
    best, names, dearest = study.evaluation.best, study.dataset.classes, study.by_class.confusions
    counts, bills = best.counts, best.bills(study.costs)
    body: list[Block] = []
    if len(names) > _MOST_IN_HEATMAP:
        largest = np.argsort(-counts.sum(1), kind="stable").tolist()
        ranked = dict.fromkeys([*(code for each in dearest for code in (each.actual, each.said)), *largest])
        shown = sorted(list(ranked)[: _MOST_IN_HEATMAP - 1])
        into = np.full(len(names), len(shown))
        into[shown] = np.arange(len(shown))
        note = f"Of {len(names):,} classes, these {len(shown)} have the dearest confusions."
        body.append(Text(f"{note} The download has the whole matrix.", "note"))
        counts, bills = _merged(counts, into), _merged(bills, into)
        names = [names[code] for code in shown] + ["all others"]
    by_row, by_column = (counts / np.maximum(counts.sum(side, keepdims=True), 1) * 100 for side in (1, 0))
    body += [
        _heat(counts, names, "Counts. Rows are what happened, columns what was said."),
        Folded("As a share of each row", [_heat(np.rint(by_row), names, "Per cent of what happened.")]),
        Folded("As a share of each column", [_heat(np.rint(by_column), names, "Per cent of what was said.")]),
        Folded("By cost", [_heat(bills, names, "The bill for each confusion.")]),
    ]
    right, size = best.counts.trace(), study.cases.size
    told = joined([f"{_in_words(study, each)} ({words.money(each.bill)})" for each in dearest[:3]])
    bill = words.money(study.evaluation.bill())
    cost = f"Dearest: {told}, in a bill of {bill}." if told else f"No mistake cost anything: the bill is {bill}."
    title = f"It got {number(right)} of {words.cases(size)} right ({percent(right / size, size)})"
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
    table = Table(["Confusion", "Bill", "Count × price"], rows, "bars")
    return Figure("confusions", f"The dearest confusion is {_in_words(study, listed[0])}", [table], cost)


def per_class(study: Scored, words: Words) -> Figure:
    classes = list(zip(study.dataset.classes, study.by_class.classes, strict=True))
    ranked, metrics = sorted(classes, key=lambda pair: -pair[1].bill), study.metrics(study.chosen)
    text = "Precision is how often it was right when it named a class; recall is how many of that class it found;"
    body: list[Block] = [Text(f"{text} F1 blends the two."), report_table(ranked[:_MOST_UNFOLDED], words)]
    if rest := ranked[_MOST_UNFOLDED:]:
        body.append(Folded(f"The other {counted(len(rest), 'class')}", [report_table(rest, words)]))
    rows = [
        [
            Cell(sentence(kind), meaning),
            *(metric_cell(metrics[f"{key}_{kind}"], False, study.cases.size) for key in RATIOS),
        ]
        for kind, meaning in _AVERAGES.items()
    ]
    body.append(Table(["Average, with 95% range", "Precision", "Recall", "F1"], rows, "numbers"))
    for place, what, key in ((1, "Never occurred", "recall"), (0, "Never said", "precision")):
        if absent := [named(name) for name, row in classes if row.ratios[place] is None]:
            some = joined(absent[:8] + ([f"{len(absent) - 8} more"] if len(absent) > 8 else []))
            body.append(Text(f"{what}: {some}. Their {key} is undefined and left out of the averages.", "note"))
    (name, dearest), bill = ranked[0], study.evaluation.bill()
    if not bill:
        return Figure("per-class", "No class added to the bill", body, f"Every class costs {words.money(0)}.")
    cost = f"Getting {named(name)} wrong costs {words.money(dearest.bill)} of the {words.money(bill)}."
    title = f"{named(name)} is the dearest class to get wrong"
    return Figure("per-class", title, body, f"{cost} None of the averages knows the prices.")


def _in_words(study: Scored, confusion: Confusion) -> str:
    return f"{named(study.dataset.classes[confusion.actual])} taken for {named(study.dataset.classes[confusion.said])}"


def _merged(values: Floats, into: Codes) -> Floats:
    mapping = np.eye(into.max() + 1)[into]
    return np.asarray(mapping.T @ values @ mapping)


def _heat(values: Floats, names: list[str], caption: str) -> Table:
    """Only mistakes are coloured. The last cell of a folded matrix mixes right and wrong, and stays plain too."""
    top = (values * (1 - np.eye(len(names)))).max() or 1

    def cell(actual: int, said: int) -> Cell:
        value, tone = float(values[actual, said]), "right" if actual == said else ""
        if not value:
            return Cell("·", tone=tone)
        text = number(value) if value < 1000 else compact(float(f"{value:.2g}"))
        hint = f"{names[actual]} said as {names[said]}: {number(value)}"
        return Cell(text, tone=tone, shade=None if tone else value / top, hint=hint)

    labels = [shortened(name, 24) for name in names]
    rows = [[Cell(label), *(cell(row, said) for said in range(len(names)))] for row, label in enumerate(labels)]
    return Table(["Was", *labels], rows, "heat upright" if max(map(len, labels)) > 2 else "heat", caption=caption)
