"""The `where` key: which rows of a file to use."""

import operator
import re

import numpy as np
from numpy.typing import NDArray

from generator.errors import InputError, listed, quoted
from generator.reading.dates import is_date, read_dates, read_span
from generator.reading.labels import read_labels
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import fold

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*)")
_QUOTED_CONDITION = re.compile(r"\s*[`\"'](.+?)[`\"']\s*(<=|>=|!=|==|=|<|>)\s*(.*)")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def filtered(sheet: Sheet, conditions: list[str], decimal: str | None, date_order: str | None) -> Sheet:
    for condition in conditions:
        parts = _QUOTED_CONDITION.fullmatch(condition) or _CONDITION.fullmatch(condition)
        if not parts:
            raise InputError(
                f'where: {quoted(condition)} is not a condition. Write it as "COLUMN = VALUE", '
                "with one of =, !=, <, <=, > and >=."
            )
        name, sign, value = parts[1].strip(), parts[2], parts[3].strip().strip("\"'")
        met = _meets(sheet, name, sign, value, decimal, date_order)
        column = sheet.column(name)
        if len(sheet) and not met.any():
            raise InputError(
                f"{sheet.file}: no row meets the filter {quoted(condition)}. "
                f"The column holds {listed(column.texts, 8)}. Correct `where`."
            )
        sheet = sheet.without(~met, f"did not pass the filter on {quoted(column.name)}")
    return sheet


def _meets(sheet: Sheet, name: str, sign: str, value: str, decimal: str | None, order: str | None) -> NDArray[np.bool_]:
    column = sheet.column(name, "where")
    if sign not in _ORDERINGS:
        equal = read_labels(column).among({fold(option) for option in value.split("|")})
        return ~equal if sign == "!=" else equal
    is_number = re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)? ?%?", value)
    holds_dates = any(not re.fullmatch(r"\d*[.,]?\d*", text) and is_date(text) for text in column.head(20).texts)
    if is_number and not holds_dates:
        numbers = read_numbers(column, decimal, sheet.separator)
        if numbers.percent.any() and not value.endswith("%"):
            raise InputError(f"where: {quoted(column.name)} holds percentages. Write the limit as one too, as in 50%.")
        return np.asarray(_ORDERINGS[sign](numbers.values, float(value.rstrip("%"))))
    # "Up to 2024" takes in the whole of that year.
    (start, end), times = read_span(value, "where", order), read_dates(column, order)
    return {"<": times < start, "<=": times < end, ">": times >= end, ">=": times >= start}[sign]
