"""Arrow to NumPy and back. Arrow's own converters import pandas, which takes longer than reading a small log."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_LONG_COLUMN = 200_000


def to_numpy(array: Any, dtype: type[np.generic]) -> NDArray[Any]:
    """The values of a fixed-width or boolean array. What stands under a null is undefined."""
    if isinstance(array, pa.ChunkedArray):
        return np.concatenate([np.empty(0, dtype), *(to_numpy(chunk, dtype) for chunk in array.chunks)])
    if not len(array):
        return np.empty(0, dtype)
    if pa.types.is_boolean(array.type):
        array = array.cast(pa.uint8())
    return np.frombuffer(array.buffers()[1], dtype)[array.offset : array.offset + len(array)]


def as_floats(cells: Any) -> Any:
    """Arrow would convert the chunks of a long column one after another, on one core."""
    convert = partial(pc.cast, target_type=pa.float64(), safe=False)
    if not isinstance(cells, pa.ChunkedArray) or len(cells) < _LONG_COLUMN:
        return convert(cells)
    with ThreadPoolExecutor(pa.cpu_count()) as cores:
        return pa.chunked_array(cores.map(convert, cells.chunks))


def take(array: Any, positions: NDArray[np.integer], missing: NDArray[np.bool_] | None = None) -> Any:
    """Null where `missing` is set."""
    buffer = pa.py_buffer(np.ascontiguousarray(positions, np.int64))
    valid = None if missing is None else pa.py_buffer(np.packbits(~missing, bitorder="little"))
    return array.take(pa.Array.from_buffers(pa.int64(), len(positions), [valid, buffer]))


def take_in_order(column: Any, positions: NDArray[np.integer]) -> Any:
    """`positions` rise. Arrow's own take would first copy all the chunks into one."""
    if not isinstance(column, pa.ChunkedArray):
        return take(column, positions)
    starts = np.cumsum([0, *map(len, column.chunks)])
    parts = zip(column.chunks, starts, np.split(positions, positions.searchsorted(starts[1:])), strict=False)
    return pa.chunked_array([take(chunk, own - start) for chunk, start, own in parts], column.type)


def from_strings(cells: list[str]) -> Any:
    encoded = [cell.encode(errors="replace") for cell in cells]
    offsets = np.zeros(len(cells) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(cells)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.chunked_array([pa.Array.from_buffers(pa.string(), len(cells), buffers)])


def scalar(text: str) -> Any:
    return from_strings([text])[0]


def matching(texts: Any, pattern: str) -> NDArray[np.bool_]:
    return to_numpy(pc.match_substring_regex(texts, pattern), np.bool_)


def among(texts: Any, words: Collection[str]) -> NDArray[np.bool_]:
    """Which texts are one of these lower-case words, in any case."""
    found = to_numpy(pc.binary_length(texts), np.int32) <= max(len(word.encode()) for word in words)
    short = np.flatnonzero(found)
    found[short] = to_numpy(pc.is_in(pc.ascii_lower(take(texts, short)), from_strings(list(words))), np.bool_)
    return found


def distinct(texts: Any) -> tuple[NDArray[np.int32], list[str]]:
    """Each text's code, and the text that each code stands for."""
    encoded = pc.dictionary_encode(texts)
    return to_numpy(encoded.indices, np.int32), encoded.dictionary.to_pylist()


def encoded(column: Any) -> tuple[NDArray[np.int32], Any]:
    """Each cell's code, from 0 without gaps, and the value of each code. For a column of any type; null has one too."""
    # The chunks share one dictionary. Arrow cannot see that if it holds a NaN, and then refuses to join them.
    chunks = pc.dictionary_encode(column, null_encoding="encode").chunks
    codes = to_numpy(pa.chunked_array([chunk.indices for chunk in chunks], pa.int32()), np.int32)
    return codes, chunks[-1].dictionary if chunks else pa.nulls(0, column.type)


def distinct_but_for_digits(texts: Any) -> NDArray[np.int32]:
    """One code for texts that differ only in their digits, such as $12.50 and $99.95."""
    nulls, offsets, characters = texts.buffers()
    masked = pa.py_buffer(bytes(characters or b"").translate(bytes.maketrans(b"123456789", b"000000000")))
    outlines = pa.Array.from_buffers(texts.type, len(texts), [nulls, offsets, masked], offset=texts.offset)
    return to_numpy(pc.dictionary_encode(outlines).indices, np.int32)
