"""Keys written as TOML: appended to digest.toml by `add`, or offered to the user to paste there."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

from generator.config.validation import RESERVED_NAMES
from generator.errors import Ambiguous, InputError
from generator.file_names import fits_windows


def name_for(stem: str, taken: list[str]) -> str:
    name = re.sub(r"[^\w]+", "-", stem.lower()).strip("-")[:70].strip("-") or "dataset"
    used = {each.casefold() for each in (*taken, *RESERVED_NAMES)}
    numbered = (f"{name}-{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in used and fits_windows(each))


def with_dataset(existing: bytes, name: str, table: dict[str, Any]) -> bytes:
    """Every byte that was there stays."""
    lines = [_heading(name), *_pairs(table), ""]
    if existing:
        lines = ["", *lines] if existing.endswith(b"\n") else ["", "", *lines]
    line_end = "\r\n" if b"\r\n" in existing else "\n"
    joined = existing + line_end.join(lines).encode()
    try:
        tomllib.loads(joined.decode("utf-8-sig"))
    except tomllib.TOMLDecodeError:
        raise InputError(
            "A dataset cannot be appended while `datasets` is written in braces. Write each as [datasets.NAME]."
        ) from None
    return joined


@contextmanager
def offering_keys(name: str) -> Iterator[None]:
    """Turns a question about this dataset's file into the keys that would settle it."""
    try:
        yield
    except Ambiguous as question:
        advice = f"Paste the keys that fit under {_heading(name)}, in place of any of the same name."
        raise question.to_paste(advice, _pairs) from None


def _heading(name: str) -> str:
    return f"[datasets.{_key(name)}]"


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_written(value)}" for key, value in table.items()]


def _key(name: str) -> str:
    import tomlkit

    return str(tomlkit.key(name).as_string())


def _written(value: Any) -> str:
    import tomlkit

    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    # TOML 1.0 has no short escape for this character, though tomlkit writes one.
    return str(tomlkit.item(value).as_string()) if "\x1b" not in str(value) else json.dumps(value)
