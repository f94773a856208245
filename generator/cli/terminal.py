"""Printing. Control characters from a data file are escaped, and a closed pipe does not stop the command."""

import os
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from typing import TextIO

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_CLEAR_LINE = "\r\x1b[K"


def say(line: str = "") -> None:
    _print(line, sys.stdout)


def warn(line: str) -> None:
    _print(line, sys.stderr)


def progress(line: str) -> None:
    """One line that the next replaces. Nothing when no one is watching."""
    if sys.stderr and sys.stderr.isatty():
        _write(_CLEAR_LINE + _escaped(line, sys.stderr)[: shutil.get_terminal_size().columns - 1], sys.stderr)


def say_verbatim(text: str) -> None:
    """For a program to read."""
    progress("")
    if sys.stdout:
        _write(text, sys.stdout)


def flush() -> None:
    """Sends what argparse printed. Python changes the exit code if its own last flush fails."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            _write("", stream)


def _print(line: str, stream: TextIO | None) -> None:
    if stream is None:
        return
    progress("")
    line = _escaped(line, stream)
    if stream.isatty() and not line.startswith("  "):
        width = min(shutil.get_terminal_size().columns, 110)
        line = textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
    _write(line + "\n", stream)


def _write(text: str, stream: TextIO) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # The rest goes nowhere. A reader that has left, as `head` does, is no failure; a full disk is.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def _escaped(text: str, stream: TextIO) -> str:
    shown = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    return shown.encode(encoding, "replace").decode(encoding)
