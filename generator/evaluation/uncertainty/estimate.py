"""A number with its 95% range, or a refusal that says what was missing."""

from dataclasses import dataclass
from enum import Enum, auto

TAIL = 0.025


class Why(Enum):
    """What was missing. `wording.reasons` has the sentence for each."""

    NO_CASES = auto()
    NO_YES = auto()
    NO_NO = auto()
    NEVER_SAID_YES = auto()
    NEVER_SAID_NO = auto()
    NO_FALSE_ALARM = auto()
    NO_MISS = auto()
    NO_CORRECT_NO = auto()
    NO_CLASS_NAMED = auto()
    NO_BILL = auto()
    NO_SUCH_CALL = auto()
    ONE_OUTCOME = auto()
    CERTAIN_AND_WRONG = auto()
    FEW_CASES = auto()
    FEW_GROUPS = auto()
    FEW_PAIRS = auto()
    FEW_ROWS_MAKE_THE_BILL = auto()


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None
    why: Why | None = None
    # The number that the reason mentions, if any.
    how_many: int = 0

    @classmethod
    def refused(cls, why: Why, how_many: int = 0) -> "Estimate":
        return cls(None, why=why, how_many=how_many)

    @classmethod
    def between(cls, value: float, low: float, high: float) -> "Estimate":
        """A range always includes its own value."""
        return cls(float(value), float(min(low, value)), float(max(high, value)))

    @property
    def number(self) -> float:
        """The value of an estimate that always has one, such as a bill."""
        assert self.value is not None
        return self.value

    @property
    def above_zero(self) -> bool:
        return self.low is not None and self.low > 0

    @property
    def below_zero(self) -> bool:
        return self.high is not None and self.high < 0

    def negated(self) -> "Estimate":
        value, low, high = (None if part is None else 0.0 - part for part in (self.value, self.high, self.low))
        return Estimate(value, low, high, self.why, self.how_many)
