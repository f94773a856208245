"""The author's Markdown: finding it, and where each file goes."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from generator.errors import InputError, Problems
from generator.publishing.card_text import card_text
from generator.publishing.comments import without_comments
from generator.publishing.front_matter import FrontMatter, read_front_matter
from generator.publishing.outline import Outline, Span, read_outline
from generator.textfiles import read_text

_RESERVED = ("guide", "404")


@dataclass(frozen=True)
class MarkdownFile:
    """`file` is relative to content/. `source` is what may be published: it has no front matter and no comments."""

    file: PurePosixPath
    source: str
    # Where each line of the source stands in the file.
    line_numbers: list[int]
    front_matter: FrontMatter

    @property
    def page(self) -> str:
        return str(self.file.with_suffix(".html"))

    @cached_property
    def outline(self) -> Outline:
        return read_outline(self.source)

    def line_of(self, span: Span) -> int:
        return self.line_numbers[self.source.count("\n", 0, span.start)]

    def place_of(self, written: str) -> str:
        """How a message names the first link or embed that says this."""
        lines = (self.line_of(span) for span in (*self.outline.links, *self.outline.embeds) if span.text == written)
        return f"content/{self.file}, line {next(lines, self.line_numbers[0])}: "

    def for_the_card(self) -> "MarkdownFile":
        """The sections on use and limits, with the definitions they use."""
        return replace(self, source=card_text(self.source, self.outline))


class Content(NamedTuple):
    folder: Path
    front: MarkdownFile | None
    notes: dict[str, MarkdownFile]
    pages: list[MarkdownFile]


def read_content(folder: Path, datasets: list[str]) -> Content:
    problems, texts = Problems(), {}
    for path in sorted(folder.rglob("*"), key=_in_natural_order):
        file = PurePosixPath(path.relative_to(folder).as_posix())
        if file.suffix.lower() == ".md" and not any(part.startswith((".", "_")) for part in file.parts):
            with problems.gather():
                if text := _read(path, file, datasets):
                    texts[str(file.with_suffix(""))] = text
    problems.raise_any()
    notes = {name: texts.pop(name) for name in datasets if name in texts}
    return Content(folder, texts.pop("index", None), notes, list(texts.values()))


def _in_natural_order(path: Path) -> list[str | int]:
    """Week 2 comes before week 10."""
    parts = re.split(r"(\d+)", path.with_suffix("").as_posix().casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _read(path: Path, file: PurePosixPath, datasets: list[str]) -> MarkdownFile | None:
    """None for a draft."""
    shown_as = f"content/{file}"
    source = read_text(path, shown_as)
    front_matter = read_front_matter(source, shown_as)
    if front_matter.is_draft:
        return None
    is_in_a_taken_folder = len(file.parts) > 1 and file.parts[0] in (*datasets, "assets")
    if is_in_a_taken_folder or str(file.with_suffix("")).lower() in _RESERVED:
        fix = "Rename it; notes on a dataset go in content/NAME.md."
        raise InputError(f"{shown_as}: the site already uses this name. {fix}")
    body = source.split("\n")[front_matter.length :]
    lines = without_comments(dict(enumerate(body, front_matter.length + 1)), shown_as)
    return MarkdownFile(file, "\n".join(lines.values()), list(lines), front_matter)
