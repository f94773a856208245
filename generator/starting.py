"""`init`: the files of a new digest, and the rules that keep its data out of git."""

import json
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from generator.config.data_files import is_pattern
from generator.errors import InputError, listed
from generator.file_names import from_folder
from generator.publishing.failures import writing
from generator.publishing.output import replace_file, write_files
from generator.reading.vocabulary import NO, YES, fold

_STARTER = Path(__file__).with_name("starter")
# Stored under another name so that GitHub does not act on it here.
_RENAMED = {"github/pages.yml": ".github/workflows/pages.yml"}
_PINS_FILE = ".github/digest-constraints.txt"
_URL_VARIABLE = "${{ vars.ERROR_DIGEST_URL }}"
_GITIGNORE_HEADING = "# Your data stays on this machine: `python -m generator publish` pushes only the site."
_HOW_TO_COMMIT = "# To build on GitHub from data that may be public, add it by name: git add --force data/FILE"
_DATA_TYPES = ("csv", "tsv", "tab", "gz", "zip", "xls", "xlsx", "xlsm", "ods", "parquet", "jsonl", "ndjson")
# Outside data/, these are more often a project's own files, such as requirements.txt.
_SOMETIMES_DATA = ("txt", "json")
_ALL_OF_DATA = "/data/*"
_SAMPLE_FILE, _LOG_FILE = "data/sample.csv", "data/log.csv"
_LOG_HEADER = b"date,what,expected,happened\n"


@dataclass(frozen=True)
class OwnLog:
    """What `init` asks for, to start an empty log."""

    question: str
    # The answer to the question that is bad news. For a question about a number, at_least or below says it.
    hurts: str = "yes"
    at_least: float | None = None
    below: float | None = None
    miss: float = 1
    false_yes: float = 1
    unit: str = ""
    # What to call the outcome that hurts, and the other.
    word_yes: str = ""
    word_no: str = ""

    def __post_init__(self) -> None:
        names = [fold(word) for word in (self.word_yes, self.word_no) if word]
        if len(set(names)) < len(names) or {*names} & (YES | NO):
            raise InputError('Give the two outcomes names of their own, such as "late" and "on time", or none.')

    def as_table(self) -> dict[str, Any]:
        """Every key is settled that the build might otherwise ask about, however the guesses turn out."""
        table: dict[str, Any] = {"file": _LOG_FILE, "question": self.question, "personal": True}
        table |= {"time": "date", "predicted": "expected", "actual": "happened", "blank_means": "pending"}
        if self.at_least is not None or self.below is not None:
            table |= {"at_least": self.at_least, "below": self.below, "scale": "value"}
        elif self.hurts == "no":
            # The event is the question's no, while a typed chance is that of its yes.
            table |= {"yes": ["no"], "scores_mean": "opposite"}
        else:
            table["scores_mean"] = "event"
        table["cost"] = _given({"miss": self.miss, "false_yes": self.false_yes, "unit": self.unit})
        table["words"] = _given({"yes": self.word_yes, "no": self.word_no})
        return _given(table)


def _given(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value not in (None, "", {})}


def start(folder: Path, log: OwnLog | None = None) -> list[str]:
    """With an empty log of one's own, or else with the sample."""
    files, rules = _files(log), _ignore_rules(folder)
    refuse_clashes(folder, files)
    with writing(folder, "Choose another folder."):
        write_files(folder, files)
        _append(folder / ".gitignore", rules if log else [*rules, f"!/{_SAMPLE_FILE}"])
    return [*files, ".gitignore"]


def refuse_clashes(folder: Path, names: Iterable[str]) -> None:
    if clashes := [name for name in names if (folder / name).exists()]:
        raise InputError(
            f"{folder} already holds {listed(clashes)}. Nothing was changed. Choose a new folder, or use `add` here."
        )


