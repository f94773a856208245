"""Which config a command means when none is named."""

import os
import stat
from pathlib import Path

from generator.cli.terminal import warn

_NAME = "digest.toml"


def nearest_config() -> Path:
    """The one in this folder or the nearest above it, within the same repository. Failing that, a new one here."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        # Anyone may have left a config in a shared folder such as /tmp.
        if (folder / _NAME).is_file() and not folder.stat().st_mode & stat.S_ISVTX:
            config = Path(os.path.relpath(folder / _NAME))
            if folder != here:
                warn(f"Using {config}.")
            return config
        if (folder / ".git").exists():
            break
    return Path(_NAME)
