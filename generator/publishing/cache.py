"""Finished work, kept under a hash of all that went into it. Any trouble with the cache only means doing it again."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = ".digest-cache"
_PACKAGE = Path(__file__).resolve().parent.parent
_KEPT_SECONDS = 3600


class Cache:
    def __init__(self, beside: Path, enabled: bool = True) -> None:
        self._folder, self.enabled = beside / FOLDER, enabled
        self._used: set[str] = set()

    def key(self, *inputs: Any) -> str:
        return _hash(json.dumps([_software_hash(), *inputs], default=str).encode()) if self.enabled else ""

    def keep(self, key: str) -> None:
        """Spares this entry from pruning."""
        self._used.add(key)

    def get(self, key: str) -> Any:
        self.keep(key)
        if self.enabled:
            with suppress(OSError, ValueError):
                check, _, body = (self._folder / key).read_bytes().partition(b"\n")
                if check.decode() == _hash(key.encode() + body):
                    return json.loads(body)
        return None

    def put(self, key: str, value: Any) -> None:
        if not self.enabled:
            return
        body = json.dumps(value).encode()
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            (self._folder / ".gitignore").write_text("*\n")
            staged = self._folder / f"{key}.{os.getpid()}"
            staged.write_bytes(_hash(key.encode() + body).encode() + b"\n" + body)
            staged.replace(self._folder / key)

    def prune(self) -> None:
        """Recent entries stay, for an edit that is undone and for another build that is under way."""
        with suppress(OSError):
            for entry in self._folder.iterdir() if self.enabled else ():
                is_ours = len(entry.name.partition(".")[0]) == 64
                if is_ours and entry.name not in self._used and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    entry.unlink()


@cache
def _software_hash() -> str:
    """The product's code, Python, and every installed library's version."""
    contents = file_hashes(sorted(_PACKAGE.rglob("*.py")), _PACKAGE)
    # The names of these folders hold the versions, and listing them is far quicker than importlib.metadata.
    libraries = sorted(info.name for folder in sys.path for info in Path(folder).glob("*.dist-info"))
    return _hash(json.dumps([sys.version, contents, libraries]).encode())


def file_hashes(paths: Iterable[Path], within: Path) -> list[tuple[str, str | None]]:
    """With their paths from `within`, since a folder such as month=2026-06 is a column of its files."""
    return [(str(path).removeprefix(str(within)), _file_hash(path)) for path in paths]


def _file_hash(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return None


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def stamp(path: Path) -> tuple[int, int, int]:
    """A file's size and times of change. A copy can keep the first time, but not the second. Size -1: no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return -1, 0, 0
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
