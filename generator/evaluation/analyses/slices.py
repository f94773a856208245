"""Which parts of the cases make the bill."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from generator.cases import Codes, Floats
from generator.evaluation.losses import Losses
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import TAIL, Estimate, Why
from generator.evaluation.uncertainty.tally import Tally

# A part with fewer cases would give away single rows.
FEWEST_CASES = 5
_LARGEST_SHOWN, _SUSPECTS = 10, 5
# On millions of rows nearly every gap is clear. One under this share of the others' cost per case is no finding.
_LEAST_GAP = 0.05


class PartBill(NamedTuple):
    name: str | None
    cases: int
    bill: float
    per_case: Estimate


class Part(NamedTuple):
    name: str | None
    cases: int
    bill: float
    per_case: Estimate
    share: Estimate
    stands_out: bool = False


@dataclass(frozen=True, eq=False)
class Split:
    losses: Losses
    tally: Tally

    def part(self, index: int, name: str | None, looked_at: int = 0) -> Part:
        """With `looked_at`, also tests whether it is dearer than the rest, allowing for that many looks."""
        prices, size = self.losses.prices, len(self.losses.prices)
        pair = self._against_rest([index])
        share = ranges.estimate(
            pair,
            lambda _, amounts: prices @ amounts[:size] / (prices @ amounts[:size] + prices @ amounts[size:]),
            undefined=Why.NO_BILL,
        )
        tails = (TAIL, TAIL / looked_at) if looked_at else ()
        is_worth_testing = bool(tails) and self._is_material(pair)
        stands_out = is_worth_testing and all(ranges.has_sign(pair, self._gap, 1, tail) for tail in tails)
        return Part(*self._bill(pair, name), share, stands_out)

    def bill(self, index: int, name: str) -> PartBill:
        return self._bill(self._against_rest([index]), name)

    def _bill(self, pair: Tally, name: str | None) -> PartBill:
        prices, size = self.losses.prices, len(self.losses.prices)
        per_case = ranges.estimate(pair, lambda counts, amounts: prices @ amounts[:size] / counts[:size].sum(0))
        return PartBill(name, int(pair.counts[:size].sum()), float(prices @ pair.amounts[:size]), per_case)

    def excess(self, indices: list[int]) -> Estimate:
        """How much more a case costs in these parts than in the others."""
        return ranges.estimate(self._against_rest(indices), self._gap)

    def differs_much(self, indices: list[int]) -> bool:
        return self._is_material(self._against_rest(indices))

    def _is_material(self, pair: Tally) -> bool:
        prices, size = self.losses.prices, len(self.losses.prices)
        (own, rest), (own_cases, other_cases) = (
            pair.amounts.reshape(2, size) @ prices,
            pair.counts.reshape(2, size).sum(1),
        )
        return bool(abs(own * other_cases - rest * own_cases) > _LEAST_GAP * abs(rest * own_cases))

    def is_clearly_lower(self, indices: list[int], tail: float) -> bool:
        return ranges.has_sign(self._against_rest(indices), self._gap, -1, tail)

    def _gap(self, counts: Floats, amounts: Floats) -> Floats:
        prices, size = self.losses.prices, len(self.losses.prices)
        own, rest = (prices @ amounts[side] / counts[side].sum(0) for side in (slice(size), slice(size, None)))
        return np.asarray(own - rest)

    def _against_rest(self, indices: list[int]) -> Tally:
        size = len(self.losses.prices)
        part, cell = np.divmod(np.arange(len(self.tally.counts)), size)
        pair = self.tally.merged(cell + size * ~np.isin(part, indices), np.tile(self.losses.unseen, 2))
        if pair.products is None:
            return pair
        # A group's mistakes in one part can be no more than its cases there: one country is one case of a year.
        sides = [slice(0, size), slice(size, 2 * size)]
        per_group = [pair.products[side, side].sum() / max(pair.counts[side].sum(), 1) for side in sides]
        return replace(pair, room=np.repeat(np.maximum(per_group, 1), size))


class Slices(NamedTuple):
    """The part with no name holds every slice that was folded away."""

    parts: list[Part]
    looked_at: int
    folded: int
    # Of a measure's bands, which are the first parts. An edge belongs to the band above it.
    edges: list[float] | None = None


def by_slice(
    losses: Losses,
    codes: Codes,
    names: list[str],
    columns: int = 1,
    dearest: bool = False,
    edges: list[float] | None = None,
) -> Slices:
    """`columns` is how many columns are being sliced in all: each is a further chance of a fluke.

    The largest slices are shown; with `dearest`, those with the largest bills, however few their cases.
    The dearest per case comes first, but bands, which have `edges`, keep their order.
    """
    cases = losses.tallier.cases
    sizes, bills = np.bincount(codes, cases.count), np.bincount(codes, cases.times_count(losses.each))
    large = np.flatnonzero(sizes >= (1 if dearest else FEWEST_CASES))
    large = np.array(sorted(large, key=lambda code: (0 if dearest else -sizes[code], -bills[code].round(6))), np.intp)
    surplus = np.round((bills[large] - sizes[large] * bills.sum() / cases.size) / np.sqrt(sizes[large]), 9)
    suspects = large[np.argsort(-surplus, kind="stable")[:_SUSPECTS]]

    looked_at = columns * len(large)

    def parts_for(shown: list[int]) -> list[Part]:
        index_of = np.full(len(sizes), len(shown), np.uint8)
        index_of[shown] = np.arange(len(shown))
        split = Split(losses, losses.by_part(index_of[codes], len(shown) + 1))
        parts = [
            split.part(index, names[code], looked_at if code in suspects else 0) for index, code in enumerate(shown)
        ]
        return parts + ([split.part(len(shown), None)] if sizes[shown].sum() < cases.size else [])

    if edges is not None:
        return Slices(parts_for(sorted(large.tolist())), len(large), int(np.count_nonzero(sizes)) - len(large), edges)
    shown = large[:_LARGEST_SHOWN].tolist()
    if further := [code for code in suspects.tolist() if code not in shown]:
        shown += [code for code, part in zip(further, parts_for(further), strict=False) if part.stands_out]
    parts = sorted(parts_for(shown), key=lambda part: (part.name is None, -round(part.bill / part.cases, 9)))
    return Slices(parts, len(large), int(np.count_nonzero(sizes)) - len(shown))
