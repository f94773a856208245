"""Formats whose cells carry their own types: Parquet, and columns already in memory."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from generator.errors import InputError, quoted
from generator.reading import arrays, limits
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet, as_text


def read_parquet(data: bytes, file: str) -> Sheet:
    from pyarrow import parquet

    try:
        source = parquet.ParquetFile(pa.BufferReader(data))
        facts = source.metadata
        limits.check_shape(file, facts.num_rows, facts.num_columns)
        unpacked = sum(facts.row_group(index).total_byte_size for index in range(facts.num_row_groups))
        limits.check(file, unpacked, limits.MOST_BYTES, "bytes when unpacked")
        table = source.read()
        table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{file}: the Parquet file is damaged ({error}). Export it again.") from None
    # Periods and intervals are stored as bare numbers, which only pandas can give back.
    own = [
        b"pandas." in (field.metadata or {}).get(b"ARROW:extension:name", b"") or "pandas." in str(field.type)
        for field in table.schema
    ]
    columns = table.columns
    if any(own):
        import pandas

        frame = pandas.read_parquet(pa.BufferReader(data)).reset_index()
        for index in np.flatnonzero(own):
            columns[index] = as_column(frame[table.column_names[index]])
    return as_sheet(file, table.column_names, columns, Ledger())


def from_columns(columns: Mapping[Any, Any], file: str) -> Sheet:
    cells = {str(name): as_column(values) for name, values in columns.items()}
    if len({len(column) for column in cells.values()}) > 1:
        lengths = ", ".join(f"{quoted(name)} has {len(column):,}" for name, column in cells.items())
        raise InputError(f"{file}: the columns differ in length: {lengths}. Give one value for each case.")
    return as_sheet(file, list(cells), list(cells.values()), Ledger())


def as_column(values: Any) -> Any:
    if getattr(values, "ndim", 1) != 1 or isinstance(values, str) or not hasattr(values, "__len__"):
        raise InputError("A column must have one dimension. From predict_proba, pass the yes column: [:, 1].")
    dtype = getattr(values, "dtype", None)
    if str(getattr(getattr(dtype, "categories", None), "dtype", dtype)).startswith(("period", "interval")):
        values = [None if value != value else str(value) for value in values]
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeEncodeError):
        # Mixed types, such as 1 and "1".
        return arrays.from_strings([as_text(value) for value in values])
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def as_sheet(file: str, names: list[str], columns: list[Any], ledger: Ledger) -> Sheet:
    ledger.read = len(columns[0]) if columns else 0
    return Sheet(file, [name.strip() for name in names], columns, np.arange(ledger.read, dtype=np.int64) + 1, ledger)
