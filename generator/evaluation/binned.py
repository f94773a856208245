"""What may be said of scores that were counted in bins."""

from dataclasses import replace

import numpy as np

from generator.cases import Bins
from generator.evaluation.policies import Rule, shortest_between
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import Grouping, Tallier


def on_an_edge(rule: Rule, bins: Bins | None) -> Rule:
    """The same answers from a threshold that splits no bin, so that the counts are true of the single rows too."""
    if bins is None or rule.threshold is None or not bins.is_split_by(rule.threshold):
        return rule
    first = int(np.searchsorted(bins.means, rule.threshold))
    if first == 0:
        return replace(rule, threshold=float(bins.lows[0]))
    if first == len(bins.means):
        return Rule("never", method=rule.method)
    return replace(rule, threshold=shortest_between(float(bins.highs[first - 1]), float(bins.lows[first])))


def finest(ranking: Ranking, grouping: Grouping | None) -> tuple[Ranking, Grouping | None]:
    """Of the same rows in finer bins, if they were counted so too."""
    pooled, name = ranking.cases.pooled, ranking.predictor
    if pooled is None or name not in pooled.finer:
        return ranking, grouping
    finer = pooled.finer[name]
    finer = finer.take(np.isin(finer.halves, ranking.cases.halves))
    if finer.size != ranking.cases.size:
        return ranking, grouping
    return Ranking.of(finer, name), Tallier(finer).grouping


def area_slack(ranking: Ranking) -> float:
    """The most that the ROC area could move, if the order within each bin were known."""
    if ranking.bins is None:
        return 0.0
    sweep = ranking.at(np.r_[ranking.bins.means, np.inf])
    tied_pairs = (np.diff(sweep.tp) * np.diff(sweep.fp))[ranking.bins.is_wide].sum()
    return float(tied_pairs / (2 * ranking.yes.size * ranking.no.size))


def precision_slack(ranking: Ranking) -> float:
    """The same for the average precision: a yes may come before all the noes of its bin, or after them."""
    if ranking.bins is None:
        return 0.0
    sweep = ranking.at(np.r_[ranking.bins.means, np.inf])
    best = sweep.tp[:-1] / np.maximum(sweep.tp[:-1] + sweep.fp[1:], 1)
    worst = sweep.tp[1:] / np.maximum(sweep.tp[1:] + sweep.fp[:-1], 1)
    return float((-np.diff(sweep.tp) * (best - worst))[ranking.bins.is_wide].sum() / ranking.yes.size)


def between(value: float, low: float, high: float, slack: float) -> Estimate:
    """A share with its range, widened by the slack."""
    return Estimate.between(value, max(low - slack, 0.0), min(high + slack, 1.0))
