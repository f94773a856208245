"""A file may hold several measures, units or frequencies. They are never mixed: the user picks one."""

import re

from generator.config.schema import SeriesConfig
from generator.datasets.series import known_headers as known
from generator.datasets.series.key_columns import MOST_OFFERED, are_twins, count_distinct
from generator.datasets.series.known_headers import columns_named, first_named, is_among, other_columns
from generator.datasets.series.publishers import Publisher
from generator.errors import Ambiguous, InputError, Reading, listed, quoted, suggestion
from generator.reading.labels import read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold

_CODE = re.compile(r"\w[\w.\-]*")
_FREQUENCIES = {"years": r"\d{4}", "quarters": r"\d{4}\W?Q\d|Q\d\W?\d{4}", "months": r"\d{4}[-M]+\d\d?"}
# These stand among the dimensions of SDMX-CSV, and describe the download.
_NOT_DIMENSIONS = ("structure", "action", "last update")


def one_indicator(sheet: Sheet, config: SeriesConfig, publisher: Publisher) -> Sheet:
    column = first_named(sheet, publisher.indicator)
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
        raise _which_series(sheet, config, column)
    titles = first_named(sheet, known.TITLE)
    readings = (Reading(_meaning(code, column, titles), {"indicator": code}) for code in offered[:MOST_OFFERED])
    raise Ambiguous(cause, *readings)


def require_one_measure(
    sheet: Sheet, config: SeriesConfig, publisher: Publisher, entity: Column | None, when: list[Column]
) -> None:
    """`when` are the columns that give the period: none in a wide file."""
    key = [entity, *when] if entity else when
    distinct = count_distinct(*key)
    has_entities = entity is not None and len(entity.texts) > 1

    def which_breakdown(column: Column) -> Ambiguous:
        as_entity = Reading(f"each {quoted(column.name)} is an entity", {"entity": column.name})
        return _which_series(sheet, config, column) if has_entities else _which_series(sheet, config, column, as_entity)

    dimensions = _dimensions(sheet, publisher, entity, when)
    settled = [column for column in dimensions if _is_listed_in_where(column, config)]
    for column in dimensions:
        values = list(filter(None, read_labels(column).names))
        if len(values) < 2:
            continue
        if count_distinct(*key, column) > distinct:
            raise which_breakdown(column)
        # No two values meet in one period, so the user may say that they are comparable.
        if not any(are_twins(column, each) for each in settled):
            raise _which_series(sheet, config, column, Reading("they can be compared", _where(config, column, values)))
    if when and len(kinds := by_frequency(when[0].texts)) > 1:
        raise Ambiguous(
            f"{sheet.file}: the column {quoted(when[0].name)} mixes {' and '.join(kinds)}.",
            *(Reading(f"you want the {kind}", _where(config, when[0], texts)) for kind, texts in kinds.items()),
        )
    # A few repeated periods are duplicates. Many are a breakdown, as by sex or by age, in a column of any name.
    if len(sheet) - distinct > max(len(sheet) // 10, 1):
        for column in other_columns(sheet, *key):
            has_few_values = all(column.texts) and len(column.texts) <= len(sheet) // 2
            if has_few_values and not _is_measured(column, config) and count_distinct(*key, column) > distinct:
                raise which_breakdown(column)


def by_frequency(periods: list[str]) -> dict[str, list[str]]:
    """Those of the periods that are plainly years, quarters or months."""
    kinds = {kind: [text for text in periods if re.fullmatch(form, text)] for kind, form in _FREQUENCIES.items()}
    return {kind: texts for kind, texts in kinds.items() if texts}


def _dimensions(sheet: Sheet, publisher: Publisher, entity: Column | None, when: list[Column]) -> list[Column]:
    found = columns_named(sheet, known.MEASURE)
    if publisher.leads_with_dimensions and when:
        leading = sheet.columns[: sheet.headers.index(when[0].name)]
        aliases = (*publisher.entity, *publisher.code, *publisher.time, *_NOT_DIMENSIONS)
        found = [*(column for column in leading if column.name and not is_among(column, aliases)), *found]
    # The codes beside an entity's names are no dimension. A unit that differs for each entity is one.
    return [
        column
        for column in found
        if column is not entity and (is_among(column, known.MEASURE) or not (entity and are_twins(column, entity)))
    ]


def _is_listed_in_where(column: Column, config: SeriesConfig) -> bool:
    """Whether a condition names the values to keep, as in "unit = EUR|ECU"."""
    pattern = rf"\W*{re.escape(column.name)}[`\"' ]*=.*\|"
    return any(re.match(pattern, condition, re.IGNORECASE) for condition in config.where)


def _is_measured(column: Column, config: SeriesConfig) -> bool:
    return column.name == config.value or not any(re.search(r"[^\W\d]", text) for text in column.texts)


def _which_series(sheet: Sheet, config: SeriesConfig, column: Column, *further: Reading) -> Ambiguous:
    values = list(filter(None, read_labels(column).names))
    # Where a file gives both, the labels follow the codes.
    following = sheet.headers.index(column.name) + 1
    has_labels = column.name.isupper() or "STRUCTURE_NAME" in sheet.headers
    titles = sheet.columns[following] if has_labels and following < len(sheet.headers) else None
    return Ambiguous(
        f"{sheet.file}: the file holds several series, told apart by {quoted(column.name)}: {listed(values)}.",
        *(Reading(_meaning(value, column, titles), _where(config, column, [value])) for value in values[:MOST_OFFERED]),
        *further,
    )


def _meaning(value: str, column: Column, titles: Column | None) -> str:
    if titles and (is_among(titles, known.TITLE) or are_twins(column, titles)):
        first_row = int(read_labels(column).among({fold(value)}).argmax())
        return f"you want {quoted(value)}, {quoted(titles.text_at(first_row))}"
    return f"you want {quoted(value)}"


def _where(config: SeriesConfig, column: Column, values: list[str]) -> dict[str, list[str]]:
    name = f"`{column.name}`" if re.search("[<>=]", column.name) else column.name
    return {"where": [*config.where, f"{name} = {'|'.join(values)}"]}
