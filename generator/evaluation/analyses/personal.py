"""What a log says about the one who keeps it: their progress, what their chances meant, and how far off they are."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from generator.cases import Cases, Codes, Floats, Level, opposite_chances, round_scores
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.losses import Answers
from generator.evaluation.policies import Rule
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import TAIL, Estimate, Why
from generator.evaluation.uncertainty.tally import sums

ENOUGH_FOR_PROGRESS = 20
# A chance that was given fewer times says next to nothing, and would publish single rows.
ENOUGH_USES = 5
_MOST_CHANCES, _STEPS = 8, 20


class Half(NamedTuple):
    cases: int
    mistakes: int
    bill: float


class Progress(NamedTuple):
    earlier: Half
    later: Half
    # How much less a case cost in the later half, had both halves held the same share of yes.
    gain: Estimate


def progress(evaluation: Evaluation) -> Progress | None:
    cases, losses = evaluation.cases, evaluation.losses(evaluation.chosen)
    if len(cases) < ENOUGH_FOR_PROGRESS:
        return None
    is_later = np.zeros(len(cases), np.uint8)
    is_later[_in_order(cases)[len(cases) // 2 :]] = 1
    tally, prices = losses.by_part(is_later, 2), losses.prices.reshape(2, 2)

    def gain(counts: Floats, amounts: Floats) -> Floats:
        # Indexed by half, outcome and draw. A run of easy cases lowers the bill without any gain in skill.
        sizes = counts.reshape(2, 2, 2, -1).sum(axis=2)
        per_case = np.einsum("hosd,os->hod", amounts.reshape(2, 2, 2, -1), prices) / sizes
        return np.asarray(((per_case[0] - per_case[1]) * sizes.sum(axis=0)).sum(axis=0) / counts.sum(axis=0))

    earlier, later = (
        Half(int(counts.sum()), int(counts[1] + counts[2]), float(losses.prices @ amounts))
        for counts, amounts in zip(tally.counts.reshape(2, 4), tally.amounts.reshape(2, 4), strict=True)
    )
    return Progress(earlier, later, ranges.estimate(tally, gain, undefined=Why.ONE_OUTCOME))


class Said(NamedTuple):
    """One chance as it was typed, or a band of them, and how often the thing then came true."""

    low: float
    high: float
    cases: int
    came_true: int
    share: Estimate
    bill: float


def chances_said(evaluation: Evaluation, is_turned: bool) -> list[Said]:
    """With `is_turned`, the typed chances are those of no."""
    cases, losses = evaluation.cases, evaluation.losses(evaluation.chosen)
    scores = cases.predictions[evaluation.chosen]
    typed = opposite_chances(scores) if is_turned else scores
    is_round = len(np.unique(typed)) <= _MOST_CHANCES
    # Too many different chances are pooled into fifths, with 80% in the highest.
    parts = (
        np.unique(typed, return_inverse=True)[1] if is_round else np.searchsorted([0.2, 0.4, 0.6, 0.8], typed, "right")
    )
    found = []
    for part in np.flatnonzero(sums(parts, cases.count) >= ENOUGH_USES):
        own = parts == part
        cells = np.where(own, cases.actual != is_turned, 2).astype(np.uint8)
        tally = evaluation.tallier.tally(cells, np.ones(3), None)
        share = ranges.estimate(tally, lambda counts, _: counts[1] / (counts[0] + counts[1]))
        span = float(typed[own].min()), float(typed[own].max())
        found.append(Said(*span, cases.size_of(own), int(tally.counts[1]), share, losses.bill_of(own)))
    return found


class Misjudged(NamedTuple):
    """Of numbers against numbers. An error is what came true less what was expected."""

    usual_error: Estimate
    usual_size: float
    too_low: int
    too_high: int
    bill_as_said: float
    # With each guess moved by the usual error of the guesses before it.
    bill_if_adjusted: float


def misjudged(evaluation: Evaluation, measured: Floats, expected: Floats, level: Level) -> Misjudged:
    cases = evaluation.cases
    guesses = expected[cases.origin]
    errors, order = round_scores(measured[cases.origin] - guesses), _in_order(cases)
    shifts = np.zeros(len(cases))
    for start in range(ENOUGH_USES, len(cases), step := math.ceil(len(cases) / _STEPS)):
        shifts[order[start : start + step]] = _quantile(errors[order[:start]], cases.counts[order[:start]], 0.5)
    as_said, adjusted = (
        Answers(evaluation.tallier, Rule("answers"), level.is_met(round_scores(each))).bill(evaluation.costs)
        for each in (guesses, guesses + shifts)
    )
    sides = cases.size_of(errors > 0), cases.size_of(errors < 0)
    return Misjudged(
        _median(errors, evaluation), _quantile(np.abs(errors), cases.counts, 0.5), *sides, as_said, adjusted
    )


def _median(values: Floats, evaluation: Evaluation) -> Estimate:
    """Its range lies between two ranks, as in the sign test."""
    cases, grouping = evaluation.cases, evaluation.tallier.grouping
    size = cases.size / (grouping.typical_size if grouping else 1)
    rank = math.floor((size + 1 - NormalDist().inv_cdf(1 - TAIL) * math.sqrt(size)) / 2)
    middle = _quantile(values, cases.counts, 0.5)
    if rank < 1:
        return Estimate(middle, why=Why.FEW_CASES)
    share = (rank - 0.5) / size
    return Estimate.between(middle, *(_quantile(values, cases.counts, each) for each in (share, 1 - share)))


def _quantile(values: Floats, counts: Floats, share: float) -> float:
    """Between two values, it is their middle."""
    return float(np.quantile(values, [share - 1e-12, share + 1e-12], weights=counts, method="inverted_cdf").mean())


def _in_order(cases: Cases) -> Codes:
    """By date, and within a day as they stand in the file. A dated file may run from the newest to the oldest."""
    if cases.time is None:
        return np.argsort(cases.origin, kind="stable")
    is_newest_first = cases.time[np.argmin(cases.origin)] > cases.time[np.argmax(cases.origin)]
    return np.lexsort((-cases.origin if is_newest_first else cases.origin, cases.time))
