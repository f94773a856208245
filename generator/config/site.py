"""The keys of the site and of its theme."""

import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
)

from generator.config.values import (
    AsText,
    Keys,
)


def _as_colour(value: str) -> str:
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", value):
        raise ValueError('write a colour as in "#17607d"')
    return value


def _as_address(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", value):
        raise ValueError('write the address of the front page, as in "https://example.org/digest/"')
    return value.removesuffix("/index.html").rstrip("/") + "/"


Colour = Annotated[str, AfterValidator(_as_colour)]


class Colours(Keys):
    accent: Colour | None = None
    miss: Colour | None = None
    false_alarm: Colour | None = None
    background: Colour | None = None
    text: Colour | None = None


class ThemeConfig(Keys):
    colours: Colours | None = None
    dark_colours: Colours | None = None
    logo: str | None = None
    dark_logo: str | None = None
    icon: str | None = None
    share_image: str | None = None
    static: str | None = None


class SiteConfig(Keys):
    title: AsText = "What our mistakes cost"
    url: Annotated[str, AfterValidator(_as_address)] | None = None
    theme: ThemeConfig | None = None
    datasets: dict[str, dict[str, Any]] = {}
