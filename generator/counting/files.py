"""Large files as a frame of DuckDB's.

Parquet with plain types is counted where it lies. Anything else is first rewritten as that, in a temporary file.
"""

import glob
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import narwhals as nw
import pyarrow as pa
from pyarrow import parquet

from generator.counting.file_set import FileSet
from generator.counting.frames import DUCKDB, ROW, Frame
from generator.counting.needs import Config, Kind, Needs
from generator.counting.progress import show_percent
from generator.counting.rewriting import Rewriter
from generator.datasets.sources import Files
from generator.errors import InputError
from generator.reading.account import ROWS_PER_FILE, Ledger
from generator.reading.sheet import Sheet

# DuckDB puts on disk what goes beyond its memory, which it needs more of for each thread.
_MOST_THREADS, _MEGABYTES_A_THREAD = 4, 150


@dataclass(frozen=True)
class LargeFiles:
    source: FileSet
    head: Sheet
    config: Config

    @property
    def files(self) -> Files:
        return self.source.files

    @contextmanager
    def frame(self, needs: Needs) -> Iterator[Frame]:
        self.source.refuse_copies()
        kinds = {self.head.column(name).name: kind for name, kind in needs.kinds.items()}
        ledger = Ledger(files=self.files.names, hints=self.files.hints)
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        with TemporaryDirectory(prefix="error-digest-") as folder:
            settings: dict[str, Any] = {"threads": threads, "memory_limit": f"{threads * _MEGABYTES_A_THREAD}MB"}
            settings |= {"temp_directory": folder, "autoinstall_known_extensions": False}
            with duckdb.connect(config=settings) as engine:
                engine.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
                if columns := self._plain_columns(kinds):
                    paths = self.files.paths
                    columns.append(f'file_index::BIGINT * {ROWS_PER_FILE} + file_row_number + 1 AS "{ROW}"')
                else:
                    paths, columns = [Path(folder, "log.parquet")], ["*"]
                    Rewriter(self.source, self.head, self.config, kinds, ledger).write(paths[0])
                listed = ", ".join(_in_quotes(glob.escape(str(path.absolute())), "'") for path in paths)
                query = f"SELECT {', '.join(columns)} FROM read_parquet([{listed}], hive_partitioning = false)"
                watched = replace(DUCKDB, collect=partial(_watched, engine))
                try:
                    yield Frame(self.files.label, list(kinds), nw.from_native(engine.sql(query)), watched, ledger)
                except (duckdb.IOException, duckdb.InvalidInputException) as error:
                    raise InputError(f"{self.files.label}: cannot be counted ({error}).") from None

    def _plain_columns(self, kinds: dict[str, Kind]) -> list[str]:
        """Their SQL, if every file is Parquet and stores each of them in one type that needs no reading."""
        try:
            schemas, columns = [parquet.read_schema(path) for path in self.files.paths], []
        except (pa.ArrowException, OSError):
            return []
        for place, (name, kind) in enumerate(kinds.items()):
            types = {schema.field(name).type if schema.names.count(name) == 1 else None for schema in schemas}
            if len(types) > 1 or (stored := types.pop()) is None or not _is_plain(stored, kind):
                return []
            column = _in_quotes(name, '"')
            if getattr(stored, "tz", None):
                column = f"make_timestamp(epoch_us({column}))"
            columns.append(f"{column} AS c{place}")
        return columns


def _watched(engine: duckdb.DuckDBPyConnection, relation: duckdb.DuckDBPyRelation) -> pa.Table:
    """The query runs in another thread. In this one, it would hold up a Ctrl+C until it is nearly done."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(relation.to_arrow_table)
        try:
            while wait([running], 0.25).not_done:
                show_percent(max(engine.query_progress(), 0))
        finally:
            while not running.done():
                engine.interrupt()
                wait([running], 0.05)
    return running.result()


def _is_plain(stored: Any, kind: Kind) -> bool:
    if kind == "day":
        return bool(pa.types.is_date(stored) or (pa.types.is_timestamp(stored) and stored.tz in (None, "UTC")))
    if pa.types.is_integer(stored) or pa.types.is_float64(stored) or pa.types.is_decimal(stored):
        return True
    stored = stored.value_type if pa.types.is_dictionary(stored) else stored
    return kind == "label" and stored in (pa.bool_(), pa.string(), pa.large_string(), pa.string_view())


def _in_quotes(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark
