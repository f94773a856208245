"""Keeps a row's hidden amount from being worked out from the sums on a site.

Two exact sums that differ by one row give that row's amount away. So a site rounds every sum of hidden amounts to a
step as large as a typical amount. Only the bills at the stated prices stay exact, and only where that is safe.
"""

import math
from collections.abc import Iterable

import numpy as np

from generator.cases import Cases, Flags, Floats

# For the amounts of noes and of yeses. 0 where there is nothing to hide.
Steps = tuple[float, float]
EXACT: Steps = (0.0, 0.0)
_FEWEST_ROWS = 3


def steps_for(cases: Cases, hidden: tuple[bool, bool]) -> Steps:
    def step(outcome: bool) -> float:
        assert cases.stake is not None
        own = (cases.actual == outcome) & (cases.stake != 0)
        if not own.any():
            return 0.0
        typical = float(np.abs(cases.times_count(cases.stake)[own]).sum() / _rows_in(cases, own).sum())
        power = 10.0 ** math.floor(math.log10(typical))
        return next(factor * power for factor in (2, 5, 10) if factor * power > typical)

    return (step(False) if hidden[0] else 0.0, step(True) if hidden[1] else 0.0)


def _rows_in(cases: Cases, which: Flags) -> Floats:
    """How many of the file's rows each of these stands for. A row with a count is one row, with one amount."""
    return cases.counts[which] if cases.pooled else np.ones(np.count_nonzero(which))


def rounded_to(sums: Floats, steps: Floats | float) -> Floats:
    """A sum other than 0 is at least one step, so that no mistake looks free."""
    if not np.count_nonzero(steps):
        return sums
    multiples = np.sign(sums) * np.maximum(np.rint(np.abs(sums) / np.where(steps, steps, 1)), 1)
    return np.asarray(np.where((np.asarray(steps) > 0) & (np.abs(sums) > 1e-9 * steps), multiples * steps, sums))


def singles_out_a_row(cases: Cases, answers: Iterable[Flags], steps: Steps) -> bool:
    """Whether adding and subtracting the exact bills of these answers comes down to fewer than three rows."""
    assert cases.stake is not None
    said = np.column_stack([np.ones(len(cases), bool), *answers])
    for outcome in np.flatnonzero(steps):
        own = (cases.actual == outcome) & (cases.stake != 0)
        sums = said[own].astype(float)
        # A row's leverage is 1 if the sums determine its amount, and 1/n if it always goes with n - 1 others.
        leverage = ((sums @ np.linalg.pinv(sums.T * _rows_in(cases, own) @ sums)) * sums).sum(axis=1)
        if (leverage > 1 / _FEWEST_ROWS + 0.1).any():
            return True
    return False
