"""What each mistake costs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.cases import Codes, Floats

_STOPS = (1 / 100, 1 / 50, 1 / 20, 1 / 10, 1 / 5, 1 / 2, 1, 2, 5, 10, 20, 50, 100)


@dataclass(frozen=True, eq=False)
class Costs:
    """A price for each outcome (row) and answer (column). Yes and no are two classes, with no first.

    Where the cases carry amounts from a column, a price multiplies each row's amount.
    """

    matrix: Floats

    @classmethod
    def yes_no(cls, miss: float, false_yes: float) -> "Costs":
        return cls(np.array([[0.0, false_yes], [miss, 0.0]]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Costs) and self._prices == other._prices

    def __hash__(self) -> int:
        return hash(self._prices)

    @cached_property
    def _prices(self) -> bytes:
        # Adding 0 makes one number of 0 and -0.
        return (self.matrix + 0.0).tobytes()

    @property
    def miss(self) -> float:
        return float(self.matrix[1, 0])

    @property
    def false_yes(self) -> float:
        return float(self.matrix[0, 1])

    @property
    def break_even(self) -> float:
        """The chance of yes at which both answers are expected to cost the same (Elkan, 2001)."""
        return self.false_yes / (self.false_yes + self.miss)

    def cheapest_answers(self, chances: Floats) -> Codes:
        """For each row of chances of the outcomes, the answer with the lowest expected price."""
        return np.asarray(np.argmin(chances @ self.matrix, axis=1))

    def with_miss(self, miss: float) -> "Costs":
        return Costs.yes_no(float(f"{miss:.12g}"), self.false_yes)

    def stops(self, as_multiples: bool) -> list["Costs"]:
        """The prices a reader can choose from, these among them, from the cheapest miss to the dearest."""
        base = Costs.yes_no(self.miss, self.false_yes or self.miss)
        unit = (self.miss or 1) if as_multiples else base.false_yes
        others = {base.with_miss(unit * stop) for stop in _STOPS} - {self.with_miss(self.miss)}
        return sorted([self, *others], key=lambda costs: -costs.break_even)
