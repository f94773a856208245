"""Predictors and baselines on the same cases at one set of prices: their bills, the verdict and the decision."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.cases import Cases, Flags, Floats
from generator.evaluation.costs import Costs
from generator.evaluation.decision import Decision, decide
from generator.evaluation.joint_bills import joint_bills
from generator.evaluation.losses import Answers, Losses
from generator.evaluation.privacy import EXACT
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import TAIL, Estimate
from generator.evaluation.uncertainty.tally import Tallier, Tally
from generator.evaluation.verdict import Verdict, judge

PICKED_IN_ROUNDS, AT_RANDOM, AMOUNT_ALONE = "picked in each round", "at_random", "amount_alone"


def retuned(name: str | None) -> str:
    """The name of the predictor in use under the best rule for it. It may be advised, but is no challenger."""
    return f"{name} (retuned)"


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
    # The answers of whichever predictor each round picked, where that was not always the chosen one.
    picked_in_rounds: Answers | None = None
    is_cross_validated: bool = False
    # Those that break the author's limit, and so are neither on offer nor rivals.
    ruled_out: frozenset[str] = frozenset()
    # Where the bills are rounded, the verdicts still come from the exact ones.
    exact: "Evaluation | None" = None
    advises_chosen_only: bool = False
    _saving_tallies: dict[tuple[str, str], tuple[Tally, Floats]] = field(default_factory=dict, init=False)
    _savings: dict[tuple[str, str, float], Estimate] = field(default_factory=dict, init=False)

    @cached_property
    def everyone(self) -> dict[str, Answers]:
        picked = {PICKED_IN_ROUNDS: self.picked_in_rounds} if self.picked_in_rounds else {}
        return picked | self.predictors | self.controls | self.baselines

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

    @property
    def rivals(self) -> list[str]:
        return self.allowed(self.baselines)

    @property
    def without_skill(self) -> list[str]:
        return self.allowed([*self.baselines, *self.shown_controls])

    @property
    def challengers(self) -> list[str]:
        return [name for name in self.predictors if name not in (self.in_use, retuned(self.in_use))]

    def allowed(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.ruled_out]

    def on(self, which: Flags, chosen: str) -> "Evaluation":
        """The same answers on some of the cases, with the verdict on this predictor."""
        said = {name: each.said[which] for name, each in self.everyone.items()}
        return self.recounted(self.cases.take(which), said, chosen)

    def recounted(self, cases: Cases, said: Mapping[str, NDArray[Any]], chosen: str) -> "Evaluation":
        """The same rules on other cases, of which they say this."""

        def counted_by(tallier: Tallier, exact: "Evaluation | None") -> "Evaluation":
            predictors, baselines, controls = (
                {name: replace(each, tallier=tallier, said=said[name]) for name, each in answers.items()}
                for answers in (self.predictors, self.baselines, self.controls)
            )
            part = replace(self, tallier=tallier, predictors=predictors, baselines=baselines, controls=controls)
            return replace(part, chosen=chosen, picks=1, picked_in_rounds=None, exact=exact)

        exact = counted_by(replace(self.tallier, cases=cases, steps=EXACT), None)
        return exact if self.tallier.steps == EXACT else counted_by(replace(self.tallier, cases=cases), exact)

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
        if (name, other) not in self._saving_tallies:
            self._saving_tallies[name, other] = self[name].saving_tally(self[other], self.costs)
        if (key := (name, other, tail)) not in self._savings:
            self._savings[key] = ranges.total(*self._saving_tallies[name, other], tail, self.cases.stake is None)
        return self._savings[key]

    @cached_property
    def verdict(self) -> Verdict:
        # For classes, the one baseline is the cheapest of as many constant answers as there are classes.
        return self._against(self.rivals, self.allowed(self.controls), max(len(self.baselines), self.best.classes))

    @cached_property
    def against_no_skill(self) -> Verdict:
        """The verdict, with its saving measured from the cheapest of the baselines and the controls."""
        rival = min(self.without_skill, key=self.bill)
        return self.verdict._replace(against=rival, saving=self.saving(self.chosen, rival))

    @cached_property
    def verdict_in_use(self) -> Verdict | None:
        return self._against([self.in_use], [], 1) if self.in_use else None

    def _against(self, rivals: list[str], controls: list[str], options: int) -> Verdict:
        if self.exact:
            found = self.exact._against(rivals, controls, options)
            return found._replace(saving=self.saving(self.chosen, found.against))
        rivals = sorted(rivals, key=self.bill)
        found = judge(self.chosen, rivals, controls, self.saving, self.picks, options)
        # The chosen predictor was picked on these very cases, so the same picking must also win without them.
        if found.outcome == "better" and self.picked_in_rounds:
            honest = judge(PICKED_IN_ROUNDS, rivals, controls, self.saving, self.picks, options)
            return found if honest.outcome == "better" else found._replace(outcome="unclear")
        return found

    @cached_property
    def _weighed_up(self) -> tuple[Decision, dict[str, float]]:
        others = [] if self.advises_chosen_only else list(self.predictors)
        order = dict.fromkeys([*filter(None, [self.in_use]), self.chosen, *others])
        on_offer = [*self.rivals, *(name for name in self.allowed(order) if not self._is_a_baseline(name))]
        names = [*on_offer, *(name for name in self.controls if name not in self.shown_controls)]
        # A range must err on the wide side, but a chance must come true: for models, widening makes it too timid.
        tallier = replace(self.tallier, fold_overlap=1.0) if self.is_cross_validated else self.tallier
        allowances, draws = joint_bills(tallier, [self[name] for name in names], self.costs)
        allowed = dict(zip(on_offer, allowances.tolist(), strict=False))
        expected = {name: self.bill(name) + allowance for name, allowance in allowed.items()}
        return decide(dict(zip(names, draws, strict=True)), expected, self.cases.size), allowed

    @property
    def allowances(self) -> dict[str, float]:
        """What the decision adds to each option's bill, for mistakes that have not happened yet."""
        return (self.exact or self)._weighed_up[1]

    @property
    def shown(self) -> str:
        """The predictor whose matrix goes with the advice."""
        return self.decision.use if self.decision.use in self.predictors else self.chosen

    @cached_property
    def decision(self) -> Decision:
        found = (self.exact or self)._weighed_up[0]
        if self.tallier.steps == EXACT:
            return found
        return found._replace(regret=float(f"{found.regret:.1g}"), at_stake=float(f"{found.at_stake:.1g}"))

    def _is_a_baseline(self, name: str) -> bool:
        """A predictor that only ever gives one answer offers nothing beyond that constant."""
        answers = self[name]
        only_answer = np.count_nonzero(answers.counts.sum(axis=0)) == 1 and answers.rule.kind == "answers"
        return answers.rule.constant is not None or bool(only_answer and answers.bill(self.costs))

    @property
    def is_settled(self) -> bool:
        """Whether the verdicts, at 95%, say what the decision says."""
        use, verdict, in_use = self.decision.use, self.verdict, self.verdict_in_use
        if use == self.in_use and in_use:
            return in_use.outcome == "worse" and self.saving(use, verdict.against).above_zero
        if use == self.chosen:
            in_use = None if self.in_use in self.ruled_out else in_use
            if retuned(self.in_use) in self.predictors and not self.saving(use, retuned(self.in_use)).above_zero:
                return False
            return all(each.outcome == "better" for each in filter(None, [verdict, in_use]))
        return use == verdict.against and verdict.outcome == "worse"
