"""What every kind of dataset is turned into: outcomes beside predictions, one entry per row."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.integer[Any]]
Scale = Literal["answers", "probability", "score"]
CutBy = Literal["time", "group", "chance"]
CHOOSING, SCORED, NEITHER = range(3)

_STRAY_BLANKS = 0.02
_CACHE_SIZED = 16_384
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(301)])


def round_scores(scores: Floats) -> Floats:
    """To 12 significant digits, so that 0.7 + 0.1 and 0.8 are one score."""
    rounded = np.empty(len(scores))
    for start in range(0, len(scores), _CACHE_SIZED):
        part, into = scores[start : start + _CACHE_SIZED], rounded[start : start + _CACHE_SIZED]
        # NumPy's log10 takes four times as long as its log2.
        shift = (11 - np.floor(np.log2(np.fmax(np.abs(part), 1e-280)) * math.log10(2))).astype(np.intp)
        scale = _POWERS_OF_TEN[np.abs(shift)]
        into[:] = np.rint(part * scale) / scale
        if (large := shift < 0).any():
            into[large] = np.rint(part[large] / scale[large]) * scale[large]
    return rounded


def opposite_chances(chances: Floats) -> Floats:
    """1 − p, without the float's noise that would make two scores of one."""
    return round_scores(np.round(1 - chances, 14))


def is_known_beforehand(amounts: Floats, own: Flags, count: Floats | None) -> bool:
    """A column such as "loss", filled only for its `own` outcome, would hand a rule that reads it the answer."""

    def size_of(which: Flags) -> float:
        return float(np.count_nonzero(which) if count is None else count[which].sum())

    usual = size_of(own & (amounts == 0)) / max(size_of(own), 1)
    others, lacking = size_of(~own), size_of(~own & ~(np.abs(amounts) > 0))
    # Allow for the chance that more of them are 0 than among the others, and for a few stray blanks.
    allowed = others * usual + 3 * math.sqrt(others * usual * (1 - usual)) + max(2, others * _STRAY_BLANKS)
    return not others or (lacking < others and lacking <= allowed)


class Level(NamedTuple):
    """What makes a yes of a measure."""

    value: float
    below: bool = False

    def is_met(self, values: Floats) -> Flags:
        return values < self.value if self.below else values >= self.value


@dataclass(frozen=True, eq=False)
class Bins:
    """One predictor's bins, in rising order. Every score in a bin goes by the bin's mean."""

    means: Floats
    lows: Floats
    highs: Floats

    @property
    def is_wide(self) -> Flags:
        return self.lows < self.highs

    def is_split_by(self, threshold: float) -> bool:
        return bool(((self.lows < threshold) & (threshold <= self.highs)).any())


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled:
    """Where unequal rows were counted into cells: what a cell's means cannot tell. Arrays go by a case's origin."""

    bins: dict[str, Bins] = field(default_factory=dict)
    # The same rows in finer bins, by one predictor's scores alone, where crossing it with the rest left few.
    finer: "dict[str, Cases]" = field(default_factory=dict)
    # The mean square of a cell's stakes, over the square of their mean.
    unevenness: Floats | None = None
    # By metric and predictor, the mean loss of a cell's probabilities.
    losses: dict[tuple[str, str], Floats] = field(default_factory=dict)
    # By name, what a threshold per row says at these prices of a miss and a false alarm.
    per_row: dict[str, Flags] = field(default_factory=dict)
    prices: tuple[float, float] | None = None
    # Under a limit, the cells whose rows were drawn by lot.
    lottery: Flags | None = None
    # The engine made the cut. A cell is CHOOSING, SCORED or neither.
    half: Codes | None = None
    cut_by: CutBy | None = None
    # Where a group's code stands for a bundle of them: how many groups there are, and their size-weighted mean size.
    groups: int | None = None
    group_size: float | None = None

    def with_twin(self, name: str, twin: str) -> "Pooled":
        return replace(
            self,
            bins=self.bins | {twin: self.bins[name]},
            finer=self.finer | ({twin: self.finer[name].with_twin(name, twin)} if name in self.finer else {}),
            losses=self.losses | {(metric, twin): each for (metric, key), each in self.losses.items() if key == name},
            per_row=self.per_row | ({twin: self.per_row[name]} if name in self.per_row else {}),
        )


