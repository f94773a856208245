"""Which columns hold the entity, the period and the values. Where two could, and they differ, the user is asked."""

import numpy as np

from generator.cases import Codes
from generator.config.schema import SeriesConfig
from generator.datasets.series import headers
from generator.datasets.series.cells import bare_numbers
from generator.datasets.series.headers import columns_named, first_named, is_among, other_columns
from generator.datasets.series.sources import Source
from generator.errors import Ambiguous, Reading, listed, quoted
from generator.reading.dates import Times, is_date, read_dates
from generator.reading.labels import read_labels
from generator.reading.numbers import try_numbers
from generator.reading.sheet import Column, Sheet

PARTS_OF_A_YEAR = ("month", "quarter")


def find_time(sheet: Sheet, config: SeriesConfig, source: Source) -> Column:
    if given := sheet.column(config.time) if config.time else first_named(sheet, source.time):
        return given
    named = columns_named(sheet, headers.TIME)
    candidates = [column for column in named if _holds_dates(column)] or named[:1]
    candidates = candidates or [column for column in other_columns(sheet) if _holds_dates(column, share=1)]
    if not candidates:
        raise sheet.cannot_tell("the period", "time")
    finest = max(candidates, key=lambda column: len(column.texts))
    rivals = [
        column
        for column in candidates
        if column is not finest
        and not _same_periods(read_dates(finest, config.date_order), read_dates(column, config.date_order))
    ]
    return _only([finest, *rivals], "period", "time")


def find_entity(sheet: Sheet, config: SeriesConfig, source: Source, when: list[Column]) -> Column | None:
    """`when` are the columns that give the period: none in a wide file."""
    if config.entity:
        return sheet.column(config.entity)
    if named := columns_named(sheet, source.entity):
        # Of COUNTRY and Country, the second holds the names.
        return [column for column in named if is_among(column, (named[0].name,))][-1]
    candidates = columns_named(sheet, headers.ENTITY) or columns_named(sheet, headers.CODE)
    if not candidates and not when:
        first = sheet.column_at(0)
        is_taken = is_date(first.name) or is_among(first, (*headers.MEASURE, *headers.INDICATOR))
        return None if is_taken else first
    if not candidates and repeats(sheet, when):
        reserved = (*headers.MEASURE, *headers.INDICATOR, *headers.STATUS, *headers.TIME, *headers.VALUE)
        candidates = [
            column
            for column in other_columns(sheet, *when)
            if not is_among(column, reserved)
            and not _is_numeric(column, source)
            and all(column.texts)
            and 1 < len(column.texts) < len(sheet)
        ]
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    # A column under which an entity would have two values for a period, such as the region of a country, is no rival.
    clashes = [repeats(sheet, [column, *when]) for column in candidates]
    best = [column for column, count in zip(candidates, clashes, strict=True) if count == min(clashes)]
    return _only(without_twins(best), "entity", "entity")


def find_values(
    sheet: Sheet, config: SeriesConfig, source: Source, entity: Column | None, time: Column
) -> list[Column]:
    """A series' values are published, so no column is taken on a guess. Several columns are an entity each."""
    if config.value:
        return [sheet.column(config.value)]
    if named := columns_named(sheet, source.value, even_empty=True):
        return named[:1]
    candidates = columns_named(sheet, headers.VALUE, even_empty=True) or [
        column
        for column in other_columns(sheet, time, entity)
        if not is_among(column, (*headers.CODE, *headers.TIME)) and _is_numeric(column, source)
    ]
    if not candidates:
        raise sheet.cannot_tell("the values", "value")
    if len(candidates) > 1 and config.include and entity is None:
        return [sheet.column(name, "include") for name in config.include]
    different = [
        column
        for place, column in enumerate(candidates)
        if not any(column.cells.equals(earlier.cells) for earlier in candidates[:place])
    ]
    each = Reading("each column is one entity", {"include": [column.name for column in candidates]})
    return [_only(different, "value", "value", *([] if entity else [each]))]


def repeats(sheet: Sheet, columns: list[Column]) -> int:
    """How many rows say the same as an earlier one in all of these columns."""
    groups: Codes = np.zeros(len(sheet), np.int64)
    for column in columns:
        labels = read_labels(column)
        groups = np.unique(groups * len(labels.keys) + labels.codes, return_inverse=True)[1]
    return len(sheet) - len(np.unique(groups))


def are_twins(one: Column, other: Column) -> bool:
    """Whether they group the rows alike, as a column of codes and the column of their labels do."""
    first, second = read_labels(one), read_labels(other)
    pairs = np.unique(first.codes.astype(np.int64) * len(second.keys) + second.codes)
    return len(first.keys) == len(second.keys) == len(pairs)


def without_twins(columns: list[Column]) -> list[Column]:
    return [
        column
        for place, column in enumerate(columns)
        if not any(are_twins(column, earlier) for earlier in columns[:place])
    ]


def _only(candidates: list[Column], role: str, key: str, *further: Reading) -> Column:
    if len(candidates) == 1:
        return candidates[0]
    names = [column.name for column in candidates]
    raise Ambiguous(
        f"{candidates[0].file}: the {role} could be in any of the columns {listed(names)}, and they differ.",
        *(Reading(f"{quoted(name)} is the {role}", {key: name}) for name in names[:12]),
        *further,
    )


def _same_periods(fine: Times, coarse: Times) -> bool:
    """Whether one column only repeats the year, quarter or month of the other."""
    dated = ~np.isnat(fine) & ~np.isnat(coarse)
    own, other = (times[dated].astype("datetime64[M]").view(np.int64) for times in (fine, coarse))
    return any((own // months == other // months).all() for months in (12, 3, 1) if _fits(months, own, other))


def _fits(months: int, *columns: Codes) -> bool:
    return any(not (np.diff(column) % months).any() for column in columns)


def _holds_dates(column: Column, share: float = 0.5) -> bool:
    texts = list(filter(None, column.head(50).texts))
    return bool(texts) and sum(map(is_date, texts)) >= share * len(texts)


def _is_numeric(column: Column, source: Source) -> bool:
    sample = column.head() if any(column.head().texts) else column
    numbers = try_numbers(bare_numbers(sample, source.flags_its_values), ".")
    return bool(np.count_nonzero(~np.isnan(numbers.values)) > np.count_nonzero(numbers.unreadable))
