"""The series as a grid: a row per entity, a column per period, NaN in the gaps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from generator.cases import Codes, Floats
from generator.config.schema import SeriesConfig
from generator.datasets.series import daily
from generator.datasets.series.calendars import MONTHS, YEARS, Calendar
from generator.datasets.series.shapes import Observations
from generator.errors import InputError, listed, quoted
from generator.reading import limits

_MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Panel:
    names: list[str]
    # Empty text where the file gives none.
    codes: list[str]
    calendar: Calendar
    first: int
    values: Floats
    # The `entity` and `period` that each value went to, and its `row` in the sheet. A month may have many rows.
    origins: pd.DataFrame
    # The rows of the values that were set aside, by the reason.
    set_aside: dict[str, Codes]

    @property
    def last(self) -> int:
        return self.first + int(self.values.shape[1]) - 1

    @cached_property
    def labels(self) -> list[str]:
        return [self.calendar.label(period) for period in range(self.first, self.last + 1)]


def make_panel(found: Observations, config: SeriesConfig) -> Panel:
    calendar, observed, set_aside = _what_happened(found)
    if observed.empty:
        return Panel([], [], YEARS, 0, np.empty((0, 0)), observed, set_aside)
    codes, entities = np.unique(observed.entity, return_inverse=True)
    observed = observed.assign(entity=entities)
    periods = range(observed.period.min(), observed.period.max() + 1)
    limits.check(found.sheet.file, len(codes) * len(periods), _MOST_CELLS, "entities times periods")
    grid = observed.pivot_table("value", "period", "entity", "mean").reindex(periods)
    if config.yearly_rate:
        earlier = grid.shift(calendar.per_year)
        grid = ((grid / earlier.where(earlier > 0) - 1) * 100).round(10)
        found.sheet.ledger.assume("The index was turned into its change over a year, in per cent.")
    names, own_codes = ([every[code] for code in codes] for every in (found.names, found.codes))
    origins = observed[["entity", "period", "row"]]
    return Panel(names, own_codes, calendar, periods[0], grid.to_numpy().T, origins, set_aside)


def _what_happened(found: Observations) -> tuple[Calendar, pd.DataFrame, dict[str, Codes]]:
    """The observations with their periods, and the rows of those that were set aside, by the reason."""
    assume = found.sheet.ledger.assume
    dated = pd.DataFrame(found.arrays).dropna(subset="time")
    observed = dated.dropna(subset="value")
    frequent = daily.is_frequent(observed)
    calendar = MONTHS if frequent.any() else Calendar.of(observed.time.to_numpy())
    observed = observed.assign(period=calendar.periods(observed.time.to_numpy()))
    _refuse_duplicates(observed[frequent], "time", found, calendar)
    _refuse_duplicates(observed[~frequent], "period", found, calendar)

    partial = daily.in_part_months(observed[frequent], dated[dated.value.isna()])
    partial = partial.reindex(observed.index, fill_value=False)
    # A value that was published before its period was over can only be a projection.
    too_early = observed.published.dt.to_period(calendar.frequency) <= observed.time.dt.to_period(calendar.frequency)
    projected = (observed.projected | (too_early & ~frequent)) & ~partial
    if frequent.any():
        assume("The file has several values a month, and they were averaged to months.")
    if partial.any():
        months = listed(map(calendar.label, np.unique(observed.period[partial])), 12)
        assume(f"Months that the file covers only in part were left out: {months}.")
    if len(future := observed.period[projected]):
        span = " to ".join(dict.fromkeys(map(calendar.label, (future.min(), future.max()))))
        assume(f"Projections are not what happened, and were left out: {len(future):,} of them, for {span}.")
    rows = observed.row.to_numpy()
    set_aside = {"were projections": rows[projected], "covered only part of a month": rows[partial]}
    return calendar, observed[~partial & ~projected], set_aside


def _refuse_duplicates(observed: pd.DataFrame, within: str, found: Observations, calendar: Calendar) -> None:
    twice = observed[observed.duplicated(["entity", within], keep=False)].sort_values(["entity", within])
    if twice.empty:
        return
    first, rows = twice.iloc[0], found.sheet.rows[twice.row.to_numpy()]
    when = calendar.label(first.period) if within == "period" else first.time.date()
    if "entity" in found.columns:
        cause = f"{quoted(found.names[first.entity])} has two values for {when}"
    else:
        cause = f"there are two values for {when}, and no column was found that names their entities"
    raise InputError(
        f"{found.sheet.place_of(rows[:2], ' and ')}: duplicate period: {cause}. "
        "Remove one, or name the column that tells them apart as `entity` or in `where`."
    )
