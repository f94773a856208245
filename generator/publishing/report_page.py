"""The one page that `report` writes: where it goes, and what it may replace."""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from generator.config.data_files import stem_of
from generator.errors import InputError
from generator.publishing.marker import PAGE_MARK
from generator.publishing.output import replace_file

# Of Markdown, as PAGE_MARK is of HTML.
_BRIEF_MARK = b"<!-- generator: error-digest -->"


def name_of(files: Sequence[Path]) -> str:
    """What a page with no `question` is headed after."""
    return stem_of([*map(str, files)]).partition(".")[0] or "predictions"


def usual_page(files: Sequence[Path]) -> Path:
    return Path(f"{stem_of([*map(str, files)]) or 'report'}.html")


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def page_for(files: Sequence[Path]) -> Path:
    """The page that these files have here already, or else the first free one of log.html, log-2.html and so on."""
    usual = usual_page(files)
    numbered = (page for page in Path().glob("*-[0-9]*.html") if page.stem.rpartition("-")[0] == usual.stem)
    for page in (usual, *sorted(numbered)):
        if _source_mark(files, page) in _first_bytes(page):
            return page
    check_page(usual)
    if not _first_bytes(usual):
        return usual
    return next(page for number in count(2) if not os.path.lexists(page := usual.with_stem(f"{usual.stem}-{number}")))


def check_page(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file, as in --out report.html.")
    if re.fullmatch(r"(?i)\.(?!x?html?$)[a-z]\w*", path.suffix) and not is_markdown(path):
        raise InputError(
            f"{path}: the page is HTML, so name it {path.with_suffix('.html')}, or .md for the brief as Markdown. "
            "For a PDF, print it from a browser; for the results as JSON, use --json."
        )
    if (head := _first_bytes(path)) and (_BRIEF_MARK if is_markdown(path) else PAGE_MARK) not in head:
        raise InputError(
            f"{path}: error-digest did not make this file, so it was left untouched. Choose another with --out."
        )


def save_page(path: Path, text: str, files: Sequence[Path]) -> None:
    check_page(path)
    page = text.encode(errors="replace")
    if is_markdown(path):
        page = _BRIEF_MARK + b"\n\n" + page
    else:
        page = page.replace(PAGE_MARK, PAGE_MARK + b"\n" + _source_mark(files, path), 1)
    replace_file(path, page)


def _source_mark(files: Sequence[Path], page: Path) -> bytes:
    """A hash of the files' paths relative to the page. It stays the same when rows are added, or all are moved."""
    paths = []
    for file in files:
        path = str(file.parent.resolve() / file.name)
        # Windows has no relative path from one drive to another.
        with suppress(ValueError):
            path = os.path.relpath(path, page.parent.resolve())
        paths.append(Path(path).as_posix())
    hashed = hashlib.sha256(os.fsencode("\n".join(sorted(paths)))).hexdigest()
    return f'<meta name="error-digest-source" content="{hashed}">'.encode()


def _first_bytes(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1000)
