"""When files are counted in place of being loaded."""

import zlib
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from generator.config.schema import ClassesConfig, LogConfig
from generator.counting.pieces import rows_in
from generator.datasets.sources import Files, find_files
from generator.reading import limits

# Loading this many rows takes about as long as counting them, and a little under 1 GiB.
MOST_ROWS_LOADED = 5_000_000
_MOST_BYTES_LOADED = limits.MOST_BYTES // 2


def large_files(config: LogConfig | ClassesConfig, folder: Path) -> Files | None:
    if not config.file:
        return None
    files = find_files(folder, config.file)
    return files if files.size > _MOST_BYTES_LOADED or _rows(files) > MOST_ROWS_LOADED else None


def fit_in_memory(files: Files) -> bool:
    return files.size <= limits.MOST_BYTES and _rows(files) <= limits.MOST_ROWS


def _rows(files: Files) -> int:
    rows = 0
    for path in files.paths:
        # A file that cannot be read is for its reader to report, and a pipe can be read only once.
        with suppress(OSError, ValueError, zlib.error, pa.ArrowException):
            rows += rows_in(path) if path.is_file() else 0
    return rows
