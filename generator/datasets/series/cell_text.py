"""The text of cells, with the flags and marks for a missing value that statistical offices put there."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from generator.cases import Flags
from generator.reading.sheet import Column, Sheet

# Eurostat writes ":", perhaps with a flag. The IMF writes "no data" and "--".
_MISSING = re.compile(r":(\s*[a-z]*([@|]\w+)?)|no data|--", re.IGNORECASE)
_FLAGGED = re.compile(r"^(.*\d)\s+\(?([a-z]{1,4})\)?$")
# Flags are letters that can be combined, as in "bf". Eurostat and SDMX both mark a forecast with an F.
_FORECAST = re.compile(r"^[a-z]{0,2}f[a-z]{0,2}(:|$)|forecast", re.IGNORECASE)


def bare_numbers(column: Column, has_flags: bool) -> Column:
    """Letters are taken off only if the publisher is known to flag its values: elsewhere "6 m" may be six million."""

    def bare(text: str) -> str:
        if _MISSING.fullmatch(text):
            return ""
        return _FLAGGED.sub(r"\1", text) if has_flags else text

    texts = [bare(text) for text in column.texts]
    if texts == column.texts:
        return column
    return Sheet(column.file, [column.name], [column.recoded(texts)], column.rows, column.ledger).columns[0]


def flagged_as_forecast(column: Column) -> Flags:
    """For a column of flags, or of values with their flags."""
    return per_row(column, lambda text: _FORECAST.search(_FLAGGED.sub(r"\2", text)))


def per_row(column: Column, read: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray[Any]:
    """What `read` makes of each row's text. It is called once for each distinct text."""
    return np.array([read(text) for text in column.texts], dtype)[column.distinct[0]]


def commonest(column: Column | None) -> str | None:
    if column is None or not any(column.texts):
        return None
    uses = zip(column.texts, np.bincount(column.distinct[0]), strict=True)
    return max((pair for pair in uses if pair[0]), key=lambda pair: pair[1])[0]
