"""The [theme] table at work: the author's colours, pictures and static files."""

import base64
import mimetypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from generator.config.digest_toml import DigestToml
from generator.errors import InputError, Problems, listed, quoted

_PHOTOS = (".png", ".jpg", ".jpeg", ".gif", ".webp")
# Sites that show a preview of a link do not draw SVG.
_PICTURES = {
    "logo": (".svg", *_PHOTOS),
    "dark_logo": (".svg", *_PHOTOS),
    "icon": (".svg", ".ico", *_PHOTOS),
    "share_image": _PHOTOS,
}


class Picture(NamedTuple):
    # In the site.
    path: str
    data: bytes

    @property
    def inline(self) -> str:
        kind = mimetypes.guess_type(self.path)[0] or "image/webp"
        return f"data:{kind};base64,{base64.b64encode(self.data).decode()}"


@dataclass(frozen=True)
class Look:
    colours: dict[str, str] = field(default_factory=dict)
    dark_colours: dict[str, str] = field(default_factory=dict)
    # By their keys in [theme].
    pictures: dict[str, Picture] = field(default_factory=dict)


def read_look(toml: DigestToml) -> Look:
    """The config has been validated."""
    table: dict[str, Any] = toml.tables.get("theme", {})
    problems, pictures = Problems(), {}
    for key in (key for key in _PICTURES if key in table):
        with problems.gather(f"{toml.path.name}: theme.{key}: "):
            file = toml.locate(table[key])
            if file.suffix.lower() not in _PICTURES[key]:
                raise InputError(f"name a picture that ends in one of {listed(_PICTURES[key])}.")
            if not file.is_file():
                raise InputError(f"there is no file {quoted(table[key])}. Give its path from the config's folder.")
            pictures[key] = Picture(f"assets/{key.replace('_', '-')}{file.suffix.lower()}", file.read_bytes())
    problems.raise_any()
    return Look(table.get("colours", {}), table.get("dark_colours", {}), pictures)


def static_files(toml: DigestToml, private: list[Path]) -> dict[str, Path]:
    """By their paths in the site. `private` holds the files and folders that must never be among them."""
    name = toml.tables.get("theme", {}).get("static")
    if name is None:
        return {}
    folder, place = toml.locate(name).resolve(), f"{toml.path.name}: theme.static: "
    if not folder.is_dir():
        raise InputError(f"{place}there is no folder {quoted(name)}. Make it, or remove the key.")
    for path in private:
        if path.resolve().is_relative_to(folder):
            raise InputError(f"{place}{quoted(name)} would publish {path.name}. Give static files their own folder.")
    files = {file.relative_to(folder).as_posix(): file for file in _public_files(folder)}
    if links := [path for path, file in files.items() if not (file.is_file() and file.resolve() == file)]:
        raise InputError(f"{place}links are not followed. Put a copy in the place of {listed(links)}.")
    return files


def theme_sources(toml: DigestToml) -> Iterator[Path]:
    """What a preview has to watch."""
    table = toml.tables.get("theme", {})
    yield from (toml.locate(table[key]) for key in _PICTURES if key in table)
    if "static" in table:
        yield toml.locate(table["static"])
        yield from _public_files(toml.locate(table["static"]))


def _public_files(folder: Path) -> Iterator[Path]:
    """As in content/, a name that starts with . or _ is private."""
    for path in sorted(folder.glob("[!._]*")):
        if path.is_dir() and not path.is_symlink():
            yield from _public_files(path)
        else:
            yield path
