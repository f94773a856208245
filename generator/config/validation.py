"""Checks tables against the schema, and words each fault with its key and its fix."""

import re
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from generator.config.digest_toml import DigestToml
from generator.config.schema import KINDS, AnyConfig
from generator.config.site import SiteConfig
from generator.config.values import Keys
from generator.errors import InputError, Problems, listed, quoted, setting, suggestion

S = TypeVar("S", bound=Keys)

# A name becomes a folder of the site, so it may hold nothing that a path or a URL gives meaning to.
_SAFE_NAME = re.compile(r"\w([\w \-]{0,78}\w)?")
RESERVED_NAMES = ("assets", "index")
_EXPECTED = {
    "file": "this key is required: name a file, a folder or a pattern in quotes, or give a list of them",
    **dict.fromkeys(
        ["miss", "false_yes"], "write a price of 0 or more (not negative), or the name of a column of prices"
    ),
    **dict.fromkeys(["caught", "true_no"], "write a price (below 0 for a gain), or the name of a column of prices"),
    "scores_mean": 'write "event", "opposite" or "answer", or a table that gives one of them for each column',
    "threshold": 'write a number, "break-even" or "tuned", or a table that gives one of them for a predictor',
}


class DigestConfig(NamedTuple):
    title: str
    url: str | None
    datasets: dict[str, AnyConfig]


def validate(toml: DigestToml) -> DigestConfig:
    problems = Problems()
    place = f"{toml.path.name}: "
    title, url = "", None
    with problems.gather(place):
        site = _checked(SiteConfig, toml.tables, "")
        title, url = site.title, site.url
    tables = toml.tables.get("datasets", {})
    datasets: dict[str, AnyConfig] = {}
    for name, table in tables.items() if isinstance(tables, dict) else ():
        with problems.gather(place):
            _check_name(name, [other for other in tables if other != name])
        if isinstance(table, dict):
            with problems.gather(place):
                datasets[name] = validate_dataset(table, f"datasets.{name}")
    problems.raise_any()
    return DigestConfig(title, url, datasets)


def validate_dataset(table: dict[str, Any], place: str = "") -> AnyConfig:
    kind = str(table.get("kind", "log"))
    if kind not in KINDS:
        key = f"{place}.kind".lstrip(".")
        raise InputError(f"{key}: {quoted(kind)} is not one of {listed(KINDS)}.{suggestion(kind, KINDS)}")
    return _checked(KINDS[kind], table, place)


def _check_name(name: str, others: list[str]) -> None:
    if not _SAFE_NAME.fullmatch(name):
        raise InputError(f"datasets.{quoted(name)}: a dataset's name may hold only letters, digits, spaces, - and _.")
    if name.casefold() in (*RESERVED_NAMES, *(other.casefold() for other in others)):
        raise InputError(f"datasets.{name}: the site already uses this name. Choose another.")


def _checked(section: type[S], table: dict[str, Any], place: str) -> S:
    try:
        return section.model_validate(table)
    except ValidationError as error:
        raise InputError(*dict.fromkeys(_explain(section, fault, place) for fault in error.errors())) from None


def _explain(section: type[Keys], fault: ErrorDetails, place: str) -> str:
    steps = [str(step) for step in fault["loc"]]
    if fault["type"] == "extra_forbidden":
        known = list(_section_at(section, steps[:-1]).model_fields)
        text = "unknown key." + (suggestion(steps[-1], known) or f" The keys here are {listed(known, 50)}.")
        kinds = [kind for kind, keys in KINDS.items() if steps == [steps[-1]] and steps[-1] in keys.model_fields]
        if kinds and section in KINDS.values():
            text = f"unknown key for this kind of dataset. It goes with {setting('kind', kinds[0])}."
    elif either := next((step for step in steps if step in _EXPECTED), None):
        # These keys take one of several types, and each type reports its own failure.
        steps = steps[: steps.index(either) + 1]
        text = _EXPECTED[either] + "."
    elif fault["type"] == "missing":
        text = "this key is required. Add it."
    elif fault["type"] == "value_error":
        text = fault["msg"].removeprefix("Value error, ") + "."
    elif fault["type"] in ("model_type", "dict_type"):
        text = f"write a table here, as in {{ key = value }}, not {quoted(fault['input'])}."
    else:
        text = f"{fault['msg'].replace('Input should', 'this should')}, not {quoted(fault['input'])}."
    key = ".".join(filter(None, [place, *steps]))
    return f"{key}: {text}" if key else text


def _section_at(section: type[Keys], steps: list[str]) -> type[Keys]:
    for step in steps:
        if field := section.model_fields.get(step):
            for inner in (field.annotation, *get_args(field.annotation)):
                if isinstance(inner, type) and issubclass(inner, Keys):
                    section = inner
    return section
