"""Do things given a chance of 70% happen 70% of the time?"""

from typing import NamedTuple

import numpy as np

from generator.cases import Cases, Floats
from generator.evaluation.correction import fit_correction
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.planning import amounts_known_beforehand
from generator.evaluation.policies import BreakEven, Tuned
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import Tallier

_MOST_EXACT_BINS = 21
# With fewer of either outcome, "no sign of a fault" would say more about the log than about the probabilities.
_ENOUGH_OF_EACH = 25


class Bin(NamedTuple):
    low: float
    high: float
    stated: float
    cases: int
    yeses: int
    observed: Estimate


class Faults(NamedTuple):
    """Which of "high", "low", "extreme", "timid" and "bent" the probabilities clearly are."""

    kinds: list[str]
    mean_stated: float
    happened: float
    can_tell: bool


class Calibration(NamedTuple):
    """Murphy's (1973) parts: Brier = uncertainty - resolution + reliability + what the bins blur."""

    bins: list[Bin]
    uncertainty: float
    resolution: float
    reliability: float
    blur: float
    # The bills of breaking even on the stated chances, and of the best threshold with hindsight.
    at_face_value: float | None
    with_hindsight: float


def calibration(evaluator: Evaluator, evaluation: Evaluation, brier: float) -> Calibration:
    name, cases, ranking = evaluation.chosen, evaluation.cases, evaluator.ranking(evaluation.chosen)
    bins, share = _bins(evaluator.tallier, ranking), cases.yeses / cases.size
    uncertainty = share * (1 - share)
    resolution = sum(part.cases * (part.observed.number - share) ** 2 for part in bins) / cases.size
    reliability = sum(part.cases * (part.stated - part.observed.number) ** 2 for part in bins) / cases.size
    blur = brier - (uncertainty - resolution + reliability)
    at_face_value = None
    if amounts_known_beforehand(cases):
        at_face_value = evaluator.bill(
            name, BreakEven(cases.stake is not None).rule(evaluation.costs), evaluation.costs
        )
    with_hindsight = evaluator.bill(name, Tuned(ranking).rule(evaluation.costs), evaluation.costs)
    return Calibration(bins, uncertainty, resolution, reliability, blur, at_face_value, with_hindsight)


def faults(cases: Cases, name: str) -> Faults:
    line = fit_correction(cases, name)
    stated, happened, kinds = line.mean_stated, cases.yeses / cases.size, []
    is_tilted = abs(line.slope - 1) > 0.15
    if abs(stated - happened) > 0.1 * min(happened, 1 - happened) or not is_tilted:
        kinds.append("high" if stated > happened else "low")
    if is_tilted:
        kinds.append("extreme" if line.slope < 1 else "timid")
    kinds = kinds if line.is_tilted else []
    return Faults(
        [*kinds, "bent"] if line.is_bent else kinds, stated, happened, cases.rarer / line.clump >= _ENOUGH_OF_EACH
    )


def _bins(tallier: Tallier, ranking: Ranking) -> list[Bin]:
    cases, stated, edges = tallier.cases, ranking.scores, _bin_edges(ranking)
    places = np.zeros(len(cases), np.uint8)
    for edge in edges[1:]:
        places += stated >= edge
    tally = tallier.tally(places * 2 + cases.actual, np.ones(len(edges) * 2), None)
    sums = np.bincount(places, cases.times_count(stated), len(edges))
    bins = []
    for index, (noes, yeses) in enumerate(tally.counts.reshape(-1, 2)):
        if size := noes + yeses:
            into = np.full(len(tally.counts), 2)
            into[2 * index : 2 * index + 2] = 0, 1
            observed = ranges.estimate(tally.merged(into, np.ones(3)), lambda n, _: n[1] / (n[0] + n[1]))
            top = ranking.score_below(edges[index + 1] if index + 1 < len(edges) else np.inf)
            bins.append(Bin(float(edges[index]), top or 0.0, sums[index] / size, int(size), int(yeses), observed))
    return bins


def _bin_edges(ranking: Ranking) -> Floats:
    """The lowest score of each bin. Equal scores always share a bin, and a few round ones each get their own."""
    scores = ranking.quantiles(500)
    sweep = ranking.at(scores)
    below, size = sweep.tn + sweep.fn, ranking.cases.size
    if len(scores) <= _MOST_EXACT_BINS and size >= 10 * len(scores):
        return scores
    bins = int(np.clip(size // 10, 2, 10))
    places = np.minimum(np.searchsorted(below, np.arange(bins) / bins * size), len(scores) - 1)
    # Where yes is rare, the top tenth holds every score that matters, so it is split further.
    higher = np.searchsorted(scores[:-1], [0.1, 0.3, 0.5, 0.8])
    higher = higher[(below[higher] - below[places[-1]] >= 30) & (size - below[higher] >= 30)]
    return scores[np.union1d(places, higher).astype(np.intp)]
