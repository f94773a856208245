"""The series as a grid: a row per entity, a column per period, NaN in the gaps."""

from dataclasses import dataclass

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


def make_panel(found: Observations, config: SeriesConfig) -> Panel:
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
        found.sheet.ledger.assume("The file has several values a month, and they were averaged to months.")
    _say_what_was_left_out(found, calendar, observed.period[partial], observed.period[projected])
    rows = observed.row.to_numpy()
    set_aside = {"were projections": rows[projected], "covered only part of a month": rows[partial]}
    observed = observed[~partial & ~projected]
    if observed.empty:
        return Panel([], YEARS, 0, np.empty((0, 0)), observed, set_aside)

    codes, entities = np.unique(observed.entity, return_inverse=True)
    observed = observed.assign(entity=entities)
    periods = range(observed.period.min(), observed.period.max() + 1)
    limits.check(found.sheet.file, len(codes) * len(periods), _MOST_CELLS, "entities times periods")
    grid = observed.pivot_table("value", "period", "entity", "mean").reindex(periods)
    if config.yearly_rate:
        earlier = grid.shift(calendar.per_year)
        grid = ((grid / earlier.where(earlier > 0) - 1) * 100).round(10)
        found.sheet.ledger.assume("The index was turned into its change over a year, in per cent.")
    names = [found.names[code] for code in codes]
    return Panel(names, calendar, periods[0], grid.to_numpy().T, observed[["entity", "period", "row"]], set_aside)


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
        f"{found.sheet.file}, rows {rows[0]} and {rows[1]}: duplicate period: {cause}. "
        "Remove one, or name the column that tells them apart as `entity` or in `where`."
    )


def _say_what_was_left_out(
    found: Observations, calendar: Calendar, partial: "pd.Series[int]", projected: "pd.Series[int]"
) -> None:
    ledger = found.sheet.ledger
    if len(partial):
        months = listed(map(calendar.label, np.unique(partial)), 12)
        ledger.assume(f"Months that the file covers only in part were left out: {months}.")
    if len(projected):
        span = " to ".join(dict.fromkeys(map(calendar.label, (projected.min(), projected.max()))))
        ledger.assume(f"Projections are not what happened, and were left out: {len(projected):,} of them, for {span}.")
