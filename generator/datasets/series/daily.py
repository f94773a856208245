"""Daily and weekly values, which are averaged to months. Each function takes the columns `entity` and `time`."""

import pandas as pd

_FORTNIGHT, _DAY = pd.Timedelta(days=14), pd.Timedelta(days=1)


def is_frequent(observed: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each observation's entity has values a fortnight apart or closer, as a rule."""
    return _usual_step(observed) <= _FORTNIGHT


def in_part_months(observed: pd.DataFrame) -> "pd.Series[bool]":
    """Those in an entity's first or last month, where the file starts too late or ends too early to cover it."""
    step, times = _usual_step(observed), observed.groupby("entity").time
    first, last = times.transform("min"), times.transform("max")
    before, after = first - step, last + step
    skips_weekends = (step == _DAY) & ~(observed.time.dt.day_of_week >= 5).groupby(observed.entity).transform("any")
    before = before.mask(skips_weekends, first - pd.offsets.BDay())
    after = after.mask(skips_weekends, last + pd.offsets.BDay())
    month = observed.time.dt.to_period("M")
    return pd.Series((month == before.dt.to_period("M")) | (month == after.dt.to_period("M")), dtype=bool)


def _usual_step(observed: pd.DataFrame) -> "pd.Series[pd.Timedelta]":
    dates = observed.drop_duplicates(["entity", "time"]).sort_values("time")
    steps = dates.groupby("entity").time.diff().groupby(dates.entity).quantile(0.5, interpolation="lower")
    return steps.reindex(observed.entity).set_axis(observed.index)
