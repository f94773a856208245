"""The Markdown that authors write."""

from markdown import Markdown
from markdown.extensions import Extension


def parser(*extensions: Extension) -> Markdown:
    markdown = Markdown(extensions=["tables", "fenced_code", "footnotes", "sane_lists", *extensions])
    # HTML in Markdown stays text: pasted-in data must not become a script. Templates are the place for HTML.
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    return markdown
