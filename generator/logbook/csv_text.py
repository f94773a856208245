"""Where the rows and cells of a CSV file stand, so that one can be changed and every other byte kept."""

import codecs
import csv
import re
from dataclasses import dataclass, replace
from functools import cached_property

from generator.errors import InputError, quoted
from generator.reading.encodings import encoding_of

_MARK = "\ufeff"
_LINE_END = re.compile(r"\r\n|\n|\r")


@dataclass(frozen=True)
class CsvText:
    """Rows are numbered from 1, as the reader numbers them, and the places of cells from 0."""

    file: str
    codec: str
    separator: str
    # The byte order mark, if there is one.
    mark: str
    text: str

    @classmethod
    def of(cls, data: bytes, file: str, encoding: str | None, separator: str) -> "CsvText":
        codec = _codec(data, encoding)
        text = data.decode(codec, errors="replace")
        if text.encode(codec, errors="replace") != data:
            raise InputError(f"{file}: writing it in {codec} would change other rows. Save it as UTF-8 CSV.")
        mark = _MARK if text.startswith(_MARK) else ""
        return cls(file, codec, separator, mark, text.removeprefix(mark))

    def as_bytes(self) -> bytes:
        try:
            return (self.mark + self.text).encode(self.codec)
        except UnicodeEncodeError as error:
            raise InputError(
                f"{self.file} is saved in the encoding {self.codec}, which cannot hold "
                f"{quoted(error.object[error.start])}. Leave that out, or save the file as UTF-8 CSV."
            ) from None

    def values(self, row: int) -> list[str]:
        return next(csv.reader([self.line(row)], delimiter=self.separator, skipinitialspace=self.separator != "\t"))

    def line(self, row: int) -> str:
        start, end = self.spans[row - 1]
        return self.text[start:end]

    def with_cells(self, row: int, values: dict[int, str]) -> "CsvText":
        cells = self._cells(row)
        cells += [""] * (max(values) + 1 - len(cells))
        for place, value in values.items():
            cells[place] = self._written_like(cells[place], value)
        start, end = self.spans[row - 1]
        return replace(self, text=self.text[:start] + self.separator.join(cells) + self.text[end:])

    def with_row_after(self, row: int, values: list[str]) -> "CsvText":
        models = self._cells(row) + [""] * len(values)
        line = self.separator.join(map(self._written_like, models, values))
        end = self.spans[row - 1][1]
        line_end = _LINE_END.match(self.text, end) or _LINE_END.match(self.text, self.spans[0][1])
        return replace(self, text=self.text[:end] + (line_end[0] if line_end else "\n") + line + self.text[end:])

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each row starts and ends, without its line end."""
        row = rf"(?!\Z)({self._cell}(?:{re.escape(self.separator)}{self._cell})*+)(?:{_LINE_END.pattern}|\Z)"
        return [found.span(1) for found in re.finditer(row, self.text)]

    @property
    def _cell(self) -> str:
        """A quote counts only at the start of a cell, and there it may hold separators and line breaks."""
        spaces = "" if self.separator == "\t" else " *+"
        return rf'{spaces}(?:"(?:[^"]|"")*+")?+[^{re.escape(self.separator)}\r\n]*+'

    def _cells(self, row: int) -> list[str]:
        return re.findall(f"({self._cell}){re.escape(self.separator)}", self.line(row) + self.separator)

    def _written_like(self, model: str, value: str) -> str:
        """With the model's space after the separator, and its quotes if it has them without need."""
        bare = model.lstrip(" ")
        is_quoted_by_habit = bare.startswith('"') and not self._needs_quotes(bare[1:-1])
        if is_quoted_by_habit or self._needs_quotes(value):
            value = '"' + value.replace('"', '""') + '"'
        return value if bare == model or self.separator == "\t" else f" {value}"

    def _needs_quotes(self, value: str) -> bool:
        # In a short file, a few bare semicolons could be taken for the separator. A decimal comma could not.
        return self.separator in value or bool(re.search(r'["\r\n\t;|]|,(?!\d)', value))


def _codec(data: bytes, encoding: str | None) -> str:
    """One that treats a byte order mark as any other character. Plain ASCII may go on as UTF-8."""
    name = codecs.lookup(encoding_of(data, encoding)).name
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith(_MARK.encode(f"{name}-be")) else f"{name}-le"
    return "utf-8" if name in ("ascii", "utf-8-sig") else name
