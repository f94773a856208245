"""Tells copies of a row from different cases that happen to be equal. docs/tables.md gives the reasoning."""

import math
from collections.abc import Sequence

import numpy as np

from generator.cases import Codes, Flags, Floats

# Among fewer different rows than this, counts may well share a divisor by chance.
_ROWS_TO_TRUST_A_DIVISOR = 8
_CROWD = 10
_FAR_MORE, _SWINGS = 2, 4
_MOST_SHUFFLES, _MANY_ROWS = 20, 50_000


def find_copies(features: Sequence[Floats], actual: Flags, group: Codes | None = None) -> Codes | None:
    """A code for each row, which it shares with its copies. None if there is no sign of any."""
    columns = [_codes(values) for values in features]
    equal = _joint(columns)
    if _count(equal) == len(equal):
        return None
    if group is None:
        return _copies(columns, equal, actual)
    # A group is kept together anyway, so its equal rows count as one.
    _, first, spread = np.unique(_joint([equal, actual, group]), return_index=True, return_inverse=True)
    copies = _copies([column[first] for column in columns], equal[first], actual[first])
    return None if copies is None else copies[spread]


def _copies(columns: list[Codes], equal: Codes, actual: Flags) -> Codes | None:
    copies = _even_batches(equal, actual)
    suspect = ~_in_a_crowd(columns, equal, actual)
    if _repeat_beyond_chance([_codes(column[suspect]) for column in columns], actual[suspect]):
        copies = _codes(np.where(suspect, equal, _count(equal) + copies))
    return copies if _count(copies) < len(copies) else None


def _even_batches(equal: Codes, actual: Flags) -> Codes:
    """Where every row of an outcome occurs a multiple of k times, its equal rows in batches of k."""
    cells = _joint([equal, actual])
    sizes = np.bincount(cells)
    batch = np.ones(len(cells), np.intp)
    for side in (actual, ~actual):
        own = sizes[np.unique(cells[side])]
        if len(own) >= _ROWS_TO_TRUST_A_DIVISOR:
            batch[side] = np.gcd.reduce(own)
    place = np.empty(len(cells), np.intp)
    place[np.argsort(cells, kind="stable")] = np.arange(len(cells)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return _joint([cells, place // batch])


def _in_a_crowd(columns: list[Codes], equal: Codes, actual: Flags) -> Flags:
    """Rows of ordinary values that are far commoner than other rows, such as the customers who did nothing at all."""
    size = np.bincount(equal)[equal]
    crowd = np.zeros(len(equal), bool)
    for side in (actual, ~actual):
        if side.any():
            uses = np.bincount(equal[side])
            crowd[equal[side]] |= uses[equal[side]] > _CROWD * np.median(uses[uses > 0])
    is_ordinary = np.all([np.bincount(column)[column] > size for column in columns], axis=0)
    return np.asarray(crowd[equal] & is_ordinary)


def _repeat_beyond_chance(columns: list[Codes], actual: Flags) -> bool:
    """Whether the rows of either outcome repeat far more than they do once each column is shuffled."""
    few = math.sqrt(len(actual))
    random = np.random.default_rng(0)
    unrelated = _with_related_joined(columns, few)
    # On many rows, one shuffle is steady enough.
    shuffles = min(_MOST_SHUFFLES, 1 + _MANY_ROWS // len(actual))
    by_chance = [_joint([_shuffled(column, actual, few, random) for column in unrelated]) for _ in range(shuffles)]
    found = _joint(columns)
    for side in (side for side in (actual, ~actual) if side.any()):
        rows, different = np.count_nonzero(side), len(np.unique(found[side]))
        expected = np.mean([len(np.unique(codes[side])) for codes in by_chance])
        # The odds that a row repeats an earlier one, and the swing that chance alone gives to the count of rows.
        odds, expected_odds = (rows - different) / different, (rows - expected) / expected
        swing = math.sqrt(expected * (rows - expected) / rows)
        if odds > _FAR_MORE * expected_odds and expected - different > _SWINGS * swing:
            return True
    return False


def _shuffled(column: Codes, actual: Flags, few: float, random: np.random.Generator) -> Codes:
    if _count(column) > few:
        return random.permutation(column)
    # A category may truly go with one outcome, so it stays among that outcome's rows.
    dealt = column.copy()
    for side in (actual, ~actual):
        dealt[side] = random.permutation(column[side])
    return dealt


def _with_related_joined(columns: list[Codes], few: float) -> list[Codes]:
    """Categories that rule out each other's values, such as a plan and its price, become one column."""
    coarse: list[Codes] = []
    for column in (column for column in columns if _count(column) <= few):
        for index, other in enumerate(coarse):
            seen = np.bincount(other * _count(column) + column, minlength=_count(other) * _count(column)) > 0
            if not seen.all() and seen.sum() <= few:
                coarse[index] = _joint([other, column])
                break
        else:
            coarse.append(column)
    return coarse + [column for column in columns if _count(column) > few]


def _joint(columns: Sequence[Codes | Flags]) -> Codes:
    """One code for each combination of values."""
    codes: Codes = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        codes = _codes(codes * _count(column) + column)
        if _count(codes) == len(codes):
            break
    return codes


def _codes(values: Floats | Codes) -> Codes:
    return np.unique(values, return_inverse=True)[1]


def _count(codes: Codes | Flags) -> int:
    return int(codes.max(initial=0)) + 1
