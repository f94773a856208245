"""A table of raw cells that remembers where each row stood in the file."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.errors import Ambiguous, InputError, Reading, listed, quoted, setting, suggestion
from generator.reading import arrays
from generator.reading.account import Ledger, rows_by_file
from generator.reading.two_by_two import TwoByTwo
from generator.reading.vocabulary import fold, header_words


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # The file's whole column, and which of its cells are still in use; None for all.
    _whole: Any
    _kept: NDArray[np.intp] | None
    rows: NDArray[np.int64]
    file: str
    ledger: Ledger
    # Where `file` stands for several.
    files: Sequence[str] = ()
    weights: NDArray[np.int64] | None = None

    @cached_property
    def cells(self) -> Any:
        """Copied out only when asked for: most columns are passed over by their name, or after a look at their head."""
        return self._whole if self._kept is None else arrays.take_in_order(self._whole, self._kept)

    @cached_property
    def distinct(self) -> tuple[NDArray[np.int32], Any]:
        """Each row's code, and the trimmed text that each code stands for."""
        cells = self.cells
        if (
            pa.types.is_nested(cells.type)
            or pa.types.is_interval(cells.type)
            or isinstance(cells.type, pa.BaseExtensionType)
            or "binary" in str(cells.type)
        ):
            cells = arrays.from_strings([as_text(value) for value in cells.to_pylist(maps_as_pydicts="lossy")])
        if pa.types.is_dictionary(cells.type) or pa.types.is_null(cells.type):
            cells = cells.cast(pa.string())
        codes, values = arrays.encoded(cells)
        texts = values.cast(pa.string())
        if pa.types.is_decimal(cells.type):
            # A database pads its decimals: 1 is 1.000000000000000000, and 0 is 0E-18.
            texts = pc.replace_substring_regex(texts, r"^(0)E-\d+$|(\.\d*[1-9])0+$|\.0+$", r"\1\2")
        if texts.null_count:
            texts = pc.coalesce(texts, arrays.scalar(""))
        return codes, pc.utf8_trim_whitespace(texts)

    @cached_property
    def texts(self) -> list[str]:
        return list(self.distinct[1].to_pylist())

    @property
    def place(self) -> str:
        return f"{self.file}, column {quoted(self.name)}"

    def text_at(self, position: int) -> str:
        return as_text(self.cells[int(position)].as_py())

    def as_texts(self) -> Any:
        """Every cell as trimmed text. A whole number keeps all its digits, if a float can have held them."""
        cells = self.cells
        if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type) or pa.types.is_integer(cells.type):
            return pc.utf8_trim_whitespace(pc.coalesce(cells.cast(pa.string()), arrays.scalar("")))
        codes, texts = self.distinct
        if pa.types.is_floating(cells.type):
            with suppress(pa.ArrowInvalid):
                whole = cells.cast(pa.int64())
                # Arrow refuses the way back if a float cannot hold such a number exactly.
                whole.cast(cells.type)
                return pc.coalesce(whole.cast(pa.string()), arrays.scalar(""))
        return pa.chunked_array([arrays.take(texts, codes)])

    def recoded(self, texts: list[str]) -> Any:
        """The cells, with these in place of the distinct texts."""
        return arrays.take(arrays.from_strings(texts), self.distinct[0])

    def head(self, rows: int = 2000) -> "Column":
        """A sample for trying out a role. What is assumed about it is not recorded."""
        kept = None if self._kept is None else self._kept[:rows]
        whole = self._whole.slice(0, rows if kept is None else int(kept.max(initial=0)) + 1)
        return replace(self, _whole=whole, _kept=kept, rows=self.rows[:rows], ledger=Ledger(), weights=None)

    def fault(self, wrong: NDArray[np.bool_], what: str, fix: str) -> InputError:
        return InputError(f"{self._quote(wrong)} {what}. {fix}")

    def question(self, doubtful: NDArray[np.bool_], what: str, *readings: Reading) -> Ambiguous:
        return Ambiguous(f"{self._quote(doubtful)} {what}.", *readings)

    def _quote(self, wrong: NDArray[np.bool_]) -> str:
        """The place of these cells, and what the first few hold."""
        positions = np.flatnonzero(wrong)
        rows = _place_of(self.rows[positions[:8]], self.file, self.files)
        more = f" and {len(positions) - 8:,} more" if len(positions) > 8 else ""
        more = " and perhaps more" if self.ledger.is_sample else more
        values = listed(dict.fromkeys(self.text_at(position) for position in positions[:8]), 4)
        place = f"{rows}{more}" if self.ledger.is_numbered else self.file
        return f"{place}, column {quoted(self.name)}: {values}"


def _place_of(numbers: Iterable[int], file: str, files: Sequence[str], between: str = ", ") -> str:
    return "; ".join(
        f"{name or file}, {'rows' if len(rows) > 1 else 'row'} {between.join(map(str, rows))}"
        for name, rows in rows_by_file(numbers, files)
    )


