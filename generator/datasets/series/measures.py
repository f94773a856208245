"""A file may hold several measures, units or frequencies. They are never mixed: the user picks one."""

import re
from collections import defaultdict

import numpy as np

from generator.config.schema import SeriesConfig
from generator.datasets.series import headers
from generator.datasets.series.headers import columns_named, first_named, is_among, other_columns
from generator.datasets.series.roles import are_twins, repeats
from generator.datasets.series.sources import Source
from generator.errors import Ambiguous, InputError, Reading, listed, quoted, suggestion
from generator.reading.labels import read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold

_MOST_OFFERED = 12
_CODE = re.compile(r"\w[\w.\-]*")
_FREQUENCIES = {"years": r"\d{4}", "quarters": r"\d{4}\W?Q\d|Q\d\W?\d{4}", "months": r"\d{4}[-M]+\d\d?"}
# These stand among the dimensions of SDMX-CSV, and describe the download.
_NOT_DIMENSIONS = ("structure", "action", "last update")


def one_indicator(sheet: Sheet, config: SeriesConfig, source: Source) -> Sheet:
    column = first_named(sheet, source.indicator)
    if column is None or not len(sheet) or (config.entity and sheet.column(config.entity) is column):
        return sheet
    labels = read_labels(column)
    offered = list(filter(None, labels.names))
    if config.indicator is None and len(offered) == 1:
        return sheet
    if config.indicator and fold(config.indicator) in labels.keys:
        return sheet.without(~labels.among({fold(config.indicator)}), "belonged to another series")
    cause = f"{sheet.file}: the file holds the series {listed(offered, 60)}."
    if config.indicator:
        hint = suggestion(config.indicator, offered) or " Choose one of them as `indicator`."
        raise InputError(f"{cause} It has no {quoted(config.indicator)}.{hint}")
    if not all(map(_CODE.fullmatch, offered)):
        raise _which(sheet, config, column)
    meanings = _meanings(column, first_named(sheet, headers.TITLE))
    raise Ambiguous(cause, *(Reading(meanings[code], {"indicator": code}) for code in offered[:_MOST_OFFERED]))


def require_one_measure(
    sheet: Sheet, config: SeriesConfig, source: Source, entity: Column | None, when: list[Column]
) -> None:
    """`when` are the columns that give the period: none in a wide file."""
    key = [entity, *when] if entity else when
    clashes = repeats(sheet, key)
    has_entities = entity is not None and len(entity.texts) > 1

    def which_part(column: Column) -> Ambiguous:
        as_entity = Reading(f"each {quoted(column.name)} is an entity", {"entity": column.name})
        return _which(sheet, config, column) if has_entities else _which(sheet, config, column, as_entity)

    dimensions = _dimensions(sheet, source, entity, when)
    settled = [column for column in dimensions if _is_listed_in_where(column, config)]
    for column in dimensions:
        values = list(filter(None, read_labels(column).names))
        if len(values) < 2:
            continue
        if repeats(sheet, [*key, column]) < clashes:
            raise which_part(column)
        # No two values meet in one period, so the user may say that they are comparable.
        if not any(are_twins(column, each) for each in settled):
            raise _which(sheet, config, column, Reading("they can be compared", _where(config, column, values)))
    if when and len(kinds := by_frequency(when[0].texts)) > 1:
        raise Ambiguous(
            f"{sheet.file}: the column {quoted(when[0].name)} mixes {' and '.join(kinds)}.",
            *(Reading(f"you want the {kind}", _where(config, when[0], texts)) for kind, texts in kinds.items()),
        )
    # A stray repeat is a duplicate. This many are a breakdown, as by sex or by age, in a column of any name.
    if clashes > max(len(sheet) // 10, 1):
        for column in other_columns(sheet, *key):
            is_breakdown = (
                all(column.texts) and len(column.texts) <= len(sheet) // 2 and not _is_measured(column, config)
            )
            if is_breakdown and repeats(sheet, [*key, column]) < clashes:
                raise which_part(column)


def by_frequency(periods: list[str]) -> dict[str, list[str]]:
    """Those of the periods that are plainly years, quarters or months."""
    kinds = defaultdict(list)
    for text in periods:
        for kind, pattern in _FREQUENCIES.items():
            if re.fullmatch(pattern, text):
                kinds[kind].append(text)
    return kinds


def _dimensions(sheet: Sheet, source: Source, entity: Column | None, when: list[Column]) -> list[Column]:
    found = columns_named(sheet, headers.MEASURE)
    if source.leads_with_dimensions and when:
        leading = map(sheet.column_at, range(sheet.headers.index(when[0].name)))
        aliases = (*source.entity, *source.code, *source.time, *_NOT_DIMENSIONS)
        found = [*(column for column in leading if column.name and not is_among(column, aliases)), *found]
    # The codes beside an entity's names are no dimension. A unit that differs for each entity is one.
    return [
        column
        for column in found
        if column is not entity and (is_among(column, headers.MEASURE) or not (entity and are_twins(column, entity)))
    ]


def _is_listed_in_where(column: Column, config: SeriesConfig) -> bool:
    """Whether a condition names the values to keep, as in "unit = EUR|ECU"."""
    pattern = rf"\W*{re.escape(column.name)}[`\"' ]*=.*\|"
    return any(re.match(pattern, condition, re.IGNORECASE) for condition in config.where)


def _is_measured(column: Column, config: SeriesConfig) -> bool:
    return column.name == config.value or not any(re.search(r"[^\W\d]", text) for text in column.texts)


def _which(sheet: Sheet, config: SeriesConfig, column: Column, *further: Reading) -> Ambiguous:
    values = list(filter(None, read_labels(column).names))
    # Where a file gives both, the labels follow the codes.
    following = sheet.headers.index(column.name) + 1
    has_labels = column.name.isupper() or "STRUCTURE_NAME" in sheet.headers
    meanings = _meanings(column, sheet.column_at(following) if has_labels and following < len(sheet.headers) else None)
    return Ambiguous(
        f"{sheet.file}: the file holds several series, told apart by {quoted(column.name)}: {listed(values)}.",
        *(Reading(meanings[value], _where(config, column, [value])) for value in values[:_MOST_OFFERED]),
        *further,
    )


def _meanings(column: Column, titles: Column | None) -> dict[str, str]:
    labels = read_labels(column)
    meanings = {name: f"you want {quoted(name)}" for name in labels.names}
    if titles and (is_among(titles, headers.TITLE) or are_twins(column, titles)):
        for name, row in zip(labels.names, np.unique(labels.codes, return_index=True)[1], strict=True):
            meanings[name] += f", {quoted(titles.text_at(row))}"
    return meanings


def _where(config: SeriesConfig, column: Column, values: list[str]) -> dict[str, list[str]]:
    name = f"`{column.name}`" if re.search("[<>=]", column.name) else column.name
    return {"where": [*config.where, f"{name} = {'|'.join(values)}"]}
