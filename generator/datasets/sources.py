"""Reads the files that a `file` key names into one sheet."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from generator.config.data_files import Listing, entries, list_files, only_file
from generator.errors import InputError, listed, quoted
from generator.reading import limits
from generator.reading.account import Ledger
from generator.reading.files import Source, read_sheet
from generator.reading.layout import EmptyFile
from generator.reading.sheet import Sheet
from generator.reading.stacking import short_names, stacked, with_partitions

# The log of a Delta table says which of its Parquet files are current.
_TABLE_LOG = "_delta_log"


@dataclass(frozen=True)
class Files:
    """What a `file` key names."""

    folder: Path
    # For a message about them all.
    label: str
    paths: list[Path]
    # Empty where the key names one file, which goes by the label.
    names: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        """In bytes. A file that cannot be read is for its reader to report."""
        with suppress(OSError, ValueError):
            return sum(path.stat().st_size for path in self.paths)
        return 0

    def name_of(self, place: int) -> str:
        return self.names[place] if self.names else self.label

    def folders_to(self, path: Path) -> Sequence[str]:
        """Those above the digest's own folder say nothing about its data."""
        with suppress(ValueError):
            path = Path(os.path.relpath(path, self.folder))
        return path.parts[:-1] if self.names else ()


def find_files(folder: Path, file: str | list[str], but: Sequence[Path] = ()) -> Files:
    first, *others = entries(file)
    if path := only_file(folder, file):
        return Files(folder, first, [path])
    label = f"{first} and {len(others):,} more" if others else first
    listing, hints = list_files(folder, file, but), []
    _check(listing, label)
    if listing.passed_over:
        names = listed((path.name for path in listing.passed_over), 5)
        hints.append(f"Not read, since their names do not say that they are tables: {names}.")
    return Files(folder, label, listing.files, short_names(listing.files), hints)


def read_files(folder: Path, file: str | list[str], how: Source, but: Sequence[Path] = ()) -> Sheet:
    """Each file is read as `how` says, but for its path and name."""
    files = find_files(folder, file, but)
    if not files.names:
        return read_sheet(replace(how, path=files.paths[0], shown_as=files.label))
    limits.check(files.label, files.size, limits.MOST_BYTES, "bytes")
    sheets, empty, ledger = [], [], Ledger(hints=files.hints)
    for path, name in zip(files.paths, files.names, strict=True):
        try:
            sheet = read_sheet(replace(how, path=path, shown_as=name))
        except EmptyFile:
            empty.append(name)
            continue
        if sheet.two_by_two:
            raise InputError(f"{name}: this is a table of four counts, which cannot be joined to other files.")
        sheets.append(with_partitions(sheet, files.folders_to(path)))
    if not sheets:
        raise InputError(f"{files.label}: every file is empty. One needs a header row that names its columns.")
    if empty:
        ledger.assume(f"Passed over as empty: {listed(empty, 3)}.")
    return stacked(sheets, files.label, ledger)


def _check(listing: Listing, label: str) -> None:
    if listing.fruitless or not listing.files:
        raise InputError(
            f"{(listing.fruitless or [label])[0]}: no data file was found there. Check the folder or pattern. "
            f"Names that start with . or _ are passed over, and {quoted('**/')} reaches into folders."
        )
    for folder in {parent for path in listing.files for parent in path.parents}:
        if (folder / _TABLE_LOG).is_dir():
            raise InputError(f"{label}: this is a Delta table, whose files may hold old rows too. Export it first.")