class Joined(NamedTuple):
    """The columns that came from another file, and where each of the sheet's rows found its cells there."""

    headers: frozenset[str]
    file: str
    rows: NDArray[np.int64]
    files: Sequence[str]
    # The sheet's own columns that the files were joined on, and a code for each id.
    on: Sequence[str]
    id_codes: NDArray[np.int32]


@dataclass(frozen=True)
class Sheet:
    file: str
    headers: list[str]
    cells: list[Any]
    rows: NDArray[np.int64]
    ledger: Ledger
    preamble: str = ""
    separator: str | None = None
    _kept: NDArray[np.intp] | None = None
    joined: Joined | None = None
    # Set where the file is no list of rows at all. The sheet is then empty.
    two_by_two: TwoByTwo | None = None
    # Where an engine has grouped a log: how many of its rows each of these stands for.
    weights: NDArray[np.int64] | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def columns(self) -> list[Column]:
        return [self._column(header, cells) for header, cells in zip(self.headers, self.cells, strict=True)]

    def _column(self, header: str, cells: Any) -> Column:
        if (joined := self.joined) and header in joined.headers:
            rows = self.of_kept_rows(joined.rows)
            return Column(header, cells, self._kept, rows, joined.file, self.ledger, joined.files)
        weights = None if self.weights is None else self.of_kept_rows(self.weights)
        return Column(header, cells, self._kept, self.rows, self.file, self.ledger, self.ledger.files, weights)

    def of_kept_rows(self, values: NDArray[Any]) -> NDArray[Any]:
        """From values for all the rows that the sheet's cells hold."""
        return values if self._kept is None else values[self._kept]

    def place_of(self, numbers: Iterable[int], between: str) -> str:
        return _place_of(numbers, self.file, self.ledger.files, between)

    def with_column(self, header: str, cells: Any) -> "Sheet":
        """In place of any column of that name. `cells` has one for each row that is still in use."""
        gone = self.matches(header)
        kept = [column for index, column in enumerate(self.columns) if index not in gone]
        headers, all_cells = [*(column.name for column in kept), header], [*(column.cells for column in kept), cells]
        return replace(self, headers=headers, cells=all_cells, _kept=None)

    def refuse_lacking(self, names: Iterable[str]) -> None:
        """Of several files, each must have these columns."""
        for name in names:
            if files := self.ledger.lacking.get(self.column(name).name):
                raise InputError(
                    f"{listed(files, 5)}: there is no column {quoted(name)}, which the other files have. "
                    "Add it, give it the same name in all, or read only the files that have it."
                )

    def matches(self, name: str) -> list[int]:
        """The columns that a name could mean, by the strictest comparison that finds any."""
        for form in (str.strip, fold, lambda text: "".join(header_words(text)) or text):
            if found := [index for index, header in enumerate(self.headers) if form(header) == form(name)]:
                return found
        return []

    def column(self, name: str, key: str = "") -> Column:
        found = self.matches(name)
        if len(found) > 1:
            raise InputError(f"{self.file}: {len(found)} columns are named {quoted(name)}. Rename all but one.")
        if not found:
            raise InputError(
                f"{self.file}: there is no column {quoted(name)}{f', which `{key}` names' if key else ''}."
                f"{suggestion(name, self.headers)} The columns are {listed(self.headers)}."
            )
        return self.columns[found[0]]

    def other_than(self, names: Iterable[str]) -> list[Column]:
        """The columns that have a header, but none of these."""
        used = {index for name in names for index in self.matches(name)}
        return [column for index, column in enumerate(self.columns) if column.name and index not in used]

    def cannot_tell(self, what: str, key: str) -> InputError:
        return InputError(
            f"{self.file}: cannot tell which column holds {what}. The columns are {listed(self.headers)}. "
            f"Name it with {setting(key, 'COLUMN')}."
        )

    def without_copied_columns(self) -> "Sheet":
        """A join or a paste may bring the same column in twice, under the same name."""
        seen: dict[str, Any] = {}
        kept = []
        for index, (header, cells) in enumerate(zip(self.headers, self.cells, strict=True)):
            if not (header and header in seen and cells.equals(seen[header])):
                kept.append(index)
            seen.setdefault(header, cells)
        headers, cells = [self.headers[index] for index in kept], [self.cells[index] for index in kept]
        return replace(self, headers=headers, cells=cells)

    def keep(self, wanted: NDArray[np.bool_]) -> "Sheet":
        if wanted.all():
            return self
        kept = np.flatnonzero(wanted) if self._kept is None else self._kept[wanted]
        return replace(self, rows=self.rows[wanted], _kept=kept)

    def rows_among(self, which: NDArray[np.bool_]) -> int:
        """For the account."""
        return int(np.count_nonzero(which) if self.weights is None else self.of_kept_rows(self.weights)[which].sum())

    def without(self, unwanted: NDArray[np.bool_], reason: str) -> "Sheet":
        self.ledger.leave_out(self.rows_among(unwanted), reason)
        return self.keep(~unwanted)


def as_text(value: object) -> str:
    """A list or a record is given as its JSON."""
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, skipkeys=True, default=_json_value)
    return str(value).strip()


def _json_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
