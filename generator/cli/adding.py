"""The table that `add` writes to the config."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.config.data_files import data_files, entries, list_files
from generator.config.digest_toml import DigestToml
from generator.file_names import from_folder

if TYPE_CHECKING:
    from generator.datasets.dataset import Dataset

Table = dict[str, Any]


def with_files(files: Sequence[Path], keys: Table, folder: Path) -> Table:
    """The keys, with every path given from the config's folder."""

    def written(paths: Sequence[Path | str]) -> str | list[str]:
        names = [from_folder(os.path.expanduser(path), folder).as_posix() for path in paths]  # noqa: PTH111
        return names[0] if len(names) == 1 else names

    table: Table = ({"file": written(files)} if files else {}) | keys
    if "file" in keys.get("outcomes", {}):
        table["outcomes"] = keys["outcomes"] | {"file": written(keys["outcomes"]["file"])}
    for name, extra in keys.get("extra", {}).items():
        if "file" in extra:
            table["extra"] = table["extra"] | {name: extra | {"file": written([extra["file"]])}}
    return table


def with_found_columns(table: Table, dataset: "Dataset") -> Table:
    """They are written down, so that a new column in the file cannot change them later."""
    found = {key: value for key, value in dataset.columns.items() if "." not in key}
    first = {key: table[key] for key in ("kind", "file") if key in table}
    if outcomes := getattr(dataset.config, "outcomes", None):
        table = table | {
            "outcomes": table["outcomes"] | {"on": outcomes.on[0] if len(outcomes.on) == 1 else outcomes.on}
        }
    return first | ({} if dataset.account.is_four_counts else found) | table


def twins_of(table: Table, toml: DigestToml) -> dict[str, bool]:
    """The datasets that read the same files, each with whether its other keys are the same too."""

    def source(keys: Table) -> object:
        return keys.get("counts") or {path.resolve() for path in data_files(toml.folder, keys)}

    own, same_file = source(table), {"file": None}
    return {
        name: other | same_file == table | same_file
        for name, other in toml.tables.get("datasets", {}).items()
        if source(other) == own
    }


def keep_all_out_of_git(table: Table, folder: Path) -> Iterator[str]:
    """Yields what it lists in .gitignore. A folder or a pattern is listed as such, for the files that are to come."""
    from generator.starting import keep_out_of_git

    sources = (table, table.get("outcomes", {}), *table.get("extra", {}).values())
    for entry in (entry for keys in sources for entry in entries(keys.get("file", []))):
        # A rule for the digest's own folder would hide the config too.
        paths = list_files(folder, entry).files if entry in (".", "*", "**", "**/*") else [folder / entry]
        if any([keep_out_of_git(path, folder) for path in paths]):  # noqa: C419
            yield entry
