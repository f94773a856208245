"""One face for DuckDB, Polars and Spark. Narwhals gives nearly all of it, but has no hash and no row numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from generator.counting.progress import show_progress
from generator.errors import InputError
from generator.reading import arrays
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet
from generator.reading.typed import as_sheet

# The columns of a frame go by their place, as c0, c1 and so on: each engine has characters that break a name.
ROW, CASES = "row", "cases"
# The evaluator takes about 200 bytes for each.
MOST_CELLS = 2_000_000
_FEW_VALUES = 8


class Uncountable(InputError):
    """What only the reader that holds every row can do."""

    def __init__(self, log: str, what: str, fix: str) -> None:
        super().__init__(f"{log}: {what} is not possible in a log that is counted without loading it. {fix}")


@dataclass(frozen=True, eq=False)
class Frame:
    name: str
    headers: list[str]
    # With a column ROW that tells each row from the others.
    rows: "nw.LazyFrame[Any]"
    engine: "Engine"
    # What reading the files found. Its `read` is not known yet.
    ledger: Ledger

    def column(self, name: str) -> nw.Expr:
        """Null where it holds NaN, which most engines take for the highest number."""
        column = nw.col(self.id_of(name))
        return column.fill_nan(None) if self.kind(name).is_float() else column

    def kind(self, name: str) -> nw.dtypes.DType:
        return self._schema[self.id_of(name)]

    def number(self, name: str) -> nw.Expr:
        column = self.column(name)
        # As in memory, a stored 0.7 is 0.7 and not 0.699999988.
        return (column.cast(nw.String) if self.kind(name) == nw.Float32 else column).cast(nw.Float64)

    def day(self, name: str) -> nw.Expr:
        """As a date, or as the text of one."""
        column = self.column(name)
        if self.kind(name).is_temporal():
            return column.cast(nw.Date) if self.kind(name) == nw.Date else column.dt.date()
        return column.cast(nw.String).str.slice(0, len("2024-07-31"))

    def where(self, condition: nw.Expr) -> "Frame":
        return replace(self, rows=self.rows.filter(condition))

    def with_columns(self, columns: Mapping[str, nw.Expr]) -> "Frame":
        """An engine works these out once for each row, where it might repeat an expression that is used twice."""
        return replace(self, rows=self.rows.with_columns(**columns)) if columns else self

    def with_hash(self, name: str, of: nw.Expr) -> "Frame":
        """The hash is a whole number of 0 or more."""
        native = self.with_columns({name: of}).rows.to_native()
        return replace(self, rows=nw.from_native(self.engine.hashed(native, name)))

    def count(self, what: str, keys: Mapping[str, nw.Expr], **summed: tuple[str, nw.Expr]) -> pa.Table:
        """A row for each combination of the keys, with its CASES. `summed` says how to total what."""
        show_progress(f"{self.name}: counting {what}")
        rows = self.rows.select(**keys, **{name: values for name, (_, values) in summed.items()})
        totals = [getattr(nw.col(name), how)() for name, (how, _) in summed.items()]
        cells = self.fetch(rows.group_by(*keys).agg(nw.len().alias(CASES), *totals), MOST_CELLS + 1)
        if len(cells) > MOST_CELLS:
            fix = "Name fewer predictors, or columns with fewer different values."
            raise Uncountable(self.name, f"counting {what}, in over {MOST_CELLS:,} combinations,", fix)
        # An engine's order differs from run to run, and the same log must give the same page.
        return cells.sort_by([(key, "ascending") for key in keys])

    def fetch(self, rows: "nw.LazyFrame[Any]", most: int) -> pa.Table:
        table = self.engine.collect(rows.head(most).to_native())
        return pa.table([_plain(column) for column in table.columns], table.column_names)

    def first(self, most: int, order: Sequence[nw.Expr] = ()) -> pa.Table:
        keys = {f"order{place}": key for place, key in enumerate(order)}
        return self.fetch(self.with_columns(keys).rows.sort(*keys, ROW) if keys else self.rows, most)

    def as_sheet(self, table: pa.Table) -> Sheet:
        """Of fetched rows."""
        ledger = Ledger(files=self.ledger.files, is_numbered=self.engine.numbers_rows)
        sheet = as_sheet(self.name, self.headers, [table[f"c{place}"] for place in range(len(self.headers))], ledger)
        return replace(sheet, rows=arrays.to_numpy(table[ROW].cast(pa.int64()), np.int64))

    def sheet_of_cells(self, columns: Mapping[str, Any], cases: Any) -> Sheet:
        sheet = as_sheet(self.name, list(columns), list(columns.values()), Ledger(is_numbered=False))
        return replace(sheet, weights=np.asarray(cases, np.int64))

    @cached_property
    def _schema(self) -> nw.Schema:
        return self.rows.collect_schema()

    def id_of(self, name: str) -> str:
        return f"c{as_sheet(self.name, self.headers, [], Ledger()).matches(name)[0]}"


def _plain(column: Any) -> Any:
    """Polars has kinds of text that Arrow can neither sort nor look up."""
    kind = column.type
    is_text = pa.types.is_dictionary(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)
    return column.cast(pa.string()) if is_text else column


def among(column: nw.Expr, values: Iterable[Any]) -> nw.Expr:
    """Never null. None may be among the values."""
    wanted = set(values)
    known = sorted(wanted - {None})
    # DuckDB compares a few values several times faster than it looks them up in a list.
    tests = [column.is_in(known)] if len(known) > _FEW_VALUES else [column == each for each in known]
    return nw.any_horizontal(column.is_null() & (None in wanted), *tests, ignore_nulls=True)


@dataclass(frozen=True)
class Engine:
    name: str
    # Gives the columns these names, and adds ROW.
    renamed: Callable[[Any, Sequence[str]], Any]
    # Puts a column's hash in its place.
    hashed: Callable[[Any, str], Any]
    collect: Callable[[Any], pa.Table]
    # Whether ROW counts from 1.
    numbers_rows: bool = True


def _duckdb_renamed(relation: Any, names: Sequence[str]) -> Any:
    columns = (f"#{place} AS {name}" for place, name in enumerate(names, 1))
    return relation.project(f'{", ".join(columns)}, row_number() OVER () AS "{ROW}"')


def _duckdb_collect(relation: Any) -> pa.Table:
    try:
        return relation.to_arrow_table()
    except RuntimeError as error:
        # This is how DuckDB passes on a Ctrl+C.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def _polars_renamed(frame: Any, names: Sequence[str]) -> Any:
    import polars

    # Arrow has no integers of 128 bits, which serve as ids.
    frame = frame.cast({polars.Int128: polars.String, polars.UInt128: polars.String})
    return frame.rename(dict(zip(frame.collect_schema(), names, strict=True))).with_row_index(ROW, 1)


def _polars_hashed(frame: Any, name: str) -> Any:
    import polars

    return frame.with_columns((polars.col(name).hash() // 2).cast(polars.Int64))


def _spark_renamed(frame: Any, names: Sequence[str]) -> Any:
    from pyspark.sql import functions

    return frame.toDF(*names).withColumn(ROW, functions.monotonically_increasing_id())


def _spark_hashed(frame: Any, name: str) -> Any:
    from pyspark.sql import functions

    return frame.withColumn(name, functions.shiftrightunsigned(functions.xxhash64(name), 1))


DUCKDB = Engine(
    "DuckDB",
    _duckdb_renamed,
    lambda relation, name: relation.project(f'* REPLACE ((hash("{name}") >> 1)::BIGINT AS "{name}")'),
    _duckdb_collect,
)
_ENGINES = {
    nw.Implementation.DUCKDB: DUCKDB,
    nw.Implementation.POLARS: Engine(
        "Polars",
        _polars_renamed,
        _polars_hashed,
        lambda frame: frame.collect(engine="streaming").to_arrow(),
    ),
    **dict.fromkeys(
        (nw.Implementation.PYSPARK, nw.Implementation.PYSPARK_CONNECT),
        Engine("Spark", _spark_renamed, _spark_hashed, lambda frame: frame.toArrow(), numbers_rows=False),
    ),
}


def of_engine(native: Any, name: str) -> Frame:
    lazy = nw.from_native(native)
    engine, headers = _ENGINES[lazy.implementation], lazy.collect_schema().names()
    renamed = engine.renamed(native, [f"c{place}" for place in range(len(headers))])
    return Frame(name, [header.strip() for header in headers], nw.from_native(renamed), engine, Ledger())
