"""A series file, long or wide, as one list of observations."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.cases import Codes, Flags, Floats
from generator.config.schema import SeriesConfig
from generator.datasets.series import key_columns, known_headers, projections
from generator.datasets.series.cell_text import bare_numbers, commonest, flagged_as_forecast, per_row
from generator.datasets.series.entities import chosen, read_entities, without_unwanted
from generator.datasets.series.known_headers import first_named, header_key, is_among, period_columns
from generator.datasets.series.measures import by_frequency, one_indicator, require_one_measure
from generator.datasets.series.publishers import OWN_FILE, Publisher, publisher_of
from generator.errors import InputError, Problems, quoted
from generator.reading.dates import Times, is_date, read_date, read_dates
from generator.reading.filters import filtered
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column, Sheet

_TELL_NOTHING = ("", "data", "thedata", "series", "values", "export", "download")


@dataclass(frozen=True)
class Observations:
    sheet: Sheet
    publisher: Publisher
    # For each observation: its `row` in the sheet, `entity`, `time` and `value`, whether it is known to be `projected`,
    # and when it was `published`. That is NaT in the user's own file, and in one that says where its projections begin.
    arrays: dict[str, NDArray[Any]]
    names: list[str]
    codes: list[str]
    columns: dict[str, str | list[str]]
    measure: str


def holds_a_series(sheet: Sheet, config: SeriesConfig) -> bool:
    if periods := period_columns(sheet):
        # Eurostat can put the flags on a sheet of their own, under the same headers.
        return any(re.search(r"\d", text) for index in periods for text in sheet.columns[index].texts)
    return bool(first_named(sheet, (config.time,) if config.time else known_headers.TIME))


def names_a_series_column(header: str, config: SeriesConfig) -> bool:
    given = filter(None, (config.entity, config.time, config.value))
    names = (
        *known_headers.ENTITY,
        *known_headers.CODE,
        *known_headers.TIME,
        *known_headers.INDICATOR,
        *known_headers.VALUE,
        *given,
    )
    return ":" not in header and header_key(header) in map(header_key, names)


def read_observations(sheet: Sheet, config: SeriesConfig) -> Observations:
    publisher = publisher_of(sheet)
    sheet = filtered(publisher.tidy(sheet, config), config.where, config.decimal, config.date_order)
    periods = period_columns(sheet)
    problems = Problems()
    for key in ("entity",) if periods else ("entity", "time", "value"):
        if name := getattr(config, key):
            problems.attempt(partial(sheet.column, name, key))
    problems.raise_any()

    sheet = one_indicator(sheet, config, publisher)
    when = [] if periods else _time_columns(sheet, key_columns.find_time(sheet, config, publisher), config)
    entity = key_columns.find_entity(sheet, config, publisher, when)
    if entity:
        whole, sheet = sheet, without_unwanted(sheet, read_entities(sheet, entity, publisher), config, publisher)
        entity, *when = (sheet.columns[whole.columns.index(column)] for column in (entity, *when))
    require_one_measure(sheet, config, publisher, entity, when)

    measured = [sheet.columns[index] for index in periods]
    measured = measured or key_columns.find_values(sheet, config, publisher, entity, when[0])
    taken = {"time": when[0] if when else None, "value": measured[0] if len(measured) == 1 else None, "entity": entity}
    columns: dict[str, str | list[str]] = {key: column.name for key, column in taken.items() if column}
    measure = _measure(sheet, publisher, entity, str(columns.get("value", "value")))

    # Each array broadcasts to a grid, with a line for each measured column and a place for each row.
    values = _values(measured, sheet, config, publisher)
    has_value = ~np.isnan(values)
    times = _row_times(when, has_value, config) if when else _header_times(measured, has_value, config)
    if entity:
        found = read_entities(sheet, entity, publisher)
        entities, names, codes = found.of_row, found.names, found.codes
        if (nameless := per_row(entity, lambda name: not name) & has_value.any(axis=0)).any():
            raise entity.fault(nameless, "names no entity for this row's value", "Fill it in on every row.")
    else:
        is_each_an_entity = bool(when) and len(measured) > 1
        names = [column.name for column in measured] if is_each_an_entity else [_name_of_one(measure)]
        entities, codes = np.arange(len(names))[:, np.newaxis], ["" for _ in names]
        values = np.where(chosen(names, names, config, sheet.file)[entities], values, np.nan)
    grids = {"row": np.arange(len(sheet)), "entity": entities, "time": times, "value": values}
    grids |= _signs_of_projection(sheet, config, publisher, measured, times)
    arrays = {name: np.broadcast_to(grid, values.shape).ravel() for name, grid in grids.items()}

    for key, name in columns.items():
        if not getattr(config, key):
            sheet.ledger.assume(f"Took {quoted(name)} as the {key}.")
    return Observations(sheet, publisher, arrays, names, codes, columns, measure)


def _signs_of_projection(
    sheet: Sheet, config: SeriesConfig, publisher: Publisher, measured: list[Column], times: Times
) -> dict[str, Any]:
    unknown = np.datetime64("NaT", "s")
    if publisher is OWN_FILE:
        return {"projected": False, "published": unknown}
    last_actual = publisher.last_actual(sheet, config)
    years = times.astype("datetime64[Y]").view(np.int64) + 1970
    return {
        "projected": (years > last_actual) | _flagged(sheet, measured, publisher),
        "published": np.where(np.isinf(last_actual), projections.published_on(sheet), unknown),
    }


def _measure(sheet: Sheet, publisher: Publisher, entity: Column | None, value_header: str) -> str:
    if title := commonest(first_named(sheet, known_headers.TITLE)):
        return title
    if publisher.title_heads_the_entities and entity and not is_among(entity, (*publisher.entity, *known_headers.CODE)):
        return entity.name
    if header_key(value_header) not in map(header_key, known_headers.VALUE):
        return value_header
    # As from FRED's API: one series under the header "value", which only the file's name tells from any other.
    stem = PureWindowsPath(sheet.file).name.partition(".")[0]
    return "value" if entity or header_key(stem) in _TELL_NOTHING else stem


def _name_of_one(measure: str) -> str:
    return "The series" if measure == "value" else measure


def _time_columns(sheet: Sheet, time: Column, config: SeriesConfig) -> list[Column]:
    """A column of years may have the month or the quarter in a column beside it."""
    part = first_named(sheet, ("month", "quarter"))
    if part is None or part is time:
        return [time]
    times = read_dates(time, config.date_order)
    holds_years = (times == times.astype("datetime64[Y]"))[~np.isnat(times)].all()
    return [time, part] if holds_years else [time]


def _row_times(when: list[Column], has_value: Flags, config: SeriesConfig) -> Times:
    times = read_dates(when[0], config.date_order)
    if (undated := np.isnat(times) & has_value.any(axis=0)).any():
        raise when[0].fault(undated, "gives no period for this row's value", "Fill it in, or remove the row.")
    if len(when) == 1:
        return times
    return np.asarray((times.astype("datetime64[M]") + _months_into_the_year(when[1])).astype("datetime64[s]"))


def _months_into_the_year(part: Column) -> Codes:
    unit = header_key(part.name)

    def in_2000(text: str) -> str:
        if number := re.fullmatch(r"[MQmq]?(\d\d?)(\.0)?", text):
            return f"2000-Q{number[1]}" if unit == "quarter" else f"2000-{number[1]:0>2}"
        return f"{text} 2000"

    if (unreadable := ~per_row(part, lambda text: is_date(in_2000(text)))).any():
        raise part.fault(unreadable, f"is not a {unit}", "Write it as a number.")
    return per_row(part, lambda text: read_date(in_2000(text), part.name, None), "datetime64[M]").view(np.int64) % 12


def _header_times(measured: list[Column], has_value: Flags, config: SeriesConfig) -> Times:
    filled = [column.name for column, own in zip(measured, has_value, strict=True) if own.any()]
    if len(kinds := by_frequency(filled)) > 1:
        fix = "Download one frequency, or remove the others."
        raise InputError(f"{measured[0].file}: the columns mix {' and '.join(kinds)}. {fix}")
    return np.array([[read_date(column.name, "header", config.date_order)] for column in measured])


def _values(measured: list[Column], sheet: Sheet, config: SeriesConfig, publisher: Publisher) -> Floats:
    problems = Problems()
    bare = [bare_numbers(column, publisher.flags_its_values) for column in measured]
    read = [problems.attempt(partial(read_numbers, column, config.decimal, sheet.separator)) for column in bare]
    problems.raise_any()
    return np.array([numbers.values for numbers in read if numbers])


def _flagged(sheet: Sheet, measured: list[Column], publisher: Publisher) -> Flags:
    """A forecast's flag stands in a column of flags, in the value's own cell, or in a nameless column to its right."""
    found = np.zeros((len(measured), len(sheet)), bool)
    for status in known_headers.columns_named(sheet, known_headers.STATUS):
        found |= flagged_as_forecast(status)
    if publisher.flags_its_values:
        for line, column in zip(found, measured, strict=True):
            line |= flagged_as_forecast(column)
            beside = sheet.columns.index(column) + 1
            if sheet.headers[beside : beside + 1] == [""]:
                line |= flagged_as_forecast(sheet.columns[beside])
    return found
