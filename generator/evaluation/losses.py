"""What one rule said on a set of cases, and what that loses at any prices."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.cases import Codes, Flags, Floats
from generator.evaluation.costs import Costs
from generator.evaluation.metrics import Matrix
from generator.evaluation.policies import Rule
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import Tallier, Tally


@dataclass(frozen=True, eq=False)
class Losses:
    """Each case's cell and stake, and each cell's price. A case loses its stake times its cell's price."""

    tallier: Tallier
    cells: Codes
    stakes: Floats | None
    prices: Floats
    # The stake of one more case in each cell; 0 where the rule cannot put one.
    unseen: Floats

    @cached_property
    def each(self) -> Floats:
        """The loss on one case of each row."""
        return self.prices[self.cells] if self.stakes is None else self.prices[self.cells] * self.stakes

    def by_part(self, parts: Codes, count: int) -> Tally:
        """Part 0's cells, then part 1's, and so on."""
        cells = np.multiply(parts, len(self.prices), dtype=np.intp)
        cells += self.cells
        return self.tallier.tally(cells, np.tile(self.unseen, count), self.stakes)

    def bill_of(self, which: Flags) -> float:
        return float(self.prices @ self.by_part(which.view(np.uint8), 2).amounts[len(self.prices) :])


@dataclass(frozen=True, eq=False)
class Answers:
    """Ranges are drawn over a few cells. Two classes keep all four; more are pooled, with each price as a stake."""

    tallier: Tallier
    rule: Rule
    said: NDArray[Any]
    classes: int = 2
    # Other rounds' rules gave these answers, and `rule` is the one for new cases.
    varies: bool = False

    @property
    def constant(self) -> int | None:
        return None if self.varies else self.rule.constant

    @property
    def can_say(self) -> Flags:
        return np.ones(self.classes, bool) if self.constant is None else np.arange(self.classes) == self.constant

    @cached_property
    def counts(self) -> Floats:
        """Rows are what happened, columns what was said."""
        cases, size = self.tallier.cases, self.classes
        if size == 2:
            return self.tally.counts.reshape(2, 2)
        return np.bincount(cases.actual * size + self.said, cases.count, size**2).reshape(size, size).astype(float)

    @property
    def matrix(self) -> Matrix:
        return Matrix.of(self.counts.ravel())

    @cached_property
    def tally(self) -> Tally:
        """Of two classes. It is the same at every price."""
        return self.tallier.tally(self._four_cells, self._unseen, self.tallier.cases.stake)

    def bills(self, costs: Costs) -> Floats:
        """The bill for each outcome and answer."""
        return costs.matrix * (self.tally.amounts.reshape(2, 2) if self.classes == 2 else self.counts)

    def bill(self, costs: Costs) -> float:
        return float(self.bills(costs).sum())

    def losses(self, costs: Costs, tallier: Tallier) -> Losses:
        if self.classes == 2:
            return Losses(tallier, self._four_cells, tallier.cases.stake, costs.matrix.ravel(), self._unseen)
        wrong = (self.said != tallier.cases.actual).view(np.uint8)
        return Losses(tallier, wrong, self._prices(costs), np.array([0.0, 1.0]), np.array([1, self._dearest(costs)]))

    def cost_tally(self, costs: Costs) -> tuple[Tally, Floats]:
        """The cells of the bill, and their prices."""
        if self.classes == 2:
            return self.tally, costs.matrix.ravel()
        losses = self.losses(costs, self.tallier)
        return self.tallier.tally(losses.cells, losses.unseen, losses.stakes), losses.prices

    def savings(self, other: "Answers", costs: Costs, tallier: Tallier) -> Losses:
        """What is saved on each case, over other answers to the same cases."""
        if self.classes != 2:
            gain = other._prices(costs) - self._prices(costs)
            unseen = np.array([self._most_dearer_than(other, costs), 1, other._most_dearer_than(self, costs)])
            return Losses(tallier, (np.sign(gain) + 1).astype(np.uint8), np.abs(gain), np.array([-1.0, 0, 1]), unseen)
        cells = self._four_cells * np.uint8(2) + other.said.astype(np.uint8)
        return Losses(tallier, cells, tallier.cases.stake, *self._eight_cells(other, costs))

    def saving_tally(self, other: "Answers", costs: Costs) -> tuple[Tally, Floats]:
        """The cells of the saving, and their prices."""
        if self.classes == 2 and other.constant is not None:
            prices, unseen = self._eight_cells(other, costs)
            return self.tally.merged(np.arange(4) * 2 + other.constant, unseen), prices
        savings = self.savings(other, costs, self.tallier)
        return self.tallier.tally(savings.cells, savings.unseen, savings.stakes), savings.prices

    def saving(self, other: "Answers", costs: Costs) -> Estimate:
        return ranges.total(*self.saving_tally(other, costs), has_ceiling=self.tallier.cases.stake is None)

    def _eight_cells(self, other: "Answers", costs: Costs) -> tuple[Floats, Floats]:
        """Their prices and unseen stakes: by outcome, then by own answer, then by the other's."""
        prices = costs.matrix[:, None, :] - costs.matrix[:, :, None]
        return prices.ravel(), np.outer(self._unseen, other.can_say).ravel()

    @property
    def _four_cells(self) -> NDArray[np.uint8]:
        """0 to 3 for tn, fp, fn and tp."""
        return np.asarray(self.tallier.cases.actual.astype(np.uint8) * np.uint8(2) + self.said.astype(np.uint8))

    @cached_property
    def _unseen(self) -> Floats:
        likely = np.outer(self.tallier.likely_stakes, self.can_say)
        if self.rule.kind == "per_row":
            # Such a rule sorts the amounts: the large ones are flagged and the small ones let through.
            own = np.column_stack([self.tallier.likely_stakes_among(side) for side in (~self.said, self.said)])
            likely = np.where(own > 0, own, likely)
        return likely.ravel()

    def _prices(self, costs: Costs) -> Floats:
        return np.asarray(costs.matrix[self.tallier.cases.actual, self.said])

    def _dearest(self, costs: Costs) -> float:
        """The price of the worst mistake that this rule can make."""
        return float(costs.matrix[:, self.can_say].max())

    def _most_dearer_than(self, other: "Answers", costs: Costs) -> float:
        """The most that this rule can pay beyond the other on one case."""
        gaps = costs.matrix[:, self.can_say].max(axis=1) - costs.matrix[:, other.can_say].min(axis=1)
        return max(float(gaps.max()), 0.0)
