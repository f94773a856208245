"""The Jinja templates, with the author's own in front of the packaged ones."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from generator.errors import InputError
from generator.publishing.compiled import template_cache
from generator.publishing.look import Look, Picture

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package in a wheel, beside it in a checkout.
PACKAGED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
_AMOUNT = re.compile(r"(−[^\s\d]{0,3}\d(?:[\d,.]*\d)?|[^\s\w(“]?\d{1,3}(?:,\d{3}){2,}(?:\.\d+)?)")
ASSETS = ("digest.css", "digest.js")
# Styles and scripts are not run through Jinja, which would take a{#id} for a comment. These tags work in them too.
_BORROWING = re.compile(r"""\{%-?\s*(?:extends|include)\s+["']([^"']*)["']\s*-?%\}""")
_OTHER_TAG = re.compile(r"\{%-?\s*(?:extends|include|block)\b")


class Theme:
    def __init__(self, overrides: Path | None = None, look: Look | None = None) -> None:
        self.look = look or Look()
        self.folders = [PACKAGED] if overrides is None else [overrides, PACKAGED]
        packaged = jinja2.PrefixLoader({"theme": jinja2.FileSystemLoader(PACKAGED)})
        self._environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(self.folders, "utf-8-sig"), packaged]),
            autoescape=lambda name: not (name or "").endswith((".md", ".css")),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=None if overrides and overrides.is_dir() else template_cache(),
        )
        self._environment.filters |= {"md": markdown_text, "url": quote, "unbroken": unbroken}
        self._environment.globals["asset"] = lambda name: Markup(self.asset(name))
        self._environment.globals |= {"look": self.look, "picture": self.picture, "url": None}
        self._environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}

    def render(self, template: str, **values: Any) -> str:
        with self._errors_as_input():
            return self._environment.get_template(template).render(**values)

    def picture(self, key: str) -> Picture | None:
        if key == "icon" and key not in self.look.pictures:
            return Picture("assets/icon.svg", self.render("icon.svg").encode())
        return self.look.pictures.get(key)

    def asset(self, name: str) -> str:
        source = self._source(name)
        if stray := _OTHER_TAG.search(_BORROWING.sub("", source)):
            line = stray.string.count("\n", 0, stray.start()) + 1
            fix = f'Start it with {{% extends "theme/{name}" %}}, and write the rest plainly below.'
            raise InputError(f"templates/{name}, line {line}: this file has no blocks. {fix}")
        whole = _BORROWING.sub(lambda tag: self._source(f"theme/{name}" if tag[1] == name else tag[1]), source)
        return whole + self.render("site.css") if name == "digest.css" else whole

    def _source(self, name: str) -> str:
        assert self._environment.loader
        with self._errors_as_input():
            return self._environment.loader.get_source(self._environment, name)[0]

    @contextmanager
    def _errors_as_input(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
            if isinstance(error, jinja2.TemplateSyntaxError):
                frames.append((error.filename or "", error.lineno))
            own = [(Path(file), line) for file, line in frames if Path(file).parent in self.folders[:-1]]
            if not own and not isinstance(error, jinja2.TemplateError | UnicodeDecodeError):
                raise
            place = f"templates/{own[-1][0].name}, line {own[-1][1]}" if own else "templates"
            if isinstance(error, RecursionError):
                raise InputError(f'{place}: it extends or includes itself. The packaged one is "theme/NAME".') from None
            reason = getattr(error, "message", error)
            raise InputError(f"{place}: {reason}. Correct the template, or remove it.") from None


def unbroken(text: str) -> Markup:
    """Keeps a minus sign, a currency sign and their digits on one line."""
    # Two links can have the same text, so only plain text is remembered.
    return Markup(text) if hasattr(text, "__html__") else _unbroken_text(text)


@lru_cache(maxsize=4096)
def _unbroken_text(text: str) -> Markup:
    if len(parts := _AMOUNT.split(text)) == 1:
        return escape(text)
    return Markup("").join(
        Markup('<span class="whole">{}</span>').format(part) if place % 2 else part for place, part in enumerate(parts)
    )


def markdown_text(text: object) -> str:
    """Text that stays text in Markdown, inside a table too."""
    flat = " ".join(str(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|#{}~]|^[-+]|(?<=^\d)\.(?= )|!(?=\[))", r"\\\1", flat)
