"""Whether a predictor that used to pay has stopped paying."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from generator.cases import Codes, Flags
from generator.evaluation.analyses.drift import Periods
from generator.evaluation.analyses.slices import FEWEST_CASES, Split
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.privacy import EXACT

# The latest period may be too short to show much, so stretches of up to this many are looked at.
_MOST_PERIODS = 6
# A predictor has stopped paying when it saves less than this share of what it used to save.
_NEXT_TO_NOTHING = 0.25
# Short stretches make the test a few times less strict than this, so it leaves room under the promised 5%.
_FALSE_ACCUSATIONS = 0.01


class Lately(NamedTuple):
    start: np.datetime64
    predictor: str
    # Of the cases from `start` on. The rules are the ones that the whole evaluation used.
    recent: Evaluation
    is_recent: Flags
    has_stopped_paying: bool


def lately(evaluation: Evaluation, found: Periods | None, days: int | None) -> Lately | None:
    """Lately is the last `days`. Without them it is the last period, or the stretch in which the saving vanished."""
    cases, name = evaluation.cases, evaluation.shown
    if cases.span is None:
        return None
    if days:
        start = cases.span[1].astype("datetime64[D]") - (days - 1)
        starts, parts = [start], (cases.time >= start).astype(np.uint8)
    elif found:
        count = len(found.spans)
        looked_at = min(_MOST_PERIODS, count // 2)
        starts = [first.astype("datetime64[D]") for first, _ in found.spans[-looked_at:]]
        # Part 0 holds all that is earlier, and the rows with no date.
        parts = np.r_[np.maximum(np.arange(count) - (count - looked_at - 1), 0), 0].astype(np.uint8)[found.codes]
    else:
        return None
    broke_at = _first_part_without_saving(evaluation, name, parts, len(starts))
    first = broke_at or len(starts)
    if cases.size_of(is_recent := parts >= first) < FEWEST_CASES:
        return None
    return Lately(starts[first - 1], name, evaluation.on(is_recent, name), is_recent, broke_at is not None)


def _first_part_without_saving(evaluation: Evaluation, name: str, parts: Codes, count: int) -> int | None:
    tallier = replace(evaluation.tallier, steps=EXACT)
    rivals = [
        evaluation[name].savings(evaluation[rival], evaluation.costs, tallier) for rival in evaluation.without_skill
    ]
    splits = [Split(savings, savings.by_part(parts, count + 1)) for savings in rivals]
    sizes = splits[0].tally.counts.reshape(count + 1, -1).sum(axis=1)
    saved = np.array([split.tally.amounts.reshape(count + 1, -1) @ split.losses.prices for split in splits])
    own = evaluation[name].losses(evaluation.costs, tallier)
    bills = own.by_part(parts, count + 1).amounts.reshape(count + 1, -1) @ own.prices
    suspects = []
    for first in range(1, count + 1):
        earlier, later = sizes[:first].sum(), sizes[first:].sum()
        if min(earlier, later) < FEWEST_CASES:
            continue
        before, since = saved[:, :first].sum(axis=1).min() / earlier, saved[:, first:].sum(axis=1)
        # Where yes has become rare there is little to save, and a predictor that saves most of it is not at fault.
        saves_most = since.min() >= bills[first:].sum()
        if before > 0 and since.min() / later < _NEXT_TO_NOTHING * before and not saves_most:
            # The likeliest start is the one at which a single step fits the savings best, by least squares.
            suspects.append((earlier * later * (before - since.min() / later) ** 2, first, int(since.argmin())))
    if not suspects:
        return None
    _, first, rival = max(suspects)
    return first if splits[rival].is_clearly_lower(list(range(first, count + 1)), _FALSE_ACCUSATIONS / count) else None
