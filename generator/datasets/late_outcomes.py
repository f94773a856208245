"""Finds the newest stretch of a log in which one outcome is reported sooner than the others.

Frauds are reported in days, and the innocent are cleared after months. The newest known outcomes are then nearly all
frauds, and would make any predictor look wrong. It takes two signs together: the share that is pending rises, and the
known outcomes shift. Rows that are pending at random show only the first, and a real change only the second.
"""

from collections.abc import Iterator

import numpy as np

from generator.cases import Codes, Floats

# With fewer settled cases there is no telling what is usual.
FEWEST_SETTLED = 100
# Log likelihood ratios. The rise is the best of many days; the shift takes a few tests, each at 1 in 2,000.
_CLEAR_RISE, _CLEAR_SHIFT, _LIKELY_SHIFT = 8.0, 6.0, 2.0
# How far the odds of an outcome must move: where most rows are pending, and where fewer are.
_LOPSIDED, _VERY_LOPSIDED = 1.5, 3.0


def lopsided_from(days: Codes, outcomes: Codes, counts: Floats | None) -> int | None:
    """The first day of that stretch. `outcomes` holds 0 for pending, and each label's code from 1."""
    first, labels = int(days.min()), int(outcomes.max()) + 1
    dates, day_codes = _without_gaps(days - first)
    table = np.bincount(day_codes * labels + outcomes, counts, len(dates) * labels).reshape(-1, labels).astype(float)
    start, end = None, len(table)
    for rise in _rises(table):
        before = table[:rise].sum(axis=0)
        if start is None:
            start = rise if any(_is_lopsided(before, part) for part in _newest(table[rise:])) else None
        # Outcomes that trickle in give a slope of several rises. The stretch goes back as far as they are lopsided.
        elif _shifts(before, table[rise:end].sum(axis=0)).max() > _LIKELY_SHIFT:
            start = rise
        else:
            break
        end = rise
    return None if start is None else first + int(dates[start])


def _without_gaps(days: Codes) -> tuple[Codes, Codes]:
    present = np.bincount(days) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[days]


def _rises(table: Floats) -> Iterator[int]:
    """The day from which the share of pending rows is most clearly higher, then the same among the days before it."""
    while len(table) > 1:
        pending, rows = np.cumsum(table[:, 0]), np.cumsum(table.sum(axis=1))
        before, after = (pending[:-1], rows[:-1]), (pending[-1] - pending[:-1], rows[-1] - rows[:-1])
        is_possible = (after[0] / after[1] > before[0] / before[1]) & (before[1] - before[0] >= FEWEST_SETTLED)
        evidence = np.where(is_possible, _evidence(*before, *after), 0)
        if evidence.max() < _CLEAR_RISE:
            return
        table = table[: int(np.argmax(evidence)) + 1]
        yield len(table)


def _newest(table: Floats) -> list[Floats]:
    """The totals of all these days, and of their longest last parts that are a half and two thirds pending."""
    totals = np.cumsum(table[::-1], axis=0)[::-1]
    shares = totals[:, 0] / totals.sum(axis=1)
    return [totals[0], *totals[shares > 1 / 2][:1], *totals[shares > 2 / 3][:1]]


def _is_lopsided(before: Floats, after: Floats) -> bool:
    """Each holds the pending cases, then those of each outcome."""
    odds = [(part[1:] + 0.5) / (part[1:].sum() - part[1:] + 0.5) for part in (before, after)]
    is_clear, moved = _shifts(before, after) > _CLEAR_SHIFT, np.exp(np.abs(np.log(odds[1] / odds[0])))
    if after[0] > after.sum() / 2:
        return bool((is_clear & (moved >= _LOPSIDED)).any())
    # Where a rare outcome is the slow one, few rows are pending. They must then be enough to hold what is missing.
    missing = before[1:] / before.sum() * after.sum() - after[1:]
    newly_pending = after[0] - before[0] / before.sum() * after.sum()
    is_explained = (missing > newly_pending / 2) & (missing < newly_pending * 2)
    return bool((is_clear & (moved >= _VERY_LOPSIDED) & is_explained).any())


def _shifts(before: Floats, after: Floats) -> Floats:
    """For each outcome, the evidence that its share of the known ones has changed."""
    return _evidence(before[1:], before[1:].sum(keepdims=True), after[1:], after[1:].sum(keepdims=True))


def _evidence(some: Floats, of: Floats, others: Floats, of_others: Floats) -> Floats:
    """The log likelihood ratio of two shares against one."""

    def fit(part: Floats, whole: Floats) -> Floats:
        return np.asarray(
            sum(each * np.log(np.maximum(each, 1) / np.maximum(whole, 1)) for each in (part, whole - part))
        )

    return fit(some, of) + fit(others, of_others) - fit(some + others, of + of_others)
