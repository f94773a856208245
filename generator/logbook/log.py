"""A CSV log as the product reads it, beside the text of its file."""

import hashlib
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from generator.cases import Floats, Level
from generator.config.digest_toml import DigestToml
from generator.config.schema import LogConfig
from generator.config.validation import validate_dataset
from generator.datasets import blanks, headers, kinds
from generator.datasets.answers import Meaning, read_outcomes
from generator.datasets.dataset import Dataset
from generator.datasets.levels import holds_measures
from generator.errors import InputError, listed, quoted, suggestion
from generator.logbook.csv_text import CsvText
from generator.reading.guarded_text import as_typed
from generator.reading.labels import read_labels
from generator.reading.number_formats import number_format
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import NO, PENDING, YES, fold

_WHAT = re.compile("what|task|question|title|subject|item|event|description|was|aufgabe|quoi|что|задача|вопрос")
_NOTE = re.compile("notes?|comments?|remarks?|text|name")
_PACKED = (b"\x1f\x8b", b"PK\x03\x04")


class NotCsv(InputError):
    """The file is of a kind that is never written to. `convert` makes a CSV file of it."""


@dataclass(frozen=True)
class LogFile:
    """A log of the digest, before its file is read."""

    name: str
    config: LogConfig
    folder: Path
    path: Path

    @classmethod
    def named(cls, name: str, toml: DigestToml) -> "LogFile":
        tables = toml.tables.get("datasets")
        tables = tables if isinstance(tables, dict) else {}
        if not isinstance(tables.get(name), dict):
            others = suggestion(name, tables) or f" It has {listed(tables) or 'none'}."
            raise InputError(f"{toml.path.name} has no dataset {quoted(name)}.{others}")
        config = validate_dataset(tables[name], f"datasets.{name}")
        if not isinstance(config, LogConfig):
            raise InputError(f'{quoted(name)} has kind = "{config.kind}". Only a log of predictions takes typed rows.')
        paths = toml.data_files(name)
        if len(paths) != 1 or not paths[0].is_file():
            raise InputError(f"{quoted(name)} is not read from one file, so there is none to write to. Check `file`.")
        return cls(name, config, toml.folder, paths[0])

    def read(self) -> "Log":
        # The bytes come first: if the file changes while it is read, saving will notice.
        data = self.path.read_bytes()
        whole = self.unfiltered_sheet()
        if data.startswith(_PACKED) or whole.separator in (None, " "):
            raise NotCsv(
                f"{whole.file} is not a plain CSV file, and a workbook or any other file is never rewritten. "
                f"To go on in a CSV copy of it, run `python -m generator convert {shlex.quote(self.name)}`."
            )
        sheet = kinds.sheet_of(self.config, self.folder) if self.config.where else whole
        last_row = int(whole.rows.max(initial=0))
        return Log(self, data, sheet, last_row, kinds.load(self.config, self.folder))

    def unfiltered_sheet(self) -> Sheet:
        return kinds.sheet_of(self.config.model_copy(update={"where": []}), self.folder)

    def read_as(self, data: bytes) -> "Log":
        """The log as it would be if the file held these bytes."""
        with TemporaryDirectory() as folder:
            copy = Path(folder, self.path.name)
            copy.write_bytes(data)
            return LogFile(self.name, self.config.model_copy(update={"file": copy.name}), copy.parent, copy).read()


@dataclass(frozen=True)
class Entry:
    """A row, as its keeper knows it."""

    row: int
    date: str
    what: str
    answer: str
    outcome: str

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.date, self.what, self.answer]))


