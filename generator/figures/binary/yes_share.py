"""What the bill would be where yes is rarer or commoner than it is here."""

from generator.evaluation.analyses.yes_share import SHARES, AtShare, Stretch
from generator.figures.figure import Cell, Figure, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import joined, percent, sentence
from generator.wording.words import Words


def yes_share(study: Scored, words: Words) -> Figure | None:
    if (found := study.yes_share) is None:
        return None
    who, chosen, size = study.names.who, study.chosen, study.cases.size
    own = next(stop for stop in found.stops if stop.share == found.own)
    intro = (
        f"Here {percent(found.own)} of the {words.rows} were {words.yes}; yours may differ. These are the bills for "
        f"{words.cases(size)}, if {who(chosen)} is wrong as often on each outcome as it was here."
    )
    headers = [f"Share that is {words.yes}", "Its bill", "Cheapest rule"]
    rows = [_row(study, words, stop, stop is own) for stop in found.stops]
    table = Table(headers, rows, "bars", [found.stops.index(own)])
    best = [stretch for stretch in found.stretches if stretch.cheapest == chosen] or found.stretches[:1]
    title = f"On these counts, {who(best[0].cheapest)} is cheapest {_when(best[0], words)}"
    others = [each for each in found.stretches if each is not best[0]]
    flips = " ".join(f"{sentence(who(each.cheapest))} is cheapest {_when(each, words)}." for each in others)
    ends = [stop for stop in (found.stops[0], found.stops[-1]) if stop is not own]
    bills = joined([f"{words.money(stop.bills[chosen])} at {percent(stop.share)}" for stop in ends])
    cost = f"{sentence(who(chosen))} costs {words.money(own.bills[chosen])} here. It would cost {bills}."
    is_from_a_paper = study.dataset.account.is_four_counts
    return Figure("yes-share", title, [Text(f"{flips} {intro}".strip()), table], cost, stands_out=is_from_a_paper)


def _when(stretch: Stretch, words: Words) -> str:
    low, high = _edge(stretch.low), _edge(stretch.high)
    if (stretch.low, stretch.high) == (0, 1):
        return f"however many {words.rows} are {words.yes}"
    span = f"over {low}" if stretch.high == 1 else f"{low} to {high}"
    return f"when {span if stretch.low else f'under {high}'} of {words.rows} are {words.yes}"


def _edge(share: float) -> str:
    """Rounded to a share that the table lists, it might contradict that row."""
    return percent(share, 1000) if percent(share) in map(percent, SHARES) and share not in SHARES else percent(share)


def _row(study: Scored, words: Words, stop: AtShare, is_own: bool) -> Row:
    low, high = stop.precision.low, stop.precision.high
    alarms = "" if low is None or high is None else f"{percent(low)} to {percent(high)} of alarms right"
    is_clear = stop.saving.above_zero or stop.saving.negated().above_zero
    saving = f"saves {words.money(abs(stop.saving.number))}{'' if is_clear else ', which could be luck'}"
    return [
        Cell(percent(stop.share), "as here" if is_own else ""),
        Cell(words.money(stop.bills[study.chosen]), alarms),
        Cell(study.names.label(stop.cheapest), saving),
    ]
