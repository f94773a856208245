"""A series' next calls: the rule of the verdict, applied to the questions that are still open."""

import math
from typing import NamedTuple

import numpy as np

from generator.cases import Cases, Flags, Floats
from generator.evaluation.analyses.replay import FEWEST_OF_EACH
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.policies import Rule
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate, Why
from generator.evaluation.uncertainty.tally import FEWEST_GROUPS


class Call(NamedTuple):
    entity: str
    # The latest value, and the period that the call is for.
    value: float
    period: str
    chance: float
    call: bool
    # The chance that the call is wrong, times the price of that.
    expected_cost: float


class NextCall(NamedTuple):
    """There are no calls while the record lacks blocks, yeses or noes. The likeliest yes comes first."""

    follows: str
    threshold: float
    # That of most calls. An entity whose value came early is called for a later one.
    period: str
    lacks: dict[str, int]
    calls: list[Call]
    cost_of_a_yes: Estimate
    cost_of_a_no: Estimate

    @property
    def due(self) -> list[Call]:
        return [each for each in self.calls if each.period == self.period]


def on_chances(rule: Rule) -> float:
    """Its threshold: 0 for "always", and for "never" the least number that no chance reaches."""
    assert rule.cutoff is not None
    return min(max(rule.cutoff, 0.0), math.nextafter(1, 2))


def thresholds_used(evaluator: Evaluator, name: str, costs: Costs) -> Floats:
    """For each reported case."""
    rule, by_round = evaluator.rules(name, costs)
    used = np.full(len(evaluator.folds.reported), on_chances(rule))
    for each, own in zip(evaluator.folds.rounds, by_round, strict=True):
        used[each.scored] = on_chances(own)
    return used


def lacking(actual: Flags, blocks: int) -> dict[str, int]:
    """How many more blocks of time, yeses and noes a record needs before a call can be judged by it."""
    yeses = int(actual.sum())
    more = {"blocks": FEWEST_GROUPS - blocks, "yes": FEWEST_OF_EACH - yeses}
    more["no"] = FEWEST_OF_EACH - (len(actual) - yeses)
    return {what: count for what, count in more.items() if count > 0}


def next_call(
    evaluation: Evaluation, still_open: Cases, asked: list[tuple[str, float, str]], period: str, lacks: dict[str, int]
) -> NextCall:
    """`asked` holds the entity, the latest value and the period to call, for each open case."""
    costs, threshold = evaluation.costs, on_chances(evaluation.best.rule)
    calls = []
    for question, chance in zip(asked, still_open.predictions[evaluation.chosen].tolist(), strict=True):
        is_yes = chance >= threshold
        calls.append(Call(*question, chance, is_yes, (1 - chance) * costs.false_yes if is_yes else chance * costs.miss))
    calls.sort(key=lambda each: (-each.chance, -each.value, each.entity))

    def usual_cost(price: float, wrong: int, right: int) -> Estimate:
        """How often the same call was wrong in the record, times its price."""
        return ranges.estimate(
            evaluation.best.tally,
            lambda counts, _: price * counts[wrong] / (counts[wrong] + counts[right]),
            undefined=Why.NO_SUCH_CALL,
        )

    tn, fp, fn, tp = range(4)
    usual = usual_cost(costs.false_yes, fp, tp), usual_cost(costs.miss, fn, tn)
    return NextCall(evaluation.chosen, threshold, period, lacks, [] if lacks else calls, *usual)
