"""A file as a run of sheets, each of a size that memory holds with ease."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from generator.errors import InputError
from generator.reading import limits
from generator.reading.account import Ledger
from generator.reading.files import Source, read_data, read_sheet
from generator.reading.layout import EmptyFile
from generator.reading.sheet import Sheet
from generator.reading.typed import as_sheet

_GZIP = b"\x1f\x8b"
# Archives, workbooks, UTF-16 and a list in JSON cannot be cut at a line's end.
_ONLY_WHOLE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"\xfe\xff", b"[", b"PAR1")
_BYTES_A_ROW, _LONGEST_LINE = 64, 2**24


def is_parquet(path: Path) -> bool:
    return _start_of(path) == b"PAR1"


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def first_line(path: Path) -> object:
    """Of Parquet, its columns' names. A file that cannot be read has this in common with no other."""
    from pyarrow import parquet

    with suppress(pa.ArrowException, OSError, EOFError, zlib.error):
        if is_parquet(path):
            return tuple(parquet.read_schema(path).names)
        with _opened(path) as file:
            return file.readline(_LONGEST_LINE)
    return path


def _opened(path: Path) -> gzip.GzipFile | BinaryIO:
    return gzip.open(path) if _start_of(path).startswith(_GZIP) else path.open("rb")


def rows_in(path: Path) -> int:
    """Exactly for Parquet. For text, at the rate of its first lines."""
    if is_parquet(path):
        from pyarrow import parquet

        return int(parquet.read_metadata(path).num_rows)
    with path.open("rb") as file:
        start = file.read(2**16)
    text = zlib.decompressobj(wbits=31).decompress(start) if start.startswith(_GZIP) else start
    # What packs too well to be data is for the usual reader to refuse.
    if text.startswith(_ONLY_WHOLE) or len(text) > limits.MOST_PACKING * len(start):
        return 0
    return text.count(b"\n") * path.stat().st_size // max(len(start), 1)


def pieces(source: Source, size: int, columns: list[str] | None) -> Iterator[Sheet]:
    """Of about `size` bytes each. Their rows are numbered as in the whole file. Other `columns` may be left out."""
    try:
        with suppress(EmptyFile):
            yield from _of_parquet(source, size, columns) if is_parquet(source.path) else _of_text(source, size)
    except (pa.ArrowException, OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source.shown_as}: cannot be read ({error}). Export it again.") from None


def end_of_json_lines(source: Source, size: int) -> Sheet | None:
    """Its last rows, if the file is longer than `size`. A key may first appear far down."""
    with source.path.open("rb") as file:
        if file.read(1) != b"{" or source.path.stat().st_size <= size:
            return None
        file.seek(-size, os.SEEK_END)
        file.readline()
        # A fault there is reported when the file is read from its start, with the right row's number.
        with suppress(InputError):
            return read_data(file.read(), source)
    return None


def _of_parquet(source: Source, size: int, columns: list[str] | None) -> Iterator[Sheet]:
    from pyarrow import parquet

    with parquet.ParquetFile(source.path, pre_buffer=False) as file:
        names, before = file.schema_arrow.names, 0
        wanted = columns if columns and set(columns) <= set(names) else names
        for batch in file.iter_batches(size // _BYTES_A_ROW, columns=wanted):
            sheet = as_sheet(source.shown_as, batch.schema.names, pa.table(batch).columns, Ledger())
            yield replace(sheet, rows=sheet.rows + before)
            before += len(batch)


def _of_text(source: Source, size: int) -> Iterator[Sheet]:
    with _opened(source.path) as file:
        if (data := file.read(size)).startswith(_ONLY_WHOLE):
            yield read_sheet(source)
            return
        top, before = None, 0
        while data:
            data += (rest := file.readline(_LONGEST_LINE + 1))
            limits.check(source.shown_as, len(rest), _LONGEST_LINE, "bytes in one line")
            # A cell in quotes may run across lines. A quote that is never closed is for the reader to report.
            is_open = b'"' in data and not data.startswith(b"{") and data.count(b'"') % 2
            while is_open and len(data) < size + 2**17 and (line := file.readline(_LONGEST_LINE)):
                data += line
                is_open ^= line.count(b'"') % 2
            sheet = read_data((top or b"") + data, replace(source, shown_as=_from_row(source.shown_as, before)))
            if top is None and len(sheet):
                top = _through_the_header(data, sheet)
            yield replace(sheet, file=source.shown_as, rows=sheet.rows + before)
            if len(sheet):
                before += int(sheet.rows[-1]) - len((top or b"").splitlines())
            data = file.read(size)


def _through_the_header(data: bytes, sheet: Sheet) -> bytes:
    """The lines that each later piece needs above it. A row of units is not among them: it is left out only once."""
    left_out = sheet.of_kept_rows(np.arange(len(sheet.cells[0])))[0]
    return b"".join(data.splitlines(keepends=True)[: sheet.rows[0] - 1 - left_out])


def _from_row(name: str, before: int) -> str:
    """A fault in a piece's layout is told by the piece's own row numbers."""
    return f"{name} (add {before:,} to the row's number)" if before else name
