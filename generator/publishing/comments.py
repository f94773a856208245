"""Takes <!-- comments --> out of Markdown, and keeps track of the lines that remain."""

import re
from itertools import count
from uuid import uuid4

from generator.errors import InputError
from generator.publishing.dialect import parser

_OPEN, _CLOSE = "<!--", "-->"
# Marks where a comment was, on each of its lines.
_GAP = "\0"
# Each line's text, by its number in the file.
Lines = dict[int, str]


def without_comments(lines: Lines, shown_as: str) -> Lines:
    # Taking a comment out can change what is code further down, so look again until none is left.
    while starts := _starts_outside_code(source := "\n".join(lines.values())):
        parts, end = [], 0
        for start in starts:
            if start < end:
                continue
            close = source.find(_CLOSE, start + len("<!"))
            if close < 0:
                number = list(lines)[source.count("\n", 0, start)]
                raise InputError(
                    f"{shown_as}, line {number}: this comment never ends. Close it with -->, "
                    "or put <!-- in `backticks` to show it."
                )
            comment = source[start : close + len(_CLOSE)]
            parts += [source[end:start], "\n".join(_GAP for _ in comment.split("\n"))]
            end = start + len(comment)
            # Backticks in this comment may have misled the parser about what follows it.
            if "`" in comment or "~~~" in comment:
                break
        gapped = zip(lines, "".join([*parts, source[end:]]).split("\n"), strict=True)
        # A line that held only a comment goes: an empty one would cut its paragraph or table in two.
        lines = {number: _closed_up(line) for number, line in gapped if _GAP not in line or line.strip(f"{_GAP} \t")}
    return lines


def _starts_outside_code(source: str) -> list[int]:
    """Only the parser knows what is code. So each <!-- gets a label, and we see where the labels land."""
    starts = [found.start() for found in re.finditer(_OPEN, source)]
    if not starts:
        return []
    label, places = uuid4().hex, count()
    page = parser().convert(re.sub(_OPEN, lambda _: f"{_OPEN}{label}{next(places)}x", source))
    code = "".join(re.findall(r"(?s)<code\b.*?</code>", page))
    return [start for place, start in enumerate(starts) if f"{label}{place}x" not in code]


def _closed_up(line: str) -> str:
    """Spaces left at either end would mean an indent or a line break."""
    line = re.sub(rf"^([ \t]*){_GAP}[{_GAP} \t]*", r"\1", line)
    return re.sub(rf"[ \t]*{_GAP}[{_GAP} \t]*$", "", line).replace(_GAP, "")
