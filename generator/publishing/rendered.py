"""One dataset as finished fragments. It is plain data, so that the cache can hold it and pages need no statistics."""

from typing import TypedDict

# A fragment may end up on any page, so its links start with this in place of the way to the site's root.
FROM_THE_ROOT = '<a href="site:'


class Section(TypedDict):
    name: str
    figures: list[str]
    missing: list[str]
    in_brief: bool


class RenderedEntity(TypedDict):
    name: str
    slug: str
    summary: str
    html: str


class RenderedDataset(TypedDict):
    question: str
    # The extent and the prices, together and apart.
    subtitle: str
    extent: str
    prices: str
    # The advice in one sentence.
    summary: str
    outcome: str
    is_worsening: bool
    sections: list[Section]
    # By figure id.
    html: dict[str, str]
    markdown: dict[str, str]
    # By name: a number and its cost.
    quotes: dict[str, tuple[str, str]]
    data_facts: list[tuple[str, list[str]]]
    predictor_facts: list[tuple[str, list[str]]]
    entities: list[RenderedEntity]
    # It names entities as the author's own, and so leads the front page.
    has_focus: bool
    files: dict[str, str]
    terminal: list[str]
