"""Dates as people write them. Where day and month could be swapped, the user is asked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.errors import InputError, Reading, quoted
from generator.reading import arrays
from generator.reading.date_formats import PARTS, Spelling, spell_clock, spell_day, zone_offset
from generator.reading.sheet import Column
from generator.reading.vocabulary import NO_NUMBER

Times = NDArray[np.datetime64]
# Seconds by which each time's clock is ahead of UTC; NaN where it names no zone.
Offsets = NDArray[np.float64]

_ORDERS = ("day-first", "month-first")
_NO_TIME = np.datetime64("NaT", "s")
# The day that a format without a date falls on.
_CLOCK_EPOCH = np.datetime64("1900-01-01", "s")
_SPREADSHEET_EPOCH = -25_569
_HOUR, _DAY = 3600, 86_400
# Seconds, or thousandths and finer parts of one, since 1970; or a spreadsheet's count of days.
_COUNT = r"^(\d{10}(\d{3}){0,3}(\.\d+)?|[1-7]\d{4}([.,]\d+)?)$"


def read_dates(column: Column, order: str | None) -> Times:
    """Times to the second, in the order in which they happened. NaT where a cell is blank."""
    if pa.types.is_timestamp(column.cells.type) or pa.types.is_date(column.cells.type):
        return _on_one_clock(column, *_stored(column.cells))
    codes, texts = column.distinct
    texts = _periods_spelled_out(texts)
    filled = ~arrays.among(texts, NO_NUMBER)
    times = np.full(len(texts), _NO_TIME)
    try:
        clocks, offsets = _iso(texts if filled.all() else arrays.take(texts, np.flatnonzero(filled)))
    except pa.ArrowInvalid:
        clocks, offsets = _written(column, pc.utf8_lower(texts), filled, order)
    times[filled] = _on_one_clock(column, clocks, offsets)
    return times[codes]


def read_span(text: str, key: str, order: str | None) -> tuple[np.datetime64, np.datetime64]:
    """The start of the year, quarter, month, day or second that a date in the config names, and of the next."""
    start = read_date(text, key, order)
    if ":" in text:
        return start, start + np.timedelta64(1, "s")
    day = spell_day(text.lower().strip(), order or "day-first") or spell_day(text.lower().strip(), "month-first")
    if day is None or "%d" in day.format:
        return start, start + np.timedelta64(1, "D")
    months = 3 if "q" in text.lower() else 1
    end = start.astype("datetime64[M]") + np.timedelta64(12 if day.format == "%Y" else months, "M")
    return start, end.astype("datetime64[s]")


def read_date(text: str, key: str, order: str | None) -> np.datetime64:
    """A date given in the config."""
    if year := re.fullmatch(r"(\d{4})\.1", text):
        raise InputError(
            f"{key}: {text} could be January, or October with its last zero lost. "
            f'Write "{year[1]}-01" or "{year[1]}-10".'
        )
    possible = _readings(text)
    if order in possible:
        return possible[order]
    if len(set(possible.values())) != 1:
        raise InputError(f"{key}: {quoted(text)} is not a clear date. Write it as in 2024-07-31, 2024-07 or 2024.")
    return next(iter(possible.values()))


def is_date(text: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])", text) or _readings(text))


def _readings(text: str) -> dict[str, np.datetime64]:
    """One text's time in each order that gives one. The formats are those of a column, without the wait for pandas."""
    text = text.lower().strip()
    if re.match(_COUNT, text, re.ASCII):
        return dict.fromkeys(_ORDERS, _counted(np.array([float(text.replace(",", "."))]))[0])
    parts = re.match(PARTS, text[:100])
    if parts is None:
        return {}
    clock = spell_clock((parts["clock"] or "") + (parts["half"] or ""))
    found: dict[str, np.datetime64] = {}
    for order in _ORDERS:
        if day := spell_day(parts["day"], order):
            with suppress(ValueError):
                time = datetime.strptime(f"{day.text} {clock.text}", f"{day.format} {clock.format}")
                found[order] = np.datetime64(time, "s")
    return found


def _stored(cells: Any) -> tuple[Times, Offsets]:
    instants = _seconds(cells)
    if not getattr(cells.type, "tz", None):
        return instants, np.full(len(instants), np.nan)
    clocks = _seconds(pc.local_timestamp(cells))
    return clocks, (clocks - instants) / np.timedelta64(1, "s")


