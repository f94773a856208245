"""Cells as statistical offices write them: their marks for a missing value, and their flags."""

import re
from typing import Any

import numpy as np

from generator.cases import Codes, Flags
from generator.reading import arrays
from generator.reading.sheet import Column, Sheet

# Eurostat writes ":", perhaps with a flag. The IMF writes "no data" and "--".
_MISSING = re.compile(r":(\s*[a-z]*([@|]\w+)?)|no data|--", re.IGNORECASE)
_FLAGGED = re.compile(r"(.*\d)\s+\(?([a-z]{1,4})\)?")
# Flags are letters that can be combined, as in "bf". Eurostat and SDMX both mark a forecast with an F.
_FORECAST = re.compile(r"^[a-z]{0,2}f[a-z]{0,2}(:|$)|forecast", re.IGNORECASE)


def bare_numbers(column: Column, has_flags: bool) -> Column:
    """Letters are taken off only where the source is known to flag its values: elsewhere "6 m" may be six million."""

    def bare(text: str) -> str:
        if _MISSING.fullmatch(text):
            return ""
        flagged = _FLAGGED.fullmatch(text) if has_flags else None
        return flagged[1] if flagged else text

    texts = [bare(text) for text in column.texts]
    if texts == column.texts:
        return column
    return Sheet(
        column.file, [column.name], [as_cells(texts, column.distinct[0])], column.rows, column.ledger
    ).column_at(0)


def flagged_as_forecast(column: Column) -> Flags:
    """For a column of flags, or of values with their flags."""
    flags = [flagged[2] if (flagged := _FLAGGED.fullmatch(text)) else text for text in column.texts]
    return np.array([bool(_FORECAST.search(flag)) for flag in flags], bool)[column.distinct[0]]


def matching(column: Column, pattern: str) -> Flags:
    return np.array([bool(re.match(pattern, text)) for text in column.texts], bool)[column.distinct[0]]


def commonest(column: Column | None) -> str | None:
    if column is None:
        return None
    uses = np.bincount(column.distinct[0]) * np.array([bool(text) for text in column.texts])
    return column.texts[uses.argmax()] if uses.any() else None


def as_cells(texts: list[str], codes: Codes) -> Any:
    return arrays.take(arrays.from_strings(texts), codes)
