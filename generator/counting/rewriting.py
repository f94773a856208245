"""Files go piece by piece through the usual readers, into one Parquet file of the columns that are needed."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from generator.cases import Flags
from generator.counting.file_set import FileSet
from generator.counting.frames import ROW, Uncountable
from generator.counting.needs import Config, Kind
from generator.counting.progress import show_progress
from generator.errors import InputError, listed, quoted, setting
from generator.reading import arrays
from generator.reading.account import ROWS_PER_FILE, Ledger
from generator.reading.dates import read_dates
from generator.reading.numbers import Numbers, read_numbers, try_numbers
from generator.reading.sheet import Column, Sheet, as_text
from generator.reading.vocabulary import fold

_STORED_AS = {"label": pa.string(), "number": pa.float64(), "day": pa.date32()}
_MAY_PART_THOUSANDS = r"^\D*[1-9]\d{0,2}\.\d{3}\D*$"


@dataclass(frozen=True)
class Rewriter:
    source: FileSet
    head: Sheet
    config: Config
    kinds: dict[str, Kind]
    # Takes in what reading the pieces finds.
    ledger: Ledger
    # Each piece is read on its own. By column and by what had to be inferred: the first piece's answer, and its file.
    _readings: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)

    def write(self, path: Path) -> None:
        fields = [(f"c{place}", _STORED_AS[kind]) for place, kind in enumerate(self.kinds.values())]
        schema, files, done = pa.schema([*fields, (ROW, pa.int64())]), self.source.files, 0
        few_values = [name for name, stored in fields if stored != pa.float64()]
        options = {"compression": "none", "use_dictionary": few_values, "column_encoding": {ROW: "DELTA_BINARY_PACKED"}}

        def write(place: int, sheet: Sheet) -> None:
            if len(sheet):
                cells = [self._typed(sheet, name, kind) for name, kind in self.kinds.items()]
                writer.write_table(pa.table([*cells, sheet.rows + place * ROWS_PER_FILE], schema=schema))
            self.ledger.left_out += sheet.ledger.left_out
            self.ledger.assumed = list(dict.fromkeys([*self.ledger.assumed, *sheet.ledger.assumed]))

        # One piece is written while the next is read.
        writer = parquet.ParquetWriter(path, schema, write_statistics=False, **options)
        with writer, ThreadPoolExecutor(1) as other_core:
            writing = other_core.submit(lambda: None)
            for place, sheet in self.source.pieces(list(self.kinds)):
                done += len(sheet)
                show_progress(f"{files.label}: file {place + 1:,} of {len(files.paths):,}, {done:,} rows")
                writing.result()
                writing = other_core.submit(write, place, sheet)
            writing.result()

    def _typed(self, sheet: Sheet, name: str, kind: Kind) -> Any:
        # The head has shown which files may lack a column, and any row of JSON may.
        may_lack = sheet.separator is None or sheet.file in self.head.ledger.lacking.get(name, [])
        if may_lack and not sheet.matches(name):
            return pa.nulls(len(sheet), _STORED_AS[kind])
        column = sheet.column(name)
        if kind == "label":
            return column.as_texts().cast(pa.string())
        if kind == "day":
            days = read_dates(column, self.config.date_order).astype("datetime64[D]")
            self._agree(name, "date_order", column.ledger.inferred.get((column.name, "date_order")), sheet.file)
            return pa.array(days)
        numbers = try_numbers(column, self.config.decimal, sheet.separator)
        if not self._are_ignored(column, numbers.unreadable):
            numbers = read_numbers(column, self.config.decimal, sheet.separator)
        if np.any(numbers.percent):
            raise Uncountable(column.place, "reading numbers with a % sign", "Write 70% as 0.7.")
        self._agree(name, "currency", next(iter(numbers.currencies), None), sheet.file)
        self._agree(name, "decimal", None if self.config.decimal else _mark_relied_on(column, numbers), sheet.file)
        return pa.array(numbers.values)

    def _are_ignored(self, column: Column, which: Flags) -> bool:
        texts = arrays.take(column.cells, np.flatnonzero(which)).unique().to_pylist() if which.any() else []
        return {fold(as_text(text)) for text in texts} <= set(map(fold, self.config.ignore))

    def _agree(self, name: str, key: str, reading: str | None, file: str) -> None:
        """Refuses a piece that was read in another way than an earlier one."""
        if reading is None:
            return
        earlier, earlier_file = self._readings.setdefault((name, key), (reading, file))
        if reading == earlier:
            return
        place = f"{' and '.join(dict.fromkeys([earlier_file, file]))}, column {quoted(name)}"
        if key == "currency":
            raise InputError(f"{place}: it mixes the currencies {listed([earlier, reading])}. Convert all to one.")
        choices = " or ".join(setting(key, each) for each in (earlier, reading))
        raise Uncountable(place, f"settling `{key}` where the rows point both ways", f"Give {choices}.")


def _mark_relied_on(column: Column, numbers: Numbers) -> str | None:
    """The decimal mark, if the cells showed it to be a comma, or if one such as 1.250 was taken to have a dot."""
    if mark := column.ledger.inferred.get((column.name, "decimal")):
        return mark
    suspects = np.flatnonzero((np.abs(numbers.values) >= 1) & (np.abs(numbers.values) < 1000))
    if not (len(suspects) and pa.types.is_string(column.cells.type)):
        return None
    return "." if arrays.matching(arrays.take_in_order(column.cells, suspects), _MAY_PART_THOUSANDS).any() else None
