"""The one page that `report` writes: where it goes, and what it may replace."""

import hashlib
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from generator.errors import InputError
from generator.publishing.marker import PAGE_MARK
from generator.publishing.output import replace_file


def usual_page(source: Path) -> Path:
    return Path(source.name.removesuffix(".gz") or "report").with_suffix(".html")


def page_for(source: Path) -> Path:
    """The page that this file has here already, or else the first free one of log.html, log-2.html and so on."""
    usual = usual_page(source)
    numbered = (page for page in Path().glob("*-[0-9]*.html") if page.stem.rpartition("-")[0] == usual.stem)
    for page in (usual, *sorted(numbered)):
        if _source_mark(source, page) in _first_bytes(page):
            return page
    check_page(usual)
    if not _first_bytes(usual):
        return usual
    return next(page for number in count(2) if not os.path.lexists(page := usual.with_stem(f"{usual.stem}-{number}")))


def check_page(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file, as in --out report.html.")
    if re.fullmatch(r"(?i)\.(?!x?html?$)[a-z]\w*", path.suffix):
        raise InputError(
            f"{path}: the page is HTML, so name it {path.with_suffix('.html')}. "
            "For a PDF, print it from a browser; for the results as JSON, use --json."
        )
    if (head := _first_bytes(path)) and PAGE_MARK not in head:
        raise InputError(
            f"{path}: error-digest did not make this file, so it was left untouched. Choose another with --out."
        )


def save_page(path: Path, html: str, source: Path | None) -> None:
    check_page(path)
    page = html.encode(errors="replace")
    if source:
        page = page.replace(PAGE_MARK, PAGE_MARK + b"\n" + _source_mark(source, path), 1)
    replace_file(path, page)


def _source_mark(source: Path, page: Path) -> bytes:
    """A hash of the file's path relative to the page. It stays the same when rows are added, or both are moved."""
    path = str(source.parent.resolve() / source.name)
    # Windows has no relative path from one drive to another.
    with suppress(ValueError):
        path = os.path.relpath(path, page.parent.resolve())
    hashed = hashlib.sha256(os.fsencode(Path(path).as_posix())).hexdigest()
    return f'<meta name="error-digest-source" content="{hashed}">'.encode()


def _first_bytes(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1000)
