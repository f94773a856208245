"""What large files hold, as far as it shows without counting: their columns, telling rows, and copies among them."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from generator.counting.frames import Uncountable
from generator.counting.head import LATER_ROWS, untold
from generator.counting.needs import Config
from generator.counting.pieces import end_of_json_lines, first_line, pieces
from generator.counting.progress import show_progress
from generator.datasets.sources import Files
from generator.errors import InputError, quoted
from generator.reading import arrays
from generator.reading.account import Ledger
from generator.reading.files import Source
from generator.reading.sheet import Sheet
from generator.reading.stacking import is_varied, stacked, with_partitions

HEAD_BYTES, PIECE_BYTES = 2**20, 2**24
# Enough to see a file's columns.
_GLANCE_BYTES = 2**16
_ROWS_COMPARED = 100


@dataclass(frozen=True)
class FileSet:
    files: Files
    how: Source

    def pieces(self, columns: list[str] | None = None) -> Iterator[tuple[int, Sheet]]:
        """Each with its file's place. Other columns than these may be left out."""
        for place in range(len(self.files.paths)):
            yield from ((place, sheet) for sheet in self._pieces_of(place, PIECE_BYTES, columns))

    def head(self, config: Config) -> Sheet:
        """Its ledger says which files lack which columns."""
        examples, layouts = self._layouts()
        if not examples:
            raise InputError(f"{self.files.label}: every file is empty. One needs a header row that names its columns.")
        head = self._with_later_rows(examples, config)
        for header in head.headers:
            if lacking := [name for name, example in layouts.items() if not example.matches(header)]:
                head.ledger.lacking[header] = lacking
        head.ledger.files = list(layouts)
        return head

    def refuse_copies(self) -> None:
        for first, second in (*self._equal_in_bytes(), *self._alike_but_for_their_endings()):
            if (start := self._start_of(first, HEAD_BYTES)) and is_varied(start):
                copy, original = (quoted(self.files.name_of(place)) for place in (second, first))
                what = f"leaving out {copy}, a copy of {original},"
                raise Uncountable(self.files.label, what, "Remove one of them.")

    def _equal_in_bytes(self) -> Iterator[list[int]]:
        for places in self._grouped(lambda path: path.stat().st_size):
            for same_start in self._equal(places, _GLANCE_BYTES):
                yield from (same[:2] for same in self._equal(same_start, None))

    def _alike_but_for_their_endings(self) -> Iterator[list[int]]:
        """Such as june.csv and june.csv.gz, where they start with the same rows."""
        for places in self._grouped(lambda path: path.with_name(path.name.removesuffix(".gz")).with_suffix("")):
            by_start: dict[str, int] = {}
            for place in places:
                if sheet := self._start_of(place, _GLANCE_BYTES):
                    start = repr([column.head(_ROWS_COMPARED).as_texts().to_pylist() for column in sheet.columns])
                    if (earlier := by_start.setdefault(start, place)) != place:
                        yield [earlier, place]

    def _grouped(self, key: Callable[[Path], object]) -> list[list[int]]:
        """The sets of two or more files that have one key, and lie in one partition."""
        alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for place, path in enumerate(self.files.paths):
            alike[key(path), *self._partitions(place)].append(place)
        return [places for places in alike.values() if len(places) > 1]

    def _equal(self, places: list[int], first_bytes: int | None) -> list[list[int]]:
        """The sets of two or more files that are equal in their first bytes, or in all."""
        by_digest = defaultdict(list)
        for place in places:
            with self.files.paths[place].open("rb") as file:
                digest = hashlib.sha256(file.read(first_bytes)) if first_bytes else hashlib.file_digest(file, "sha256")
            by_digest[digest.digest()].append(place)
        return [same for same in by_digest.values() if len(same) > 1]

    def _layouts(self) -> tuple[list[Sheet], dict[str, Sheet]]:
        """The first rows of one file for each set of headers; and by each file's name, those that stand for it."""
        by_headers: dict[tuple[str, ...], Sheet] = {}
        by_start: dict[tuple[object, ...], Sheet] = {}
        layouts: dict[str, Sheet] = {}
        for place, path in enumerate(self.files.paths):
            start = (first_line(path), *(folder.partition("=")[0] for folder in self._partitions(place)))
            sheet = by_start.get(start) or self._ends_of(place, _GLANCE_BYTES if layouts else HEAD_BYTES)
            if sheet:
                layouts[self.files.name_of(place)] = by_headers.setdefault(tuple(sheet.headers), sheet)
                # Under a title that they share, the files' headers may still differ.
                if not sheet.preamble.strip():
                    by_start[start] = sheet
        return list(by_headers.values()), layouts

    def _with_later_rows(self, sheets: list[Sheet], config: Config) -> Sheet:
        head = self._together(sheets)
        names = untold(head, config)
        for _, piece in self.pieces() if names else ():
            show_progress(f"{self.files.label}: looking for the values of {names[0]}")
            for column in (piece.column(name) for name in names if piece.matches(name)):
                is_new = ~arrays.among(column.as_texts(), [*map(str.lower, head.column(column.name).texts)])
                if is_new.any():
                    sheets = [*sheets, piece.keep(is_new & (np.cumsum(is_new) <= LATER_ROWS))]
                    head = self._together(sheets)
            if not (names := untold(head, config)):
                break
        return head

    def _together(self, sheets: list[Sheet]) -> Sheet:
        head = stacked(sheets, self.files.label, Ledger()) if len(sheets) > 1 else sheets[0]
        # What reading found is told once every file has been read.
        return replace(head, file=self.files.label, ledger=Ledger(is_numbered=len(sheets) == 1))

    def _ends_of(self, place: int, size: int) -> Sheet | None:
        start, source = self._start_of(place, size), self._source(place)
        end = start and end_of_json_lines(source, size)
        if not (start and end) or set(end.headers) <= set(start.headers):
            return start
        return stacked([start, with_partitions(end, self._partitions(place))], source.shown_as, Ledger())

    def _start_of(self, place: int, size: int) -> Sheet | None:
        return next(filter(len, self._pieces_of(place, size, None)), None)

    def _pieces_of(self, place: int, size: int, columns: list[str] | None) -> Iterator[Sheet]:
        source = self._source(place)
        for sheet in pieces(source, size, columns):
            yield with_partitions(sheet, self.files.folders_to(source.path))

    def _source(self, place: int) -> Source:
        return replace(self.how, path=self.files.paths[place], shown_as=self.files.name_of(place))

    def _partitions(self, place: int) -> list[str]:
        return [folder for folder in self.files.folders_to(self.files.paths[place]) if "=" in folder]
