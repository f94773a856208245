"""digest.toml as plain tables. Reading it needs no validator, which keeps a cached build quick."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from generator.config.data_files import data_files, locate
from generator.errors import InputError
from generator.textfiles import read_text

_PERIOD_KEYS = ("train_until", "validate_until", "test_from")


class DigestToml(NamedTuple):
    path: Path
    tables: dict[str, Any]

    @property
    def folder(self) -> Path:
        return self.path.parent

    def locate(self, file: str) -> Path:
        return locate(self.folder, file)

    def data_files(self, name: str) -> list[Path]:
        return list(data_files(self.folder, self.tables["datasets"][name]))


def read_digest_toml(path: Path) -> DigestToml:
    if not path.is_file():
        raise InputError(
            f"{path}: no such config file. Start a digest with `init DIR`, name another file with --config, "
            "or look at a single log with `report FILE`."
        )
    try:
        text = read_text(path, path.name)
        return DigestToml(path, _with_periods_as_typed(tomllib.loads(text), tomllib.loads(text, parse_float=str)))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{path.name}: not valid TOML: {error}. Put text in straight quotes ("like this"), '
            "write paths with / and give each key once."
        ) from None


def _with_periods_as_typed(tables: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """A bare 2010.10 is October, and as a number it would lose its last zero. `typed` has its decimals as text."""
    for key, value in tables.items():
        if isinstance(value, dict):
            _with_periods_as_typed(value, typed[key])
        elif key in _PERIOD_KEYS:
            tables[key] = typed[key]
    return tables
