"""Where a text's headings, links and embeds stand.

The parser's tree has no positions. So each spot where one might start gets a label, and we see where the labels land.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from uuid import uuid4
from xml.etree.ElementTree import Element

from markdown.blockprocessors import ReferenceProcessor

from generator.publishing.dialect import parser

EMBED = r"\{\{(.*?)\}\}"
_TAG = uuid4().hex
_LABEL = re.compile(rf"{_TAG}(\d+)x")
_BLOCK_START = r"(?m)(?:\A|^[ \t]*\n|^#.*\n)"
_DEFINITION = re.compile(r"(?m)^[ >]*\[([^]\n]*)\]: *(?:\n *)?<?(?=\S)")
# A label goes at the end of each match, where it changes nothing in how the text is parsed.
_SPOTS = (
    r"(?m)^#+ *",
    _BLOCK_START + r"[^\w\n]*(?=\w.*\n[=-]+ *$)",
    _BLOCK_START + r"[*_]*(?=[^\W\d_])",
    r"\]\(\s*<?",
    r"<\w+://",
    r"\{\{",
    _DEFINITION.pattern,
)
# A footnote runs on to the end of its paragraph, and over the indented ones after it.
_FOOTNOTE = re.compile(r".*(?:\n(?! {0,3}\[[^]\n]*\]:|#).*\S.*|\n\s*\n(?: {4}|\t).*)*")


class Block(NamedTuple):
    """A heading or a paragraph that lies in no list or quotation."""

    start: int
    tag: str
    text: str
    # The bold words that it opens with, if any.
    bold: str


class Span(NamedTuple):
    start: int
    end: int
    # A link's target, what stands between an embed's braces, or the name that a definition gives.
    text: str


class Outline(NamedTuple):
    blocks: list[Block]
    links: list[Span]
    embeds: list[Span]
    # Of footnotes, and of links by name.
    definitions: list[Span]


def read_outline(source: str) -> Outline:
    spots = sorted({0, len(source)} | {found.end() for spot in _SPOTS for found in re.finditer(spot, source)})
    labelled = "".join(
        (f"{_TAG}{start}x" if start or re.match(r"[^\W\d_]", source) else "") + source[start:end]
        for start, end in pairwise(spots)
    )
    trees: list[Element] = []
    markdown = parser(on_tree=trees.append)
    page = markdown.convert(labelled)
    root = trees[0] if trees else Element("div")
    for code in root.iter("code"):
        code.text = ""
    outside_code = _labels("".join(root.itertext()) + "".join(image.get("alt", "") for image in root.iter("img")))
    embeds = (re.compile(EMBED).match(source, spot - len("{{")) for spot in sorted(outside_code) if spot >= len("{{"))
    return Outline(
        blocks=list(_blocks(source, root)),
        links=sorted(set(_links(source, root)), key=lambda link: link.start),
        embeds=[Span(*embed.span(), embed[1]) for embed in embeds if embed],
        definitions=list(_definitions(source, page.partition('<div class="footnote">')[0])),
    )


def _labels(text: str) -> list[int]:
    return [int(spot) for spot in _LABEL.findall(text)]


def _text(element: Element) -> str:
    return _LABEL.sub("", "".join(element.itertext()))


def _blocks(source: str, root: Element) -> Iterator[Block]:
    for element in root:
        opening = _LABEL.search("".join(element.itertext()).partition("\n")[0])
        if opening and re.fullmatch("p|h[1-6]", element.tag):
            is_bold = len(element) and element[0].tag == "strong" and not element.text
            line_start = source.rfind("\n", 0, int(opening[1])) + 1
            yield Block(line_start, element.tag, _text(element), _text(element[0]) if is_bold else "")


def _links(source: str, root: Element) -> Iterator[Span]:
    for element in root.iter():
        labelled = element.get("href") or element.get("src") or ""
        for start in _labels(labelled)[:1]:
            target = _LABEL.sub("", labelled)
            # As written, any character of it may have a backslash before it.
            written = re.compile("".join(rf"\\?{re.escape(each)}" for each in target)).match(source, start)
            yield Span(start, written.end() if written else start, target)


def _definitions(source: str, body: str) -> Iterator[Span]:
    """What only looks like a definition stays in the body as text or code, and so does its label."""
    in_the_body = _labels(re.sub(r"<[^>]*>", "", body))
    for found in _DEFINITION.finditer(source):
        extent = _FOOTNOTE if found[1].startswith("^") else ReferenceProcessor.RE
        if found.end() not in in_the_body and (whole := extent.match(source, found.start())):
            yield Span(*whole.span(), found[1])
