"""Names as folders of a site."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from generator.file_names import fits_windows

_OWN_PAGES = ("index", "workings", "model-card")
# At four bytes each, these letters still fit a folder's name.
_MOST_LETTERS = 50


def slugs(names: Iterable[str]) -> dict[str, str]:
    """Names that would share a folder are numbered, in an order that does not depend on the file's."""
    plain = {name: _slug(name) for name in sorted(names)}
    wanted, given = set(plain.values()), dict[str, str]()
    for name, own in plain.items():
        numbered = (slug for number in count(2) if (slug := f"{own}-{number}") not in wanted)
        free = (slug for slug in chain([own], numbered) if slug not in given and _is_usable(slug))
        given[next(free)] = name
    return {name: slug for slug, name in given.items()}


def _is_usable(slug: str) -> bool:
    return slug not in _OWN_PAGES and fits_windows(slug)


def _slug(name: str) -> str:
    """Latin letters lose their accents, and other scripts stay as they are."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", name).casefold())
    text = unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", decomposed))
    words = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in text).split()
    return "-".join(words)[:_MOST_LETTERS].rstrip("-") or "unnamed"
