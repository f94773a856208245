"""The links in the author's Markdown: each is checked, and made to work from the page where it ends up."""

import html
import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from generator.errors import InputError, Problems, quoted, suggestion
from generator.publishing.content import MarkdownFile

_SCHEMES = ("http", "https", "mailto", "tel")


class Links:
    def __init__(
        self, content_folder: Path, pages: set[str], problems: Problems, elsewhere: dict[tuple[str, str], str]
    ) -> None:
        """`elsewhere` gives, for a page and an anchor that it lacks, the page that has it."""
        self._elsewhere = elsewhere
        self._folder, self._pages, self._problems = content_folder.resolve(), pages, problems
        # The images and files that some text links to, by their path in the site.
        self.attachments: dict[str, Path] = {}
        # Links to headings wait until every page is written: the link's place, the page and the heading's id.
        self._anchors: list[tuple[str, str, str]] = []

    def from_page(self, page: str, text: MarkdownFile, target: str, is_image: bool = False) -> str:
        # With \x02 begins an e-mail address that Markdown has hidden from spam robots.
        if target.startswith(("#fn:", "\x02")) or re.match(r"#fnref\d*:", target):
            return target
        place = text.place_of(target)
        with self._problems.gather(place):
            if _leaves_the_site(target, is_image):
                return target
            # Only whole entities are read, so that ?a=1&copy=2 stays as it is.
            parts = urlsplit(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), target))
            written = unquote(parts.path) or text.file.name
            path = posixpath.normpath(posixpath.join("/", str(text.file.parent), written)).lstrip("/")
            found = self._page_at(path) or self._attach(path, target)
            found = self._elsewhere.get((found, unquote(parts.fragment)), found)
            if parts.fragment:
                self._anchors.append((place, found, unquote(parts.fragment)))
            link = quote(posixpath.relpath("/" + found, posixpath.dirname("/" + page)))
            is_here = found == page and parts.fragment and not parts.query
            return parts._replace(path="" if is_here else link).geturl()
        return target

    def check_anchors(self, files: dict[str, str]) -> None:
        for place, page, anchor in self._anchors:
            known = ids_in(files.get(page, ""))
            if page in files and page.endswith(".html") and anchor not in known:
                hint = suggestion(anchor, [*known, *(moved for start, moved in self._elsewhere if start == page)])
                self._problems.found.append(f"{place}{page} has no heading {quoted('#' + anchor)}.{hint}")

    def _page_at(self, path: str) -> str | None:
        stem = re.sub(r"(?i)\.(md|html)$", "", path)
        return next(
            (each for each in (path, f"{stem}.html", posixpath.join(stem, "index.html")) if each in self._pages), None
        )

    def _attach(self, path: str, target: str) -> str:
        file = (self._folder / path).resolve()
        if path.lower().endswith(".md") or not file.is_file() or not file.is_relative_to(self._folder):
            hint = suggestion(path, self._pages)
            raise InputError(f"{quoted(target)} is neither a page of the site nor a file in content/.{hint}")
        self.attachments[path] = file
        return path


def ids_in(page: str) -> list[str]:
    return re.findall(r' id="([^"]*)"', page)


def _leaves_the_site(target: str, is_image: bool) -> bool:
    try:
        parts = urlsplit(html.unescape(target))
    except ValueError:
        parts = urlsplit("malformed:")
    if not parts.scheme and not parts.netloc:
        return False
    if is_image:
        raise InputError("the site loads nothing from other hosts. Save the image in content/ and link to it there.")
    if parts.scheme not in _SCHEMES:
        raise InputError(f"a link may start with {', '.join(_SCHEMES)}, or be a path in the site.")
    return True
