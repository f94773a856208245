"""The counts and the best bet at many prices of a miss, so that a reader can type their own."""

from typing import NamedTuple

import numpy as np

from generator.cases import Codes
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.losses import Answers
from generator.evaluation.metrics import Matrix
from generator.evaluation.policies import Rule

# The leading digits of the prices that people type, from the finest set to the coarsest.
_DIGITS = (
    np.arange(100, 1000, 5),
    np.arange(100, 1000, 10),
    np.array([100, 120, 150, 200, 250, *range(300, 1000, 100)]),
)
# In units of one rule applied to a short log. A coarser set is used where a finer one would take longer.
_MOST_WORK, _ROWS_TO_A_UNIT = 2_500, 10_000


class Counted(NamedTuple):
    """One rule's mistakes. Its bill is the stake missed times the price of a miss, plus the bill for false alarms."""

    rule: Rule
    matrix: Matrix
    missed_stake: float
    false_bill: float


class AnyPrice(NamedTuple):
    costs: Costs
    use: str
    options: dict[str, Counted]


def any_price(evaluator: Evaluator, stops: list[Evaluation], stated: Costs) -> list[AnyPrice]:
    """The best bet is found as at the stops, from each bill and its allowance for mistakes not yet seen."""
    first, misses = stops[-1], [stop.costs.miss for stop in stops]
    wanted = {name for stop in stops for name in (stop.chosen, stop.in_use, stop.decision.use)}
    names = [name for name in (*first.baselines, *first.predictors) if name in wanted or name in first.baselines]
    prices = _typeable(evaluator, first, names, misses, stated.miss)
    every_cost = [first.costs.with_miss(price) for price in prices]
    counted = {name: _counted(evaluator, first, name, every_cost) for name in names}
    expected = []
    for name, rows in counted.items():
        allowance = np.interp(prices, misses, [stop.allowances.get(name, np.inf) for stop in stops])
        bills = np.array([row.missed_stake for row in rows]) * prices + [row.false_bill for row in rows] + allowance
        is_on_offer = np.array([name in first.baselines or row.rule.constant is None for row in rows])
        expected.append(np.where(is_on_offer & np.isfinite(bills), bills, np.inf))
    return [
        AnyPrice(costs, names[cheapest], {name: rows[place] for name, rows in counted.items()})
        for place, (costs, cheapest) in enumerate(zip(every_cost, np.argmin(expected, axis=0), strict=True))
    ]


def _typeable(
    evaluator: Evaluator, evaluation: Evaluation, names: list[str], stops: list[float], stated: float
) -> list[float]:
    """Prices lie closest together within a factor of ten of the stated one, where readers will mostly type."""
    rounds, work = len(evaluator.folds.rounds), 0.0
    for name in set(names) & set(evaluation.predictors):
        needs_every_row = rounds or evaluation[name].rule.kind == "per_row"
        work += (1 + rounds) * (3 if evaluator.policies[name].picks else 1)
        work += len(evaluation.cases) / _ROWS_TO_A_UNIT if needs_every_row else 0
    low, high = min(filter(None, stops)), max(stops)
    far = _prices_between(low, high, _DIGITS[-1])
    for digits in _DIGITS:
        near = _prices_between(max(low, stated / 10), min(high, max(low, stated * 10)), digits)
        if len(near) * work <= _MOST_WORK:
            return sorted({*near, *far, *stops})
    return sorted(set(stops))


def _prices_between(low: float, high: float, digits: Codes) -> list[float]:
    powers = range(int(np.floor(np.log10(low))) - 2, int(np.ceil(np.log10(high))) - 1)
    return [price for power in powers for each in digits if low <= (price := float(f"{each}e{power}")) <= high]


def _counted(evaluator: Evaluator, evaluation: Evaluation, name: str, every_cost: list[Costs]) -> list[Counted]:
    per_stake = Costs.yes_no(1, evaluation.costs.false_yes)

    def of(answers: Answers) -> Counted:
        bills = answers.bills(per_stake)
        return Counted(answers.rule, answers.matrix, float(bills[1, 0]), float(bills[0, 1]))

    if name in evaluation.baselines or evaluation[name].rule.kind == "answers":
        return [of(evaluation[name])] * len(every_cost)
    if not evaluator.folds.rounds:
        rules = [evaluator.rule(name, costs) for costs in every_cost]
        cutoffs = [rule.cutoff for rule in rules if rule.cutoff is not None]
        # One threshold for all rows can be looked up in the ranking, without a pass over them.
        if len(cutoffs) == len(rules):
            sweep = evaluator.ranking(name).at(cutoffs).priced(per_stake)
            return [
                Counted(rule, at.matrix, at.miss_bill, at.false_bill) for rule, at in zip(rules, sweep, strict=True)
            ]
    return [of(evaluator.answers(name, costs)) for costs in every_cost]
