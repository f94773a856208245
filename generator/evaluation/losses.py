"""Where a predictor's bill comes from: which slices of the cases, and which stretch of time."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generator.cases import Codes, Flags, Floats
from generator.evaluation import ranges
from generator.evaluation.estimate import TAIL, Estimate
from generator.evaluation.tally import Counter, Tally

# A part with fewer cases would give away single rows.
FEWEST_CASES = 5
_LARGEST_SHOWN, _SUSPECTS = 10, 5


@dataclass(frozen=True, eq=False)
class Losses:
    """Each case's cell and stake, and each cell's price."""

    counter: Counter
    cells: Codes
    stakes: Floats | None
    prices: Floats
    unseen: Floats

    @cached_property
    def each(self) -> Floats:
        """The loss on one case of each row."""
        return self.prices[self.cells] if self.stakes is None else self.prices[self.cells] * self.stakes

    @cached_property
    def per_row(self) -> Floats:
        return self.counter.cases.weighed(self.each)

    def bill_of(self, which: Flags) -> float:
        return float(self.prices @ self.split(which.view(np.uint8), 2).tally.amounts[len(self.prices) :])

    def split(self, parts: Codes, count: int) -> "Split":
        cells = np.multiply(parts, len(self.prices), dtype=np.intp)
        cells += self.cells
        return Split(self, self.counter.tally(cells, np.tile(self.unseen, count), self.stakes))


@dataclass(frozen=True)
class Part:
    code: int
    cases: int
    bill: float
    per_case: Estimate
    share: Estimate
    stands_out: bool = False


@dataclass(frozen=True, eq=False)
class Split:
    losses: Losses
    tally: Tally

    def part(self, index: int, code: int, looked_at: int = 0) -> Part:
        """With `looked_at`, also tests whether it is dearer than the rest, allowing for that many looks."""
        prices, size = self.losses.prices, len(self.losses.prices)
        pair = self._against_rest([index])
        per_case = ranges.estimate(pair, lambda counts, amounts: prices @ amounts[:size] / counts[:size].sum(0))
        share = ranges.estimate(
            pair,
            lambda _, amounts: prices @ amounts[:size] / (np.tile(prices, 2) @ amounts),
            undefined="there is no bill to share",
        )
        stands_out = bool(looked_at) and self.excess([index]).above_zero
        stands_out = stands_out and self.excess([index], TAIL / looked_at).above_zero
        cases, bill = int(pair.counts[:size].sum()), float(prices @ pair.amounts[:size])
        return Part(code, cases, bill, per_case, share, stands_out)

    def excess(self, indices: list[int], tail: float = TAIL) -> Estimate:
        """How much more a case costs in these parts than in the others."""
        prices, size = self.losses.prices, len(self.losses.prices)

        def gap(counts: Floats, amounts: Floats) -> Floats:
            return np.asarray(
                prices @ amounts[:size] / counts[:size].sum(0) - prices @ amounts[size:] / counts[size:].sum(0)
            )

        return ranges.estimate(self._against_rest(indices), gap, tail)

    def _against_rest(self, indices: list[int]) -> Tally:
        size = len(self.losses.prices)
        part, cell = np.divmod(np.arange(len(self.tally.counts)), size)
        pair = self.tally.merged(cell + size * ~np.isin(part, indices), np.tile(self.losses.unseen, 2))
        if pair.products is None:
            return pair
        # A mistake in one country cannot come a whole year of countries at a time.
        sides = [slice(0, size), slice(size, 2 * size)]
        per_group = [pair.products[side, side].sum() / max(pair.counts[side].sum(), 1) for side in sides]
        return replace(pair, room=np.repeat(np.maximum(per_group, 1), size))


@dataclass(frozen=True)
class Slices:
    """The part whose code is -1 holds every slice that was folded away."""

    parts: list[Part]
    looked_at: int
    folded: int


def by_slice(losses: Losses, codes: Codes, columns: int = 1, dearest: bool = False) -> Slices:
    """`columns` is how many columns are being sliced in all: each is a further chance of a fluke.

    The largest slices are shown; with `dearest`, those with the largest bills, however few their cases.
    """
    cases = losses.counter.cases
    sizes, bills = np.bincount(codes, cases.weight), np.bincount(codes, losses.per_row)
    large = np.flatnonzero(sizes >= (1 if dearest else FEWEST_CASES))
    large = large[np.lexsort((-np.round(bills[large], 6), -sizes[large] * (not dearest)))]
    surplus = np.round((bills[large] - sizes[large] * bills.sum() / cases.size) / np.sqrt(sizes[large]), 9)
    suspects = large[np.argsort(-surplus, kind="stable")[:_SUSPECTS]]

    def parts_for(shown: list[int]) -> list[Part]:
        index_of = np.full(len(sizes), len(shown), np.uint8)
        index_of[shown] = np.arange(len(shown))
        split = losses.split(index_of[codes], len(shown) + 1)
        parts = [split.part(index, code, columns * len(large) * (code in suspects)) for index, code in enumerate(shown)]
        return parts + ([split.part(len(shown), -1)] if sizes[shown].sum() < cases.size else [])

    shown = large[:_LARGEST_SHOWN].tolist()
    if further := [code for code in suspects.tolist() if code not in shown]:
        shown += [part.code for part in parts_for(further) if part.stands_out]
    parts = sorted(parts_for(shown), key=lambda part: (part.code < 0, -round(part.bill / part.cases, 9)))
    return Slices(parts, len(large), int(np.count_nonzero(sizes)) - len(shown))
