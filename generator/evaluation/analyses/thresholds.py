"""The bill at each threshold, on the cases for choosing, and how much the cheapest owes to chance."""

from typing import NamedTuple

import numpy as np

from generator.cases import Floats, Scale
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.planning import amounts_known_beforehand
from generator.evaluation.policies import BreakEven
from generator.evaluation.ranking import AtThreshold, Ranking, Sweep
from generator.evaluation.uncertainty.tally import Tallier

_ABOUT_AS_CHEAP = 0.05
_REDRAWS = 400
Candidates = tuple[float, ...]


class Thresholds(NamedTuple):
    """`listed` holds the few that make a table, and `steps` those that a reader can try."""

    listed: list[AtThreshold]
    steps: list[AtThreshold]
    own_bill: float
    cheapest: AtThreshold
    about_as_cheap: tuple[float, float]
    # Where the cheapest falls in 19 of 20 redraws of the cases.
    redrawn: tuple[float, float] | None
    at_half: AtThreshold | None
    per_row_bill: float | None
    is_logarithmic: bool
    # The listed thresholds with the two prices swapped, where the author listed them.
    swapped: list[AtThreshold]


def full_sweep(ranking: Ranking, scale: Scale, candidates: Candidates, chosen: float | None) -> Sweep:
    return _sweep(ranking, ranking.grid(scale), candidates, chosen)


def thresholds(evaluator: Evaluator, evaluation: Evaluation, scale: Scale, candidates: Candidates) -> Thresholds:
    name, costs, rule = evaluation.chosen, evaluation.costs, evaluation.best.rule
    ranking = evaluator.ranking(name, choosing=True)
    sweep = full_sweep(ranking, scale, candidates, rule.threshold)
    listed, steps = (
        _sweep(ranking, _coarse_grid(ranking, scale, about, rule.threshold), candidates, rule.threshold).priced(costs)
        for about in (10, 20)
    )
    has_amounts = ranking.cases.stake is not None and amounts_known_beforehand(ranking.cases)
    is_swappable = candidates and ranking.cases.stake is None and costs.miss != costs.false_yes
    per_row = BreakEven(per_row=True).rule(costs)
    return Thresholds(
        listed,
        steps,
        evaluator.bill(name, rule, costs, choosing=True),
        sweep.priced(costs)[sweep.cheapest(costs)],
        _about_as_cheap(sweep, costs),
        _cheapest_in_redraws(ranking, sweep, costs) if ranking.cases.rarer >= 2 else None,
        ranking.at([0.5]).priced(costs)[0] if scale == "probability" and rule.threshold != 0.5 else None,
        evaluator.bill(name, per_row, costs, choosing=True) if scale == "probability" and has_amounts else None,
        scale == "probability" and ranking.is_rare,
        ranking.at(candidates).priced(Costs(costs.matrix.T)) if is_swappable else [],
    )


def shortest_equal(threshold: float, rankings: list[Ranking]) -> float:
    """The threshold with as few digits as give the same counts on all of these cases."""
    tried = [*(float(f"{threshold:.{digits}g}") for digits in range(3, 13)), threshold]
    if bins := rankings[0].bins:
        tried = [*(each for each in tried if not bins.is_split_by(each)), threshold]
    alarms = np.array([sweep.tp + sweep.fp for sweep in (ranking.at(tried) for ranking in rankings)])
    return tried[int(np.argmax((alarms == alarms[:, -1:]).all(axis=0)))]


def _sweep(ranking: Ranking, grid: Floats, candidates: Candidates, chosen: float | None) -> Sweep:
    """The counts at the configured thresholds, else on the grid and at the chosen one."""
    return ranking.at(candidates or np.unique(grid if chosen is None else [*grid, chosen]))


def _coarse_grid(ranking: Ranking, scale: Scale, about: int, chosen: float | None) -> Floats:
    grid = ranking.grid(scale)
    if scale != "probability":
        return grid[:: len(grid) // about + 1]
    if ranking.is_rare:
        return np.array([value for value in grid[:-1] if f"{value:.1e}"[:3] in ("1.0", "2.0", "5.0")])
    if ranking.yes.size < 0.1 * ranking.cases.size or (chosen or 1) < 0.1:
        # Where yes is rare or dear, the thresholds that matter lie below a tenth.
        low = [0.005, 0.01, 0.02, 0.03, 0.05, 0.07] if about == 10 else grid[1:10]
        return np.array([*low, *([0.1, 0.15, 0.2, 0.3, 0.5, 0.7] if about == 10 else grid[10:-1:5])])
    return grid[100 // about : -1 : 100 // about]


def _about_as_cheap(sweep: Sweep, costs: Costs) -> tuple[float, float]:
    """The unbroken run of thresholds around the cheapest whose bills are within 5% of its bill."""
    bills, best = sweep.bills(costs), sweep.cheapest(costs)
    dear = np.flatnonzero(bills > bills[best] + abs(bills[best]) * _ABOUT_AS_CHEAP)
    first, last = dear[dear < best].max(initial=-1) + 1, dear[dear > best].min(initial=len(bills)) - 1
    return float(sweep.thresholds[first]), float(sweep.thresholds[last])


def _cheapest_in_redraws(ranking: Ranking, sweep: Sweep, costs: Costs) -> tuple[float, float]:
    cases, random, tallier = ranking.cases, np.random.default_rng(0), Tallier(ranking.cases)
    clump = 1.0
    if tallier.grouping:
        gaps = cases.actual - cases.yeses / cases.size
        clump = max(tallier.grouping.variance(gaps) / max(float(gaps**2 @ cases.counts), 1e-9), 1.0)

    def redrawn(stakes: Floats, likely: float) -> Floats:
        # Half an extra case is spread over the steps, since a step that held no case might hold one next time.
        lump, extra = clump * (likely or 1), 0.5 / max(len(stakes), 1)
        return random.standard_gamma(np.round(np.maximum(stakes, 0) / lump + extra, 6), (_REDRAWS, len(stakes))) * lump

    # Each step up in the threshold spares some false alarms and adds some misses.
    spared = redrawn(-np.diff(sweep.false_stake), tallier.likely_stakes[0])
    missed = redrawn(np.diff(sweep.missed_stake), tallier.likely_stakes[1])
    bills = np.c_[np.zeros(_REDRAWS), np.cumsum(costs.miss * missed - costs.false_yes * spared, axis=1)]
    winners = np.sort(bills.shape[1] - 1 - np.argmin(bills[:, ::-1], axis=1))
    low, high = sweep.thresholds[winners[[_REDRAWS // 40, -1 - _REDRAWS // 40]]]
    return float(low), float(high)
