"""Reads the files that a `file` key names into one sheet."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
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


def read_files(folder: Path, file: str | list[str], how: Source, but: Sequence[Path] = ()) -> Sheet:
    """Each file is read as `how` says, but for its path and name."""
    first, *others = entries(file)
    if path := only_file(folder, file):
        return read_sheet(replace(how, path=path, shown_as=first))
    label = f"{first} and {len(others):,} more" if others else first
    listing = list_files(folder, file, but)
    _check(listing, label)
    sheets, empty, ledger = [], [], Ledger()
    for path, name in zip(listing.files, short_names(listing.files), strict=True):
        try:
            sheet = read_sheet(replace(how, path=path, shown_as=name))
        except EmptyFile:
            empty.append(name)
            continue
        if sheet.two_by_two:
            raise InputError(f"{name}: this is a table of four counts, which cannot be joined to other files.")
        sheets.append(with_partitions(sheet, _folders_to(path, folder)))
    if not sheets:
        raise InputError(f"{label}: every file is empty. One needs a header row that names its columns.")
    if empty:
        ledger.assume(f"Passed over as empty: {listed(empty, 3)}.")
    if listing.passed_over:
        names = listed((path.name for path in listing.passed_over), 5)
        ledger.hints.append(f"Not read, since their names do not say that they are tables: {names}.")
    return stacked(sheets, label, ledger)


def _check(listing: Listing, label: str) -> None:
    if listing.fruitless or not listing.files:
        raise InputError(
            f"{(listing.fruitless or [label])[0]}: no data file was found there. Check the folder or pattern. "
            f"Names that start with . or _ are passed over, and {quoted('**/')} reaches into folders."
        )
    for folder in {parent for path in listing.files for parent in path.parents}:
        if (folder / _TABLE_LOG).is_dir():
            raise InputError(f"{label}: this is a Delta table, whose files may hold old rows too. Export it first.")
    # A file that cannot be read is for its reader to report.
    with suppress(OSError, ValueError):
        limits.check(label, sum(path.stat().st_size for path in listing.files), limits.MOST_BYTES, "bytes")


def _folders_to(path: Path, folder: Path) -> Sequence[str]:
    """Those above the digest's own folder say nothing about its data."""
    with suppress(ValueError):
        path = Path(os.path.relpath(path, folder))
    return path.parts[:-1]
