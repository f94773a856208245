"""The author's Markdown: finding it, and where each file goes."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path, PurePosixPath

from generator.errors import InputError, Problems
from generator.publishing.comments import without_comments
from generator.publishing.front_matter import FrontMatter, read_front_matter
from generator.textfiles import read_text

_RESERVED = ("guide", "404")
_CODE = re.compile(r"(?ms)^(```|~~~).*?^\1|(`+)[^`\n]+\2")
_LINK_DEFINITION = re.compile(r" {0,3}\[(?!\^)[^]]+\]:")
_CARD_HEADING = re.compile(r"(?i)#{1,3} +(intended use|uses?|limits?|limitations?|caveats)\s*#*\s*")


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
    def without_code(self) -> str:
        """The source with its code blanked out, each character in its place."""
        return _CODE.sub(lambda code: re.sub(r"[^\n]", " ", code[0]), self.source)

    def line_of(self, written: str) -> int:
        """The line of the file on which this first stands outside code."""
        return self.line_numbers[self.source.count("\n", 0, max(self.without_code.find(written), 0))]

    def place_of(self, written: str) -> str:
        return f"content/{self.file}, line {self.line_of(written)}: "

    def for_the_card(self) -> "MarkdownFile":
        """The sections on use and limits, with the definitions they use. Lines keep their numbers."""
        lines, plain = self.source.split("\n"), self.without_code.split("\n")
        kept, card_level = [], 0
        for line in plain:
            level = line.index(" ") if re.match(r"#+ ", line) else 0
            if _CARD_HEADING.fullmatch(line):
                card_level = level
            elif 0 < level <= card_level:
                card_level = 0
            kept.append(card_level > 0 and not _LINK_DEFINITION.match(line))
        text = "\n".join(compress(plain, kept)).lower()
        is_needed = False
        for place, line in enumerate(plain):
            defined = re.match(r" {0,3}(\[[^]]+\]):", line)
            # A footnote may run on over indented lines.
            is_needed = defined[1].lower() in text if defined else is_needed and line.startswith("    ")
            kept[place] |= is_needed
        return replace(self, source="\n".join(line if keep else "" for line, keep in zip(lines, kept, strict=True)))


@dataclass(frozen=True)
class Content:
    folder: Path
    front: MarkdownFile | None
    notes: dict[str, MarkdownFile]
    pages: list[MarkdownFile]


def read_content(folder: Path, datasets: list[str]) -> Content:
    problems, texts = Problems(), {}
    for path in sorted(folder.rglob("*")):
        file = PurePosixPath(path.relative_to(folder).as_posix())
        if file.suffix.lower() == ".md" and not any(part.startswith((".", "_")) for part in file.parts):
            with problems.gather():
                if text := _read(path, file, datasets):
                    texts[str(file.with_suffix(""))] = text
    problems.raise_any()
    notes = {name: texts.pop(name) for name in datasets if name in texts}
    return Content(folder, texts.pop("index", None), notes, list(texts.values()))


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
