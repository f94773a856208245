"""Scores kept from one build to the next, each under a hash of all that a model was given. No price is among that."""

import base64
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from generator.cases import Floats

# The scores of the last build, and those that this one has asked for. Both hold text, for the cache.
_SHELVES: ContextVar[tuple[Mapping[str, str], dict[str, str]] | None] = ContextVar("shelves", default=None)


@contextmanager
def keeping_scores(earlier: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Within this block, `earlier` spares the fits that it can. The dict that is yielded fills with what to keep."""
    wanted: dict[str, str] = {}
    token = _SHELVES.set((earlier, wanted))
    try:
        yield wanted
    finally:
        _SHELVES.reset(token)


def recalled(inputs: Callable[[], Sequence[object]], compute: Callable[[], Floats]) -> Floats:
    """What `compute` gives, which must depend on the `inputs` alone. They are only gathered if scores are kept."""
    return each_recalled([inputs], lambda _: [compute()])[0]


def each_recalled(
    inputs: Sequence[Callable[[], Sequence[object]]], compute: Callable[[list[int]], list[Floats]]
) -> list[Floats]:
    """The same for several results. `compute` is given the places of those that are missing, if any are."""
    if (shelves := _SHELVES.get()) is None:
        return compute(list(range(len(inputs)))) if inputs else []
    (earlier, wanted), keys = shelves, [fingerprint(each()) for each in inputs]
    wanted |= {key: earlier[key] for key in keys if key in earlier}
    if missing := [place for place, key in enumerate(keys) if key not in wanted]:
        for place, scores in zip(missing, compute(missing), strict=True):
            wanted[keys[place]] = base64.b64encode(scores.astype("<f8").tobytes()).decode()
    return [np.frombuffer(base64.b64decode(wanted[key]), "<f8").copy() for key in keys]


def fingerprint(inputs: Sequence[object]) -> str:
    digest = hashlib.sha256()
    for each in inputs:
        if isinstance(each, np.ndarray):
            digest.update(f"{each.dtype}{each.shape}".encode() + each.tobytes())
        else:
            digest.update(f"{each!r},".encode())
    return digest.hexdigest()
