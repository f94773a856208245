"""digest.toml as plain tables. Reading it needs no validator, which keeps a cached build quick."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from generator.errors import InputError
from generator.textfiles import read_text


@dataclass(frozen=True)
class Document:
    path: Path
    tables: dict[str, Any]

    @property
    def folder(self) -> Path:
        return self.path.parent

    def locate(self, file: str) -> Path:
        # A config written on Windows must build on a Linux runner too.
        path = Path(file.replace("\\", "/"))
        # As in a shell, ~data is an ordinary name unless there is such a user.
        with suppress(RuntimeError, ValueError):
            path = path.expanduser()
        return self.folder / path


def read_document(path: Path) -> Document:
    if not path.is_file():
        raise InputError(
            f"{path}: no such config file. Start a digest with `init DIR`, name another file with --config, "
            "or look at a single log with `report FILE`."
        )
    try:
        return Document(path, tomllib.loads(read_text(path, path.name)))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{path.name}: not valid TOML: {error}. Put text in straight quotes ("like this"), '
            "write paths with / and give each key once."
        ) from None
