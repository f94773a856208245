"""Plain descriptions of a series: its straight-line trend, and how one period leads to the next."""

import math
from typing import NamedTuple

import numpy as np

from generator.cases import Codes, Flags, Floats
from generator.evaluation.evaluator import Evaluation
from generator.evaluation.metrics import Matrix
from generator.evaluation.uncertainty.estimate import TAIL, Estimate, Why
from generator.evaluation.uncertainty.tally import FEWEST_GROUPS
from generator.evaluation.verdict import Verdict


class Trend(NamedTuple):
    """A straight line over the places of the periods, and the unseen place at which it was furthest off."""

    slope: float
    start: float
    worst: int
    worst_value: float
    error: float

    def at(self, place: float) -> float:
        return self.start + self.slope * place


class Entity(NamedTuple):
    name: str
    matrix: Matrix
    bill: float
    trend: Trend | None


class Link(NamedTuple):
    """`matrix` counts the pairs, with this period's value as the answer."""

    correlation: Estimate
    matrix: Matrix
    entities: int


class Definition(NamedTuple):
    """The result under another level for yes."""

    level: float
    share_yes: float
    matrix: Matrix
    bill: float
    baseline_bill: float
    verdict: Verdict


def entities(evaluation: Evaluation, codes: Codes, names: list[str], values: Floats, seen: Flags) -> list[Entity]:
    """Dearest first. `values` has a row for each entity, and `seen` marks the periods of training."""
    cells = np.bincount(codes * 4 + evaluation.losses(evaluation.chosen).cells, minlength=len(values) * 4).reshape(
        -1, 4
    )
    listed = [
        Entity(
            names[code], Matrix.of(counts), float(counts @ evaluation.costs.matrix.ravel()), _trend(values[code], seen)
        )
        for code, counts in enumerate(cells)
        if not np.isnan(values[code]).all()
    ]
    return sorted(listed, key=lambda entity: -entity.bill)


def definition(evaluation: Evaluation, level: float, share_yes: float) -> Definition:
    verdict = evaluation.verdict
    return Definition(
        level, share_yes, evaluation.best.matrix, evaluation.bill(), evaluation.bill(verdict.against), verdict
    )


def _trend(values: Floats, seen: Flags) -> Trend | None:
    known, places = ~np.isnan(values), np.arange(len(values))
    if np.count_nonzero(known & seen) < 3 or not (known & ~seen).any():
        return None
    slope, start = np.polyfit(places[known & seen], values[known & seen], 1).tolist()
    errors = np.where(known & ~seen, np.abs(values - (start + slope * places)), -1)
    return Trend(slope, start, int(errors.argmax()), float(values[errors.argmax()]), float(errors.max()))


def correlation(now: Floats, later: Floats, *groupings: Codes) -> Estimate:
    """Spearman's correlation. Its range is a jackknife's, over whichever grouping gives the widest."""
    from scipy.special import stdtrit
    from scipy.stats import rankdata

    if len(now) < 4 or np.ptp(now) == 0 or np.ptp(later) == 0:
        return Estimate.refused(Why.FEW_PAIRS)
    x, y = (rankdata(values) / len(values) - 0.5 for values in (now, later))
    terms = np.array([np.ones(len(x)), x, y, x * x, y * y, x * y])

    def from_sums(sums: Floats) -> Floats:
        n, sx, sy, xx, yy, xy = sums
        return np.asarray((n * xy - sx * sy) / np.sqrt(np.maximum((n * xx - sx**2) * (n * yy - sy**2), 1e-30)))

    value = float(np.clip(from_sums(terms.sum(1)), -1, 1))
    halves = []
    for groups in groupings:
        codes = np.unique(groups, return_inverse=True)[1]
        if (count := int(codes.max()) + 1) >= FEWEST_GROUPS:
            without = terms.sum(1)[:, None] - np.array([np.bincount(codes, term) for term in terms])
            spread = math.sqrt((count - 1) * np.var(np.arctanh(np.clip(from_sums(without), -0.999999, 0.999999))))
            halves.append(float(stdtrit(count - 1, 1 - TAIL)) * max(spread, 1 / math.sqrt(len(x) - 3)))
    if not halves:
        return Estimate(value, why=Why.FEW_GROUPS, how_many=count)
    centre = math.atanh(float(np.clip(value, -0.999999, 0.999999)))
    return Estimate.between(value, math.tanh(centre - max(halves)), math.tanh(centre + max(halves)))
