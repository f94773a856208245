"""Opens a data file by what it holds, whatever its name says."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from generator.errors import Ambiguous, InputError, Reading, listed, quoted, setting
from generator.reading import limits
from generator.reading.account import Ledger
from generator.reading.delimited import read_delimited
from generator.reading.encodings import encoding_of
from generator.reading.json_tables import read_json
from generator.reading.layout import Expected
from generator.reading.sheet import Sheet
from generator.reading.typed import read_parquet
from generator.reading.vocabulary import fold


@dataclass(frozen=True)
class Source:
    path: Path
    shown_as: str
    sheet: str | None
    encoding: str | None
    # Picks among the sheets of a workbook when none is named.
    fits: Callable[[Sheet], bool]
    expected: Expected


def read_sheet(source: Source) -> Sheet:
    return read_data(_bytes_of(source), source)


def _bytes_of(source: Source) -> bytes:
    try:
        limits.check(source.shown_as, source.path.stat().st_size, limits.MOST_BYTES, "bytes")
        return source.path.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{source.shown_as}: cannot be read ({reason}). Check the file's name and folder.") from None


def read_data(data: bytes, source: Source) -> Sheet:
    file, ledger = source.shown_as, Ledger()
    try:
        data = _unpacked(data, source)
    except (OSError, EOFError, ValueError, zlib.error, zipfile.BadZipFile, RuntimeError, SyntaxError) as error:
        raise InputError(f"{file}: the packed file cannot be opened ({error}). Download or save it again.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from generator.reading.workbook import read_workbook

        return read_workbook(data, file, source.sheet, source.fits, source.expected).without_copied_columns()
    if data.startswith(b"PAR1"):
        return read_parquet(data, file).without_copied_columns()
    # Each copy of the file is let go as soon as there is a next.
    text = _decoded(data, source, ledger)
    del data
    data = text.encode(errors="replace")
    del text
    if b"".join(data[:200].split()).startswith((b'{"', b"[{")):
        return read_json(data, file, ledger, source.sheet, source.expected).without_copied_columns()
    return read_delimited(data, file, ledger, source.expected).without_copied_columns()


def _unpacked(data: bytes, source: Source) -> bytes:
    file, allowance = source.shown_as, limits.unpacked_allowance(len(data))
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(allowance + 1)
        limits.check(file, len(data), allowance, "bytes when unpacked")
    if not data.startswith(b"PK\x03\x04"):
        return data
    from generator.reading.percent_cells import with_percent_signs
    from generator.reading.workbook import check_extent

    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check(file, sum(member.file_size for member in archive.infolist()), allowance, "bytes when unpacked")
    names = archive.namelist()
    if "[Content_Types].xml" in names or "mimetype" in names:
        check_extent(archive, file)
        return with_percent_signs(archive) or data
    if source.sheet:
        tables = [name for name in names if fold(Path(name).name) == fold(source.sheet)]
    else:
        side_files = ("metadata", ".", "readme", "license")
        tables = [name for name in names if not name.endswith("/") and not fold(Path(name).name).startswith(side_files)]
    if len(tables) > 1 and not source.sheet:
        readings = (Reading(f"the data is in {quoted(name)}", {"sheet": Path(name).name}) for name in tables)
        raise Ambiguous(f"{file}: the archive holds {listed(tables)}.", *readings)
    if len(tables) != 1:
        raise InputError(f"{file}: the archive holds {listed(names)}. Choose one with {setting('sheet', 'NAME')}.")
    return archive.read(tables[0])


def _decoded(data: bytes, source: Source, ledger: Ledger) -> str:
    encoding = encoding_of(data, source.encoding)
    if not encoding.startswith(("utf", "ascii")):
        ledger.assume(f"The text was read in the encoding {encoding}.")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(
            f"{source.shown_as}: the file is not text in the encoding {quoted(encoding)}. Save it as UTF-8 CSV, "
            f"or name its encoding, as in {setting('encoding', 'cp1250')}."
        ) from None
