"""What a predictor would cost under another rule: without its limit, or retuned."""

from typing import NamedTuple

from generator.evaluation.evaluation import Evaluation
from generator.evaluation.limits import Limit
from generator.evaluation.losses import Answers
from generator.evaluation.policies import Rule
from generator.evaluation.uncertainty.estimate import Estimate


class LimitKept(NamedTuple):
    name: str
    wanted: float
    reached: Estimate
    held: bool
    # The bill over that of the unlimited rule, and what that rule reaches.
    costs: float
    extra_bill: Estimate
    unlimited: Estimate
    is_clearly_broken: bool


def limit_kept(limit: Limit, evaluation: Evaluation, name: str, unlimited: Answers) -> LimitKept:
    own = evaluation[name]
    reached, extra = limit.reached(own), unlimited.saving(own, evaluation.costs)
    if (own.said == unlimited.said).all():
        extra = Estimate(0.0, 0.0, 0.0)
    best_case = reached.high if limit.is_floor else reached.low
    is_broken = name in evaluation.ruled_out or (best_case is not None and not limit.admits(best_case))
    held = limit.is_kept_by(own)
    return LimitKept(limit.name, limit.wanted, reached, held, extra.number, extra, limit.reached(unlimited), is_broken)


class Retuning(NamedTuple):
    """The predictor in use with the best rule for it, beside the same predictor as it runs."""

    rule: Rule
    cases: int
    bill_as_it_runs: float
    bill: float
    saving: Estimate


def retuning(retuned: Evaluation, name: str, running: Rule) -> Retuning:
    cases, costs, best = retuned.cases, retuned.costs, retuned[name]
    as_it_runs = Answers(best.tallier, running, running.apply(cases.predictions[name], cases, costs))
    return Retuning(best.rule, cases.size, as_it_runs.bill(costs), best.bill(costs), best.saving(as_it_runs, costs))
