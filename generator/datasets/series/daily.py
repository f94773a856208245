"""Daily and weekly values, which are averaged to months. The frames have the columns `entity`, `time` and `value`."""

import pandas as pd

_DAY, _LONG_WEEKEND, _FORTNIGHT = (pd.Timedelta(days=days) for days in (1, 4, 14))


def is_frequent(observed: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each observation's entity has values a fortnight apart or closer, as a rule."""
    return observed.entity.isin([entity for entity, step in _usual_steps(observed).items() if step <= _FORTNIGHT])


def in_part_months(observed: pd.DataFrame, blanks: pd.DataFrame) -> "pd.Series[bool]":
    """Those in an entity's first or last month, where its values start too late or end too early to cover it."""
    found, steps = pd.Series(False, observed.index), _usual_steps(observed).to_dict()
    for entity, times in observed.groupby("entity").time:
        before, after = _just_outside(times, blanks.time[blanks.entity == entity], steps[entity])
        found[times.index] = times.dt.to_period("M").isin([before.to_period("M"), after.to_period("M")])
    return found


def _just_outside(
    times: "pd.Series[pd.Timestamp]", blanks: "pd.Series[pd.Timestamp]", step: pd.Timedelta
) -> tuple[pd.Timestamp, ...]:
    """When the value before the first was due, and the one after the last."""
    if step != _DAY:
        return times.min() - step, times.max() + step
    # A holiday has a row and no value.
    days = pd.concat([times, blanks[blanks.between(times.min() - _LONG_WEEKEND, times.max() + _LONG_WEEKEND)]])
    day = pd.offsets.Day() if (times.dt.day_of_week >= 5).any() else pd.offsets.BDay()
    return days.min() - day, days.max() + day


def _usual_steps(observed: pd.DataFrame) -> "pd.Series[pd.Timedelta]":
    dates = observed.drop_duplicates(["entity", "time"]).sort_values("time")
    return dates.groupby("entity").time.diff().dropna().groupby(dates.entity).quantile(0.5, interpolation="lower")