@dataclass(frozen=True)
class Log:
    file: LogFile
    data: bytes
    sheet: Sheet
    # Totals and notes may stand below it. 0 if there are no rows.
    last_row: int
    dataset: Dataset

    @property
    def config(self) -> LogConfig:
        return self.file.config

    @property
    def has_numbers_as_outcomes(self) -> bool:
        return self.config.level is not None

    @cached_property
    def has_numbers_as_guesses(self) -> bool:
        """Beside outcomes that are numbers, the guesses may still be answers or chances."""
        if self.config.level is None:
            return False
        level = Level(self.config.level, self.config.below is not None)
        return holds_measures(self.columns("predicted")[0], self.outcomes, self.config, level)

    @cached_property
    def text(self) -> CsvText:
        assert self.sheet.separator
        return CsvText.of(self.data, self.sheet.file, self.config.encoding, self.sheet.separator)

    def columns(self, key: str) -> list[Column]:
        """Those with this role, which goes by its config key."""
        names = self.dataset.columns.get(key, [])
        return [self.sheet.column(name) for name in ([names] if isinstance(names, str) else names)]

    @property
    def outcomes(self) -> Column:
        return self.columns("actual")[0]

    @cached_property
    def dates(self) -> Column | None:
        """The reader finds them by their cells, of which a new log has none."""
        unused = [each for each in self._free if headers.has(each.name, headers.TIME) and not any(each.texts)]
        return next(iter(self.columns("time") or unused), None)

    @cached_property
    def what(self) -> Column | None:
        """The column that tells the rows apart in words."""
        wordy = [column for column in self._free if _is_for_words(column)]
        return max(wordy, key=lambda column: (headers.has(column.name, _WHAT), len(column.head().texts)), default=None)

    @cached_property
    def meaning(self) -> Meaning:
        if self.has_numbers_as_outcomes:
            return Meaning(YES, NO, {})
        counted = self.sheet.keep(np.isin(self.sheet.rows, self.dataset.row_numbers))
        return read_outcomes(counted.column(self.outcomes.name), self.config)[1]

    @property
    def open_cell(self) -> str:
        """What stands for an outcome that is not known yet."""
        return "pending" if blanks.blank_is_no(self.outcomes, self.config) else ""

    @cached_property
    def open_rows(self) -> list[int]:
        is_blank = read_labels(self.outcomes).among(PENDING - {"", *map(fold, self.config.ignore)} | {self.open_cell})
        return list(np.setdiff1d(self.sheet.rows[is_blank], self.dataset.row_numbers).tolist())

    def entry(self, row: int) -> Entry:
        if row not in self.sheet.rows:
            raise InputError(
                f"{self.sheet.file} has no prediction in row {row}. Rows are numbered as in a spreadsheet, "
                f"and `python -m generator resolve {shlex.quote(self.file.name)}` lists the open ones."
            )
        position = int(np.searchsorted(self.sheet.rows, row))

        def cells(columns: list[Column]) -> str:
            return ", ".join(" ".join(column.text_at(position).split()) for column in columns)

        what = as_typed(cells([self.what])) if self.what else ""
        return Entry(row, cells(self.columns("time")), what, cells(self.columns("predicted")), cells([self.outcomes]))

    def counted(self, rows: np.typing.ArrayLike) -> Floats:
        """For each of these rows that is counted, its outcome and then its predictions, as chances of the event."""
        cases = self.dataset.cases
        wanted = np.isin(self.dataset.row_numbers[cases.origin], rows)
        return np.column_stack([cases.actual, *cases.predictions.values()])[wanted].astype(float)

    def with_cell(self, row: int, column: Column, value: str) -> CsvText:
        places = {place: value for place, header in enumerate(self._header[1]) if header == column.name}
        return self.text.with_cells(row, places)

    @property
    def next_row(self) -> int:
        return (self.last_row or self._header[0]) + 1

    def with_row(self, values: dict[str, str]) -> CsvText:
        return self.text.with_row_after(self.next_row - 1, [values.get(header, "") for header in self._header[1]])

    @cached_property
    def _free(self) -> list[Column]:
        roles = (key for key in self.dataset.columns if key not in ("show", "group", "latest"))
        return self.sheet.other_than(column.name for key in roles for column in self.columns(key))

    @cached_property
    def _header(self) -> tuple[int, list[str]]:
        """Its row and its cells. The sheet has dropped any column that is a copy of another."""
        needed = {column.name for key in self.dataset.columns for column in self.columns(key)}
        for row in range(1, len(self.text.spans) + 1):
            cells = [" ".join(cell.split()) for cell in self.text.values(row)]
            if needed <= set(cells) and cells[0] == self.sheet.headers[0]:
                return row, cells
        raise InputError(f"{self.sheet.file}: not every column has a header of its own. Give each one, to write here.")


def _is_for_words(column: Column) -> bool:
    """By its name, or because most of its rows say something of their own."""
    if headers.has(column.name, headers.TIME, headers.WAS_RIGHT, headers.FORECASTER, headers.PREDICTION):
        return False
    head = column.head()
    keys = {fold(text) for text in head.texts if not number_format(text)} - PENDING - YES - NO
    phrases = [key for key in keys if re.search(r"[^\W\d]{2}", key)]
    is_named = any(names.fullmatch(fold(column.name)) for names in (_WHAT, _NOTE))
    return is_named or len(phrases) > len(head.rows) / 2
