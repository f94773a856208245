"""The Markdown that authors write."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions import Extension
from markdown.treeprocessors import Treeprocessor

from generator.publishing.lists import TypedLists


def parser(*extensions: Extension, on_tree: Callable[[Element], None] = lambda _: None) -> Markdown:
    """`on_tree` is given the finished tree, and may change it."""
    markdown = Markdown(extensions=["tables", "fenced_code", "footnotes", "sane_lists", *extensions])
    # HTML in Markdown stays text: pasted-in data must not become a script. Templates are the place for HTML.
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    # After fenced code has been set aside.
    markdown.preprocessors.register(TypedLists(markdown), "typed_lists", 20)
    markdown.treeprocessors.register(_LastStep(markdown, on_tree), "last_step", -1)
    return markdown


class _LastStep(Treeprocessor):
    def __init__(self, markdown: Markdown, step: Callable[[Element], None]) -> None:
        super().__init__(markdown)
        self._step = step

    def run(self, root: Element) -> None:
        self._step(root)
