"""Plain descriptions of a series: its straight-line trend, and how one period leads to the next."""

import math
from typing import NamedTuple

import numpy as np

from generator.cases import Codes, Floats
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.metrics import Matrix
from generator.evaluation.uncertainty.estimate import TAIL, Estimate, Why
from generator.evaluation.uncertainty.tally import FEWEST_GROUPS
from generator.evaluation.verdict import Verdict

# A trend is fitted to at most this many years. With no training period, it is tried on the last few.
_YEARS_FITTED, _YEARS_TRIED = 20, 5


class Trend(NamedTuple):
    """A straight line over the places of the periods, and the unseen place at which it was furthest off."""

    slope: float
    start: float
    worst: int
    worst_value: float
    error: float
    # It is fitted from the first place on, and carried as far as the last.
    first: int
    last: int
    # Through wild values it is straight on the compressed scale, and stops at the lowest and highest of them.
    bounds: tuple[float, float] | None

    def at(self, place: float) -> float:
        height = self.start + self.slope * place
        if self.bounds is None:
            return height
        height = float(np.clip(height, *compressed(np.array(self.bounds))))
        return math.copysign(2 * math.expm1(abs(height)), height)


class Entity(NamedTuple):
    name: str
    matrix: Matrix
    bill: float
    trend: Trend | None
    # Of the baseline that the verdict is measured from.
    baseline_bill: float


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


def entities(evaluation: Evaluation, codes: Codes, names: list[str], trends: dict[int, Trend | None]) -> list[Entity]:
    """Dearest first. `trends` has the code of each entity that has values."""
    own, count = evaluation.losses(evaluation.chosen), len(names)
    cells = np.bincount(codes * 4 + own.cells, minlength=count * 4).reshape(-1, 4)
    bills, baseline_bills = (
        np.bincount(codes, losses.each, count).tolist()
        for losses in (own, evaluation.losses(evaluation.verdict.against))
    )
    listed = [
        Entity(names[code], Matrix.of(cells[code]), bills[code], trend, baseline_bills[code])
        for code, trend in trends.items()
    ]
    return sorted(listed, key=lambda entity: -entity.bill)


def trends(values: Floats, last_seen: int | None, per_year: int) -> dict[int, Trend | None]:
    """`values` has a row for each entity, and `last_seen` is the place at which training ended."""
    return {code: _trend(row, last_seen, per_year) for code, row in enumerate(values) if not np.isnan(row).all()}


def definition(evaluation: Evaluation, level: float, share_yes: float) -> Definition:
    verdict = evaluation.verdict
    return Definition(
        level, share_yes, evaluation.best.matrix, evaluation.bill(), evaluation.bill(verdict.against), verdict
    )


def is_wild(values: Floats) -> bool:
    """Whether a few values dwarf the others, as in a hyperinflation."""
    return bool(np.abs(values).max() > 8 * max(float(np.median(np.abs(values))), 4))


def compressed(values: Floats) -> Floats:
    """Straight near zero and logarithmic further out, as on a chart's compressed scale."""
    return np.asarray(np.sign(values) * np.log1p(np.abs(values) / 2))


def _trend(values: Floats, last_seen: int | None, per_year: int) -> Trend | None:
    """It is carried on for at most half as long as it was fitted to."""
    places = np.flatnonzero(~np.isnan(values))
    if last_seen is None:
        last_seen = int(places[-1] - min(_YEARS_TRIED * per_year, (places[-1] - places[0] + 1) // 3))
    seen = places[(places <= last_seen) & (places > last_seen - _YEARS_FITTED * per_year)]
    if len(seen) < 3:
        return None
    unseen = places[(places > last_seen) & (places <= seen[-1] + (seen[-1] - seen[0] + 1) // 2)]
    if not len(unseen):
        return None
    bounds = (float(values[seen].min()), float(values[seen].max())) if is_wild(values[seen]) else None
    slope, start = np.polyfit(seen, compressed(values[seen]) if bounds else values[seen], 1).tolist()
    line = Trend(slope, start, 0, 0, 0, int(seen[0]), int(unseen[-1]), bounds)
    error, worst = max((abs(float(values[place]) - line.at(place)), place) for place in unseen.tolist())
    return line._replace(worst=worst, worst_value=float(values[worst]), error=error)


def correlation(now: Floats, later: Floats, *groupings: Codes) -> Estimate:
    """Spearman's correlation. Its range is a jackknife's, over whichever grouping gives the widest."""
    import pandas as pd
    from scipy.special import stdtrit

    if len(now) < 4 or np.ptp(now) == 0 or np.ptp(later) == 0:
        return Estimate.refused(Why.FEW_PAIRS)
    x, y = (pd.Series(values).rank().to_numpy() / len(values) - 0.5 for values in (now, later))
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
