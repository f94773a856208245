"""Invented logs whose true costs are known, for the simulations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.cases import Cases, round_scores
from generator.evaluation.costs import Costs

SEPARATION = 1.5
GROUP_SIZE = 5


def logistic(logits):
    return 1 / (1 + np.exp(-logits))


@dataclass(frozen=True)
class World:
    """A yes scores `separation` standard deviations above a no (AUC 0.86 at 1.5).

    Rows of a group share their outcome and half of the noise in their score, as forecasts on one question do.
    Lognormal prices have sigma 1 and mean 1, and multiply the price of a miss.
    """

    yes_rate: float
    miss: float
    grouped: bool = False
    lognormal: bool = False
    scores: str = "calibrated"
    separation: float = SEPARATION

    @property
    def costs(self):
        return Costs.yes_no(self.miss, 1.0)

    def draw(self, rows, random):
        size = GROUP_SIZE if self.grouped else 1
        actual = np.repeat(random.random(rows // size) < self.yes_rate, size)
        noise = random.standard_normal(rows)
        if self.grouped:
            noise = (noise + np.repeat(random.standard_normal(rows // size), size)) / np.sqrt(2)
        evidence = self.separation * (noise + self.separation * (actual - 0.5))
        honest = evidence + np.log(self.yes_rate / (1 - self.yes_rate))
        stated = {"calibrated": honest, "class-balanced": evidence, "overconfident": 2 * honest}[self.scores]
        return Cases(
            actual,
            {"model": round_scores(logistic(stated))},
            np.arange(rows),
            group=np.arange(rows) // size if self.grouped else None,
            miss_amount=random.lognormal(-0.5, 1, rows) if self.lognormal else None,
        )

    def rates(self, rule):
        """The true shares of tn, fp, fn and tp under a rule, and the true cost of a case, by integration."""
        from scipy.stats import norm

        amounts, weights = np.ones(1), np.ones(1)
        if rule.kind == "per_row":
            points, weights = np.polynomial.hermite_e.hermegauss(61)
            amounts, weights = np.exp(points - 0.5), weights / weights.sum()
            cutoff = 1 / (1 + self.miss * amounts)
        else:
            cutoff = np.clip([rule.cutoff], 0, 1)
        with np.errstate(divide="ignore"):
            stated = np.log(cutoff) - np.log1p(-cutoff)
        prior = np.log(self.yes_rate / (1 - self.yes_rate))
        evidence = {"calibrated": stated - prior, "class-balanced": stated, "overconfident": stated / 2 - prior}
        edge = evidence[self.scores] / self.separation
        missed, alarmed = norm.cdf(edge - self.separation / 2), norm.sf(edge + self.separation / 2)
        fn, fp = self.yes_rate * missed @ weights, (1 - self.yes_rate) * alarmed @ weights
        cost = self.miss * self.yes_rate * (missed * amounts) @ weights + fp
        return (1 - self.yes_rate - fp, fp, fn, self.yes_rate - fn), float(cost)

    @cached_property
    def best_threshold(self):
        prior, even = np.log(self.yes_rate / (1 - self.yes_rate)), -np.log(self.miss)
        return float(
            logistic({"calibrated": even, "class-balanced": even - prior, "overconfident": 2 * even}[self.scores])
        )