def _seconds(cells: Any) -> Times:
    stamps = cells.cast(pa.timestamp("s"), safe=False)
    times = arrays.to_numpy(stamps, np.int64).view("datetime64[s]")
    return np.where(arrays.to_numpy(stamps.is_null(), np.bool_), _NO_TIME, times) if stamps.null_count else times


def _iso(texts: Any) -> tuple[Times, Offsets]:
    """Raises ArrowInvalid unless every text is an ISO date."""
    longest = pc.max(pc.binary_length(texts)).as_py() or 0
    if longest < len("2024-07-31"):
        texts = pc.replace_substring_regex(texts, r"^((1[5-9]|2[01])\d\d)$", r"\1-01")
        texts = pc.replace_substring_regex(texts, r"^(\d{4}-\d\d)$", r"\1-01")
    if longest <= len("2024-07-31T12:00:00"):
        return _seconds(texts), np.full(len(texts), np.nan)
    clocks = _seconds(pc.utf8_slice_codeunits(texts, 0, 19))
    codes, zones = arrays.distinct(pc.utf8_ltrim(pc.utf8_slice_codeunits(texts, 19), ".0123456789"))
    if not all(re.fullmatch(r"Z?| UTC| ?[+-]\d\d(:?\d\d)?", zone) for zone in zones):
        raise pa.ArrowInvalid("not an ISO zone")
    return clocks, np.array([zone_offset(zone.lower()) for zone in zones], float)[codes]


def _written(column: Column, texts: Any, filled: NDArray[np.bool_], order: str | None) -> tuple[Times, Offsets]:
    """Days, clocks and zones are read apart: a million times have few distinct ones of each."""
    rows = column.distinct[0]
    is_count = arrays.matching(texts, _COUNT)
    counts = pc.replace_substring(arrays.take(texts, np.flatnonzero(is_count)), ",", ".").cast(pa.float64())
    written = np.flatnonzero(filled & ~is_count)
    parts = pc.extract_regex(pc.replace_substring_regex(arrays.take(texts, written), r"[\pZ\n]+", " "), PARTS)
    day_codes, days = arrays.distinct(parts.field("day"))
    clock_codes, clocks = arrays.distinct(
        pc.binary_join_element_wise(parts.field("clock"), parts.field("half"), arrays.scalar(""))
    )
    zone_codes, zones = arrays.distinct(parts.field("zone"))

    since_midnight = (_parsed([spell_clock(clock) for clock in clocks]) - _CLOCK_EPOCH)[clock_codes]
    readings = {each: np.full(len(texts), _NO_TIME) for each in _ORDERS}
    for each, times in readings.items():
        times[is_count] = _counted(arrays.to_numpy(counts, np.float64))
        times[written] = _parsed([spell_day(day, each) for day in days])[day_codes] + since_midnight
    day_first, month_first = readings.values()
    if (unreadable := filled & np.isnat(day_first) & np.isnat(month_first)).any():
        raise column.fault(unreadable[rows], "is not a date", "Write dates as in 2024-07-31, or empty the cell.")
    if order is None and (filled & (day_first != month_first)).any():
        order = column.ledger.inferred[column.name, "date_order"] = _evident_order(
            column, texts, day_first, month_first
        )
        column.ledger.assume(f"Dates in {quoted(column.name)} were read {order}.")
    times = readings[order or "day-first"]
    if (impossible := filled & np.isnat(times)).any():
        raise column.fault(impossible[rows], f"is not a date when read {order}", "Write all dates in one order.")
    if days and _years_could_be_days(days, times[written]):
        what = "is ambiguous: its last number could be a year or a day"
        raise column.fault(filled[rows], what, "Write dates with four-digit years, as in 2024-07-31.")
    offsets = np.full(len(texts), np.nan)
    offsets[written] = np.array([zone_offset(zone) for zone in zones], float)[zone_codes]
    return times[filled], offsets[filled]


def _parsed(spellings: Sequence[Spelling | None]) -> Times:
    by_format: dict[str, dict[int, str]] = defaultdict(dict)
    for position, spelling in enumerate(spellings):
        if spelling:
            by_format[spelling.format][position] = spelling.text
    times = np.full(len(spellings), _NO_TIME)
    for explicit, texts in by_format.items():
        import pandas

        times[list(texts)] = pandas.to_datetime(list(texts.values()), format=explicit, errors="coerce").to_numpy()
    return times


