"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from generator.errors import InputError
from generator.reading import layout, limits
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet

_SEPARATORS = ("\t", ";", ",", "|")
_NAMES_ROWS = re.compile(r"(?i)(^|[ _.])(id|nr?|no\.?|#|number|row|index|name)$")
_HEAD_BYTES, _TAIL_BYTES = 2**19, 2**13
# Enough for the rows that are looked at, though some of their cells run over many lines.
_HEAD_LINES = 2_000


def read_delimited(data: bytes, file: str, ledger: Ledger, expected: layout.Expected) -> Sheet:
    """Rows are numbered as a spreadsheet numbers them: the header of a plain file is row 1."""
    if b"\0" in data[:_HEAD_BYTES]:
        raise InputError(f"{file}: this is not a table of text. Save it as CSV, xlsx, ods, Parquet or JSON Lines.")
    head = b"".join(data[:_HEAD_BYTES].splitlines(keepends=True)[:_HEAD_LINES]).decode(errors="ignore")
    separator = _separator(head)
    if _has_row_names(head, separator):
        corner = f'""{separator}'
        data, head = corner.encode() + data, corner + head
    if separator not in ", ":
        ledger.assume(f"Cells are separated by {separator!r}.".replace(r"'\t'", "tabs"))
    grid = _grid(head, separator, file, layout.HEAD_ROWS)
    limits.check(file, max(map(len, grid), default=0), limits.MOST_COLUMNS, "columns")
    top = grid[: layout.find_header(grid, file, expected) + 1]
    if separator != " " and (columns := _regular_columns(data, top, separator, file)) is not None:
        return layout.tidy(top, columns, file, ledger, separator)
    text = data.decode(errors="replace")
    if separator == " ":
        text = "\n".join(line.strip() for line in text.splitlines())
    return layout.from_grid(_grid(text, separator, file), file, ledger, expected, separator)


def _separator(head: str) -> str:
    if declared := re.match(r'"?sep=(.)', head):
        return declared[1]
    # A quoted cell may run over several lines. It starts a line or follows a separator, unlike the inches in 5" nail.
    unquoted = re.sub(r'(?m)(?<![^\t;,|\n])"(?:[^"]|"")*"(?=[\t;,|\r]|$)', "", head)
    lines = [re.sub(r'"[^"]*"', "", line) for line in unquoted.splitlines()[: layout.HEAD_ROWS]]

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    # Decimal commas can be as regular as the semicolons between them, so a comma loses ties.
    best = max(_SEPARATORS, key=agreement)
    if agreement(best):
        return best
    # Columns lined up with spaces, as R and a terminal print them. Their header may lack a name over the row names.
    header, *rows = [len(re.findall(r'"[^"]*"|\S+', line)) for line in head.splitlines() if line.strip()] or [0]
    return " " if header > 1 and set(rows) in ({header}, {header + 1}) else ","


def _has_row_names(head: str, separator: str) -> bool:
    """R's write.table starts each row with its name or number, and gives that column no header."""
    lines = [
        line.strip(" ") for line in head.splitlines()[: layout.HEAD_ROWS] if 0 < len(line) < csv.field_size_limit()
    ]
    header, *rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True)) or [[]]
    if not any(header) or {len(row) for row in rows} != {len(header) + 1} or not any(row[-1] for row in rows):
        return False
    names = [row[0] for row in rows]
    # Rows are also one cell too long where a decimal comma splits a number, or a last column has no name.
    are_quoted = all(line.startswith('"') for line in lines)
    are_numbers = all(map(str.isdigit, names)) and separator != ","
    return len(set(names)) == len(names) and (are_quoted or are_numbers) and not _NAMES_ROWS.search(header[0])


def _grid(text: str, separator: str, file: str, rows: int | None = None, first_row: int = 1) -> list[list[str]]:
    def read(strict: bool) -> tuple[list[list[str]], int]:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=strict)
        grid: list[list[str]] = []
        try:
            grid.extend(islice(reader, rows))
        except csv.Error:
            raise InputError(
                f'{file}, row {first_row + len(grid)}: a quote (") is never closed, or a cell is over '
                f"{csv.field_size_limit():,} characters long. Close the quote, remove it, or shorten the cell."
            ) from None
        return grid, reader.line_num

    grid, line_count = read(strict=False)
    if rows is None and line_count > len(grid):
        # A stray quote swallows the rows after it into one cell. A strict reading finds one that is never closed.
        read(strict=True)
        if (swallowing := _swallowing_row(grid, separator)) is not None:
            raise InputError(
                f'{file}, row {first_row + swallowing}: a quote (") opens a cell that swallows the rows after it. '
                "If it is a ditto mark, write out what it stands for; otherwise remove it."
            )
    return grid


def _swallowing_row(grid: list[list[str]], separator: str) -> int | None:
    """The first row in which two stray quotes, such as ditto marks, have made one cell of several whole rows."""
    width = Counter(len(row) for row in grid if row).most_common(1)[0][0]
    edges = (separator, "\n", "\r")
    for index, row in enumerate(grid):
        for cell in row:
            if "\n" in cell or "\r" in cell:
                lines = [line for line in re.split(r"[\r\n]+", separator.join(row)) if line]
                whole = sum(line.count(separator) == width - 1 for line in lines)
                # A remark may have a line or two that look like rows, but it hardly starts and ends with a separator.
                quotes_stand_alone = cell.strip(" ").startswith(edges) and cell.strip(" ").endswith(edges)
                if (quotes_stand_alone and whole > len(lines) / 2) or (whole == len(lines) > 3 and width > 2):
                    return index
    return None


def _regular_columns(data: bytes, top: list[list[str]], separator: str, file: str) -> list[pa.ChunkedArray] | None:
    """The quick way, for a long file with one full row on each line but perhaps its last few. None for any other."""
    line_end = b"\n" if b"\n" in data[:_HEAD_BYTES] else b"\r"
    start, end = 0, data.rfind(line_end, 0, max(len(data) - _TAIL_BYTES, 0)) + 1
    for _ in top:
        start = data.find(line_end, start) + 1
    if end <= start or any("\n" in cell or "\r" in cell for row in top for cell in row):
        return None
    has_quotes = data.find(b'"', start) >= 0
    if has_quotes and f'{separator} "'.encode() in data:
        return None
    could_be_too_long = len(data) > limits.MOST_ROWS * 2 or len(data) * len(top[-1]) > limits.MOST_CELLS
    lines = data.count(line_end, start, end) if has_quotes or could_be_too_long else 0
    limits.check_shape(file, lines, len(top[-1]))
    names = [str(index) for index in range(len(top[-1]))]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(data)[start:end],
            arrow_csv.ReadOptions(column_names=names, block_size=2**22),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    # Fewer rows than lines, or a line end left in the last cell, means a quote that runs across lines.
    if has_quotes and (len(table) != lines or table.columns[-1][-1].as_py().endswith(("\n", "\r"))):
        return None
    tail = _grid(data[end:].decode(errors="replace"), separator, file, first_row=len(top) + len(table) + 1)
    rest = layout.as_columns(tail, len(names), len(top) + len(table) + 1, file, separator)
    return [pa.chunked_array([*bulk.chunks, *last.chunks]) for bulk, last in zip(table.columns, rest, strict=True)]
