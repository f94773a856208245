"""Writes beside the old output and swaps it in, so that a failed or killed build leaves the last good one."""

import ctypes
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from generator.errors import InputError, listed, quoted
from generator.file_names import fits_windows
from generator.publishing.failures import writing
from generator.publishing.marker import MARKER, our_files_in, with_marker

# A folder that holds only these counts as empty.
_PLACEHOLDERS = {".gitkeep", ".keep", ".DS_Store", ".git", "CNAME"}
_IS_WINDOWS = sys.platform == "win32"
_ABANDONED_AFTER_SECONDS = 600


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
    staged = _temporary_name(out)
    try:
        with writing(out, "Check the folder above it, or choose another with --out."):
            if out.exists():
                # The old site may be private, so the new one is private until it has been given the same mode.
                staged.mkdir(mode=0o700)
            write_files(staged, with_marker(files))
            _carry_over(out, staged)
            _swap(staged, out)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
    for leftover in out.parent.glob(f".{out.name}-{'[0-9a-f]' * 32}"):
        with suppress(OSError):
            if leftover.stat().st_ctime < time.time() - _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(leftover)


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """None of them exists yet. Names that this system cannot hold, or cannot tell apart, are refused."""
    for name, data in files.items():
        if _IS_WINDOWS and not all(map(fits_windows, name.split("/"))):
            raise InputError(f"Windows cannot hold a file named {quoted(name)}. Rename that dataset, page or file.")
        path = folder / name
        if path.exists():
            twins = [other for other in files if (folder / other).exists() and path.samefile(folder / other)]
            raise InputError(f"This system cannot tell {listed(twins)} apart. Rename one of those pages or files.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def replace_file(path: Path, data: bytes, if_still: bytes | None = None) -> None:
    """With `if_still`, a file that no longer holds those bytes is left alone."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: this is not an ordinary file. Choose another.")
    staged = _temporary_name(path)
    try:
        with writing(path, "Check its folder."):
            path.parent.mkdir(parents=True, exist_ok=True)
            # The old file may be private, so the new one is private until it has been given the same mode.
            staged.touch(0o600 if path.exists() else 0o666)
            staged.write_bytes(data)
            with staged.open("r+b") as file:
                os.fsync(file.fileno())
            if path.exists():
                _copy_permissions(path, staged)
            if if_still is not None and path.read_bytes() != if_still:
                raise InputError(f"{path}: another program changed it meanwhile, so nothing was written. Try again.")
            staged.replace(path)
    finally:
        with suppress(OSError):
            staged.unlink()


def _temporary_name(path: Path) -> Path:
    return path.with_name(f".{path.name}-{uuid4().hex}")


def _carry_over(out: Path, staged: Path) -> None:
    """What the user put in the site themselves, such as a CNAME or a git repository, stays as it is."""
    if not out.exists():
        return
    ours = {out / name for name in our_files_in(out)}
    our_folders = {folder for path in ours for folder in path.parents}
    clashes = []

    def carry_folder(old: Path, new: Path) -> None:
        was_built = new.exists()
        new.mkdir(exist_ok=True)
        for path in sorted(old.iterdir()):
            copy, is_folder = new / path.name, path.is_dir() and not path.is_symlink()
            if is_folder and not copy.is_file():
                carry_folder(path, copy)
            elif path in ours and not is_folder:
                continue
            elif not copy.exists():
                _link_or_copy(path, copy)
            elif not (path.is_file() and copy.is_file() and path.read_bytes() == copy.read_bytes()):
                clashes.append(path.relative_to(out).as_posix())
        if old in our_folders and not was_built and not any(new.iterdir()):
            new.rmdir()
        else:
            _copy_permissions(old, new)

    carry_folder(out, staged)
    if clashes:
        raise InputError(
            f"{out}: the site would overwrite {listed(clashes)}, which error-digest did not make. Nothing was changed. "
            "Move what is there, or rename the page or dataset."
        )


def _link_or_copy(old: Path, new: Path) -> None:
    """A hard link keeps the owner too, and takes no room. Not every file system has them."""
    try:
        os.link(old, new, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(old, new, follow_symlinks=False)


def _copy_permissions(old: Path, new: Path) -> None:
    if sys.platform != "win32":
        status = old.stat()
        # Anyone may keep a group of their own, but only root can keep another owner.
        with suppress(PermissionError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)
    # Tools such as make tell a new site by its time.
    os.utime(new)


def _swap(staged: Path, out: Path) -> None:
    """Afterwards `staged` holds the old site, if anything."""
    with suppress(OSError):
        staged.rename(out)
        return
    if not _exchanged(staged, out):
        aside = _temporary_name(out)
        out.rename(aside)
        try:
            staged.rename(out)
        except OSError:
            aside.rename(out)
            raise
        aside.rename(staged)


def _exchanged(first: Path, second: Path) -> bool:
    """Linux and macOS can exchange two folders in one step, which Python does not offer."""
    if sys.platform == "win32":
        return False
    system, names = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second))
    here, exchange = -100, 2  # AT_FDCWD, and RENAME_EXCHANGE or RENAME_SWAP
    if hasattr(system, "renameat2"):
        return not system.renameat2(here, names[0], here, names[1], exchange)
    return hasattr(system, "renamex_np") and not system.renamex_np(*names, exchange)
