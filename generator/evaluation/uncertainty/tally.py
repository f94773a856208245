"""Cases summed into a few cells. Every range is drawn from a tally, so its work does not grow with the log."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generator.cases import Cases, Codes, Flags, Floats
from generator.evaluation.privacy import EXACT, Steps, rounded_to
from generator.evaluation.uncertainty.estimate import Estimate, Why

FEWEST_GROUPS = 4
# Beyond this many groups, several are counted as one bundle. That saves memory and barely changes a range.
_MOST_BUNDLES = 20_000
# With fewer cases of an outcome than this, their amounts say little about the next one's.
_FEW_AMOUNTS = 30


@dataclass(frozen=True, eq=False)
class Grouping:
    """How the cases of one set fall into groups."""

    cases: Cases

    @cached_property
    def sizes(self) -> Floats:
        assert self.cases.groups is not None
        return sums(self.cases.groups, self.cases.count)

    @cached_property
    def bundles(self) -> Codes:
        assert self.cases.groups is not None
        return self.cases.groups % _MOST_BUNDLES

    @cached_property
    def leverage(self) -> Floats:
        """A large bundle pulls the mean towards itself, which hides part of its spread. This factor restores it."""
        share = np.bincount(self.bundles, self.cases.counts) / self.cases.size
        return np.asarray(1 / np.sqrt(np.maximum(1 - share, 1e-9)))

    @cached_property
    def typical_size(self) -> float:
        return (self.cases.pooled and self.cases.pooled.group_size) or self._size_as_coded

    @cached_property
    def _size_as_coded(self) -> float:
        return float(self.sizes @ self.sizes / self.cases.size)

    @cached_property
    def degrees_of_freedom(self) -> float:
        return max(self.cases.size / self._size_as_coded - 1, 1.0)

    @property
    def too_few(self) -> bool:
        return len(self.sizes) < FEWEST_GROUPS

    def without_range(self, value: float) -> Estimate:
        return Estimate(value, why=Why.FEW_GROUPS, how_many=len(self.sizes))

    def variance(self, influence: Floats) -> float:
        """The variance of a sum of per-case terms with mean zero, when whole groups move together."""
        totals = np.bincount(self.bundles, self.cases.times_count(influence)) * self.leverage
        return float(totals @ totals)


@dataclass(frozen=True, eq=False)
class Tally:
    counts: Floats
    amounts: Floats
    squares: Floats
    # What one more case in each cell might be worth; 0 where no case can fall.
    unseen: Floats
    grouping: Grouping | None = None
    # Products of the bundles' counts and amounts, and how many bundles reach each cell.
    products: Floats | None = None
    reached: Floats | None = None
    # How many cases one group can put in each cell, where that is fewer than the whole group.
    room: Floats | None = None
    fold_overlap: float = 1.0

    @property
    def size(self) -> float:
        return float(self.counts.sum())

    def merged(self, into: Codes, unseen: Floats) -> "Tally":
        """The tally in which cell i has become part of cell into[i]."""
        mapping = np.eye(len(unseen))[into].T
        summed = (mapping @ self.counts, mapping @ self.amounts, mapping @ self.squares)
        if self.products is None or self.reached is None:
            return Tally(*summed, unseen, fold_overlap=self.fold_overlap)
        both = np.kron(np.eye(2), mapping)
        reached = (mapping * self.reached).max(axis=1)
        return Tally(*summed, unseen, self.grouping, both @ self.products @ both.T, reached, None, self.fold_overlap)


@dataclass(frozen=True, eq=False)
class Tallier:
    """Tallies one set of cases in any number of ways, and works out what they share only once."""

    cases: Cases
    steps: Steps = EXACT
    # By what factor cross-validation raises a variance over that of independent cases.
    fold_overlap: float = 1.0

    @cached_property
    def grouping(self) -> Grouping | None:
        return None if self.cases.groups is None else Grouping(self.cases)

    @cached_property
    def likely_stakes(self) -> Floats:
        return self.likely_stakes_among(np.ones(len(self.cases), bool))

    def likely_stakes_among(self, which: Flags) -> Floats:
        """For no and for yes: the size-weighted mean stake, which skewed amounts put well above the plain mean."""
        cases, likely = self.cases, np.ones(2)
        for outcome, moments in self._moments.items():
            own = which & (cases.actual == outcome)
            pools = [own] if cases.size_of(own) >= _FEW_AMOUNTS else [own, which]
            likely[outcome] = max(
                squares / total if total else 0.0 for total, squares in (moments @ pool for pool in pools)
            )
        return rounded_to(likely, np.array(self.steps))

    @cached_property
    def _moments(self) -> dict[int, Floats]:
        """For each outcome with amounts: each row's sum of them, and of their squares. A blank adds nothing."""
        cases, found = self.cases, {}
        for outcome, amount in enumerate((cases.false_yes_amount, cases.miss_amount)):
            if amount is not None:
                size = np.abs(np.nan_to_num(amount))
                found[outcome] = np.array([size, size**2 * cases.unevenness]) * cases.counts
        return found

    def tally(self, cells: Codes, unseen: Floats, amounts: Floats | None) -> Tally:
        exact = replace(self._exact_tally(cells, unseen, amounts), fold_overlap=self.fold_overlap)
        if self.steps == EXACT or amounts is not self.cases.stake:
            return exact
        holds_yeses = sums(cells[self.cases.actual], None, len(unseen)) > 0
        rounded = rounded_to(exact.amounts, np.where(holds_yeses, self.steps[1], self.steps[0]))
        growth = rounded / np.where(exact.amounts != 0, exact.amounts, 1)
        return replace(exact, amounts=rounded, squares=exact.squares * growth**2)

    def _exact_tally(self, cells: Codes, unseen: Floats, amounts: Floats | None) -> Tally:
        size, count = len(unseen), self.cases.count
        priced = None if amounts is None else self.cases.times_count(amounts)
        if amounts is not None and amounts is self.cases.stake and self.cases.pooled:
            # From here on the amounts only go into the squares.
            amounts = amounts * self.cases.unevenness
        if self.grouping is None:
            counts = sums(cells, count, size)
            if amounts is None or priced is None:
                return Tally(counts, counts, counts, unseen)
            return Tally(counts, sums(cells, priced, size), sums(cells, priced * amounts, size), unseen)
        leverage = self.grouping.leverage
        places = self.grouping.bundles * size + cells
        counts = sums(places, count, len(leverage) * size).reshape(-1, size)
        totals = counts if amounts is None else sums(places, priced, counts.size).reshape(-1, size)
        squares = counts.sum(0) if amounts is None or priced is None else sums(cells, priced * amounts, size)
        stretched = np.hstack([counts, totals]) * leverage[:, None]
        reached = np.count_nonzero(counts, axis=0).astype(float)
        return Tally(counts.sum(0), totals.sum(0), squares, unseen, self.grouping, stretched.T @ stretched, reached)


def size_weighted_mean(amounts: Floats, weights: Floats) -> float:
    priced = amounts * weights
    total = float(priced.sum())
    return float(priced @ amounts) / total if total else 0.0


def sums(cells: Codes, weights: Floats | None, size: int = 0) -> Floats:
    """By cell. For a very few cells, a pass for each is quicker than bincount."""
    if weights is None and cells.dtype == np.uint8 and 0 < size <= 8:
        counts = [np.count_nonzero(cells == cell) for cell in range(size - 1)]
        return np.array([*counts, len(cells) - sum(counts)], float)
    if weights is not None and cells.dtype == np.uint8 and size == 2:
        return np.array([weights @ (cells == 0), weights @ (cells == 1)], float)
    return np.bincount(cells, weights, size).astype(float, copy=False)
