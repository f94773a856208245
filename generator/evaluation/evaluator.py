"""Picks rules and a predictor, and scores them at any prices. It serves yes/no and classes alike."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from generator.cases import Cases, Floats, Folds
from generator.evaluation.binned import on_an_edge
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import AMOUNT_ALONE, AT_RANDOM, Evaluation, retuned
from generator.evaluation.limits import Limit, Limited
from generator.evaluation.losses import Answers
from generator.evaluation.policies import Policy, Rule
from generator.evaluation.privacy import EXACT, Steps, singles_out_a_row
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty.tally import Tallier

# A constant answer dearer than this many others is not going to be the one a predictor fails to beat.
_RIVAL_CONSTANTS = 5


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Picks rules and a predictor on the cases for choosing, and scores them on the reported ones."""

    folds: Folds
    policies: dict[str, Policy]
    in_use: str | None = None
    by_round: tuple[dict[str, Policy], ...] = ()
    # On a site, sums of hidden amounts are rounded to these.
    steps: Steps = EXACT
    # The chosen predictor, where that was settled on other cases.
    given: str | None = None
    limit: Limit | None = None
    # Whether the other new predictors are only shown, and never advised.
    advises_chosen_only: bool = False
    _evaluations: dict[Costs, Evaluation] = field(default_factory=dict, init=False)
    _rules: dict[tuple[str, Costs], tuple[Rule, list[Rule]]] = field(default_factory=dict, init=False)
    _rankings: dict[tuple[str, Cases], Ranking] = field(default_factory=dict, init=False)

    @cached_property
    def tallier(self) -> Tallier:
        return Tallier(self.folds.reported, self.steps, self.folds.overlap)

    def ranking(self, name: str, choosing: bool = False) -> Ranking:
        cases = self.folds.choosing if choosing else self.folds.reported
        if (name, cases) not in self._rankings:
            self._rankings[name, cases] = Ranking.of(cases, name).rounded(self.steps)
        return self._rankings[name, cases]

    def bill(self, name: str, rule: Rule, costs: Costs, choosing: bool = False) -> float:
        """Of any rule, on a predictor's scores."""
        return _answers(self._choosing_tallier if choosing else self.tallier, name, rule, costs).bill(costs)

    def at(self, costs: Costs) -> Evaluation:
        if costs not in self._evaluations:
            self._evaluations[costs] = self._evaluate(costs)
        return self._evaluations[costs]

    def forget_all_but(self, wanted: Iterable[Costs]) -> None:
        """An evaluation holds an answer for every case, so those at prices of the past must not pile up."""
        for costs in self._evaluations.keys() - set(wanted):
            del self._evaluations[costs]
        self._rules.clear()

    def public(self, stated: Costs, steps: Steps) -> "Evaluator":
        """The same choices, with hidden amounts rounded in every sum that is not safe to publish."""
        return _PublicEvaluator(
            self.folds, self.policies, self.in_use, self.by_round, steps, limit=self.limit, private=self, stated=stated
        )

    def rule(self, name: str, costs: Costs) -> Rule:
        return on_an_edge(self.policies[name].rule(costs), self.folds.reported.bins(name))

    def rules(self, name: str, costs: Costs) -> tuple[Rule, list[Rule]]:
        """The one for new cases, and each round's."""
        if (name, costs) not in self._rules:
            self._rules[name, costs] = self.rule(name, costs), [each[name].rule(costs) for each in self.by_round]
        return self._rules[name, costs]

    def answers(self, name: str, costs: Costs, scores: Floats | None = None) -> Answers:
        """What a predictor's policy says on the reported cases; with `scores`, on those in place of its own."""
        cases, (rule, by_round) = self.folds.reported, self.rules(name, costs)
        scores = cases.predictions[name] if scores is None else scores
        said = rule.says(name, scores, cases, costs)
        others = [(each.scored, own) for each, own in zip(self.folds.rounds, by_round, strict=True) if own != rule]
        for rows, own in others:
            said[rows] = own.apply(scores, cases, costs, rows)
        return Answers(self.tallier, rule, said, len(costs.matrix), bool(others))

    def _evaluate(self, costs: Costs) -> Evaluation:
        scored = {name: self.answers(name, costs) for name in self.policies}
        rivals = self._rivals(costs, scored)
        ruled_out = self._breaking_the_limit(scored | rivals[0] | rivals[1])
        contenders = (
            [self.given] if self.given else [name for name in scored if name not in (self.in_use, retuned(self.in_use))]
        )
        contenders = [name for name in contenders if name not in ruled_out] or contenders
        if self.folds.is_held_out and not self.folds.rounds:
            chosen = _cheapest(
                {name: self.policies[name].rule(costs) for name in contenders}, self._choosing_tallier, costs
            )
        else:
            chosen = min(contenders, key=lambda name: scored[name].bill(costs))
        picks = 1 if self.folds.is_held_out else len(contenders) * max(self.policies[chosen].picks, 1)
        said = scored[chosen].said.copy() if self.folds.rounds else scored[chosen].said
        for place, (each, tallier) in enumerate(zip(self.folds.rounds, self._round_talliers, strict=True)):
            picked = _cheapest({name: self.rules(name, costs)[1][place] for name in contenders}, tallier, costs)
            said[each.scored] = scored[picked].said[each.scored]
        differs = bool(self.folds.rounds) and (said != scored[chosen].said).any()
        in_rounds = replace(scored[chosen], said=said, varies=True) if differs else None
        found = Evaluation(costs, self.tallier, scored, *rivals, chosen, picks, self.in_use, in_rounds)
        is_trained, only = self.folds.trains_models, self.advises_chosen_only
        return replace(found, is_cross_validated=is_trained, ruled_out=ruled_out, advises_chosen_only=only)

    def _breaking_the_limit(self, options: dict[str, Answers]) -> frozenset[str]:
        """A threshold that was chosen to keep it stays on offer, though by chance it may fall short on these cases."""
        if self.limit is None:
            return frozenset()
        unbound = (name for name in options if name != AT_RANDOM and not isinstance(self.policies.get(name), Limited))
        return frozenset(name for name in unbound if not self.limit.is_kept_by(options[name]))

    @cached_property
    def _round_talliers(self) -> list[Tallier]:
        return [Tallier(each.choosing) for each in self.folds.rounds]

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
        controls = dict(self._lottery)
        if any(answers.rule.kind == "per_row" for answers in scored.values()):
            # A threshold per row saves money with no skill at all, by flagging the large amounts.
            rule, share = Rule("per_row", method="break-even"), np.full(len(cases), cases.yeses / cases.size)
            controls[AMOUNT_ALONE] = Answers(self.tallier, rule, rule.says(AMOUNT_ALONE, share, cases, costs))
        return self._yes_no_baselines, controls

    @cached_property
    def _lottery(self) -> dict[str, Answers]:
        """Where a limit rules out the cheaper constant answer, going as near to it as is allowed takes no skill."""
        said = self.limit.at_random(self.folds.reported) if self.limit else None
        return {} if said is None else {AT_RANDOM: Answers(self.tallier, Rule("answers"), said)}

    @cached_property
    def _yes_no_baselines(self) -> dict[str, Answers]:
        cases = self.folds.reported
        # A baseline is not trained, so its folds share nothing.
        tallier = replace(self.tallier, fold_overlap=1.0) if self.folds.rounds else self.tallier
        return {
            "always_no": Answers(tallier, Rule("never"), np.zeros(len(cases), bool)),
            "always_yes": Answers(tallier, Rule("always"), np.ones(len(cases), bool)),
            **{name: Answers(tallier, Rule("answers"), said) for name, said in cases.baselines.items()},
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
        baselines, controls = self._rivals(costs, scored)
        in_rounds = exact.picked_in_rounds and replace(exact.picked_in_rounds, tallier=self.tallier)
        rounded = replace(exact, tallier=self.tallier, predictors=scored, baselines=baselines, controls=controls)
        return replace(rounded, picked_in_rounds=in_rounds, exact=exact)


def _cheapest(rules: dict[str, Rule], tallier: Tallier, costs: Costs) -> str:
    if len(rules) == 1:
        return next(iter(rules))
    return min(rules, key=lambda name: _answers(tallier, name, rules[name], costs).bill(costs))


def _answers(tallier: Tallier, name: str, rule: Rule, costs: Costs) -> Answers:
    cases = tallier.cases
    return Answers(tallier, rule, rule.says(name, cases.predictions[name], cases, costs), len(costs.matrix))