def _counted(numbers: NDArray[np.float64]) -> Times:
    per_second = 1000.0 ** np.searchsorted([1e10, 1e13, 1e16], numbers, "right")
    seconds = np.where(numbers < 1e5, np.round((numbers + _SPREADSHEET_EPOCH) * _DAY), numbers // per_second)
    return seconds.astype(np.int64).view("datetime64[s]")


def _periods_spelled_out(texts: Any) -> Any:
    """Two ways to write a period that only the rest of the column explains."""
    if (pc.max(pc.binary_length(texts)).as_py() or 0) > len("2000–2001".encode()):
        return texts
    periods: list[str] = texts.to_pylist()
    # 2000/01 beside 2001/02 is a fiscal year, which goes by its first year.
    spans = (re.fullmatch(r"(\d{4})[/–-](?:\d\d)?(\d\d)", text) for text in periods if text)
    if len(periods) > 2 and all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans):
        return arrays.from_strings([text[:4] for text in periods]).chunk(0)
    # Stored as a number, 2010.10 loses its zero. It is October where the other months have two digits.
    months = {text[5:] for text in periods if re.fullmatch(r"\d{4}\.\d\d?", text)} - {"1"}
    if "01" in months or (months and "10" not in months and all(len(month) == 2 for month in months)):
        return pc.replace_substring_regex(texts, r"^(\d{4})\.1$", r"\1-10")
    return texts


def _evident_order(column: Column, texts: Any, day_first: Times, month_first: Times) -> str:
    not_day_first, not_month_first = np.isnat(day_first).sum(), np.isnat(month_first).sum()
    if (np.isnat(day_first) != np.isnat(month_first)).any():
        return "day-first" if not_day_first <= not_month_first else "month-first"
    swappable = ~np.isnat(day_first) & (day_first != month_first)
    # No country writes 01.02.2024 month first.
    if arrays.matching(texts, r"^\D*\d+\.")[swappable].all():
        return "day-first"
    raise column.question(
        swappable[column.distinct[0]],
        "is ambiguous: these dates could be day-first or month-first",
        Reading("01/02 is the 1st of February", {"date_order": "day-first"}),
        Reading("01/02 is January the 2nd", {"date_order": "month-first"}),
    )


def _years_could_be_days(days: list[str], times: Times) -> bool:
    """24-01-05 and Jan-05 were read with the year last. If that scatters them over the years, it was a day."""
    if all(re.fullmatch(r"\d\d([./-])\d\d\1([012]\d|3[01])", day) for day in days):
        starts = {day[:2] for day in days}
        return len({day[-2:] for day in days}) > len(starts) and starts != {"01"}
    if all(re.fullmatch(r"[^\W\d]+-([012]\d|3[01])", day) for day in days):
        is_sparse = np.ptp(times.view(np.int64)) > len(days) * 100 * _DAY
        return bool(is_sparse) and len({day[-2:] for day in days}) > 2 and len({day[:3] for day in days}) > 1
    return False


def _on_one_clock(column: Column, clocks: Times, offsets: Offsets) -> Times:
    """One place's times stay on its own clock, and so in its own days. Those of several places go to UTC."""
    known = offsets[~np.isnan(offsets)]
    if not len(known) or not np.ptp(known):
        return clocks
    dated = ~np.isnat(clocks)
    seconds = clocks[dated].view(np.int64)
    # Midnights are dates, whatever their zones.
    if not (seconds % _DAY).any():
        return clocks
    instants = seconds - np.nan_to_num(offsets[dated], nan=np.median(known)).astype(np.int64)
    if np.ptp(known) > _HOUR:
        column.ledger.assume(f"{quoted(column.name)} holds several time zones, so its days are those of UTC.")
        seconds = instants
    else:
        # When summer time ends, an hour comes twice. Each time is held at least a second after the one before it.
        _, firsts, ranks = np.unique(instants, return_index=True, return_inverse=True)
        steps = np.arange(len(firsts))
        seconds = (np.maximum.accumulate(seconds[firsts] - steps) + steps)[ranks]
    times = clocks.copy()
    times[dated] = seconds.view("datetime64[s]")
    return times
