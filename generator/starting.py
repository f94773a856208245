"""`init`: the files of a new digest."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from generator.errors import InputError, listed
from generator.publishing.failures import writing

_STARTER = Path(__file__).with_name("starter")
# Stored under other names so that git and GitHub do not act on them here.
_RENAMED = {"gitignore": ".gitignore", "github/pages.yml": ".github/workflows/pages.yml"}
_URL_VARIABLE = "${{ vars.ERROR_DIGEST_URL }}"


def start(folder: Path) -> list[str]:
    sources = {path.relative_to(_STARTER).as_posix(): path for path in sorted(_STARTER.rglob("*")) if path.is_file()}
    files = {_RENAMED.get(name, name): path.read_text(encoding="utf-8") for name, path in sources.items()}
    ignored = files.pop(".gitignore")
    if clashes := [name for name in files if (folder / name).exists()]:
        raise InputError(
            f"{folder} already holds {listed(clashes)}. Nothing was changed. Choose a new folder, or use `add` here."
        )
    with writing(folder, "Choose another folder."):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(
                text.replace(_URL_VARIABLE, _installed_from() or _URL_VARIABLE), encoding="utf-8"
            )
        with (folder / ".gitignore").open("a", encoding="utf-8") as file:
            file.write("\n" * bool(file.tell()) + ignored)
    return [*files, ".gitignore"]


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
