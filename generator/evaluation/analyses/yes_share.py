"""The bill if yes were rarer or commoner, with each rule as often wrong on a yes and on a no as it was here."""

from itertools import combinations, groupby, pairwise
from typing import NamedTuple

import numpy as np

from generator.cases import Floats
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import Tally

SHARES = (0.01, 0.05, 0.2, 0.5, 0.8)
_VERY_RARE = 0.001


class AtShare(NamedTuple):
    share: float
    # By predictor and baseline, on as many cases as were scored.
    bills: dict[str, float]
    cheapest: str
    # The chosen predictor's saving over the cheapest of the others.
    rival: str
    saving: Estimate
    # The share of its alarms that would be right.
    precision: Estimate


class Stretch(NamedTuple):
    cheapest: str
    low: float
    high: float


class YesShare(NamedTuple):
    own: float
    stops: list[AtShare]
    # From a share of 0 to 1. The cheapest rule changes where one ends and the next begins.
    stretches: list[Stretch]


def yes_share(evaluation: Evaluation) -> YesShare | None:
    cases, chosen = evaluation.cases, evaluation.chosen
    if not cases.rarer:
        return None
    sizes = np.array([cases.size - cases.yeses, cases.yeses])
    others = [*evaluation.baselines, *filter(None, [evaluation.in_use])]
    if not (rivals := [name for name in others if name != chosen and name not in evaluation.ruled_out]):
        return None
    names = [*rivals, chosen]
    # Each rule's bill if every case were a no, and if every case were a yes. A tie goes to the one that asks for less.
    ends = {name: evaluation[name].bills(evaluation.costs).sum(axis=1) / sizes * cases.size for name in names}
    own = cases.yeses / cases.size
    shares = [_VERY_RARE, *SHARES] if own < SHARES[1] else SHARES
    tallies = {name: evaluation.best.saving_tally(evaluation[name], evaluation.costs) for name in rivals}
    stops = []
    for share in sorted([own, *(each for each in shares if abs(each - own) > own / 20)]):
        bills = _bills(ends, share)
        rival = min(rivals, key=bills.__getitem__)
        precision = _precision(evaluation.best.tally, share)
        saving = _total(*tallies[rival], share, cases.size)
        stops.append(AtShare(share, bills, min(bills, key=bills.__getitem__), rival, saving, precision))
    return YesShare(own, stops, _stretches(ends))


def _bills(ends: dict[str, Floats], share: float) -> dict[str, float]:
    return {name: float(no * (1 - share) + yes * share) for name, (no, yes) in ends.items()}


def _total(tally: Tally, prices: Floats, share: float, size: int) -> Estimate:
    """The first half of a tally's cells holds the noes, and the second the yeses."""
    sides = (slice(len(prices) // 2), 1 - share), (slice(len(prices) // 2, None), share)

    def total(counts: Floats, amounts: Floats) -> Floats:
        return np.asarray(sum(size * part * prices[side] @ amounts[side] / counts[side].sum(0) for side, part in sides))

    return ranges.estimate(tally, total)


def _precision(tally: Tally, share: float) -> Estimate:
    def precision(counts: Floats, _: Floats) -> Floats:
        tn, fp, fn, tp = counts
        right, wrong = share * tp / (fn + tp), (1 - share) * fp / (tn + fp)
        return np.asarray(right / (right + wrong))

    return ranges.estimate(tally, precision)


def _stretches(ends: dict[str, Floats]) -> list[Stretch]:
    """Each bill is a straight line in the share, so the cheapest can change only where two of them cross."""
    gaps = (one - other for one, other in combinations(ends.values(), 2))
    edges = sorted({0.0, 1.0, *(round(float(no / (no - yes)), 12) for no, yes in gaps if no * yes < 0)})

    def cheapest(span: tuple[float, float]) -> str:
        bills = _bills(ends, sum(span) / 2)
        return min(bills, key=bills.__getitem__)

    runs = [(name, list(spans)) for name, spans in groupby(pairwise(edges), cheapest)]
    return [Stretch(name, spans[0][0], spans[-1][1]) for name, spans in runs]
