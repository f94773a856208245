"""Walk-forward: what each model would have said at the time, with a threshold chosen from its past alone."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from generator.cases import Cases, Codes, Flags, Folds
from generator.evaluation.costs import Costs
from generator.evaluation.evaluator import Evaluation
from generator.evaluation.planning import RuleSettings, plan
from generator.evaluation.policies import Rule
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate, Why
from generator.evaluation.uncertainty.tally import FEWEST_GROUPS

# Until the record holds this many of each outcome, break-even stands in for a tuned threshold.
FEWEST_OF_EACH = 5


@dataclass(frozen=True, eq=False)
class Replay:
    """`record` holds the forecasts that have an answer, and `periods` when each was made."""

    record: Cases
    periods: Codes
    horizon: int
    settings: RuleSettings
    costs: Costs

    def rules_at(self, period: int) -> dict[str, Rule]:
        past = self.record.take(self.periods + self.horizon <= period)
        settings = self.settings
        if past.rarer < FEWEST_OF_EACH and not isinstance(settings.threshold, float):
            settings = RuleSettings("break-even")
        policies = plan(Folds(past, None), dict.fromkeys(past.predictions, "probability"), settings).policies
        return {name: policy.rule(self.costs) for name, policy in policies.items()}

    def said_at(self, period: int, cases: Cases) -> dict[str, Flags]:
        rules = self.rules_at(period)
        return {name: rule.apply(cases.predictions[name], cases, self.costs) for name, rule in rules.items()}

    def evaluated_from(self, start: int, blocks: Codes) -> Evaluation:
        cases, periods = self.record.take(self.periods >= start), self.periods[self.periods >= start]
        steps = [self.said_at(period, cases.take(periods == period)) for period in np.unique(periods).tolist()]
        said = {name: np.concatenate([step[name] for step in steps]) for name in cases.predictions}
        folds = Folds(None, replace(cases, predictions=said, group=blocks))
        return plan(folds, dict.fromkeys(said, "answers"), RuleSettings()).at(self.costs)


class Record(NamedTuple):
    """Each rule's bill up to each replayed period."""

    periods: list[str]
    running_bills: dict[str, list[float]]
    cheapest: str


class Call(NamedTuple):
    entity: str
    value: float
    chance: float | None
    call: bool


class NextCall(NamedTuple):
    """By the advised rule. There are no calls while its record lacks blocks, yeses or noes."""

    follows: str
    lacks: dict[str, int]
    calls: list[Call]
    cost_of_a_yes: Estimate
    cost_of_a_no: Estimate


def record(evaluation: Evaluation, steps: Codes, labels: list[str]) -> Record:
    running = {
        name: np.cumsum(np.bincount(steps, evaluation.losses(name).each)).tolist() for name in evaluation.everyone
    }
    # Baselines come first, so that a model has to be cheaper to win.
    return Record(labels, running, min([*evaluation.baselines, *evaluation.predictors], key=evaluation.bill))


def next_call(
    evaluation: Evaluation, name: str, said: Flags, open_cases: Cases, asked: list[tuple[str, float]]
) -> NextCall:
    """`asked` holds the entity and the present value of each open case."""
    cases = evaluation.cases
    blocks = cases.size if cases.groups is None else int(cases.groups.max()) + 1
    more = {"blocks": FEWEST_GROUPS - blocks, "yes": FEWEST_OF_EACH - cases.yeses}
    more["no"] = FEWEST_OF_EACH - (cases.size - cases.yeses)
    lacks = {what: count for what, count in more.items() if count > 0}
    chances = open_cases.predictions[name].tolist() if name in evaluation.predictors else [None] * len(asked)
    calls = [Call(*each, chance, call) for each, chance, call in zip(asked, chances, said.tolist(), strict=True)]
    calls.sort(key=lambda each: (not each.call, -(each.value if each.chance is None else each.chance)))

    def expected_cost(price: float, wrong: int, right: int) -> Estimate:
        """How often the same call was wrong in the record, times its price."""
        return ranges.estimate(
            evaluation[name].tally,
            lambda counts, _: price * counts[wrong] / (counts[wrong] + counts[right]),
            undefined=Why.NO_SUCH_CALL,
        )

    tn, fp, fn, tp = range(4)
    costs = expected_cost(evaluation.costs.false_yes, fp, tp), expected_cost(evaluation.costs.miss, fn, tn)
    return NextCall(name, lacks, [] if lacks else calls, *costs)
