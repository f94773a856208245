"""The metrics of scores and probabilities, which need no threshold."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from generator.cases import Floats
from generator.evaluation import binned
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty.estimate import Estimate, Why
from generator.evaluation.uncertainty.ranges import critical_value, estimate, wilson
from generator.evaluation.uncertainty.tally import Grouping, Tallier, size_weighted_mean

# Below this many of either outcome, DeLong's normal approximation is too narrow.
_ENOUGH_FOR_DELONG = 30


def roc_auc(ranking: Ranking, grouping: Grouping | None) -> Estimate:
    """How often does a yes outscore a no? The range is DeLong's (1988), summed by group where rows are grouped."""
    ranking, grouping = binned.finest(ranking, grouping)
    yes, no = ranking.yes, ranking.no
    if not (yes.size and no.size):
        return Estimate.refused(Why.ONE_OUTCOME)
    area, of_yes, of_no = _influences(ranking)
    if grouping and grouping.too_few:
        return grouping.without_range(area)
    variance = alone = float(of_yes**2 @ yes.counts + of_no**2 @ no.counts)
    if grouping:
        variance = max(grouping.variance(_by_row(ranking, of_yes, of_no)), alone)
    critical = critical_value(grouping)
    low, high = area - critical * math.sqrt(variance), area + critical * math.sqrt(variance)
    clump = variance / alone if alone else grouping.typical_size if grouping else 1
    rarer = min(yes.size, no.size) / clump
    if rarer < _ENOUGH_FOR_DELONG or not 0 < low < high < 1:
        # The variance of an area is at most that of a share counted on the rarer outcome.
        low, high = wilson(area, rarer, critical)
    return binned.between(area, low, high, binned.area_slack(ranking))


def auc_p_value(first: Ranking, second: Ranking, grouping: Grouping | None) -> float | None:
    """DeLong's paired test that two predictors rank the same cases equally well."""
    if min(first.yes.size, first.no.size) < 2 or (grouping and grouping.too_few):
        return None
    (area, *own), (other_area, *others) = _influences(first), _influences(second)
    gaps = _by_row(first, *own) - _by_row(second, *others)
    variance = max(float(gaps**2 @ first.cases.counts), grouping.variance(gaps) if grouping else 0)
    # Bins may hide a gap between the areas, or make one.
    gap = abs(area - other_area) - binned.area_slack(first) - binned.area_slack(second)
    return 2 * NormalDist().cdf(-gap / math.sqrt(variance)) if variance and gap >= 0 else None


def average_precision(ranking: Ranking, grouping: Grouping | None) -> Estimate:
    """The precision at each yes, averaged. The range treats it as a share of the yeses."""
    if not ranking.yes.size:
        return Estimate.refused(Why.NO_YES)
    ranking, grouping = binned.finest(ranking, grouping)
    corners = ranking.corners
    found, alarms = corners.tp[:-1], (corners.tp + corners.fp)[:-1]
    value = float(-np.diff(corners.tp) @ (found / alarms)) / ranking.yes.size
    if grouping and grouping.too_few:
        return grouping.without_range(value)
    yeses = _independent_yeses(ranking, grouping) if grouping else ranking.yes.size
    return binned.between(value, *wilson(value, yeses, critical_value(grouping)), binned.precision_slack(ranking))


def _independent_yeses(ranking: Ranking, grouping: Grouping) -> float:
    """As if the yeses of one group were all found, or all missed, together."""
    cases, yeses = ranking.cases, ranking.yes.size
    in_each = np.bincount(grouping.bundles, cases.counts * cases.actual)
    if cases.pooled and cases.pooled.groups:
        # Groups were dealt into bundles by chance, so the bundles' spread tells the groups' sum of squares.
        return yeses**2 / max(len(in_each) * float(in_each.var(ddof=1)), yeses)
    return yeses**2 / float(in_each @ in_each)


def brier(tallier: Tallier, ranking: Ranking) -> Estimate:
    """The mean squared gap between the stated chance and what happened (Brier, 1950)."""
    return _mean_loss(tallier, ranking, "brier", lambda chance: (1 - chance) ** 2)


def log_loss(tallier: Tallier, ranking: Ranking) -> Estimate:
    if wrong := int(ranking.yes.count_below(np.zeros(1), "right")[0] + ranking.at([1.0]).fp[0]):
        return Estimate.refused(Why.CERTAIN_AND_WRONG, wrong)
    return _mean_loss(tallier, ranking, "log_loss", lambda chance: 0 - np.log(chance))


def _mean_loss(tallier: Tallier, ranking: Ranking, metric: str, loss: Callable[[Floats], Floats]) -> Estimate:
    """`loss` takes the chance that was given to what happened."""
    cases, typical = tallier.cases, np.clip(ranking.quantiles(50), 1e-6, 1 - 1e-6)
    unseen = np.array([size_weighted_mean(loss(chance), np.ones(len(chance))) for chance in (1 - typical, typical)])
    if cases.pooled:
        losses = cases.pooled.losses[metric, ranking.predictor][cases.origin]
    else:
        losses = loss(np.abs(~cases.actual - ranking.scores))
    tally = tallier.tally(cases.actual.view(np.uint8), unseen, losses)
    return estimate(tally, lambda counts, amounts: amounts.sum(0) / counts.sum(0))


def _influences(ranking: Ranking) -> tuple[float, Floats, Floats]:
    yes, no = ranking.yes, ranking.no
    places = ranking.yeses_among_noes
    beaten = (no.count_before(places[0]) + no.count_before(places[1])) / (2 * no.size)
    passed = np.bincount(np.concatenate(places), np.tile(yes.counts, 2), len(no.scores) + 1)
    beaten_by = 1 - np.cumsum(passed[:-1]) / (2 * yes.size)
    area = float(beaten @ yes.counts) / yes.size
    of_yes, of_no = (
        (placement - area) / math.sqrt(side.size * max(side.size - 1, 1))
        for placement, side in ((beaten, yes), (beaten_by, no))
    )
    return area, of_yes, of_no


def _by_row(ranking: Ranking, of_yes: Floats, of_no: Floats) -> Floats:
    values = np.empty(len(ranking.cases))
    values[ranking.yes.rows], values[ranking.no.rows] = of_yes, of_no
    return values
