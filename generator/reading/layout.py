"""Finds the table in a grid of cells: below any title, without empty rows, totals or footnotes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.errors import InputError
from generator.reading import arrays, limits
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet
from generator.reading.two_by_two import find_two_by_two
from generator.reading.vocabulary import NO, TOTAL, YES, fold

# Whether a cell could be the name of a column that the caller is looking for.
Expected = Callable[[str], bool]

HEAD_ROWS = 60
_MOST_ROWS_BY_HAND = 50_000
_NUMERIC = re.compile(r"[-+$€£]?[.,]?\d[\d\s.,:/%TZ+eE-]*")
_TOTALS = "held totals or notes"
_UNIT = re.compile(r"|\((?![\d.,]+\)).*\)|\[.*\]|[-%$€£]|:?-{3,}:?")
_PERIOD = re.compile(r"(1[89]|2[01])\d\d(\D.{0,10})?")
# One letter is as likely to name a column (y, n, t) as to be an answer.
_ANSWERS = {word for word in YES | NO if len(word) > 1 or not word.isalpha()} - {"no", "positive", "negative", "true"}


class EmptyFile(InputError):
    """Among several files, one that is empty does no harm."""


def find_header(head: Sequence[Sequence[str]], file: str, expected: Expected) -> int:
    """The row that holds the most names of expected columns; failing that, the first full row that reads like names."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in head]
    if not any(filled):
        raise EmptyFile(f"{file}: the file is empty. It needs a header row that names its columns.")
    widths = Counter(len(cells) for cells in filled if cells)
    width = max(widths, key=lambda each: (widths[each] * each, each))
    full = [row for row, cells in enumerate(filled) if len(cells) >= width]
    repeating = _rows_that_repeat_values(head)
    candidates = [row for row, cells in enumerate(filled) if row not in repeating and _could_be_header(cells, width)]
    first_values = next((row for row in full if row not in candidates and not _is_caption(filled[row])), len(head))

    known = {row: sum(map(expected, filled[row])) for row in candidates}
    best = max(candidates, key=known.__getitem__, default=None)
    # One known name may be chance, unless the values start right below it.
    if best is not None and (known[best] >= 2 or (known[best] == 1 and best + 1 == first_values)):
        return best
    above_values = [row for row in candidates if row < first_values]
    # A row that lacks one name will do, unless an empty row sets it apart as a title.
    nearly_full = [
        row for row in above_values if row in full or (len(filled[row]) == width - 1 and any(filled[row + 1 : row + 2]))
    ]
    return (nearly_full or above_values or full)[0]


