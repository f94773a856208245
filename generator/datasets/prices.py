"""Prices that differ from row to row.

A mistake's error cost is its price less that of the right answer to the same case (Elkan, 2001). Where either of the
two is a column, that difference is the row's amount.
"""

from typing import NamedTuple

import numpy as np

from generator.cases import Flags, Floats, is_known_beforehand
from generator.config.prices import Cost
from generator.errors import Problems
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column, Sheet

_HIGHEST_PRICE = 1e15


class RowPrices(NamedTuple):
    miss: Floats | None = None
    false_yes: Floats | None = None
    # What the columns charge for each row's right answer.
    right: Floats | None = None


def read_prices(sheet: Sheet, cost: Cost, actual: Flags, count: Floats | None, decimal: str | None) -> RowPrices:
    problems, amounts, right = Problems(), {}, None
    for mistake, own in (("miss", actual), ("false_yes", ~actual)):
        side = cost.side(mistake)
        if not side.columns:
            continue
        with problems.gather():
            read = {name: _amounts(sheet, name, own, decimal, side.has_right_price) for name in side.columns}
            wrong, correct = (read[each] if isinstance(each, str) else each for each in (side.wrong, side.right))
            net = np.asarray(wrong * side.wrong_times - correct * side.right_times if side.has_right_price else wrong)
            if mistake == "false_yes" and (cheaper := own & (net < 0)).any():
                fix = "A false alarm cannot cost less than a correct no. Check false_yes and true_no."
                raise sheet.column(side.columns[0]).fault(cheaper, "makes a false alarm pay", fix)
            # Subtracting a price would disguise a column that is 0 wherever this mistake could not happen.
            if side.has_right_price and not all(is_known_beforehand(each, own, count) for each in read.values()):
                net = np.where(own, net, np.nan)
            amounts[mistake] = net
            if isinstance(side.right, str):
                right = np.where(own, correct * side.right_times, 0 if right is None else right)
    problems.raise_any()
    return RowPrices(**amounts, right=right)


def _amounts(sheet: Sheet, name: str, needed: Flags, decimal: str | None, may_be_gains: bool) -> Floats:
    column: Column = sheet.column(name)
    amounts = read_numbers(column, decimal, sheet.separator).values
    wrong = (np.abs(amounts) > _HIGHEST_PRICE) | (np.isnan(amounts) & needed)
    if not may_be_gains:
        wrong |= amounts < 0
    if wrong.any():
        fix = "Write an amount of 0 or more; a price cannot be blank or negative."
        raise column.fault(wrong, "is not a price", "Write an amount." if may_be_gains else fix)
    return amounts
