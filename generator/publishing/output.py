"""Writes beside the old output and swaps it in, so that a failed or killed build leaves the last good one."""

import ctypes
import json
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from generator.errors import InputError
from generator.publishing.failures import writing

# Proves that a folder is ours, and lists the files in it that are.
MARKER = ".error-digest"
PAGE_MARK = b'<meta name="generator" content="error-digest">'
_PLACEHOLDERS = {".gitkeep", ".keep", ".DS_Store"}
_ABANDONED_AFTER = 600


def check_folder(out: Path) -> None:
    if not out.exists() or (out / MARKER).is_file():
        return
    if not out.is_dir() or {entry.name for entry in out.iterdir()} - _PLACEHOLDERS:
        raise InputError(
            f"{out}: this is not an empty folder, and error-digest did not make it. It was left untouched. "
            "Choose another with --out."
        )


def write_site(out: Path, files: dict[str, bytes]) -> None:
    out = out.resolve()
    check_folder(out)
    draft = out.with_name(f".{out.name}-{uuid4().hex}")
    try:
        with writing(out, "Check the folder above it, or choose another with --out."):
            write_files(draft, files)
            _carry_over(out, draft)
            _swap(draft, out)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    for leftover in out.parent.glob(f".{out.name}-{'[0-9a-f]' * 32}"):
        with suppress(OSError):
            if leftover.stat().st_ctime < time.time() - _ABANDONED_AFTER:
                shutil.rmtree(leftover)


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in (files | {MARKER: json.dumps(sorted(files), indent=0).encode()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def check_page(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file, as in --out report.html.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if PAGE_MARK not in file.read(1000):
                raise InputError(
                    f"{path}: error-digest did not make this file, so it was left untouched. Choose another with --out."
                )


def replace_file(path: Path, data: bytes) -> None:
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: this is not an ordinary file. Choose another.")
    draft = path.with_name(f".{path.name}-{uuid4().hex}")
    try:
        with writing(path, "Check its folder."):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(data)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _carry_over(out: Path, draft: Path) -> None:
    """What the user put in the site themselves, such as a CNAME, stays."""
    ours: set[str] = set()
    with suppress(OSError, ValueError, TypeError):
        ours = set(json.loads((out / MARKER).read_bytes()))
    for path in out.rglob("*"):
        name = path.relative_to(out).as_posix()
        if name not in ours and (path.is_symlink() or path.is_file()) and not os.path.lexists(draft / name):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, draft / name, follow_symlinks=False)


def _swap(draft: Path, out: Path) -> None:
    """Afterwards `draft` holds the old site, if anything."""
    with suppress(OSError):
        draft.rename(out)
        return
    if not _exchanged(draft, out):
        aside = out.with_name(f".{out.name}-{uuid4().hex}")
        out.rename(aside)
        try:
            draft.rename(out)
        except OSError:
            aside.rename(out)
            raise
        aside.rename(draft)


def _exchanged(first: Path, second: Path) -> bool:
    """Linux and macOS can exchange two folders in one step, which Python does not offer."""
    if sys.platform == "win32":
        return False
    system, names = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second))
    here, exchange = -100, 2
    if hasattr(system, "renameat2"):
        return not system.renameat2(here, names[0], here, names[1], exchange)
    return hasattr(system, "renamex_np") and not system.renamex_np(*names, exchange)
