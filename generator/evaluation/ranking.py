"""One sort of the scores gives the counts and the bill at every threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from generator.cases import Bins, Cases, Codes, Floats, Scale, round_scores
from generator.evaluation.costs import Costs
from generator.evaluation.metrics import Matrix
from generator.evaluation.privacy import EXACT, Steps, rounded_to

_STEPS_IN_A_DECADE = (1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9)


class AtThreshold(NamedTuple):
    threshold: float
    matrix: Matrix
    false_bill: float
    miss_bill: float

    @property
    def bill(self) -> float:
        return self.miss_bill + self.false_bill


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

    def bills(self, costs: Costs) -> Floats:
        return costs.miss * self.missed_stake + costs.false_yes * self.false_stake

    def cheapest(self, costs: Costs) -> int:
        """Of thresholds that cost the same, the highest."""
        bills = self.bills(costs)
        least = float(bills.min())
        return int((bills <= least + abs(least) * 1e-12).nonzero()[0][-1])

    def priced(self, costs: Costs) -> list[AtThreshold]:
        cells = map(Matrix.of, zip(self.tn, self.fp, self.fn, self.tp, strict=True))
        bills = (costs.false_yes * self.false_stake).tolist(), (costs.miss * self.missed_stake).tolist()
        return [AtThreshold(*row) for row in zip(self.thresholds.tolist(), cells, *bills, strict=True)]


class Side:
    """The scores of the cases with one outcome, in rising order."""

    def __init__(self, cases: Cases, scores: Floats, outcome: bool) -> None:
        self._all_scores, self._all_counts, self._own = scores, cases.count, cases.actual == outcome
        self._amounts = cases.miss_amount if outcome else cases.false_yes_amount
        self.scores = scores.compress(self._own)
        self.scores.sort()
        self.size = float(cases.yeses if outcome else cases.size - cases.yeses)

    @cached_property
    def rows(self) -> Codes:
        positions = np.flatnonzero(self._own)
        return positions[np.argsort(self._all_scores[positions])]

    @cached_property
    def counts(self) -> Floats:
        return np.ones(len(self.scores)) if self._all_counts is None else self._all_counts[self.rows]

    @cached_property
    def _running_counts(self) -> Floats:
        return np.cumulative_sum(self.counts, include_initial=True)

    @cached_property
    def _running_stakes(self) -> Floats:
        assert self._amounts is not None
        return np.cumulative_sum(self._amounts[self.rows] * self.counts, include_initial=True)

    def count_below(self, thresholds: Floats, side: Literal["left", "right"] = "left") -> Floats:
        return self.count_before(np.searchsorted(self.scores, thresholds, side))

    def count_before(self, places: Codes) -> Floats:
        return places.astype(float) if self._all_counts is None else self._running_counts[places]

    def stake_before(self, places: Codes) -> Floats:
        return self.count_before(places) if self._amounts is None else self._running_stakes[places]

    @property
    def stake(self) -> float:
        return self.size if self._amounts is None else float(self._running_stakes[-1])

    @property
    def mean_stake(self) -> float:
        return self.stake / self.size if self.size else 1.0

    def quantiles(self, shares: Floats) -> Floats:
        if not len(self.scores):
            return np.empty(0)
        return self._at_ranks(np.floor(shares * (self.size - 1)))

    def at_rank(self, rank: int) -> float:
        """The score of the case that has this many before it."""
        return float(self._at_ranks(np.array([float(rank)]))[0])

    def _at_ranks(self, ranks: Floats) -> Floats:
        if self._all_counts is None:
            return self.scores[ranks.astype(np.intp)]
        return self.scores[np.searchsorted(self._running_counts, ranks, "right") - 1]


# Policies and analyses share one sort of each predictor's scores, which goes when its cases do.
_SORTED: WeakKeyDictionary[Cases, dict[str, tuple[Side, Side]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Ranking:
    cases: Cases
    scores: Floats
    yes: Side
    no: Side
    predictor: str
    steps: Steps = EXACT

    @classmethod
    def of(cls, cases: Cases, predictor: str) -> "Ranking":
        scores = cases.predictions[predictor]
        sides = _SORTED.setdefault(cases, {})
        if predictor not in sides:
            sides[predictor] = Side(cases, scores, True), Side(cases, scores, False)
        return cls(cases, scores, *sides[predictor], predictor)

    @property
    def bins(self) -> Bins | None:
        return self.cases.bins(self.predictor)

    def rounded(self, steps: Steps) -> "Ranking":
        return replace(self, steps=steps)

    def at(self, thresholds: Floats | Sequence[float]) -> Sweep:
        thresholds = np.asarray(thresholds, float)
        return self._sweep(
            thresholds, self.no.scores.searchsorted(thresholds), self.yes.scores.searchsorted(thresholds)
        )

    def _sweep(self, thresholds: Floats, among_noes: Codes, among_yeses: Codes) -> Sweep:
        tn, fn = self.no.count_before(among_noes), self.yes.count_before(among_yeses)
        false_stake = rounded_to(self.no.stake - self.no.stake_before(among_noes), self.steps[0])
        missed_stake = rounded_to(self.yes.stake_before(among_yeses), self.steps[1])
        return Sweep(thresholds, tn, self.no.size - tn, fn, self.yes.size - fn, false_stake, missed_stake)

    @cached_property
    def yeses_among_noes(self) -> tuple[Codes, Codes]:
        """Where each yes falls among the noes: before those that it ties with, and after them."""
        yeses, noes = self.yes.scores, self.no.scores
        before = noes.searchsorted(yeses)
        after, ties = before.copy(), np.append(noes, np.nan)[before] == yeses
        after[ties] = noes.searchsorted(yeses[ties], "right")
        return before, after

    @cached_property
    def corners(self) -> Sweep:
        """The thresholds among which the cheapest must lie: the score of each yes, and "never"."""
        scores = np.append(self.yes.scores, np.inf)
        firsts = np.flatnonzero(np.diff(scores, prepend=-np.inf) > 0)
        return self._sweep(scores[firsts], np.append(self.yeses_among_noes[0], len(self.no.scores))[firsts], firsts)

    @cached_property
    def distinct(self) -> Floats:
        return np.union1d(self.yes.scores, self.no.scores)

    @cached_property
    def extent(self) -> tuple[float, float]:
        ends = np.r_[self.yes.scores[:1], self.yes.scores[-1:], self.no.scores[:1], self.no.scores[-1:]]
        return float(ends.min()), float(ends.max())

    def score_below(self, score: float) -> float | None:
        places = ((side.scores, side.scores.searchsorted(score)) for side in (self.yes, self.no))
        return max((float(scores[place - 1]) for scores, place in places if place), default=None)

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
