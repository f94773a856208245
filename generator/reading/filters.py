"""The `where` key: which rows of a file to use."""

import operator
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed, quoted
from generator.reading.dates import is_date, read_dates, read_span
from generator.reading.labels import read_labels
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*)")
_QUOTED_CONDITION = re.compile(r"\s*[`\"'](.+?)[`\"']\s*(<=|>=|!=|==|=|<|>)\s*(.*)")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Condition(NamedTuple):
    text: str
    name: str
    sign: str
    value: str

    @property
    def is_ordering(self) -> bool:
        return self.sign in _ORDERINGS

    def is_about_numbers(self, column: Column) -> bool:
        """Of an ordering, which is otherwise about dates."""
        holds_dates = any(not re.fullmatch(r"\d*[.,]?\d*", text) and is_date(text) for text in column.head(20).texts)
        return bool(re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)? ?%?", self.value)) and not holds_dates


def parsed(text: str) -> Condition:
    parts = _QUOTED_CONDITION.fullmatch(text) or _CONDITION.fullmatch(text)
    if not parts:
        raise InputError(
            f'where: {quoted(text)} is not a condition. Write it as "COLUMN = VALUE", '
            "with one of =, !=, <, <=, > and >=."
        )
    return Condition(text, parts[1].strip(), parts[2], parts[3].strip().strip("\"'"))


def filtered(sheet: Sheet, conditions: list[str], decimal: str | None, date_order: str | None) -> Sheet:
    for condition in map(parsed, conditions):
        met = _meets(sheet, condition, decimal, date_order)
        column = sheet.column(condition.name)
        if len(sheet) and not met.any():
            held = _held(column, condition, decimal, sheet.separator)
            raise InputError(f"{sheet.file}: no row meets the filter {quoted(condition.text)}. {held} Correct `where`.")
        sheet = sheet.without(~met, f"did not pass the filter on {quoted(column.name)}")
    return sheet


def _held(column: Column, condition: Condition, decimal: str | None, separator: str | None) -> str:
    if condition.is_ordering and condition.is_about_numbers(column):
        values = read_numbers(column, decimal, separator).values
        if not np.isnan(values).all():
            end, place = (
                ("highest", np.nanargmax(values)) if ">" in condition.sign else ("lowest", np.nanargmin(values))
            )
            return f"The column's {end} value is {quoted(column.text_at(int(place)))}."
    return f"The column holds {listed(column.texts, 8)}."


def _meets(sheet: Sheet, condition: Condition, decimal: str | None, order: str | None) -> NDArray[np.bool_]:
    column, sign, value = sheet.column(condition.name, "where"), condition.sign, condition.value
    if not condition.is_ordering:
        equal = read_labels(column).among({fold(option) for option in value.split("|")})
        return ~equal if sign == "!=" else equal
    if condition.is_about_numbers(column):
        numbers = read_numbers(column, decimal, sheet.separator)
        if numbers.percent.any() and not value.endswith("%"):
            raise InputError(f"where: {quoted(column.name)} holds percentages. Write the limit as one too, as in 50%.")
        return np.asarray(_ORDERINGS[sign](numbers.values, float(value.rstrip("%"))))
    # "Up to 2024" takes in the whole of that year.
    (start, end), times = read_span(value, "where", order), read_dates(column, order)
    return {"<": times < start, "<=": times < end, ">": times >= end, ">=": times >= start}[sign]
