"""The bill over time."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.cases import Cases, Codes
from generator.evaluation.analyses.slices import FEWEST_CASES, PartBill, Split
from generator.evaluation.losses import Losses
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import sums

_MOST_PERIODS = 26
# A unit's name, its length in days or months, and the shift that starts a week on a Monday.
_UNITS = (("day", "D", 1, 0), ("week", "D", 7, 3), ("month", "M", 1, 0), ("quarter", "M", 3, 0), ("year", "M", 12, 0))


class Timeline(NamedTuple):
    unit: str
    # The start of the first and of the last unit in each period. Thin units are joined to their neighbours.
    spans: list[tuple[np.datetime64, np.datetime64]]
    parts: list[PartBill]
    drift: Estimate
    trend: Literal["rising", "falling", "steady", "unclear"]


class Periods(NamedTuple):
    unit: str
    spans: list[tuple[np.datetime64, np.datetime64]]
    # Each row's period. Rows with no date come after the last.
    codes: Codes


def over_time(losses: Losses, found: Periods | None) -> Timeline | None:
    if found is None:
        return None
    count = len(found.spans)
    split = Split(losses, losses.by_part(found.codes, count + 1))
    parts = [split.bill(index, str(first)) for index, (first, _) in enumerate(found.spans)]
    drift = split.excess(later := list(range(count // 2, count)))
    if not (drift.above_zero or drift.below_zero):
        return Timeline(found.unit, found.spans, parts, drift, "unclear")
    direction: Literal["rising", "falling"] = "rising" if drift.above_zero else "falling"
    return Timeline(found.unit, found.spans, parts, drift, direction if split.differs_much(later) else "steady")


def periods(cases: Cases, finest: str = "day") -> Periods | None:
    if cases.time is None or not (dated := ~np.isnat(cases.time)).any():
        return None
    first, days, per_day = cases.days
    calendar = (np.arange(len(per_day)) + first).astype("datetime64[D]")
    most = int(np.clip(per_day.sum() // FEWEST_CASES, 2, _MOST_PERIODS))
    for unit, base, length, shift in _UNITS[[name for name, *_ in _UNITS].index(finest) :]:
        units = (calendar.astype(f"datetime64[{base}]").view(np.int64) + shift) // length
        per_unit = sums(units - units[0], per_day)
        # A thin day at the edge of a period would put a single row's date on the page.
        if len(per_unit) <= most * 1.3 and (unit != "day" or per_unit[per_unit > 0].min() >= FEWEST_CASES):
            break
    period_of = _joined(per_unit, max(FEWEST_CASES, per_day.sum() / _MOST_PERIODS if len(per_unit) > 40 else 0))
    count = int(period_of[-1]) + 1
    if count < 2:
        return None
    parts = np.full(len(cases), count, np.uint8)
    parts[dated] = period_of.astype(np.uint8)[units - units[0]][days]
    starts = ((np.arange(len(per_unit)) + units[0]) * length - shift).astype(f"datetime64[{base}]")
    spans = [
        (inside[0], inside[-1]) for inside in (starts[(period_of == index) & (per_unit > 0)] for index in range(count))
    ]
    return Periods(unit, spans, parts)


def _joined(sizes: NDArray[np.float64], least: float) -> NDArray[np.intp]:
    period_of = np.zeros(len(sizes), np.intp)
    period, held = 0, 0.0
    for index, size in enumerate(sizes):
        period_of[index] = period
        held += size
        if held >= least:
            period, held = period + 1, 0.0
    return np.minimum(period_of, max(period - 1, 0))
