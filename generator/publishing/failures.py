"""Tells failures of the machine or the product (exit code 3) from bad input (exit code 2)."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generator.errors import InputError

_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class InternalFailure(RuntimeError):
    """The machine or a part of the product failed. The message is fit for the user."""


def is_bad_path(error: OSError) -> bool:
    return error.filename is not None and error.errno not in _MACHINE_ERRORS


@contextmanager
def writing(path: Path, advice: str) -> Iterator[None]:
    """`advice` is for a path that cannot be used. It would not help with a full disk."""
    try:
        yield
    except OSError as error:
        message = f"{path}: cannot be written ({error.strerror or error})."
        if error.errno in _MACHINE_ERRORS:
            raise InternalFailure(message) from error
        raise InputError(f"{message} {advice}") from None


def describe_failure(error: BaseException) -> str:
    if isinstance(error, InternalFailure):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory. Close other programs, or use a smaller file."
    if isinstance(error, OSError):
        return f"The machine failed: {error}."
    return (
        f"error-digest itself failed ({type(error).__name__}: {str(error)[:200]}). "
        "Set ERROR_DIGEST_TRACEBACK=1 to see where."
    )
