"""Numbers as people write them: 0.7, 0,7, 70%, $1,200.50, 1 200,50 €."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.errors import Reading, listed, quoted
from generator.reading import arrays
from generator.reading.number_formats import NumberFormat, number_format
from generator.reading.sheet import Column
from generator.reading.vocabulary import NO_NUMBER

# Each format in a column, with the positions of the distinct texts that are written in it.
Formats = list[tuple[NumberFormat, NDArray[np.intp]]]

_LARGEST = 1e100


class Numbers(NamedTuple):
    """NaN where a cell is blank or unreadable. A cell such as 70% has the value 70 and is marked."""

    values: NDArray[np.float64]
    percent: NDArray[np.bool_]
    unreadable: NDArray[np.bool_]
    # The commonest comes first. Cells in any other are unreadable, since they cannot be added to the rest.
    currencies: tuple[str, ...] = ()


def read_numbers(column: Column, decimal: str | None, separator: str | None = None, whole: bool = False) -> Numbers:
    numbers = try_numbers(column, decimal, separator, whole)
    if len(numbers.currencies) > 1:
        fix = f"The column mixes the currencies {listed(numbers.currencies)}. Convert all amounts to one."
        raise column.fault(numbers.unreadable, f"is not an amount in {numbers.currencies[0]}", fix)
    if numbers.unreadable.any():
        raise column.fault(numbers.unreadable, "is not a usable number", "Correct it, or empty the cell.")
    return numbers


def try_numbers(column: Column, decimal: str | None, separator: str | None = None, whole: bool = False) -> Numbers:
    is_text = pa.types.is_string(column.cells.type)
    # Where semicolons part the cells, or the values count things, 1.250 may well be over a thousand.
    dots_in_doubt = is_text and (decimal == "," or (decimal is None and (separator == ";" or whole)))
    values = None if dots_in_doubt else _cast(column.cells)
    if values is not None:
        endless = np.abs(values) > _LARGEST
        values[endless] = np.nan
        return Numbers(values, np.zeros(len(values), bool), endless)
    texts = _in_ascii_digits(column.distinct[1])
    formats = _formats(texts)
    mark = decimal or _evident_mark(formats)
    if mark is None and not whole:
        _ask_if_doubtful(column, formats, dots_in_doubt)
    if mark == "," and decimal is None:
        column.ledger.inferred[column.name, "decimal"] = mark
        column.ledger.assume(f"In {quoted(column.name)} the comma is the decimal mark.")
    if mark is None and whole and not arrays.matching(texts, r"\.000$|^$").all():
        return _converted(column.distinct[0], texts, formats, None)
    return _converted(column.distinct[0], texts, formats, mark or ".")


def _cast(cells: Any) -> NDArray[np.float64] | None:
    if pa.types.is_temporal(cells.type):
        return None
    if pa.types.is_float32(cells.type) or pa.types.is_decimal(cells.type):
        # By way of its shortest decimal, so that a stored 0.7 is 0.7 and not 0.699999988.
        cells = cells.cast(pa.string())
    try:
        arrays.as_floats(cells.slice(0, 100))
        numbers = arrays.as_floats(cells)
    except pa.ArrowException:
        return None
    values = arrays.to_numpy(numbers, np.float64)
    if numbers.null_count:
        values[arrays.to_numpy(numbers.is_null(), np.bool_)] = np.nan
    return values


def _in_ascii_digits(texts: Any) -> Any:
    """East Asian keyboards type ０．７."""
    is_wide = not pc.all(pc.string_is_ascii(texts)).as_py() and arrays.matching(texts, "[０-９]").any()
    return pc.utf8_normalize(texts, "NFKC") if is_wide else texts


def _formats(texts: Any) -> Formats:
    """Texts that differ only in their digits share a format, so a million amounts have few to work out."""
    has_digits = np.flatnonzero(arrays.matching(texts, r"^\D{0,13}\d"))
    texts = arrays.take(texts, has_digits)
    # A first digit of 0 matters: 0,125 is not in thousands.
    kinds = arrays.distinct_but_for_digits(texts).astype(np.int64) * 2 + arrays.matching(texts, r"^\D*0")
    order = np.argsort(kinds, kind="stable")
    starts = np.flatnonzero(np.diff(kinds[order], prepend=-1))
    found = map(number_format, arrays.take(texts, order[starts]).to_pylist())
    spans = zip(starts, [*starts[1:], len(order)], strict=False)
    return [(each, has_digits[order[start:stop]]) for each, (start, stop) in zip(found, spans, strict=True) if each]


def _evident_mark(formats: Formats) -> str | None:
    marks = {mark for each, _ in formats if len(each.thousands) == 1 for mark in each.thousands}
    return marks.pop() if len(marks) == 1 else None


def _ask_if_doubtful(column: Column, formats: Formats, dots_in_doubt: bool) -> None:
    codes, texts = column.distinct
    doubtful = np.zeros(len(texts), bool)
    for each, positions in formats:
        # A bare 1.250 is a decimal. Money has two decimals, so 1.200 € is as doubtful as $1,200.
        doubtful[positions] = each.is_doubtful and bool(dots_in_doubt or each.thousands["."] or each.currency)
    if doubtful.any():
        raise column.question(
            doubtful[codes],
            "is ambiguous: the mark could stand for thousands or for decimals",
            Reading("one and a half is written 1.5", {"decimal": "."}),
            Reading("one and a half is written 1,5", {"decimal": ","}),
        )


def _converted(codes: NDArray[np.int32], texts: Any, formats: Formats, decimal: str | None) -> Numbers:
    """`decimal` settles the texts with two readings. With None, their mark parts thousands."""
    values, percent = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    uses: Counter[str] = Counter()
    for each, positions in formats:
        if each.currency:
            uses[each.currency] += len(positions)
    currencies = tuple(currency for currency, _ in uses.most_common())
    for each, positions in formats:
        if each.currency in ("", *currencies[:1]):
            values[positions] = _values(arrays.take(texts, positions), each, decimal)
            percent[positions] = each.unit == "%"
    values[np.abs(values) > _LARGEST] = np.nan
    unreadable = np.isnan(values) & ~arrays.among(texts, NO_NUMBER)
    return Numbers(values[codes], percent[codes], unreadable[codes], currencies)


def _values(texts: Any, written: NumberFormat, decimal: str | None) -> NDArray[np.float64]:
    if decimal not in written.thousands:
        decimal = max(written.thousands, key=written.thousands.__getitem__)
    digits = pc.utf8_slice_codeunits(texts, written.start, written.stop)
    if between := written.thousands[decimal]:
        digits = pc.replace_substring(digits, between, "")
    if decimal == ",":
        digits = pc.replace_substring(digits, ",", ".")
    values: NDArray[np.float64] = arrays.to_numpy(digits.cast(pa.float64()), np.float64)
    return written.sign * values
