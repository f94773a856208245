"""Several files as one sheet. Columns are matched by name, and each row remembers its file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from generator.errors import InputError, listed, quoted
from generator.reading import arrays, limits
from generator.reading.account import ROWS_PER_FILE, Ledger
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold, header_words

_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# Two files with fewer different values than this in every column could be equal by chance.
_TELLING_VALUES = 8


def short_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name, with only as many of its folders as tell it from the others. A page may show these."""
    names = [path.name for path in paths]
    for depth in range(2, max(len(path.parts) for path in paths) + 1):
        uses = Counter(names)
        longer = ("/".join(path.parts[-depth:]) for path in paths)
        names = [name if uses[name] == 1 else long for name, long in zip(names, longer, strict=True)]
    return names


def with_partitions(sheet: Sheet, folders: Sequence[str]) -> Sheet:
    """A folder named month=2026-06 stands for a column that its files leave out."""
    for key, sign, value in (unquote(folder).partition("=") for folder in folders):
        if key and sign and not sheet.matches(key):
            text = "" if value == _NO_PARTITION else value
            sheet = sheet.with_column(key, _repeated(text, len(sheet)))
    return sheet


def stacked(sheets: Sequence[Sheet], label: str, ledger: Ledger) -> Sheet:
    """`label` names them all in a message."""
    sheets = [sheet for sheet in sheets if sheet.ledger.read] or sheets[:1]
    by_key = [_keyed(sheet) for sheet in sheets]
    _refuse_strangers(sheets, by_key)
    spellings: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for key, column in (pair for columns in by_key for pair in columns.items()):
        spellings[key][column.name] += 1
    headers = {key: uses.most_common(1)[0][0] for key, uses in spellings.items()}
    limits.check_shape(label, sum(map(len, sheets)), len(headers))
    parts = [_of_one_type([columns.get(key) for columns in by_key], sheets) for key in headers]
    for key, header in headers.items():
        if lacking := [sheet.file for sheet, columns in zip(sheets, by_key, strict=True) if key not in columns]:
            ledger.lacking[header] = lacking
    _add_up(sheets, ledger)
    cells = [pa.chunked_array([chunk for part in each for chunk in part.chunks], each[0].type) for each in parts]
    rows = np.concatenate([sheet.rows + place * ROWS_PER_FILE for place, sheet in enumerate(sheets)])
    separators = {sheet.separator for sheet in sheets}
    # Semicolons in any file put the meaning of a dot in doubt.
    separator = ";" if ";" in separators else sheets[0].separator
    whole = Sheet(label, list(headers.values()), cells, rows, ledger, sheets[0].preamble, separator)
    copies = _copies(sheets, parts)
    return whole.without(np.isin(rows // ROWS_PER_FILE, copies), "stood in a copy of another file") if copies else whole


def _keyed(sheet: Sheet) -> dict[tuple[str, int], Column]:
    """Headers that differ only in case or spacing name one column. Two such in one file stay two."""
    columns, uses = {}, Counter[str]()
    for column in sheet.other_than([]):
        name = "".join(header_words(column.name)) or fold(column.name)
        columns[name, uses[name]] = column
        uses[name] += 1
    return columns


def _refuse_strangers(sheets: Sequence[Sheet], by_key: list[dict[tuple[str, int], Column]]) -> None:
    layouts = [frozenset(columns) for columns in by_key]
    usual = Counter(layouts).most_common(1)[0][0]
    model = sheets[layouts.index(usual)]
    for sheet, layout in zip(sheets, layouts, strict=True):
        if layout - usual and len(layout & usual) * 2 <= min(len(layout), len(usual)):
            raise InputError(
                f"{sheet.file} has the columns {listed(sheet.headers, 12)}, but {model.file} has "
                f"{listed(model.headers, 12)}. Give them the same names, or leave one out with a pattern such as "
                f"{quoted('scores-*.csv')}. If one holds the outcomes, name it in `outcomes` (--outcomes)."
            )


def _of_one_type(columns: list[Column | None], sheets: Sequence[Sheet]) -> list[Any]:
    """Where files store a column in different types, its cells are all read as text."""
    types = {column.cells.type for column in columns if column}
    if len(types) == 1 and not pa.types.is_dictionary(kind := types.pop()):
        return [
            column.cells if column else pa.chunked_array([pa.nulls(len(sheet), kind)])
            for column, sheet in zip(columns, sheets, strict=True)
        ]
    return [
        column.as_texts() if column else _repeated("", len(sheet))
        for column, sheet in zip(columns, sheets, strict=True)
    ]


def _repeated(text: str, rows: int) -> Any:
    return pa.chunked_array([pa.repeat(arrays.scalar(text), rows)])


def _add_up(sheets: Sequence[Sheet], ledger: Ledger) -> None:
    noted: dict[str, list[str]] = defaultdict(list)
    for sheet in sheets:
        ledger.files.append(sheet.file)
        ledger.read += sheet.ledger.read
        ledger.left_out += sheet.ledger.left_out
        for note in sheet.ledger.assumed:
            noted[note].append(sheet.file)
    for note, files in noted.items():
        ledger.assume(note if len(files) == len(sheets) else f"In {listed(files, 3)}: {note}")


def is_varied(sheet: Sheet) -> bool:
    return any(len(column.distinct[1]) >= _TELLING_VALUES for column in sheet.columns)


def _copies(sheets: Sequence[Sheet], parts: list[list[Any]]) -> list[int]:
    """The files that hold just what an earlier one holds, as "june (1).csv" does."""
    alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
    copies = []
    for place, sheet in enumerate(sheets):
        own = [column[place] for column in parts]
        earlier = alike[len(sheet), *(str(cells[-1]) for cells in own if len(cells))]
        is_copy = any(all(column[other].equals(column[place]) for column in parts) for other in earlier)
        if is_copy and is_varied(sheet):
            copies.append(place)
        else:
            earlier.append(place)
    return copies
