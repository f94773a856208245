"""What a keeper types: numbers, and text that a spreadsheet must leave alone."""

import unicodedata
from contextlib import suppress
from decimal import Decimal

import numpy as np

from generator.errors import InputError
from generator.reading import arrays
from generator.reading.account import Ledger
from generator.reading.guarded_text import guarded
from generator.reading.number_formats import number_format
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column
from generator.reading.typed import as_sheet

_MOST_CHARACTERS = 1000


def as_cell(typed: str) -> str:
    text = " ".join(typed.split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError("The text holds a control character, or bytes that are no text. Type it again.")
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"The text is over {_MOST_CHARACTERS:,} characters long. Shorten it.")
    return guarded(text)


def without_formula(cell: str) -> str:
    """For a cell that may be a number or a date, and should then stay one."""
    is_formula = len(cell) > 1 and cell.startswith(("=", "+", "-", "@")) and not number_format(cell)
    return f"'{cell}" if is_formula else cell


def typed_chance(typed: str) -> Decimal | None:
    """80%, 80 and 0.8 are one chance."""
    number = typed_number(typed.removesuffix("%"), None)
    if number is None or not 0 <= number <= 100:
        return None
    return number / 100 if typed.endswith("%") or number > 1 else number


def typed_number(typed: str, decimal: str | None) -> Decimal | None:
    with suppress(InputError, UnicodeError):
        numbers = read_numbers(column_of([typed]), decimal)
        if not np.isnan(numbers.values[0]):
            return Decimal(str(numbers.values[0]))
    return None


def column_of(texts: list[str]) -> Column:
    """For the readers of numbers and dates, which take whole columns."""
    return as_sheet("", [""], [arrays.from_strings(texts)], Ledger()).columns[0]


def in_the_case_of(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word.capitalize() if model.istitle() else word.lower()
