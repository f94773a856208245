"""The command line."""

import gc
import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress

from generator.cli import process, terminal
from generator.cli.arguments import parser
from generator.cli.finding import nearest_config
from generator.errors import InputError
from generator.publishing.failures import describe_failure, is_bad_path


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit codes: 0 for success, 1 for a broken limit, 2 for bad input, 3 when the product or the machine fails."""
    options = parser().parse_args(arguments)
    try:
        if "config" in options and options.config is None:
            options.config = nearest_config()
        return int(options.command(options))
    except InputError as error:
        _complain(error.lines())
        return 2
    except KeyboardInterrupt:
        return 130
    except process.Terminated:
        return 143
    # A panic in a library written in Rust is not an Exception.
    except BaseException as error:
        if isinstance(error, OSError) and is_bad_path(error):
            _complain([f"error: {error.filename}: {error.strerror}. Check the path and its permissions."])
            return 2
        if os.environ.get("ERROR_DIGEST_TRACEBACK"):
            _complain(traceback.format_exc().splitlines())
        _complain([f"error: {describe_failure(error)}"])
        return 3


def _complain(lines: Iterable[str]) -> None:
    # The exit code must get out even when the message cannot.
    with suppress(OSError):
        for line in lines:
            terminal.warn(line)


def run() -> None:
    process.tune()
    process.tidy_up_when_terminated()
    try:
        sys.exit(main())
    finally:
        terminal.flush()
        gc.freeze()
