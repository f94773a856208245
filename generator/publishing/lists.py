"""Lists as people type them. The parser wants an empty line before a list, and four spaces for each level."""

import re
from itertools import groupby
from typing import NamedTuple

from markdown.preprocessors import Preprocessor

# A rule (* * *) and a table's row (- | -) only look like items.
_ITEM = re.compile(r" *(?![-*: ]*(?:\||$))([-*+]|\d+\.) +\S")
_LEVEL = 4


class _OpenItem(NamedTuple):
    indent: int
    is_numbered: bool


class TypedLists(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        tidied = []
        for is_quoted, run in groupby(lines, lambda line: line.startswith(">")):
            if is_quoted:
                inner = self.run([line[1:].removeprefix(" ") for line in run])
                tidied += [f"> {line}" if line else ">" for line in inner]
            else:
                tidied += _tidied(list(run))
        return tidied


def _tidied(lines: list[str]) -> list[str]:
    tidied: list[str] = []
    items: list[_OpenItem] = []
    # Whether only lines of an item have come since the last empty line.
    follows_an_item = False
    for line in lines:
        if not line.strip():
            tidied.append(line)
            follows_an_item = False
            continue
        indent = len(line) - len(line.lstrip(" "))
        starts_a_block = not tidied or not tidied[-1].strip()
        parents = [item for item in items if indent >= item.indent + 2]
        code_from = parents[-1].indent + 2 * _LEVEL if parents else _LEVEL
        marker = _ITEM.match(line) if indent < code_from else None
        # A sentence may wrap just before a number with a full stop, so only 1. starts a list in mid-paragraph.
        if marker and (items or starts_a_block or marker[1] in ("-", "*", "+", "1.")):
            item = _OpenItem(indent, marker[1].endswith("."))
            changes_kind = bool(items) and not parents and items[0].is_numbered != item.is_numbered
            if not starts_a_block and (changes_kind or not follows_an_item):
                tidied.append("")
            tidied.append(" " * _LEVEL * len(parents) + line[indent:])
            items, follows_an_item = [*parents, item], True
            continue
        if starts_a_block or line.startswith("#"):
            items, follows_an_item = parents, False
        if parents:
            beyond = max(indent - parents[-1].indent - _LEVEL, 0)
            line = " " * (_LEVEL * len(parents) + beyond) + line[indent:]
        tidied.append(line)
    return tidied
