"""Markdown to HTML, with figures and numbers embedded by name and every link checked."""

import html
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions.toc import TocExtension, slugify_unicode
from markdown.inlinepatterns import InlineProcessor
from markupsafe import Markup

from generator.errors import Problems
from generator.publishing.content import MarkdownFile
from generator.publishing.dialect import parser
from generator.publishing.embeds import Embed, read_embed
from generator.publishing.links import Links
from generator.publishing.outline import EMBED
from generator.publishing.rendered import RenderedDataset
from generator.publishing.theme import Theme

# What Markdown puts where it will later restore a piece of finished HTML.
_PLACEHOLDER = "\x02.*?\x03"


class Prose(NamedTuple):
    title: str
    html: Markup
    # Its first paragraph, as plain text.
    opening: str


@dataclass(frozen=True)
class ProseWriter:
    datasets: dict[str, RenderedDataset]
    theme: Theme
    links: Links
    problems: Problems

    def as_html(self, text: MarkdownFile, page: str, top_heading: int = 1, taken: Collection[str] = ()) -> Prose:
        """`page` is where the result will stand, and `taken` the ids that its template uses."""
        plain: dict[str, str] = {}
        titles: list[str] = []
        paragraphs: list[str] = []

        def as_plain(written: str) -> str:
            return html.unescape(re.sub(_PLACEHOLDER, lambda found: plain.get(found[0], ""), written))

        def heading_id(heading: str, separator: str) -> str:
            slug = slugify_unicode(heading, separator)
            return f"{slug}-notes" if slug in ("main", *taken) else slug

        def embed(written: str) -> str:
            found = self._embed(text, written)
            placeholder = markdown.htmlStash.store(found.html)
            plain[placeholder] = found.plain
            return placeholder

        def visit(element: Element) -> None:
            for key in {"alt", "title"} & set(element.attrib):
                element.set(key, as_plain(element.attrib[key]))
            if element.tag in ("a", "img"):
                key = "href" if element.tag == "a" else "src"
                element.set(key, self.links.from_page(page, text, element.get(key, ""), is_image=element.tag == "img"))
            elif element.tag in ("pre", "table"):
                element.set("tabindex", "0")
            elif re.fullmatch("h[1-6]", element.tag):
                if element.tag == "h1":
                    titles.append(as_plain("".join(element.itertext())))
                element.tag = f"h{max(int(element.tag[1]), top_heading)}"

        def visit_all(root: Element) -> None:
            for element in root.iter():
                visit(element)
            paragraphs.extend(as_plain("".join(each.itertext())).strip() for each in root.findall("p"))

        markdown = parser(TocExtension(slugify=heading_id), on_tree=visit_all)
        markdown.inlinePatterns.register(_EmbedPattern(markdown, embed), "embeds", 185)
        body = Markup(markdown.convert(text.source))
        return Prose(next(iter(titles), ""), body, next(filter(None, paragraphs), ""))

    def as_markdown(self, text: MarkdownFile, page: str) -> str:
        """The source, with what it embeds written out and its links made to work from `page`."""
        new = {span: self._embed(text, span.text).markdown for span in text.outline.embeds}
        new |= {
            span: self.links.from_page(page, text, span.text) for span in text.outline.links if span.end > span.start
        }
        source = text.source
        for span in sorted(new, key=lambda span: -span.start):
            source = source[: span.start] + new[span] + source[span.end :]
        return re.sub(r"\n{3,}", "\n\n", source).strip()

    def _embed(self, text: MarkdownFile, written: str) -> Embed:
        with self.problems.gather(text.place_of(written)):
            return read_embed(written, text, self.datasets, self.theme)
        return Embed("", "")


class _EmbedPattern(InlineProcessor):
    def __init__(self, markdown: Markdown, embed: Callable[[str], str]) -> None:
        super().__init__(EMBED, markdown)
        self._embed = embed

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        return self._embed(m[1]), m.start(), m.end()
