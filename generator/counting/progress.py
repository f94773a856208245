"""One line on the terminal, which the next replaces. Nothing when no one is watching."""

import shutil
import sys

_ROOM = len(" 100%")


def show_progress(line: str) -> None:
    width = shutil.get_terminal_size().columns - _ROOM - 1
    _write("\r\x1b[K" + "".join(filter(str.isprintable, line))[-width:])


def show_percent(done: float) -> None:
    """After the line. The cursor goes back, so that the next figure takes its place."""
    _write(f"{done:.0f}%".rjust(_ROOM) + "\b" * _ROOM)


def _write(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(text, end="", file=sys.stderr, flush=True)
