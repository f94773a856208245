"""Columns of names: outcomes, classes, slices, groups."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.reading import arrays
from generator.reading.sheet import Column
from generator.reading.vocabulary import fold


class Labels(NamedTuple):
    """Codes follow the sorted keys, so they do not depend on the order of the rows."""

    codes: NDArray[np.int32]
    keys: list[str]
    names: list[str]

    def among(self, keys: frozenset[str] | set[str]) -> NDArray[np.bool_]:
        return np.array([key in keys for key in self.keys], bool).take(self.codes)


def read_labels(column: Column, key_of: Callable[[str], str] = fold) -> Labels:
    """Spellings with the same key are one label, which goes by its commonest spelling."""
    codes = column.distinct[0]
    folded = [key_of(text) for text in column.texts]
    spellings: Counter[tuple[str, str]] = Counter()
    # Counting takes a pass over the rows, and matters only where a label has two spellings.
    uses = np.bincount(codes, column.weights).tolist() if len(set(folded)) < len(folded) else [1] * len(folded)
    for key, text, count in zip(folded, column.texts, uses, strict=True):
        spellings[key, text] += count
    names = {key: text for (key, text), _ in sorted(spellings.items(), key=lambda item: (item[1], item[0]))}
    keys = sorted(names)
    code_of = {key: code for code, key in enumerate(keys)}
    return Labels(np.array([code_of[key] for key in folded], np.int32).take(codes), keys, [names[key] for key in keys])


def read_identities(column: Column) -> NDArray[np.int32]:
    """Codes for a column of ids, which may be millions. A row without an id stands alone."""
    codes, texts = column.distinct
    keys = pc.utf8_lower(texts)
    identities = (arrays.to_numpy(pc.rank(keys, tiebreaker="dense"), np.uint64).astype(np.int32) - 1)[codes]
    blank = (arrays.to_numpy(pc.binary_length(keys), np.int32) == 0)[codes]
    identities[blank] = len(keys) + np.arange(np.count_nonzero(blank))
    return identities
