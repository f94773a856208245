"""Eurostat's two wide layouts, turned into a sheet with a named column for each dimension."""

import re
from typing import Any

import numpy as np

from generator.config.schema import SeriesConfig
from generator.datasets.series.cell_text import per_row
from generator.datasets.series.known_headers import period_columns
from generator.reading import arrays
from generator.reading.sheet import Sheet

_LEGEND = re.compile(r"(Special values?|Available flags|Observation flags|Confidentiality flags):?$")
_DIMENSION = re.compile(r"(.+) \((Codes|Labels)\)$")


def with_named_dimensions(sheet: Sheet, config: SeriesConfig) -> Sheet:
    periods = period_columns(sheet)
    if not periods or not len(sheet):
        return sheet
    if "\\" in sheet.headers[0]:
        dimensions = _from_combined_column(sheet)
    elif sheet.headers[0] == "TIME":
        sheet, dimensions = _from_second_header(sheet, periods[0])
    else:
        return sheet
    entity = (config.entity or "geo").lower()
    others = [cells.to_pylist() for name, cells in dimensions.items() if name.removesuffix(" code") != entity]
    if others:
        # Together these dimensions are an SDMX key, which `indicator` can choose.
        keys = [re.sub(r"[^\w.-]+", "_", ".".join(parts)) for parts in zip(*others, strict=True)]
        dimensions["series code"] = arrays.from_strings(keys)
    headers = [*dimensions, *sheet.headers[periods[0] :]]
    cells = [*dimensions.values(), *(column.cells for column in sheet.columns[periods[0] :])]
    return Sheet(sheet.file, headers, cells, sheet.rows, sheet.ledger, sheet.preamble, sheet.separator)


def _from_combined_column(sheet: Sheet) -> dict[str, Any]:
    r"""The TSV's first column is headed "freq,unit,geo\TIME_PERIOD", and holds cells such as "A,PC,AT"."""
    column = sheet.columns[0]
    names, parts = column.name.partition("\\")[0].lower().split(","), [text.split(",") for text in column.texts]
    if len(names) == 1:
        return {names[0]: column.cells}
    if (uneven := per_row(column, lambda text: text.count(",") + 1 != len(names))).any():
        raise column.fault(uneven, f"does not have {len(names)} parts", "Download the file again.")
    return {name: column.recoded([each[place] for each in parts]) for place, name in enumerate(names)}


def _from_second_header(sheet: Sheet, count: int) -> tuple[Sheet, dict[str, Any]]:
    """A spreadsheet heads its first columns "TIME", names them in the row below, and ends with a legend."""
    names = ["geo code", "geo"][-count:]
    found = [_DIMENSION.match(column.text_at(0)) for column in sheet.columns[:count]]
    if all(found):
        names = [each[1].lower() + (" code" if each[2] == "Codes" else "") for each in found if each]
    first = sheet.columns[0]
    is_note = per_row(first, _DIMENSION.match) | np.logical_or.accumulate(per_row(first, _LEGEND.match))
    sheet = sheet.without(is_note, "held totals or notes")
    return sheet, {name: sheet.columns[index].cells for index, name in enumerate(names)}
