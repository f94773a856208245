"""The command line."""

import gc
import os
import sys
from collections.abc import Sequence

from generator.cli import terminal
from generator.cli.arguments import parser
from generator.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit codes: 0 for success, 1 when `check` fails, 2 for bad input."""
    options = parser().parse_args(arguments)
    try:
        return int(options.command(options))
    except InputError as error:
        for problem in error.problems:
            terminal.warn(f"error: {problem}")
        for line in getattr(error, "__notes__", ()):
            terminal.warn(line)
        return 2
    except OSError as error:
        if error.filename is None:
            raise
        terminal.warn(f"error: {error.filename}: {error.strerror}. Check the path and its permissions.")
        return 2


def run() -> None:
    # The matrices here are tiny: a pool of BLAS threads only takes time to start, and a core from the chart engine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing the libraries makes a great many objects and no garbage.
    gc.set_threshold(200_000)
    try:
        code = main()
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    gc.freeze()
    sys.exit(code)