def _files(log: OwnLog | None) -> dict[str, bytes]:
    url, files = _installed_from() or _URL_VARIABLE, {_PINS_FILE: _pins()}
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    for path in filter(Path.is_file, sorted(_STARTER.rglob("*"))):
        name = path.relative_to(_STARTER).as_posix()
        data = path.read_bytes().replace(_URL_VARIABLE.encode(), url.encode())
        files[_RENAMED.get(name, name)] = data.replace(b"PYTHON_VERSION", python.encode())
    if log:
        from generator.config.editing import with_dataset
        from generator.config.validation import validate_dataset

        validate_dataset(log.as_table())
        title = files["digest.toml"].splitlines(keepends=True)[0]
        del files[_SAMPLE_FILE]
        files |= {"digest.toml": with_dataset(title, "log", log.as_table()), _LOG_FILE: _LOG_HEADER}
    return files


def keep_out_of_git(file: Path, folder: Path) -> bool:
    """Lists a data file in the .gitignore that `init` wrote. False when there is no such file, or no need."""
    gitignore = folder / ".gitignore"
    rules = os.fsdecode(gitignore.read_bytes()).splitlines() if gitignore.is_file() else []
    path = from_folder(file.parent.resolve() / file.name, folder.resolve())
    is_a_pattern = is_pattern(Path(), str(file))
    rule = "/" + (path.as_posix() if is_a_pattern else re.sub(r"[][*?\\]| $", r"\\\g<0>", path.as_posix()))
    is_covered = rule in rules or (path.parts[0] == "data" and _ALL_OF_DATA in rules)
    if _GITIGNORE_HEADING not in rules or path.parts[0] in ("..", path.anchor) or is_covered:
        return False
    _append(gitignore, [rule])
    return True


def _ignore_rules(folder: Path) -> list[str]:
    """In a folder that another project lives in, the rules hide only the digest's own files."""
    is_shared = any(map(_is_of_a_project, folder.glob("[!.]*")))
    rules = [_GITIGNORE_HEADING, _HOW_TO_COMMIT]
    if is_shared and (folder / "data").exists():
        rules += [f"/data/**/*.{kind}" for kind in (*_DATA_TYPES, *_SOMETIMES_DATA)]
    else:
        rules.append(_ALL_OF_DATA)
    if not is_shared:
        rules += [f"*.{kind}" for kind in _DATA_TYPES]
        rules += [f"!/content/**/*.{kind}" for kind in _DATA_TYPES]
        rules.append("/*.html")
    if not (folder / "site").exists():
        rules.append("/site/")
    return [*rules, "/.site-*/", "/.venv/", ".digest-cache/"]


def _is_of_a_project(entry: Path) -> bool:
    is_data = entry.name == "data" or entry.suffix[1:].lower() in _DATA_TYPES
    return not is_data and entry.stem.upper() not in ("README", "LICENSE")


def _append(gitignore: Path, rules: list[str]) -> None:
    old = gitignore.read_bytes() if gitignore.exists() else b""
    if old and not old.endswith(b"\n"):
        old += b"\n"
    replace_file(gitignore, old + os.fsencode("\n".join(rules) + "\n"))


def _pins() -> bytes:
    """The libraries as they are installed here, so that GitHub builds the numbers that the author saw."""
    lines = ["# Results move with these libraries, so the Pages workflow installs these very versions."]
    with suppress(metadata.PackageNotFoundError):
        names = [re.split(r"[^\w-]", each)[0] for each in metadata.requires("error-digest") or [] if ";" not in each]
        lines += [f"{name}=={metadata.version(name)}" for name in names]
    return "\n".join([*lines, ""]).encode()


def _installed_from() -> str | None:
    """The public git URL that this copy came from. A local path, or one with a password, is never written down."""
    try:
        origin = json.loads(metadata.distribution("error-digest").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or url.scheme != "https" or url.username:
        return None
    return f"{origin['url']}@{origin['vcs_info']['commit_id']}"
