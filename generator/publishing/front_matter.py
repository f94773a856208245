"""The settings at the top of a Markdown file: YAML between lines of ---, or TOML between lines of +++."""

import re
import textwrap
import tomllib
from typing import NamedTuple

from generator.errors import InputError, quoted

# Blank lines and comments may come first. Some tools write a longer fence, or name the language after it.
_OPENING = re.compile(r"(?s)(?>\s|<!--.*?-->)*+(---|\+\+\+)[-+]*[ \t]*(?:ya?ml|toml)?[ \t]*\n")
_CLOSING = {"---": re.compile(r"(?m)^(---+|\.\.\.)[ \t]*$"), "+++": re.compile(r"(?m)^\+\+\++[ \t]*$")}
# A key, then its value with the indented lines that continue it.
_ENTRY = re.compile(r"""(?m)^["']?(\w[\w -]*?)["']?[ \t]*[:=](?!//)(.*(?:\n+[ \t].*)*)""")
_IN_BRACES = re.compile(r"\s*\{(?!\{)")
_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


class FrontMatter(NamedTuple):
    # How many lines of the file it takes up.
    length: int = 0
    title: str = ""
    is_draft: bool = False
    is_page: bool = False


def read_front_matter(source: str, shown_as: str) -> FrontMatter:
    if not (opening := _OPENING.match(source)):
        return FrontMatter()
    fence, line = opening[1], opening[0].count("\n")
    closing = _CLOSING[fence].search(source, opening.end())
    block = source[opening.end() : closing.start() if closing else None]
    if fence == "---" and _is_prose(block, is_closed=bool(closing)):
        return FrontMatter()
    place = f"{shown_as}, line {line}"
    if not closing:
        raise InputError(f"{place}: the front matter never ends. Close it with a line of {fence}.")
    values = _yaml(block, place) if fence == "---" else _toml(block, place, line)
    return FrontMatter(
        length=source.count("\n", 0, closing.end()) + 1,
        title=values.get("title", ""),
        is_draft=_flag(values, "draft", place) or values.get("published", "").lower() in ("false", "no", "off"),
        is_page=_flag(values, "page", place),
    )


def _is_prose(block: str, is_closed: bool) -> bool:
    """A file may also open with --- as a horizontal rule."""
    first_paragraph = _without_yaml_comments(block).strip().partition("\n\n")[0]
    if not first_paragraph:
        return not is_closed
    return not _ENTRY.search(first_paragraph) and not _IN_BRACES.match(first_paragraph)


def _without_yaml_comments(block: str) -> str:
    return textwrap.dedent(re.sub(r"(?m)^[ \t]*#.*\n", "", block))


def _yaml(block: str, place: str) -> dict[str, str]:
    """The keys at the top level, as text. The few that we use need no more of YAML than that."""
    block = _without_yaml_comments(block)
    if _IN_BRACES.match(block):
        raise InputError(f"{place}: write front matter without braces, one `key: value` on each line.")
    return {key.lower(): _scalar(" ".join(value.split())) for key, value in _ENTRY.findall(block)}


def _scalar(written: str) -> str:
    if double := re.fullmatch(r'"((?:\\.|[^"\\])*)"( #.*)?', written):
        return re.sub(r'\\(["\\])', r"\1", double[1])
    if single := re.fullmatch(r"'((?:''|[^'])*)'( #.*)?", written):
        return single[1].replace("''", "'")
    return re.sub(r"^[>|][+-]? |(^| )#.*", "", written)


def _toml(block: str, place: str, lines_above: int) -> dict[str, str]:
    try:
        # The empty lines make the parser count as the file does.
        return {key.lower(): str(value) for key, value in tomllib.loads("\n" * lines_above + block).items()}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{place}: the front matter is not valid TOML: {error}.") from None


def _flag(values: dict[str, str], key: str, place: str) -> bool:
    value = values.get(key, "").lower()
    if value not in (*_TRUE, *_FALSE):
        raise InputError(f"{place}: in the front matter, `{key}` is {quoted(values[key])}. Write true or false.")
    return value in _TRUE
