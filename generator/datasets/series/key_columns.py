"""Which columns hold the entity, the period and the values. Where two could, and they differ, the user is asked."""

from collections.abc import Callable

import numpy as np

from generator.cases import Codes
from generator.config.schema import SeriesConfig
from generator.datasets.series import known_headers as known
from generator.datasets.series.cell_text import bare_numbers
from generator.datasets.series.known_headers import columns_named, first_named, is_among, other_columns
from generator.datasets.series.publishers import Publisher
from generator.errors import Ambiguous, Reading, listed, quoted
from generator.reading.dates import is_date, read_dates
from generator.reading.labels import read_labels
from generator.reading.numbers import try_numbers
from generator.reading.sheet import Column, Sheet

MOST_OFFERED = 12


def find_time(sheet: Sheet, config: SeriesConfig, publisher: Publisher) -> Column:
    if given := sheet.column(config.time) if config.time else first_named(sheet, publisher.time):
        return given
    named = columns_named(sheet, known.TIME)
    candidates = [column for column in named if _holds_dates(column)] or named[:1]
    candidates = candidates or [column for column in other_columns(sheet) if _holds_dates(column, share=1)]
    if not candidates:
        raise sheet.cannot_tell("the period", "time")
    finest = max(candidates, key=lambda column: len(column.texts))
    rivals = [each for each in candidates if each is not finest and not _same_periods(finest, each, config.date_order)]
    return _only([finest, *rivals], "time")


def find_entity(sheet: Sheet, config: SeriesConfig, publisher: Publisher, when: list[Column]) -> Column | None:
    """`when` are the columns that give the period: none in a wide file."""
    if config.entity:
        return sheet.column(config.entity)
    if named := columns_named(sheet, publisher.entity):
        # Of COUNTRY and Country, the second holds the names.
        return [column for column in named if is_among(column, (named[0].name,))][-1]
    candidates = columns_named(sheet, known.ENTITY) or columns_named(sheet, known.CODE)
    if not candidates and not when:
        first = sheet.columns[0]
        is_taken = is_date(first.name) or is_among(first, (*known.MEASURE, *known.INDICATOR))
        return None if is_taken else first
    if not candidates and count_distinct(*when) < len(sheet):
        reserved = (*known.MEASURE, *known.INDICATOR, *known.STATUS, *known.TIME, *known.VALUE)
        others = (column for column in other_columns(sheet, *when) if not is_among(column, reserved))
        repeating = (column for column in others if all(column.texts) and 1 < len(column.texts) < len(sheet))
        candidates = [column for column in repeating if not _is_numeric(column, publisher)]
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    # A column under which an entity would have two values for a period, such as the region of a country, is no rival.
    counts = [count_distinct(column, *when) for column in candidates]
    best = [column for column, count in zip(candidates, counts, strict=True) if count == max(counts)]
    return _only(_first_of_each(best, are_twins), "entity")


def find_values(
    sheet: Sheet, config: SeriesConfig, publisher: Publisher, entity: Column | None, time: Column
) -> list[Column]:
    """A series' values are published, so no column is taken on a guess. Several columns are an entity each."""
    if config.value:
        return [sheet.column(config.value)]
    if named := columns_named(sheet, publisher.value, even_empty=True):
        return named[:1]
    candidates = columns_named(sheet, known.VALUE, even_empty=True) or [
        column
        for column in other_columns(sheet, time, entity)
        if not is_among(column, (*known.CODE, *known.TIME)) and _is_numeric(column, publisher)
    ]
    if not candidates:
        raise sheet.cannot_tell("the values", "value")
    if len(candidates) > 1 and config.include and entity is None:
        return [sheet.column(name, "include") for name in config.include]
    different = _first_of_each(candidates, lambda one, other: one.cells.equals(other.cells))
    each = Reading("each column is one entity", {"include": [column.name for column in candidates]})
    return [_only(different, "value") if entity else _only(different, "value", each)]


def count_distinct(*columns: Column) -> int:
    """How many different combinations of values the rows have in these columns."""
    groups: Codes = np.zeros(1, np.int64)
    for labels in map(read_labels, columns):
        groups = np.unique(groups * len(labels.keys) + labels.codes, return_inverse=True)[1]
    return len(np.unique(groups))


def are_twins(one: Column, other: Column) -> bool:
    """Whether they group the rows alike, as a column of codes and the column of their labels do."""
    return count_distinct(one) == count_distinct(other) == count_distinct(one, other)


def _first_of_each(columns: list[Column], alike: Callable[[Column, Column], bool]) -> list[Column]:
    return [one for place, one in enumerate(columns) if not any(alike(one, earlier) for earlier in columns[:place])]


def _only(candidates: list[Column], key: str, *further: Reading) -> Column:
    if len(candidates) == 1:
        return candidates[0]
    names, role = [column.name for column in candidates], "period" if key == "time" else key
    raise Ambiguous(
        f"{candidates[0].file}: the {role} could be in any of the columns {listed(names)}, and they differ.",
        *(Reading(f"{quoted(name)} is the {role}", {key: name}) for name in names[:MOST_OFFERED]),
        *further,
    )


def _same_periods(fine: Column, coarse: Column, order: str | None) -> bool:
    """Whether one column only repeats the year, quarter or month of the other."""
    times = np.array([read_dates(fine, order), read_dates(coarse, order)], "datetime64[M]")
    months = times[:, ~np.isnat(times).any(axis=0)].astype(np.int64)
    # A column holds years if it moves in steps of 12 months, and quarters if in steps of 3.
    steps = [step for step in (12, 3, 1) if (np.diff(months) % step == 0).all(axis=1).any()]
    return any((months[0] // step == months[1] // step).all() for step in steps)


def _holds_dates(column: Column, share: float = 0.5) -> bool:
    texts = list(filter(None, column.head(50).texts))
    return bool(texts) and sum(map(is_date, texts)) >= share * len(texts)


def _is_numeric(column: Column, publisher: Publisher) -> bool:
    sample = column.head() if any(column.head().texts) else column
    numbers = try_numbers(bare_numbers(sample, publisher.flags_its_values), ".")
    return bool(np.count_nonzero(~np.isnan(numbers.values)) > np.count_nonzero(numbers.unreadable))
