"""The product's own templates and chart shapes, compiled once for each user as Python compiles its modules.

They hold nothing of any dataset. Where the user's cache folder cannot be written, they are compiled on every run.
"""

import hashlib
import os
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
from platformdirs import user_cache_path

from generator.publishing.cache import Cache
from generator.publishing.engine import engine

_PACKAGE = Path(__file__).resolve().parent.parent


def template_cache() -> jinja2.BytecodeCache | None:
    """Jinja sees when a template has changed, but not when its settings in theme.py have."""
    folder = _folder()
    pattern = f"{_fingerprint('jinja2', 'publishing/theme.py')[:16]}-%s.jinja"
    return jinja2.FileSystemBytecodeCache(str(folder), pattern) if folder else None


@cache
def chart_shape(x_scale: str, y_scale: str) -> dict[str, Any]:
    """As Vega. Importing Altair, building a chart and compiling it take longer than evaluating a small log."""
    folder = _folder()
    kept = Cache(folder or Path(), enabled=folder is not None)
    key = _fingerprint(
        "altair",
        "figures/shapes.py",
        "figures/drawing.py",
        more=f"{x_scale} {y_scale} {metadata.version('vl-convert-python')}",
    )
    if (found := kept.get(key)) is None:
        from generator.figures.shapes import shape

        kept.put(key, found := engine().compiled(shape(x_scale, y_scale)))
    return dict(found)


def _folder() -> Path | None:
    with suppress(OSError, RuntimeError):
        folder = user_cache_path("error-digest", ensure_exists=True)
        return folder if os.access(folder, os.W_OK) else None
    return None


def _fingerprint(library: str, *sources: str, more: str = "") -> str:
    code = b"".join((_PACKAGE / source).read_bytes() for source in sources)
    return hashlib.sha256(code + f"{metadata.version(library)} {more}".encode()).hexdigest()
