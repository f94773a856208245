"""Years, quarters and months as whole numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from generator.cases import Codes
from generator.reading.dates import Times, read_span


@dataclass(frozen=True)
class Calendar:
    """A period's number is its ordinal in pandas, which counts from the start of 1970."""

    unit: str
    per_year: int
    frequency: str
    written: str

    @classmethod
    def of(cls, times: Times) -> "Calendar":
        """The coarsest that the times fit."""
        months = MONTHS.periods(times)
        return next(each for each in (YEARS, QUARTERS, MONTHS) if len(np.unique(months % (12 // each.per_year))) <= 1)

    def periods(self, times: Times) -> Codes:
        return pd.DatetimeIndex(times).to_period(self.frequency).astype("int64").to_numpy()

    def times(self, periods: Codes) -> Times:
        return (periods.astype(np.int64) * (12 // self.per_year)).astype("datetime64[M]").astype("datetime64[s]")

    def label(self, period: int) -> str:
        return pd.Period(ordinal=int(period), freq=self.frequency).strftime(self.written)

    def last_of(self, text: str, key: str) -> int:
        """In a monthly series, "until 2015" runs to its December."""
        end = read_span(text, key, None)[1] - np.timedelta64(1, "s")
        return int(self.periods(np.array([end]))[0])


YEARS = Calendar("year", 1, "Y", "%Y")
QUARTERS = Calendar("quarter", 4, "Q", "%Y Q%q")
MONTHS = Calendar("month", 12, "M", "%Y-%m")
