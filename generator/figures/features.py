"""What each feature of a table is worth."""

from generator.figures.comparison import ranged_bar
from generator.figures.figure import Block, Figure, Folded, Row, Table, Text
from generator.figures.formats import counted, joined, named, sentence
from generator.figures.voice import Voice
from generator.pipeline.feature_worth import feature_worth
from generator.pipeline.study import BinaryStudy

_MOST_UNFOLDED = 10


def leak(study: BinaryStudy, voice: Voice) -> Figure | None:
    leaks = [named(name) for name in study.dataset.leaks]
    if not leaks:
        return None
    judged = study.judged
    title = f"{joined(leaks)} {'gives' if len(leaks) == 1 else 'give'} the outcome away"
    text = (
        f"On its own, {'it' if len(leaks) == 1 else 'each'} tells the outcome of many {voice.rows} almost without "
        "fail. That is what a leak looks like: a value written down after the outcome was known. "
        "If it will not be there when the prediction is made, take it out of the features and build again. "
        "If it will, list it under known_beforehand."
    )
    rival = judged.verdict.against
    cost = (
        f"The bill of {voice.money(judged.bill(judged.chosen))} may be too good to be true; "
        f"{voice.who(rival)} costs {voice.money(judged.bill(rival))}."
    )
    return Figure("leak", title, [Text(text)], cost, "warning")


def features(study: BinaryStudy, voice: Voice) -> Figure:
    worth = sorted(feature_worth(study).items(), key=lambda item: -item[1].number)
    top = max(0, *(each.high or each.number for _, each in worth))
    bottom = min(0, *(each.number if each.low is None else each.low for _, each in worth))
    rows: list[Row] = [
        [name, ranged_bar(each, top, voice, "bill" if each.above_zero else "quiet", bottom)] for name, each in worth
    ]
    headers = ["Feature", "Extra cost without it"]
    text = (
        f"Each feature in turn was shuffled among the {voice.rows}, "
        f"so that {voice.who(study.judged.chosen)} could learn nothing from it. "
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
        f"Shuffling {named(name)} changes the bill of {voice.money(study.judged.bill(study.judged.chosen))} by "
        f"{voice.ranged(best)}."
    )
    return Figure("features", sentence(title), body, cost)
