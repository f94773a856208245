"""What file names and paths need in order to work on Linux, macOS and Windows alike."""

import os
import re
from pathlib import Path

# Windows takes these for devices, with any ending; and it drops a final dot or space.
_NOT_ON_WINDOWS = re.compile(r'(?is)(con|prn|aux|nul|com\d|lpt\d) *(\..*)?|.*[. ]|.*[<>:"|?*\\].*')


def fits_windows(name: str) -> bool:
    return not _NOT_ON_WINDOWS.fullmatch(name)


def from_folder(path: Path | str, folder: Path) -> Path:
    """The way from the folder to the path. Between two drives of Windows there is none, so it is the whole path."""
    try:
        return Path(os.path.relpath(path, folder))
    except ValueError:
        return Path(path).absolute()
