"""Recognises the columns that say which case a row is, or when: a model could only learn them by heart."""

import re
from collections.abc import Callable

import numpy as np

from generator.cases import Floats
from generator.datasets.features import MOST_CATEGORIES, numbers_in
from generator.datasets.headers import names_an_id
from generator.reading.dates import is_date
from generator.reading.sheet import Column
from generator.reading.vocabulary import NO_NUMBER, header_words

_SAMPLE, _FEW_VALUES, _WORDS_IN_A_SENTENCE = 100, 10, 6
_PERSON = "(customer|client|patient|user|employee|student|passenger|applicant|member|person|contact|owner|agent)"
_NAME_HEADER = re.compile(
    rf"{_PERSON}? ?(first|last|full|middle|given|family|sur|fore|nick|vor|nach)? ?name"
    "|nom|prénom|nombre|apellidos?|nome|имя|фамилия|фио"
)
_FULL_NAME = re.compile(r"[^\W\d][\w'’.-]*(,? [^\W\d][\w'’.-]*){1,3}")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_SERIAL_HEADER = re.compile(r"(.* )?(no|nr|num|number|key|ref|phone)")
_DATE_HEADER = re.compile(
    r".*\b(date|datum|timestamp|дата|dob|since)\b.*|.* (at|on)"
    "|born|joined|created|updated|opened|closed|signed( up)?|started|ended|registered|cancell?ed"
)


def why_no_feature(column: Column, decimal: str | None) -> str | None:
    """What the column holds, if that is nothing to learn from."""
    if names_an_id(column.name):
        return "an id"
    if len(column.texts) == 1:
        return "the same in every row"
    header = " ".join(header_words(column.name))
    numbers = numbers_in(column, decimal)
    if numbers is None:
        return _kind_of_text(column, header)
    return _kind_of_numbers(numbers.values[~np.isnan(numbers.values)], header)


def _kind_of_numbers(numbers: Floats, header: str) -> str | None:
    if not len(numbers) or (numbers != np.floor(numbers)).any():
        return None
    values, uses = np.unique(numbers, return_counts=True)
    # Any five digits could be a spreadsheet's date, so only 20240731 is one without a header that says so.
    may_be_dates = _DATE_HEADER.fullmatch(header) or 19_000_000 < values[0] <= values[-1] < 21_000_000
    if may_be_dates and all(is_date(f"{value:.0f}") for value in values[:: len(values) // _SAMPLE + 1]):
        return "dates"
    if len(values) <= _FEW_VALUES:
        return None
    # A counter has gaps where rows were filtered out, and starts again where a file was appended.
    if uses.min() == uses.max() <= 3 and values[-1] - values[0] < 2 * len(values):
        return "a row counter"
    if _SERIAL_HEADER.fullmatch(header) and len(values) > 0.9 * len(numbers):
        return "an id"
    return None


def _kind_of_text(column: Column, header: str) -> str | None:
    is_filled = np.array([text.lower() not in NO_NUMBER for text in column.texts], bool)
    rows = np.count_nonzero(is_filled[column.distinct[0]])
    values = sorted({text for text, filled in zip(column.texts, is_filled, strict=True) if filled})
    sample = values[:: len(values) // _SAMPLE + 1]

    def mostly(fits: Callable[[str], object]) -> bool:
        return sum(bool(fits(text)) for text in sample) > len(sample) / 2

    if mostly(lambda text: not text.isdigit() and is_date(text)):
        return "dates"
    if mostly(_EMAIL.fullmatch):
        return "e-mail addresses"
    if _NAME_HEADER.fullmatch(header) or (re.fullmatch(_PERSON, header) and mostly(_FULL_NAME.fullmatch)):
        return "names"
    if len(values) > _FEW_VALUES and mostly(lambda text: len(text.split()) >= _WORDS_IN_A_SENTENCE):
        return "free text"
    if len(values) > max(_FEW_VALUES, rows / 2) or len(values) > max(MOST_CATEGORIES, rows / 5):
        return "text that seldom repeats"
    return None
