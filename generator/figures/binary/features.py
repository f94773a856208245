"""What each feature of a table is worth."""

from generator.figures.cells import ranged_bar
from generator.figures.figure import Block, Figure, Folded, Row, Table, Text
from generator.pipeline.study import Scored
from generator.pipeline.table import TableStudy
from generator.wording.formats import counted, joined, named, sentence
from generator.wording.words import Words

_MOST_UNFOLDED = 10


def leak(study: Scored, words: Words) -> Figure | None:
    leaks = [named(name) for name in study.dataset.leaks]
    if not leaks:
        return None
    evaluation = study.evaluation
    title = f"{joined(leaks)} {'gives' if len(leaks) == 1 else 'give'} the outcome away"
    text = (
        f"On its own, {'it' if len(leaks) == 1 else 'each'} tells the outcome of many {words.rows} almost without "
        "fail. That is what a leak looks like: a value written down after the outcome was known. "
        "If it will not be there when the prediction is made, take it out of the features and build again. "
        "If it will, list it under known_beforehand."
    )
    rival = evaluation.verdict.against
    cost = (
        f"The bill of {words.money(evaluation.bill())} may be too good to be true; "
        f"{study.names.who(rival)} costs {words.money(evaluation.bill(rival))}."
    )
    return Figure("leak", title, [Text(text)], cost, "warning")


def features(study: TableStudy, words: Words) -> Figure:
    worth = list(study.features.items())
    top = max(0, *(each.high or each.number for _, each in worth))
    bottom = min(0, *(each.number if each.low is None else each.low for _, each in worth))
    rows: list[Row] = [
        [name, ranged_bar(each, top, words, "bill" if each.above_zero else "quiet", bottom)] for name, each in worth
    ]
    headers = ["Feature", "Extra cost without it"]
    text = (
        f"Each feature in turn was shuffled among the {words.rows}, "
        f"so that {study.names.who(study.chosen)} could learn nothing from it. "
        "Features that say the same thing cover for each other, and each then looks worth less."
    )
    body: list[Block] = [Text(text), Table(headers, rows[:_MOST_UNFOLDED], "bars")]
    if rest := rows[_MOST_UNFOLDED:]:
        body.append(Folded(f"The other {counted(len(rest), 'feature')}", [Table(headers, rest, "bars")]))
    name, best = worth[0]
    title = (
        f"{named(name)} is worth the most"
        if best.above_zero
        else "No single feature makes a clear difference to the bill"
    )
    cost = (
        f"Shuffling {named(name)} changes the bill of {words.money(study.evaluation.bill())} by "
        f"{words.money.ranged(best)}."
    )
    return Figure("features", sentence(title), body, cost)
