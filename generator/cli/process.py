"""Settings of the whole process. They are for the command alone: a library must not change its host's."""

import ctypes
import gc
import os
import signal
import sys

# The numbers of two options of glibc's mallopt(3).
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_FREED_BYTES_KEPT = 2**28


class Terminated(BaseException):
    """Like Ctrl+C, it passes every handler of errors."""


def tidy_up_when_terminated() -> None:
    """A cancelled job would otherwise leave its temporary files, which can hold a whole log."""

    def stop(*_: object) -> None:
        raise Terminated

    signal.signal(signal.SIGTERM, stop)


def tune() -> None:
    # The matrices here are tiny: a pool of BLAS threads only takes time to start, and a core from the chart engine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Importing the libraries makes a great many objects and no garbage.
    gc.set_threshold(200_000)
    # Linux takes back each large array when it is freed, and clears fresh pages for the next. Reusing them is quicker.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, _FREED_BYTES_KEPT)
