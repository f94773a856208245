"""Text that leads to an entity's page."""

import html
from typing import Self
from urllib.parse import quote

from generator.pipeline.series import SeriesStudy


class EntityLink(str):
    """Plain text, which HTML shows as a link. Rendering gives the link its address, or takes it off."""

    slug: str

    def __new__(cls, text: str, slug: str) -> Self:
        link = super().__new__(cls, text)
        link.slug = slug
        return link

    def __html__(self) -> str:
        return f'<a href="entity:{quote(self.slug)}">{html.escape(self)}</a>'


def linked(study: SeriesStudy, name: str, text: str | None = None) -> str:
    slug = study.slugs.get(name)
    return EntityLink(text or name, slug) if slug else text or name
