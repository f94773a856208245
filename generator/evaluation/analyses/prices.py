"""The cheapest rule at every price, and what a wrong price would cost."""

from typing import Literal, NamedTuple

from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator


class AtPrice(NamedTuple):
    costs: Costs
    cheapest: str
    threshold: float | None
    # Of the cheapest baseline's bill.
    share_saved: float
    is_clear: bool


class PriceMap(NamedTuple):
    stops: list[AtPrice]
    # The prices of a miss, in false alarms, between which the rule as it stands beats both constant answers.
    crossings: tuple[float, float] | None
    # What keeping today's cheapest rule loses, if a miss really costs half or double.
    regret_at_half: float
    regret_at_double: float
    # The best bet at those two prices.
    use_at_half: str
    use_at_double: str
    metric_to_watch: Literal["accuracy", "recall", "precision"]


def price_map(evaluator: Evaluator, costs: Costs) -> PriceMap:
    evaluation = evaluator.at(costs)
    counts, is_flat = evaluation.best.matrix, evaluation.cases.stake is None

    def regret(factor: float) -> float:
        true = evaluator.at(costs.with_miss(costs.miss * factor))
        return max(evaluation[_cheapest(evaluation)].bill(true.costs) - true.bill(_cheapest(true)), 0.0)

    stops = [_at_price(evaluator.at(each)) for each in costs.stops(as_multiples=not is_flat)]
    crossings = (
        (counts.fp / counts.tp, counts.tn / counts.fn) if is_flat and all(counts) and not evaluator.limit else None
    )
    half, double = (evaluator.at(costs.with_miss(costs.miss * factor)).decision.use for factor in (0.5, 2))
    return PriceMap(stops, crossings, regret(0.5), regret(2), half, double, _metric_to_watch(evaluation))


def _cheapest(evaluation: Evaluation) -> str:
    """Picking among the other predictors here would be hindsight. A tie goes to the rule that asks for less."""
    in_use = [name for name in evaluation.predictors if name not in evaluation.challengers]
    names = [*evaluation.baselines, *evaluation.controls, *in_use, evaluation.chosen]
    return min(evaluation.allowed(names), key=evaluation.bill)


def _at_price(evaluation: Evaluation) -> AtPrice:
    name, verdict = _cheapest(evaluation), evaluation.verdict
    if name not in evaluation.predictors:
        return AtPrice(evaluation.costs, name, None, 0.0, False)
    saving = evaluation.saving(name, verdict.against)
    is_clear = verdict.outcome == "better" if name == evaluation.chosen else saving.above_zero
    share = saving.number / (evaluation.bill(verdict.against) or 1)
    return AtPrice(evaluation.costs, name, evaluation[name].rule.threshold, share, is_clear)


def _metric_to_watch(evaluation: Evaluation) -> Literal["accuracy", "recall", "precision"]:
    counts, miss, false_yes = evaluation.best.matrix, evaluation.costs.miss, evaluation.costs.false_yes
    if evaluation.cases.stake is not None:
        # Each constant answer makes every mistake of one kind, so its bill gives their average price.
        miss = evaluation.bill("always_no") / counts.yeses if counts.yeses else miss
        false_yes = evaluation.bill("always_yes") / counts.noes if counts.noes else false_yes
    if miss == false_yes:
        return "accuracy"
    return "recall" if miss > false_yes else "precision"
