"""JSON Lines, and the ways in which one JSON document holds a table."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from generator.errors import Ambiguous, InputError, Reading, listed, quoted
from generator.reading import limits
from generator.reading.account import Ledger
from generator.reading.layout import Expected
from generator.reading.sheet import Sheet
from generator.reading.typed import as_column, as_sheet

_SAMPLE_BYTES = 2**19


def read_json(data: bytes, file: str, ledger: Ledger, wanted: str | None, expected: Expected) -> Sheet:
    """`wanted` names one of several lists of records."""
    if (table := _regular_lines(data, file)) is not None:
        return _flattened(as_sheet(file, table.column_names, table.columns, ledger))
    text = data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if len(lines) > 1 and re.fullmatch(r"\s*\{.*\}\s*", next(iter(lines.values()))):
        records = {number: _parsed(line, number, file) for number, line in lines.items()}
    else:
        records = dict(enumerate(_records(_parsed(text, 1, file), file, wanted, expected), 1))
    for number, record in records.items():
        if not isinstance(record, dict):
            raise InputError(f'{file}, row {number}: not a record. Write each row as {{"column": value, ...}}.')
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    limits.check_shape(file, len(records), len(names))
    columns = [as_column([record.get(name) for record in records.values()]) for name in names]
    return _flattened(replace(as_sheet(file, names, columns, ledger), rows=np.array(list(records), np.int64)))


def _regular_lines(data: bytes, file: str) -> Any:
    """The quick way, for a record on every line and one type in every column. None for any other file."""
    from pyarrow import json as arrow_json

    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    limits.check_shape(file, lines, 1)
    # Every new key is a column of its own, so records whose keys keep changing must be caught before they are read.
    keys = set(re.findall(rb'"([^"\n]{0,200})"\s*:', data[:_SAMPLE_BYTES]))
    if lines == 1 or len(keys) > limits.MOST_COLUMNS:
        return None
    try:
        table = arrow_json.read_json(pa.py_buffer(data))
        # Arrow turns times into UTC and forgets their zones, so those with a zone are read again as text.
        if re.search(rb':\d\d[+-]\d\d(:?\d\d)?"', data[:_SAMPLE_BYTES]):
            options = arrow_json.ParseOptions(explicit_schema=pa.schema(map(_with_times_as_text, table.schema)))
            table = arrow_json.read_json(pa.py_buffer(data), parse_options=options)
    except pa.ArrowException:
        return None
    return table if len(table) == lines else None


def _with_times_as_text(field: Any) -> Any:
    if pa.types.is_struct(field.type):
        return field.with_type(pa.struct(map(_with_times_as_text, field.type)))
    return field.with_type(pa.string()) if pa.types.is_timestamp(field.type) else field


def _parsed(text: str, first_line: int, file: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        row = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(f"{file}, row {row}: not valid JSON. Write one whole record on each line.") from None


def _records(document: Any, file: str, wanted: str | None, expected: Expected) -> list[Any]:
    """The rows of a list, of a list in a wrapper, or of what pandas' to_json writes."""
    if isinstance(document, list):
        return document
    if _all_are(list, [document.get("columns"), document.get("data")]) and _all_are(list, document["data"]):
        return _zipped(list(map(str, document["columns"])), document["data"], file)
    if lists := _lists_of_records(document):
        return _chosen(lists, wanted, file)
    if _all_are(list, document.values()):
        if len(set(map(len, document.values()))) > 1:
            raise InputError(f"{file}: the lists {listed(document)} differ in length. Give one value for each case.")
        return _zipped(list(document), list(zip(*document.values(), strict=True)), file)
    if _all_are(dict, document.values()):
        return _keyed_records(document, file, expected)
    return [document]


def _all_are(kind: type, values: Any) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _zipped(names: list[str], rows: list[Any], file: str) -> list[dict[str, Any]]:
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            raise InputError(f"{file}, row {number}: {len(row)} values for {len(names)} columns. Give one for each.")
    return [dict(zip(names, row, strict=True)) for row in rows]


def _lists_of_records(wrapper: dict[str, Any]) -> dict[str, list[Any]]:
    """Those in the wrapper itself; failing that, those one level down."""
    inner = {
        f"{key}.{name}": value
        for key, part in wrapper.items()
        if isinstance(part, dict)
        for name, value in part.items()
    }
    for level in (wrapper, inner):
        if found := {key: value for key, value in level.items() if isinstance(value, list) and _all_are(dict, value)}:
            # Lists under row numbers are the cells of a column.
            return {key: value for key, value in found.items() if not re.search(r"\.\d+$|^\d+\.", key)}
    return {}


def _chosen(lists: dict[str, list[Any]], wanted: str | None, file: str) -> list[Any]:
    if wanted in lists:
        return lists[wanted]
    if len(lists) == 1:
        return next(iter(lists.values()))
    readings = (Reading(f"the data is under {quoted(key)}", {"sheet": key}) for key in lists)
    raise Ambiguous(f"{file}: the data could be any of the lists {listed(lists)}.", *readings)


def _keyed_records(document: dict[str, dict[str, Any]], file: str, expected: Expected) -> list[dict[str, Any]]:
    """Either {row: {column: value}} or {column: {row: value}}. The row's key has no header, as in pandas' CSV."""
    outer, inner = list(document), list(dict.fromkeys(key for part in document.values() for key in part))

    def likeness_to_headers(keys: list[str]) -> tuple[bool, float, int]:
        sample = keys[:100]
        return not all(map(str.isdigit, sample)), sum(map(expected, sample)) / max(len(sample), 1), -len(keys)

    if likeness_to_headers(inner) > likeness_to_headers(outer):
        return [{"": row, **record} for row, record in document.items()]
    limits.check_shape(file, len(inner), len(outer))
    return [{"": row, **{name: column.get(row) for name, column in document.items()}} for row in inner]


def _flattened(sheet: Sheet) -> Sheet:
    """{"result": {"label": ...}} gives the column result.label. Spark's vectors stay whole, as they do in Parquet."""
    headers: list[str] = []
    columns = []
    for header, cells in zip(sheet.headers, sheet.cells, strict=True):
        if pa.types.is_struct(cells.type) and not {"type", "values"} <= set(cells.type.names):
            headers += [f"{header}.{name}" for name in cells.type.names]
            columns += cells.flatten()
        else:
            headers.append(header)
            columns.append(cells)
    limits.check_shape(sheet.file, len(sheet), len(headers))
    return replace(sheet, headers=headers, cells=columns)
