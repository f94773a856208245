"""What the reader refuses outright. docs/files.md states the same numbers."""

from generator.errors import InputError

MOST_BYTES = 2**30
MOST_ROWS = 30_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 300_000_000
MOST_WORKBOOK_CELLS = 30_000_000
# Ordinary data packs 3 to 20 times. Far more than that, in a large file, is damage or a trap.
MOST_PACKING = 200
ALWAYS_UNPACKED = 64 * 2**20

_ADVICE = "Keep only the rows and columns you need. A log in Parquet or CSV may have any number of rows."


def unpacked_allowance(packed: int) -> int:
    return min(MOST_BYTES, max(ALWAYS_UNPACKED, packed * MOST_PACKING))


def check_shape(name: str, rows: int, columns: int) -> None:
    check(name, columns, MOST_COLUMNS, "columns")
    check(name, rows, MOST_ROWS, "rows")
    check(name, rows * columns, MOST_CELLS, "cells")


def check(name: str, found: int, most: int, what: str) -> None:
    if found > most:
        raise InputError(f"{name}: too large: it is over the limit of {most:,} {what}. {_ADVICE}")
