"""Reads the columns of a table that a model learns from."""

from dataclasses import dataclass

import numpy as np

from generator.cases import Flags, Floats
from generator.errors import quoted
from generator.reading import arrays
from generator.reading.labels import read_labels
from generator.reading.numbers import Numbers, try_numbers
from generator.reading.sheet import Column
from generator.reading.vocabulary import fold

MOST_CATEGORIES = 40
_STRAY_SHARE, _FEW_PLACEHOLDERS = 0.1, 3
_MARKERS = ("?", "--", "unknown", "missing", "not known", "not available", "not recorded", "n.a.")
# Any other word that stands among numbers this often is a marker too, and no slip of the hand.
_MARKER_USES = 3


@dataclass(frozen=True)
class Feature:
    """Text is held as codes, of which blank is one. A blank number is NaN."""

    values: Floats
    blank: Flags
    is_text: bool

    @property
    def comparable(self) -> Floats:
        return np.where(self.blank, -np.inf, self.values)


def read_feature(column: Column, decimal: str | None, separator: str | None) -> Feature:
    if numbers_in(column, decimal) is None:
        labels = read_labels(column, lambda text: fold(text).removesuffix("."))
        return Feature(labels.codes.astype(float), labels.among({""}), is_text=True)
    numbers = try_numbers(column, decimal, separator)
    codes, texts = column.distinct
    is_usual_word = (np.bincount(codes) >= _MARKER_USES) & ~arrays.matching(texts, r"\d")
    if (stray := numbers.unreadable & ~(is_usual_word | arrays.among(texts, _MARKERS))[codes]).any():
        fix = "Correct it, or empty the cell: blank cells are allowed."
        raise column.fault(stray, "is not a number, though the rest of this column is", fix)
    if numbers.unreadable.any():
        column.ledger.assume(f"Words among the numbers in {quoted(column.name)} were read as blank.")
    return Feature(numbers.values, np.isnan(numbers.values), is_text=False)


def numbers_in(column: Column, decimal: str | None) -> Numbers | None:
    """A trial reading of the whole column, which the page says nothing of. None if the column is text."""
    numbers = try_numbers(column.head(len(column.rows)), decimal or ".")
    readable = numbers.values[~np.isnan(numbers.values)]
    strays = np.count_nonzero(numbers.unreadable)
    if strays <= _STRAY_SHARE * (strays + len(readable)):
        return numbers
    # A measurement with "unknown" in many cells is still a measurement.
    words = np.unique(column.distinct[0][numbers.unreadable])
    are_markers = len(readable) > 0 and arrays.among(arrays.take(column.distinct[1], words), _MARKERS).all()
    is_measured = len(words) <= _FEW_PLACEHOLDERS and len(np.unique(readable)) > MOST_CATEGORIES
    return numbers if are_markers or is_measured else None
