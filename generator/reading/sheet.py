"""A table of raw cells that remembers where each row stood in the file."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.errors import Ambiguous, InputError, Reading, listed, quoted, setting, suggestion
from generator.reading import arrays
from generator.reading.account import Ledger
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

    @cached_property
    def cells(self) -> Any:
        """Copied out only when asked for: most columns are passed over by their name, or after a look at their head."""
        return self._whole if self._kept is None else arrays.take(self._whole, self._kept)

    @cached_property
    def distinct(self) -> tuple[NDArray[np.int32], Any]:
        """Each row's code, and the trimmed text that each code stands for."""
        cells = self.cells
        if (
            pa.types.is_nested(cells.type)
            or isinstance(cells.type, pa.BaseExtensionType)
            or "binary" in str(cells.type)
        ):
            cells = arrays.from_strings([as_text(value) for value in cells.to_pylist(maps_as_pydicts="lossy")])
        if pa.types.is_dictionary(cells.type) or pa.types.is_null(cells.type):
            cells = cells.cast(pa.string())
        encoded = pc.dictionary_encode(cells, null_encoding="encode").combine_chunks()
        texts = encoded.dictionary.cast(pa.string())
        if pa.types.is_decimal(cells.type):
            # A database pads its decimals: 1 is 1.000000000000000000, and 0 is 0E-18.
            texts = pc.replace_substring_regex(texts, r"^(0)E-\d+$|(\.\d*[1-9])0+$|\.0+$", r"\1\2")
        if texts.null_count:
            texts = pc.coalesce(texts, arrays.scalar(""))
        return arrays.to_numpy(encoded.indices, np.int32), pc.utf8_trim_whitespace(texts)

    @cached_property
    def texts(self) -> list[str]:
        return list(self.distinct[1].to_pylist())

    @property
    def place(self) -> str:
        return f"{self.file}, column {quoted(self.name)}"

    def text_at(self, position: int) -> str:
        return as_text(self.cells[int(position)].as_py())

    def recoded(self, texts: list[str]) -> Any:
        """The cells, with these in place of the distinct texts."""
        return arrays.take(arrays.from_strings(texts), self.distinct[0])

    def head(self, rows: int = 2000) -> "Column":
        """A sample for trying out a role. What is assumed about it is not recorded."""
        kept = None if self._kept is None else self._kept[:rows]
        whole = self._whole.slice(0, rows if kept is None else int(kept.max(initial=0)) + 1)
        return replace(self, _whole=whole, _kept=kept, rows=self.rows[:rows], ledger=Ledger())

    def fault(self, wrong: NDArray[np.bool_], what: str, fix: str) -> InputError:
        return InputError(f"{self._quote(wrong)} {what}. {fix}")

    def question(self, doubtful: NDArray[np.bool_], what: str, *readings: Reading) -> Ambiguous:
        return Ambiguous(f"{self._quote(doubtful)} {what}.", *readings)

    def _quote(self, wrong: NDArray[np.bool_]) -> str:
        """The place of these cells, and what the first few hold."""
        positions = np.flatnonzero(wrong)
        rows = ", ".join(str(row) for row in self.rows[positions[:8]])
        more = f" and {len(positions) - 8:,} more" if len(positions) > 8 else ""
        values = listed(dict.fromkeys(self.text_at(position) for position in positions[:8]), 4)
        noun = "rows" if len(positions) > 1 else "row"
        return f"{self.file}, {noun} {rows}{more}, column {quoted(self.name)}: {values}"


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

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def columns(self) -> list[Column]:
        named = zip(self.headers, self.cells, strict=True)
        return [Column(header, cells, self._kept, self.rows, self.file, self.ledger) for header, cells in named]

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

    def without(self, unwanted: NDArray[np.bool_], reason: str) -> "Sheet":
        self.ledger.leave_out(int(np.count_nonzero(unwanted)), reason)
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