@dataclass(frozen=True, eq=False)
class Cases:
    """Yes/no cases hold booleans in `actual` and scores in `predictions`; classes hold class codes in both."""

    actual: NDArray[Any]
    predictions: dict[str, NDArray[Any]]
    # Where each row stands among the rows that were read: the key to its number and its shown values.
    origin: Codes
    # How many cases each row stands for; None for one each.
    count: Floats | None = None
    group: Codes | None = None
    time: NDArray[np.datetime64] | None = None
    miss_amount: Floats | None = None
    false_yes_amount: Floats | None = None
    slices: dict[str, Codes] = field(default_factory=dict)
    # Rules that need no model but differ from row to row, such as "same as last".
    baselines: dict[str, Flags] = field(default_factory=dict)
    # What the price columns charge for the right answer.
    right_amount: Floats | None = None
    # Rows that say yes or no among chances. They count as 1 and 0, but make no claim to be certain.
    is_plain: Flags | None = None
    pooled: Pooled | None = None

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, which: Flags | Codes) -> "Cases":
        positions = np.flatnonzero(which) if which.dtype == bool else which

        def part(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: array[positions] for name, array in value.items()}
            return value[positions] if isinstance(value, np.ndarray) else value

        return Cases(**{item.name: part(getattr(self, item.name)) for item in fields(self)})

    def recounted(self, count: Floats) -> "Cases":
        """These cases with each row standing for `count` of them."""
        kept = count > 0
        return replace(self.take(kept), count=None if self.count is None else count[kept])

    def with_twin(self, name: str, twin: str) -> "Cases":
        """With one predictor's scores under a second name too."""
        predictions = self.predictions | {twin: self.predictions[name]}
        return replace(self, predictions=predictions, pooled=self.pooled and self.pooled.with_twin(name, twin))

    def written_out(self) -> "Cases":
        """One row for each case."""
        if self.count is None:
            return self
        return replace(self.take(np.repeat(np.arange(len(self)), self.count.astype(np.intp))), count=None)

    def times_count(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each row's total, from its value for one case."""
        return values if self.count is None else values * self.count

    def size_of(self, which: Flags) -> int:
        return int(np.count_nonzero(which) if self.count is None else self.count[which].sum())

    @property
    def with_chances(self) -> "Cases":
        """Those on which calibration can be judged."""
        return self if self.is_plain is None else self._without_plain

    @cached_property
    def _without_plain(self) -> "Cases":
        assert self.is_plain is not None
        return self.take(~self.is_plain)

    @cached_property
    def span(self) -> tuple[np.datetime64, np.datetime64] | None:
        """The first time and the last."""
        if self.time is None or np.isnat(self.time).all():
            return None
        return np.nanmin(self.time), np.nanmax(self.time)

    @cached_property
    def counts(self) -> Floats:
        return np.broadcast_to(1.0, len(self)) if self.count is None else self.count

    @cached_property
    def size(self) -> int:
        return len(self) if self.count is None else int(self.count.sum())

    @cached_property
    def yeses(self) -> int:
        return self.size_of(self.actual)

    @cached_property
    def stake(self) -> Floats | None:
        """The amount lost by getting each row wrong, before the prices multiply it. None when it is 1 throughout."""
        if self.miss_amount is None and self.false_yes_amount is None:
            return None
        miss, false_yes = (1.0 if amount is None else amount for amount in (self.miss_amount, self.false_yes_amount))
        return np.where(self.actual, miss, false_yes)

    @cached_property
    def unevenness(self) -> Floats | float:
        """What multiplies the square of a row's stake, to give the mean square of its cases' stakes."""
        return 1.0 if self.pooled is None or self.pooled.unevenness is None else self.pooled.unevenness[self.origin]

    @property
    def halves(self) -> Codes:
        """Where the engine's cut put each cell."""
        assert self.pooled is not None
        assert self.pooled.half is not None
        return self.pooled.half[self.origin]

    def bins(self, predictor: str) -> Bins | None:
        return self.pooled.bins.get(predictor) if self.pooled else None

    @cached_property
    def amounts_beforehand(self) -> list[Floats | float]:
        """Each row's amount for a false alarm and for a miss, as a rule can know them: a blank is the median."""
        return [
            1.0 if amounts is None else np.nan_to_num(amounts, nan=self._median(amounts))
            for amounts in (self.false_yes_amount, self.miss_amount)
        ]

    def _median(self, amounts: Floats) -> float:
        known = ~np.isnan(amounts)
        if known.all() or not known.any():
            return 1.0
        return float(np.quantile(amounts[known], 0.5, weights=self.counts[known], method="inverted_cdf"))

    @property
    def is_yes_no(self) -> bool:
        return bool(self.actual.dtype == bool)

    @property
    def rarer(self) -> int:
        """How many cases have the rarer of the two outcomes."""
        return min(self.yeses, self.size - self.yeses)

    @property
    def days(self) -> tuple[int, Codes, Floats]:
        """The first day since 1970, each dated row's day counted from it, and the cases on each day."""
        assert self.time is not None
        dated = ~np.isnat(self.time)
        days = (self.time if dated.all() else self.time[dated]).view(np.int64) // 86_400
        first = int(days.min())
        days -= first
        return first, days, np.bincount(days, None if self.count is None else self.count[dated]).astype(float)

    @cached_property
    def groups(self) -> Codes | None:
        """Group codes from 0 without gaps. None when every case stands alone."""
        if self.group is None or not len(self):
            return None
        present = np.bincount(self.group) > 0
        return None if np.count_nonzero(present) == self.size else (np.cumsum(present) - 1)[self.group]


class Round(NamedTuple):
    """One step of a cross-validation or a walk forward: the cases that choose, and which reported ones they score."""

    choosing: Cases
    scored: Codes


@dataclass(frozen=True)
class Folds:
    """The cases that choose a threshold and a predictor, and those that score them. Either may be absent."""

    validation: Cases | None
    test: Cases | None
    train: Cases | None = None
    cut_by: CutBy | None = None
    # The rows of the file that lay across a cut, and were dropped for it.
    lost: int = 0
    # With rounds, each test case is scored by choices made without it, and `final` chooses the rule for new cases.
    rounds: tuple[Round, ...] = ()
    final: Cases | None = None
    # By what factor the rounds' sharing their training cases raises a variance.
    overlap: float = 1.0
    # Whether each round trained its own models, rather than only choosing a rule.
    trains_models: bool = False

    @property
    def reported(self) -> Cases:
        cases = self.test if self.test is not None else self.validation
        assert cases is not None
        return cases

    @property
    def is_held_out(self) -> bool:
        """Whether the cases that score are other than those that choose."""
        return bool(self.rounds) or (self.validation is not None and self.test is not None)

    @property
    def start(self) -> np.datetime64 | None:
        """The first day that is scored, where the cases were cut by time."""
        span = self.reported.span if self.cut_by == "time" else None
        return None if span is None else span[0].astype("datetime64[D]")

    @property
    def choosing(self) -> Cases:
        return next(cases for cases in (self.final, self.validation, self.test) if cases is not None)

    @property
    def named(self) -> dict[str, Cases]:
        parts = {"train": self.train, "validation": self.validation, "test": self.test}
        return {name: cases for name, cases in parts.items() if cases is not None}
