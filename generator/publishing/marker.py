"""The marker proves that a folder or a branch is ours, and lists the files in it that are."""

import hashlib
import html
import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

MARKER = ".error-digest"
PAGE_MARK = b'<meta name="generator" content="error-digest">'
_CHECKSUM_PREFIX = "sha256:"
_IN_EVERY_SITE = {".nojekyll", "404.html", "guide.html", "index.html", "assets/digest.css", "assets/digest.js"}


def with_marker(files: dict[str, bytes]) -> dict[str, bytes]:
    return files | {MARKER: json.dumps([*sorted(files), _checksum(files)], indent=0).encode()}


def our_files(names: Iterable[str], read: Callable[[str], bytes]) -> set[str]:
    """Which of a marked site's files a build wrote. Only a damaged marker makes it look at `names`."""
    return {MARKER, *(_listed(read(MARKER)) or _recognised(names, read))}


def our_files_in(folder: Path) -> set[str]:
    if not (folder / MARKER).is_file():
        return set()
    pages = (path.relative_to(folder).as_posix() for path in folder.rglob("*.html") if path.is_file())
    return our_files(pages, lambda name: (folder / name).read_bytes())


def _checksum(names: Iterable[str]) -> str:
    return _CHECKSUM_PREFIX + hashlib.sha256(json.dumps(sorted(names)).encode()).hexdigest()


def _listed(marker: bytes) -> set[str] | None:
    """None when the marker is damaged. One from version 0.1 has no checksum, and is trusted."""
    try:
        entries = json.loads(marker)
    except ValueError:
        return None
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        return None
    names = {entry for entry in entries if not entry.startswith(_CHECKSUM_PREFIX)}
    return names if names >= _IN_EVERY_SITE and set(entries) <= {*names, _checksum(names)} else None


def _recognised(names: Iterable[str], read: Callable[[str], bytes]) -> Iterator[str]:
    """The pages that carry our mark, and the downloads and pictures in their text."""
    yield from _IN_EVERY_SITE
    for name in names:
        page = read(name) if name.endswith(".html") else b""
        # A page of `report` has the mark too, but holds its own styles.
        if PAGE_MARK in page and b'assets/digest.css"' in page:
            yield name
            text = page.decode(errors="replace").partition("<main")[2].partition("</main>")[0]
            for link in re.findall(r'<(?:a|img) [^>]*?\b(?:href|src)="([^"#]+)', text):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(html.unescape(link))))
