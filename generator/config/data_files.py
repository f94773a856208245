"""Where a dataset's files are. This needs no validator or reader, so a cached build can ask it."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

_WILDCARD = re.compile(r"[*?[]")
_HIDDEN = (".", "_")
_TABLE = re.compile(r"(?i).*\.(csv|tsv|tab|gz|zip|xls[xm]?|ods|parquet|parq|pq|json|jsonl|ndjson)")
_NEVER_A_TABLE = re.compile(
    r"(?i)~\$.*|.*~|_[^.]*|(readme|licen[cs]e|manifest|metadata|schema)(\.\w+)?|thumbs\.db"
    r"|.*\.(crc|md5|sha256|tmp|bak|lock|ini|md|html?|pdf|docx?|png|jpe?g|svg|toml|ya?ml|py|ipynb|r|sql|sh)"
)
# A built site holds tables of its own.
_SITE_MARKER = ".error-digest"


class Listing(NamedTuple):
    files: list[Path]
    # Files in the same folders that could be data, but lie among others that surely are.
    passed_over: list[Path]
    # The folders and patterns that gave no file.
    fruitless: list[str]


def locate(folder: Path, file: str) -> Path:
    # A config written on Windows must build on a Linux runner too. Path.exists would raise on a name that is too long.
    path = Path(file if os.path.exists(folder / file) else file.replace("\\", "/"))  # noqa: PTH110
    # As in a shell, ~data is an ordinary name unless there is such a user.
    with suppress(RuntimeError, ValueError):
        path = path.expanduser()
    return folder / path


def entries(file: str | Sequence[str]) -> list[str]:
    """The value of a `file` key, as a list."""
    return [file] if isinstance(file, str) else list(file)


def only_file(folder: Path, file: str | Sequence[str]) -> Path | None:
    """The file, if the key names just one, and neither a folder nor a pattern. It need not exist."""
    named = entries(file)
    if len(named) != 1 or is_pattern(folder, named[0]) or os.path.isdir(path := locate(folder, named[0])):  # noqa: PTH112
        return None
    return path


def is_pattern(folder: Path, entry: str) -> bool:
    """A name that really holds [ or * means itself."""
    return bool(_WILDCARD.search(entry)) and not os.path.lexists(locate(folder, entry))


def list_files(folder: Path, file: str | Sequence[str], but: Sequence[Path] = ()) -> Listing:
    """Each file once, in the order given, and those of a folder or pattern by name. `but` holds files to leave out."""
    if path := only_file(folder, file):
        return Listing([path], [], [])
    unwanted = set(map(os.path.realpath, but))
    files: dict[str, Path] = {}
    passed_over, fruitless = [], []
    for entry in entries(file):
        if path := only_file(folder, entry):
            # A shell turns data/* into a list, markers and all.
            found = [] if _NEVER_A_TABLE.fullmatch(path.name) else [path]
        else:
            within = sorted(_matches(locate(folder, entry)), key=_natural)
            within = [path for path in within if os.path.realpath(path) not in unwanted]
            found = [path for path in within if _TABLE.fullmatch(path.name)] or within
            passed_over += sorted(set(within) - set(found))
            if not found:
                fruitless.append(entry)
        for path in found:
            files.setdefault(os.path.realpath(path), path)
    return Listing([path for real, path in files.items() if real not in unwanted], passed_over, fruitless)


def data_files(folder: Path, table: dict[str, Any]) -> Iterator[Path]:
    """Every file that the dataset with these keys reads."""
    outcomes = list_files(folder, table.get("outcomes", {}).get("file", [])).files
    yield from list_files(folder, table.get("file", []), but=outcomes).files
    yield from outcomes
    for keys in table.get("extra", {}).values():
        yield from list_files(folder, keys["file"]).files


def stem_of(file: str | Sequence[str]) -> str:
    """What to name a page or a dataset after: "scores" for scores.csv, scores/ and scores-2026-*.csv. May be empty."""
    paths = [PurePosixPath(Path(entry).as_posix().removesuffix(".gz")) for entry in entries(file)]
    if len(paths) == 1 and not is_pattern(Path(), entries(file)[0]):
        return paths[0].stem if paths[0].name != ".." else ""
    bare = [str(path.with_suffix("")) for path in paths if path.name]
    shared = _WILDCARD.split(os.path.commonprefix(bare))[0]  # noqa: RUF071
    *folders, start = shared.split("/")
    # The names' common start counts only if it is a whole word: june.csv and july.csv do not make "ju".
    word = re.fullmatch(r"([^=]*?)[-_. \d]+", start)
    names = [*folders, word[1] if word else ""]
    return next((name for name in reversed(names) if name.strip(".~") and not re.search("=|^part$", name)), "")


def _matches(place: Path) -> Iterator[Path]:
    """The files in a folder, or those that fit a pattern. The folders that lead to it may have any name."""
    start = next(path for path in (place, *place.parents) if os.path.isdir(path) or path == path.parent)  # noqa: PTH112
    pattern = place.relative_to(start)
    if not pattern.parts:
        yield from _within(start, set())
        return
    wants_hidden = any(part.startswith(_HIDDEN) for part in pattern.parts)
    for name in glob.glob(str(pattern), root_dir=start, recursive=True):  # noqa: PTH207
        is_hidden = not wants_hidden and any(part.startswith(_HIDDEN) for part in Path(name).parts)
        if not is_hidden and not any((start / parent / _SITE_MARKER).exists() for parent in Path(name).parents):
            yield from _within(start / name, set())


def _within(path: Path, visited: set[str]) -> Iterator[Path]:
    if not path.is_dir():
        if not _NEVER_A_TABLE.fullmatch(path.name):
            yield path
    elif (real := os.path.realpath(path)) not in visited and not (path / _SITE_MARKER).exists():
        visited.add(real)
        for inner in sorted(path.iterdir()):
            if not inner.name.startswith(_HIDDEN):
                yield from _within(inner, visited)


def _natural(path: Path) -> list[str]:
    """Puts part-2 before part-10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