def _could_be_header(cells: list[str], width: int) -> bool:
    # A header may lack a name over an index column, or over a column of remarks.
    fewest = min(width, max(2, (width + 1) // 2))
    return len(cells) >= fewest and _reads_like_names(cells) and not _is_caption(cells)


def _rows_that_repeat_values(head: Sequence[Sequence[str]]) -> set[int]:
    """Rows in which at least half of the cells recur in their columns, as values do and names do not."""
    rows = [frozenset((place, cell.strip()) for place, cell in enumerate(row) if cell.strip()) for row in head]
    # A header that is repeated whole counts once.
    uses = Counter(cell for row in set(rows) for cell in row)
    return {index for index, row in enumerate(rows) if sum(uses[cell] > 1 for cell in row) * 2 >= len(row)}


def _is_caption(cells: list[str]) -> bool:
    return cells[0].startswith("# ") or cells[0].endswith(":") or bool(re.match(r"(?i)(export|generat)ed\b", cells[0]))


def _reads_like_names(cells: list[str]) -> bool:
    periods = [cell for cell in cells if _PERIOD.fullmatch(cell)]
    if len(periods) >= 3 and all(earlier != later for earlier, later in pairwise(periods)):
        cells = [cell for cell in cells if not _PERIOD.fullmatch(cell)]
    return not any(_NUMERIC.fullmatch(cell) or fold(cell) in _ANSWERS for cell in cells)


def from_grid(
    grid: list[list[str]], file: str, ledger: Ledger, expected: Expected, separator: str | None = None
) -> Sheet:
    if table := find_two_by_two(grid, file):
        return Sheet(file, [], [], np.empty(0, np.int64), ledger, two_by_two=table)
    top = grid[: find_header(grid[:HEAD_ROWS], file, expected) + 1]
    limits.check_shape(file, len(grid) - len(top), len(top[-1]))
    return tidy(top, as_columns(grid[len(top) :], len(top[-1]), len(top) + 1, file, separator), file, ledger, separator)


def as_columns(rows: list[list[str]], width: int, first_row: int, file: str, separator: str | None) -> list[Any]:
    """A short row lacks only blank cells. A long one may have had a cell split in two, and is refused."""
    for number, row in enumerate(rows, first_row):
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"{file}, row {number}: {len(row)} cells under a header of {width}. If a cell holds "
                f'the separator {separator!r} (a decimal comma, a remark), put it in "quotes"; '
                "if it is a further column, name it in the header."
            )
    return [arrays.from_strings([row[index] if index < len(row) else "" for row in rows]) for index in range(width)]


def tidy(top: list[list[str]], columns: list[Any], file: str, ledger: Ledger, separator: str | None) -> Sheet:
    """The sheet under the last row of `top`."""
    limits.check_shape(file, len(columns[0]), len(columns))
    titles = [" ".join(cell.strip() for cell in row).strip() for row in top[:-1]]
    if any(titles):
        ledger.assume(f"The header is row {len(top)}; what stands above it was taken as a title.")
    headers = [" ".join(cell.split()) for cell in top[-1]]
    rows = np.arange(len(columns[0]), dtype=np.int64) + len(top) + 1
    sheet = Sheet(file, headers, columns, rows, ledger, "\n".join(titles), separator)
    sheet = sheet.keep(~_rows_like(columns, [""] * len(columns)))
    ledger.read = len(sheet)
    repeated = _rows_like(columns, top[-1])[sheet.rows - len(top) - 1]
    sheet = sheet.without(repeated, "repeated the header")
    if len(sheet) and all(_UNIT.fullmatch(column[0].as_py().strip()) for column in columns):
        sheet = sheet.without(sheet.rows == len(top) + 1, "gave the units under the header")
    if 1 < len(sheet) < _MOST_ROWS_BY_HAND:
        subtotals = pc.match_substring_regex(sheet.columns[0].cells, r"^\s*(sub-? ?|grand )totals?\b", ignore_case=True)
        totals = arrays.to_numpy(subtotals, np.bool_).copy()
        top_row = [column.text_at(0) for column in sheet.columns]
        totals[0] |= fold(top_row[0]).startswith("total") and _is_total(sheet, top_row)
        sheet = sheet.without(totals, _TOTALS)
    return _without_footer(sheet, len(top) + 1)


def _rows_like(columns: list[Any], cells: list[str]) -> NDArray[np.bool_]:
    """Which rows hold exactly these cells. Nearly always the first column rules them all out."""
    alike = np.ones(len(columns[0]), bool)
    for column, cell in zip(columns, cells, strict=True):
        if not alike.any():
            break
        same = pc.equal(column, arrays.scalar(cell))
        alike &= arrays.to_numpy(same if cell else pc.or_(same, pc.ascii_is_space(column)), np.bool_)
    return alike


def _without_footer(sheet: Sheet, first_row: int) -> Sheet:
    tail = sheet.rows[-8:].tolist()
    cells = {row: [column[row - first_row].as_py().strip() for column in sheet.cells] for row in tail}
    footer: list[int] = []
    for row in reversed(tail[1:]):
        filled = [cell for cell in cells[row] if cell]
        label = fold(filled[0]) if filled else ""
        is_note = len(filled) == 1 and bool(cells[row][0]) and bool(re.search(r"^[#*`]|\D: |^\(?\d+ rows", label))
        if not (is_note or _is_total(sheet, cells[row])):
            break
        footer.append(row)
    if not footer:
        return sheet
    notes = "\n".join(" ".join(cells[row]).strip() for row in footer)
    sheet = sheet.without(sheet.rows >= min(footer), _TOTALS)
    return replace(sheet, preamble=f"{sheet.preamble}\n{notes}")


def _is_total(sheet: Sheet, cells: list[str]) -> bool:
    """A totals row has a label that no other row has, and numbers. "Average" as a grade is a case."""
    label, *others = filter(None, [*cells, "0"])
    if not TOTAL.fullmatch(fold(label)) or not all(
        _NUMERIC.fullmatch(cell.strip("$€£ ")) or TOTAL.fullmatch(fold(cell)) for cell in others
    ):
        return False
    return bool(pc.sum(pc.equal(sheet.cells[cells.index(label)], arrays.scalar(label))).as_py() <= 1)
