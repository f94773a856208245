"""Predictors and baselines, scored on the same cases at any prices. It serves yes/no and classes alike."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from generator.cases import Cases, Floats, Folds
from generator.evaluation.costs import Costs
from generator.evaluation.losses import Answers, Losses
from generator.evaluation.policies import Policy, Rule
from generator.evaluation.privacy import EXACT, Steps, singles_out_a_row
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import TAIL, Estimate
from generator.evaluation.uncertainty.tally import Tallier, Tally
from generator.evaluation.verdict import Verdict, judge

# A constant answer dearer than this many others is not going to be the one a predictor fails to beat.
_RIVAL_CONSTANTS = 5


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Everything at one set of prices."""

    costs: Costs
    # Counts any part of a bill. On a site it rounds hidden amounts, even where the whole bills are exact.
    tallier: Tallier
    predictors: dict[str, Answers]
    baselines: dict[str, Answers]
    # Further rules with no skill, which "better" must beat too.
    controls: dict[str, Answers]
    chosen: str
    # How many rules the chosen one was picked among, on these very cases.
    picks: int
    in_use: str | None
    # Where the bills are rounded, the verdicts still come from the exact ones.
    exact: "Evaluation | None" = None
    _savings: dict[tuple[str, str], tuple[Tally, Floats]] = field(default_factory=dict)

    @cached_property
    def everyone(self) -> dict[str, Answers]:
        return self.predictors | self.controls | self.baselines

    def __getitem__(self, name: str) -> Answers:
        return self.everyone[name]

    @property
    def cases(self) -> Cases:
        return self.tallier.cases

    @property
    def best(self) -> Answers:
        return self.predictors[self.chosen]

    @property
    def shown_controls(self) -> list[str]:
        return [name for name, answers in self.controls.items() if answers.rule.constant is None]

    def bill(self, name: str | None = None) -> float:
        return self[name or self.chosen].bill(self.costs)

    def cost(self, name: str) -> Estimate:
        return ranges.total(*self[name].cost_tally(self.costs), has_ceiling=self.cases.stake is None)

    def losses(self, name: str) -> Losses:
        return self[name].losses(self.costs, self.tallier)

    def saving(self, name: str, other: str, tail: float = TAIL) -> Estimate:
        order = list(self.everyone)
        if order.index(name) > order.index(other):
            return self.saving(other, name, tail).negated()
        if (name, other) not in self._savings:
            self._savings[name, other] = self[name].saving_tally(self[other], self.costs)
        return ranges.total(*self._savings[name, other], tail, has_ceiling=self.cases.stake is None)

    @cached_property
    def verdict(self) -> Verdict:
        # For classes, the one baseline is the cheapest of as many constant answers as there are classes.
        return self._against(list(self.baselines), list(self.controls), max(len(self.baselines), self.best.classes))

    @cached_property
    def verdict_in_use(self) -> Verdict | None:
        return self._against([self.in_use], [], 1) if self.in_use else None

    def _against(self, rivals: list[str], controls: list[str], options: int) -> Verdict:
        if self.exact:
            found = self.exact._against(rivals, controls, options)
            return replace(found, saving=self.saving(self.chosen, found.against))
        return judge(self.chosen, sorted(rivals, key=self.bill), controls, self.saving, self.picks, options)


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Picks rules and a predictor on the cases for choosing, and scores them on the reported ones."""

    folds: Folds
    policies: dict[str, Policy]
    in_use: str | None = None
    # On a site, sums of hidden amounts are rounded to these.
    steps: Steps = EXACT
    _evaluations: dict[Costs, Evaluation] = field(default_factory=dict)

    @cached_property
    def tallier(self) -> Tallier:
        return Tallier(self.folds.reported, self.steps)

    def ranking(self, name: str, choosing: bool = False) -> Ranking:
        return Ranking.of(self.folds.choosing if choosing else self.folds.reported, name).rounded(self.steps)

    def bill(self, name: str, rule: Rule, costs: Costs, choosing: bool = False) -> float:
        """Of any rule, on a predictor's scores."""
        return _answers(self._choosing_tallier if choosing else self.tallier, name, rule, costs).bill(costs)

    def at(self, costs: Costs) -> Evaluation:
        if costs not in self._evaluations:
            self._evaluations[costs] = self._evaluate(costs)
        return self._evaluations[costs]

    def public(self, stated: Costs, steps: Steps) -> "Evaluator":
        """The same choices, with hidden amounts rounded in every sum that is not safe to publish."""
        return _PublicEvaluator(self.folds, self.policies, self.in_use, steps, private=self, stated=stated)

    def _evaluate(self, costs: Costs) -> Evaluation:
        rules = {name: policy.rule(costs) for name, policy in self.policies.items()}
        scored = {name: _answers(self.tallier, name, rule, costs) for name, rule in rules.items()}
        contenders = [name for name in rules if name != self.in_use]
        if self.folds.is_held_out and len(contenders) > 1:
            chosen = min(contenders, key=lambda name: self.bill(name, rules[name], costs, choosing=True))
        else:
            chosen = min(contenders, key=lambda name: scored[name].bill(costs))
        picks = 1 if self.folds.is_held_out else len(contenders) * max(self.policies[chosen].picks, 1)
        return Evaluation(costs, self.tallier, scored, *self._rivals(costs, scored), chosen, picks, self.in_use)

    @cached_property
    def _choosing_tallier(self) -> Tallier:
        return Tallier(self.folds.choosing, self.steps) if self.folds.is_held_out else self.tallier

    def _rivals(self, costs: Costs, scored: dict[str, Answers]) -> tuple[dict[str, Answers], dict[str, Answers]]:
        """The baselines and the controls."""
        cases, classes = self.folds.reported, len(costs.matrix)
        if not cases.is_yes_no:
            bills = np.bincount(cases.actual, cases.count, classes) @ costs.matrix
            cheapest, *dearer = (
                Answers(self.tallier, Rule("always", answer=code), np.full(len(cases), code), classes)
                for code in np.argsort(bills, kind="stable")[:_RIVAL_CONSTANTS].tolist()
            )
            return {"always": cheapest}, {f"always {each.rule.answer}": each for each in dearer}
        if all(answers.rule.kind != "per_row" for answers in scored.values()):
            return self._yes_no_baselines, {}
        # A threshold per row saves money with no skill at all, by flagging the large amounts.
        rule, share = Rule("per_row", method="break-even"), np.full(len(cases), cases.yeses / cases.size)
        return self._yes_no_baselines, {"amount_alone": Answers(self.tallier, rule, rule.apply(share, cases, costs))}

    @cached_property
    def _yes_no_baselines(self) -> dict[str, Answers]:
        cases = self.folds.reported
        return {
            "always_no": Answers(self.tallier, Rule("never"), np.zeros(len(cases), bool)),
            "always_yes": Answers(self.tallier, Rule("always"), np.ones(len(cases), bool)),
            **{name: Answers(self.tallier, Rule("answers"), said) for name, said in cases.baselines.items()},
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class _PublicEvaluator(Evaluator):
    private: Evaluator
    stated: Costs

    def _evaluate(self, costs: Costs) -> Evaluation:
        exact = self.private.at(costs)
        said = (answers.said for answers in exact.everyone.values())
        if costs == self.stated and not singles_out_a_row(exact.cases, said, self.steps):
            return replace(exact, tallier=self.tallier)
        scored = {name: replace(answers, tallier=self.tallier) for name, answers in exact.predictors.items()}
        rivals = self._rivals(costs, scored)
        return Evaluation(costs, self.tallier, scored, *rivals, exact.chosen, exact.picks, self.in_use, exact)


def _answers(tallier: Tallier, name: str, rule: Rule, costs: Costs) -> Answers:
    cases = tallier.cases
    return Answers(tallier, rule, rule.apply(cases.predictions[name], cases, costs), len(costs.matrix))
