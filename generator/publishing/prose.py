"""Markdown to HTML, with figures and numbers embedded by name and every link checked."""

import html
import posixpath
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions.toc import TocExtension, slugify_unicode
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markupsafe import Markup

from generator.errors import Problems, listed, quoted, suggestion
from generator.publishing.content import Content, MarkdownFile
from generator.publishing.dialect import parser
from generator.publishing.rendered import Rendered
from generator.publishing.theme import Theme, markdown_text

_EMBED = r"\{\{(.*?)\}\}"
_SCHEMES = ("http", "https", "mailto", "tel")


@dataclass(frozen=True)
class Prose:
    title: str
    html: Markup


@dataclass
class Writer:
    """Gathers what is wrong in `problems`, and the images and files that the text uses in `attachments`."""

    content: Content
    datasets: dict[str, Rendered]
    theme: Theme
    pages: set[str]
    problems: Problems = field(default_factory=Problems)
    attachments: dict[str, Path] = field(default_factory=dict)
    _anchors: list[tuple[MarkdownFile, str, str, str]] = field(default_factory=list)

    def write(self, text: MarkdownFile, page: str, top_heading: int = 1, taken: Collection[str] = ()) -> Prose:
        """`page` is where the result will stand, and `taken` the ids that its template uses."""
        # What each embed stands for where only plain text will do: in a title, or an image's description.
        plain: dict[str, str] = {}
        titles: list[str] = []

        def as_plain(written: str) -> str:
            return html.unescape(re.sub("\x02.*?\x03", lambda found: plain.get(found[0], ""), written))

        def heading_id(heading: str, separator: str) -> str:
            slug = slugify_unicode(heading, separator)
            return f"{slug}-notes" if slug in ("main", *taken) else slug

        markdown = parser(TocExtension(slugify=heading_id))

        def embed(written: str) -> str:
            found = self._find(text, written)
            placeholder = markdown.htmlStash.store(self._embedded(text, written, *found) if found else "")
            if found and written.split()[0] == "number":
                plain[placeholder] = "{} ({})".format(*found[0]["quotes"][found[1]])
            return placeholder

        def visit(element: Element) -> None:
            for key in {"alt", "title"} & set(element.attrib):
                element.set(key, as_plain(element.attrib[key]))
            if element.tag in ("a", "img"):
                key = "href" if element.tag == "a" else "src"
                element.set(key, self._link(text, page, element.get(key, ""), is_image=element.tag == "img"))
            elif element.tag in ("pre", "table"):
                element.set("tabindex", "0")
            elif re.fullmatch("h[1-6]", element.tag):
                titles.extend([as_plain("".join(element.itertext()))] if element.tag == "h1" else [])
                element.tag = f"h{max(int(element.tag[1]), top_heading)}"

        markdown.inlinePatterns.register(_Embeds(markdown, embed), "embeds", 185)
        markdown.treeprocessors.register(_Visitor(markdown, visit), "visitor", -1)
        body = Markup(markdown.convert(text.source))
        return Prose(next(iter(titles), ""), body)

    def as_markdown(self, text: MarkdownFile, page: str) -> str:
        """The source, with what it embeds written out and its links made to work from `page`."""
        parts, end = [], 0
        for match in re.finditer(rf"(?m){_EMBED}|(?:(?<=\]\()|(?<=\]: ))([^\s()<>]+)", text.without_code):
            written = match[0]
            if match[2] and not re.search(r"\[\^[^]]*\]: $", text.source[: match.start()]):
                written = self._link(text, page, match[2], is_image=False)
            elif match[1] and (found := self._find(text, match[1])):
                dataset, name = found
                is_figure = match[1].split()[0] == "figure"
                written = (
                    dataset["markdown"][name]
                    if is_figure
                    else "{} ({})".format(*map(markdown_text, dataset["quotes"][name]))
                )
            parts += [text.source[end : match.start()], written]
            end = match.end()
        return re.sub(r"\n{3,}", "\n\n", "".join([*parts, text.source[end:]])).strip()

    def check_anchors(self, files: dict[str, str]) -> None:
        for text, target, page, anchor in self._anchors:
            known = re.findall(r' id="([^"]*)"', files.get(page, ""))
            if page.endswith(".html") and anchor not in known:
                self._fault(text, target, f"{page} has no heading {quoted('#' + anchor)}.{suggestion(anchor, known)}")

    def _embedded(self, text: MarkdownFile, written: str, dataset: Rendered, name: str) -> str:
        if written.split()[0] == "number":
            return self.theme.render("number.html", name=name, number=dataset["quotes"][name])
        if not re.search(rf"(?m)(\A|^\s*\n)\{{\{{{re.escape(written)}\}}\}}\s*(\Z|\n\s*$)", text.source):
            self._fault(text, written, "a figure needs a line of its own, with an empty line before and after it.")
        return dataset["html"][name].replace("<h3>", '<h3 aria-level="2">', 1)

    def _find(self, text: MarkdownFile, written: str) -> tuple[Rendered, str] | None:
        parts = re.fullmatch(r"\s*(figure|number)\s+(?:(.+)\.)?([\w-]+)\s*", written)
        if not parts:
            self._fault(
                text,
                written,
                "write {{ figure DATASET.NAME }} or {{ number DATASET.NAME }}; put other braces in `backticks`.",
            )
            return None
        kind, dataset, name = parts[1], parts[2] or text.file.stem, parts[3]
        if dataset not in self.datasets:
            self._fault(
                text,
                written,
                f"there is no dataset {quoted(dataset)}.{suggestion(dataset, self.datasets)} The datasets are "
                f"{listed(self.datasets)}.",
            )
            return None
        known = self.datasets[dataset]["markdown"] if kind == "figure" else self.datasets[dataset]["quotes"]
        if name not in known:
            self._fault(
                text,
                written,
                f"{dataset} has no {kind} {quoted(name)}.{suggestion(name, known)} It has "
                f"{listed(known, 50) or 'none yet'}.",
            )
            return None
        return self.datasets[dataset], name

    def _link(self, text: MarkdownFile, page: str, target: str, is_image: bool) -> str:
        if target.startswith("#") and not target.startswith("#fn") and not page.endswith(("model-card.html", ".md")):
            self._anchors.append((text, target, page, unquote(target[1:])))
        if target.startswith(("#", "\x02")):
            # The second is an address that Markdown has hidden from spam robots.
            return target
        try:
            parts = urlsplit(html.unescape(target))
        except ValueError:
            parts = urlsplit("bad:")
        if parts.scheme or parts.netloc:
            if is_image:
                self._fault(
                    text,
                    target,
                    "the site loads nothing from other hosts. Save the image in content/ and link to it there.",
                )
            elif parts.scheme not in _SCHEMES:
                self._fault(text, target, f"a link may start with {', '.join(_SCHEMES)}, or be a path in the site.")
            return target
        path = posixpath.normpath(posixpath.join("/", str(text.file.parent), unquote(parts.path))).lstrip("/")
        stem = re.sub(r"\.(md|html)$", "", path)
        found = next(
            (each for each in (path, f"{stem}.html", posixpath.join(stem, "index.html")) if each in self.pages), None
        )
        if found is None:
            source = (self.content.folder / path).resolve()
            if (
                path.lower().endswith(".md")
                or not source.is_file()
                or not source.is_relative_to(self.content.folder.resolve())
            ):
                self._fault(
                    text,
                    target,
                    f"{quoted(target)} is neither a page of the site nor a file in "
                    f"content/.{suggestion(path, self.pages)}",
                )
            found, self.attachments[path] = path, source
        elif parts.fragment:
            self._anchors.append((text, target, found, unquote(parts.fragment)))
        return quote(posixpath.relpath("/" + found, posixpath.dirname("/" + page))) + (
            f"#{parts.fragment}" if parts.fragment else ""
        )

    def _fault(self, text: MarkdownFile, written: str, what: str) -> None:
        line = text.line_at(max(text.without_code.find(written), 0))
        self.problems.found.append(f"content/{text.file}, line {line}: {what}")


class _Embeds(InlineProcessor):
    def __init__(self, markdown: Markdown, embed: Callable[[str], str]) -> None:
        super().__init__(_EMBED, markdown)
        self._embed = embed

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        return self._embed(m[1]), m.start(), m.end()


class _Visitor(Treeprocessor):
    def __init__(self, markdown: Markdown, visit: Callable[[Element], None]) -> None:
        super().__init__(markdown)
        self._visit = visit

    def run(self, root: Element) -> None:
        for element in root.iter():
            self._visit(element)
