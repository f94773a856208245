"""Where a dataset's files are. This needs no validator or reader, so a cached build can ask it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


def locate(folder: Path, file: str) -> Path:
    # A config written on Windows must build on a Linux runner too. Path.exists would raise on a name that is too long.
    path = Path(file if os.path.exists(folder / file) else file.replace("\\", "/"))  # noqa: PTH110
    # As in a shell, ~data is an ordinary name unless there is such a user.
    with suppress(RuntimeError, ValueError):
        path = path.expanduser()
    return folder / path


def data_files(folder: Path, table: dict[str, Any]) -> Iterator[Path]:
    """Every file that the dataset with these keys reads."""
    for keys in (table, *table.get("extra", {}).values()):
        yield locate(folder, keys["file"])
