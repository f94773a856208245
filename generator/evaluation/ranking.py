"""One sort of the scores gives the counts and the bill at every threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from generator.cases import Cases, Codes, Floats, Scale, round_scores
from generator.evaluation.metrics import Matrix
from generator.evaluation.prices import Prices
from generator.evaluation.privacy import EXACT, Steps, rounded_to

_STEPS_IN_A_DECADE = (1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The four cells at each of some thresholds, and the stakes in the two wrong ones."""

    thresholds: Floats
    tn: Floats
    fp: Floats
    fn: Floats
    tp: Floats
    false_stake: Floats
    missed_stake: Floats

    def cost(self, prices: Prices) -> Floats:
        return prices.miss * self.missed_stake + prices.false_yes * self.false_stake

    def matrix(self, index: int) -> Matrix:
        return Matrix(*(int(cell[index]) for cell in (self.tn, self.fp, self.fn, self.tp)))

    def table(self, prices: Prices) -> list[dict[str, float]]:
        """A row for each threshold, as results.json and the download have it."""
        pairs = zip(self.thresholds.tolist(), self.cost(prices).tolist(), strict=True)
        return [
            {"threshold": threshold, **self.matrix(index)._asdict(), "cost": cost}
            for index, (threshold, cost) in enumerate(pairs)
        ]

    def cheapest(self, prices: Prices) -> int:
        """Of thresholds that cost the same, the highest."""
        cost = self.cost(prices)
        return int(np.flatnonzero(cost <= cost.min() * (1 + 1e-12))[-1])


class Side:
    """The scores of the cases with one outcome, in rising order."""

    def __init__(self, cases: Cases, scores: Floats, outcome: bool) -> None:
        self._cases, self._all_scores, self._own = cases, scores, cases.actual == outcome
        self._flat = (cases.miss_amount if outcome else cases.false_yes_amount) is None
        self.scores = scores.compress(self._own)
        self.scores.sort()
        self.size = float(cases.yeses if outcome else cases.size - cases.yeses)

    @cached_property
    def rows(self) -> Codes:
        positions = np.flatnonzero(self._own)
        return positions[np.argsort(self._all_scores[positions])]

    @cached_property
    def weights(self) -> Floats:
        return np.ones(len(self.scores)) if self._cases.weight is None else self._cases.weight[self.rows]

    @cached_property
    def _counts(self) -> Floats:
        return np.cumulative_sum(self.weights, include_initial=True)

    @cached_property
    def _stakes(self) -> Floats:
        assert self._cases.stake is not None
        return np.cumulative_sum(self._cases.stake[self.rows] * self.weights, include_initial=True)

    def count_below(self, thresholds: Floats, side: Literal["left", "right"] = "left") -> Floats:
        return self.count_before(np.searchsorted(self.scores, thresholds, side))

    def count_before(self, places: Codes) -> Floats:
        return places.astype(float) if self._cases.weight is None else self._counts[places]

    def stake_below(self, thresholds: Floats, counts: Floats) -> Floats:
        return counts if self._flat else self._stakes[np.searchsorted(self.scores, thresholds)]

    @property
    def stake(self) -> float:
        return self.size if self._flat else float(self._stakes[-1])

    def quantiles(self, shares: Floats) -> Floats:
        if not len(self.scores):
            return np.empty(0)
        ranks = np.floor(shares * (self.size - 1))
        places = (
            ranks.astype(np.intp) if self._cases.weight is None else np.searchsorted(self._counts, ranks, "right") - 1
        )
        return self.scores[places]


class Ranking:
    def __init__(self, cases: Cases, predictor: str, steps: Steps = EXACT) -> None:
        self.cases, self._steps = cases, steps
        self.yes, self.no = (Side(cases, cases.predictions[predictor], outcome) for outcome in (True, False))

    def at(self, thresholds: Floats | list[float]) -> Sweep:
        thresholds = np.asarray(thresholds, float)
        tn, fn = self.no.count_below(thresholds), self.yes.count_below(thresholds)
        false_stake = rounded_to(self.no.stake - self.no.stake_below(thresholds, tn), self._steps[0])
        missed_stake = rounded_to(self.yes.stake_below(thresholds, fn), self._steps[1])
        return Sweep(thresholds, tn, self.no.size - tn, fn, self.yes.size - fn, false_stake, missed_stake)

    @cached_property
    def corners(self) -> Sweep:
        """The thresholds among which the cheapest must lie: the score of each yes, and "never"."""
        scores = self.yes.scores
        return self.at(np.r_[scores[np.diff(scores, prepend=-np.inf) > 0], np.inf])

    @cached_property
    def extent(self) -> tuple[float, float]:
        ends = np.r_[self.yes.scores[:1], self.yes.scores[-1:], self.no.scores[:1], self.no.scores[-1:]]
        return float(ends.min()), float(ends.max())

    def score_below(self, score: float) -> float | None:
        lower = [side.scores[: np.searchsorted(side.scores, score)][-1:] for side in (self.yes, self.no)]
        return float(np.concatenate(lower).max()) if any(map(len, lower)) else None

    def quantiles(self, per_side: int) -> Floats:
        shares = np.linspace(0, 1, per_side)
        return np.unique(np.r_[self.yes.quantiles(shares), self.no.quantiles(shares)])

    @cached_property
    def is_rare(self) -> bool:
        """Whether, as probabilities, the scores crowd so near 0 that only a logarithmic scale can show them."""
        return bool(self.no.size >= 200 and self.no.quantiles(np.array([0.8]))[0] < 0.03)

    def grid(self, scale: Scale) -> Floats:
        """At most 101 round thresholds that span the scores."""
        if scale == "probability" and not self.is_rare:
            return np.arange(101) / 100
        if scale == "probability":
            usual = self.no.quantiles(np.array([0.5]))[0]
            powers = range(int(np.floor(np.log10(np.clip(usual, 1e-6, 1e-3)))), 0)
            return np.array([*(float(f"{step}e{power}") for power in powers for step in _STEPS_IN_A_DECADE), 1.0])
        rounded = np.unique([float(f"{score:.3g}") for score in self.quantiles(50)])
        return round_scores(rounded if len(rounded) > 3 else self.quantiles(50))
