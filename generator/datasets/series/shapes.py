"""A series file, long or wide, as one list of observations."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from generator.cases import Codes, Flags, Floats
from generator.config.schema import SeriesConfig
from generator.datasets.series import headers, projections, roles
from generator.datasets.series.cells import bare_numbers, commonest, flagged_as_forecast
from generator.datasets.series.entities import chosen, read_entities, without_unwanted
from generator.datasets.series.headers import first_named, is_among, period_columns, plain
from generator.datasets.series.measures import by_frequency, one_indicator, require_one_measure
from generator.datasets.series.sources import OWN_FILE, Source, source_of
from generator.errors import InputError, Problems, quoted
from generator.reading.dates import Times, is_date, read_date, read_dates
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column, Sheet


@dataclass(frozen=True)
class Observations:
    """`rows` are positions in `sheet`; a row of a wide file holds many observations."""

    sheet: Sheet
    source: Source
    rows: Codes
    times: Times
    values: Floats
    projected: Flags
    # When a publisher gave the value. NaT in the user's own file, and in one that says where its projections begin.
    published: Times
    entities: Codes
    names: list[str]
    columns: dict[str, str | list[str]]
    measure: str
    vintage: str | None


def holds_a_series(sheet: Sheet, config: SeriesConfig) -> bool:
    if periods := period_columns(sheet):
        # Eurostat can put the flags on a sheet of their own, under the same headers.
        return any(re.search(r"\d", text) for index in periods for text in sheet.column_at(index).texts)
    return bool(first_named(sheet, (config.time,) if config.time else headers.TIME))


def names_a_series_column(header: str, config: SeriesConfig) -> bool:
    given = filter(None, (config.entity, config.time, config.value))
    names = (*headers.ENTITY, *headers.CODE, *headers.TIME, *headers.INDICATOR, *headers.VALUE, *given)
    return ":" not in header and plain(header) in map(plain, names)


def read_observations(sheet: Sheet, config: SeriesConfig) -> Observations:
    source = source_of(sheet)
    sheet = source.tidy(sheet, config)
    periods = period_columns(sheet)
    problems = Problems()
    for key in ("entity",) if periods else ("entity", "time", "value"):
        if name := getattr(config, key):
            problems.attempt(partial(sheet.column, name, key))
    problems.raise_any()

    sheet = one_indicator(sheet, config, source)
    when = [] if periods else _time_columns(sheet, roles.find_time(sheet, config, source), config)
    entity = roles.find_entity(sheet, config, source, when)
    if entity:
        whole, sheet = sheet, without_unwanted(sheet, read_entities(sheet, entity, source), config, source)
        entity, *when = (sheet.column_at(_place(whole, column)) for column in (entity, *when))
    require_one_measure(sheet, config, source, entity, when)

    measured = list(map(sheet.column_at, periods)) or roles.find_values(sheet, config, source, entity, when[0])
    found = _observations(sheet, config, source, entity, when, measured)
    for key, name in found.columns.items():
        if not getattr(config, key):
            sheet.ledger.assume(f"Took {quoted(name)} as the {key}.")
    return found


def _observations(
    sheet: Sheet,
    config: SeriesConfig,
    source: Source,
    entity: Column | None,
    when: list[Column],
    measured: list[Column],
) -> Observations:
    """Each array is first a grid, with a line for each measured column and a place for each row."""
    values = _values(measured, sheet, config, source)
    has_value = ~np.isnan(values)
    times = _row_times(when, has_value, config) if when else _header_times(measured, has_value, config)
    last_actual = source.last_actual(sheet, config)
    projected = times.astype("datetime64[Y]").view(np.int64) + 1970 > last_actual
    published = np.full(len(sheet), "NaT", "datetime64[s]")
    if source is not OWN_FILE:
        projected = projected | _flagged(sheet, measured, source)
        published = np.where(np.isinf(last_actual), projections.published_on(sheet), published)

    columns: dict[str, str | list[str]] = {"time": when[0].name} if when else {}
    if when and len(measured) == 1:
        columns["value"] = measured[0].name
    measure = _measure(sheet, source, entity, str(columns.get("value", "value")))
    if entity:
        columns["entity"] = entity.name
        found = read_entities(sheet, entity, source)
        entities, names = found.of_row, found.names
        if (nameless := np.array([not name for name in names], bool)[entities] & has_value.any(axis=0)).any():
            raise entity.fault(nameless, "names no entity for this row's value", "Fill it in on every row.")
    else:
        is_each_an_entity = bool(when) and len(measured) > 1
        names = [column.name for column in measured] if is_each_an_entity else [measure]
        entities = np.arange(len(names))[:, np.newaxis]
        values = np.where(chosen(names, names, config, sheet.file)[entities], values, np.nan)

    grids = np.broadcast_arrays(np.arange(len(sheet)), times, values, projected, published, entities)
    rows, times, values, projected, published, entities = (grid.ravel() for grid in grids)
    vintage = projections.vintage(sheet)
    return Observations(
        sheet, source, rows, times, values, projected, published, entities, names, columns, measure, vintage
    )


def _place(sheet: Sheet, column: Column) -> int:
    return next(index for index in range(len(sheet.headers)) if sheet.column_at(index) is column)


def _measure(sheet: Sheet, source: Source, entity: Column | None, value_header: str) -> str:
    if title := commonest(first_named(sheet, headers.TITLE)):
        return title
    if source.title_heads_the_entities and entity and not is_among(entity, (*source.entity, *headers.CODE)):
        return entity.name
    return "value" if plain(value_header) == "obsvalue" else value_header


def _time_columns(sheet: Sheet, time: Column, config: SeriesConfig) -> list[Column]:
    """A column of years may have the month or the quarter in a column beside it."""
    part = first_named(sheet, roles.PARTS_OF_A_YEAR)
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
    unit = plain(part.name)

    def in_2000(text: str) -> str:
        if number := re.fullmatch(r"[MQmq]?(\d\d?)(\.0)?", text):
            return f"2000-Q{number[1]}" if unit == "quarter" else f"2000-{number[1]:0>2}"
        return f"{text} 2000"

    spelled = [in_2000(text) for text in part.texts]
    if (unreadable := np.array([not is_date(text) for text in spelled], bool)).any():
        raise part.fault(unreadable[part.distinct[0]], f"is not a {unit}", "Write it as a number.")
    months = np.array([read_date(text, part.name, None) for text in spelled], "datetime64[M]").view(np.int64)
    return months[part.distinct[0]] % 12


def _header_times(measured: list[Column], has_value: Flags, config: SeriesConfig) -> Times:
    filled = [column.name for column, own in zip(measured, has_value, strict=True) if own.any()]
    if len(kinds := by_frequency(filled)) > 1:
        raise InputError(
            f"{measured[0].file}: the columns mix {' and '.join(kinds)}. Download one frequency, or remove the others."
        )
    return np.array([[read_date(column.name, "header", config.date_order)] for column in measured])


def _values(measured: list[Column], sheet: Sheet, config: SeriesConfig, source: Source) -> Floats:
    problems = Problems()
    bare = [bare_numbers(column, source.flags_its_values) for column in measured]
    read = [problems.attempt(partial(read_numbers, column, config.decimal, sheet.separator)) for column in bare]
    problems.raise_any()
    return np.array([numbers.values for numbers in read if numbers])


def _flagged(sheet: Sheet, measured: list[Column], source: Source) -> Flags:
    """A forecast's flag stands in a column of flags, in the value's own cell, or in a nameless column to its right."""
    found = np.zeros((len(measured), len(sheet)), bool)
    for status in headers.columns_named(sheet, headers.STATUS):
        found |= flagged_as_forecast(status)
    if source.flags_its_values:
        for line, column in zip(found, measured, strict=True):
            line |= flagged_as_forecast(column)
            beside = _place(sheet, column) + 1
            if sheet.headers[beside : beside + 1] == [""]:
                line |= flagged_as_forecast(sheet.column_at(beside))
    return found
