"""Predictors and baselines scored on the same yes/no cases, at any prices."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from generator.cases import Flags, Floats, Folds
from generator.evaluation import ranges
from generator.evaluation.estimate import TAIL, Estimate
from generator.evaluation.losses import Losses
from generator.evaluation.metrics import Matrix, matrix_of
from generator.evaluation.prices import Prices
from generator.evaluation.privacy import EXACT, Steps, singles_out_a_row
from generator.evaluation.ranking import Ranking
from generator.evaluation.rules import Chooser, Rule
from generator.evaluation.tally import Counter, Tally
from generator.evaluation.verdict import Verdict, judge

# Tuning on the scored cases themselves counts as a pick among about this many independent thresholds.
_PICKS_IN_TUNING = 10


@dataclass(frozen=True, eq=False)
class Answers:
    """What one rule said on one set of cases. Prices have no part in it."""

    counter: Counter
    rule: Rule
    said: Flags

    @property
    def cells(self) -> np.typing.NDArray[np.uint8]:
        """0 to 3 for tn, fp, fn and tp."""
        return np.asarray(self.counter.cases.actual.view(np.uint8) * np.uint8(2) + self.said.view(np.uint8))

    @cached_property
    def unseen(self) -> Floats:
        likely = np.outer(self.counter.likely_stakes, self.rule.can_say)
        if self.rule.kind == "per_row":
            # Such a rule sorts the amounts: the large ones are flagged and the small ones let through.
            own = np.column_stack([self.counter.likely_stakes_among(side) for side in (~self.said, self.said)])
            likely = np.where(own > 0, own, likely)
        return likely.ravel()

    @cached_property
    def tally(self) -> Tally:
        return self.counter.tally(self.cells, self.unseen, self.counter.cases.stake)

    @property
    def matrix(self) -> Matrix:
        return matrix_of(self.tally)

    def bill(self, prices: Prices) -> float:
        return float(prices.by_cell @ self.tally.amounts)


class Pair:
    """Two sets of answers to the same cases. Only the cases on which they differ can make one cheaper."""

    def __init__(self, own: Answers, other: Answers) -> None:
        # The cells run through outcome, own answer and the other's answer.
        unseen = np.outer(own.unseen, other.rule.can_say).ravel()
        if other.rule.can_say.all():
            cells = own.cells * np.uint8(2) + other.said.view(np.uint8)
            self.tally = own.counter.tally(cells, unseen, own.counter.cases.stake)
        else:
            self.tally = own.tally.merged(np.arange(4) * 2 + (other.rule.kind == "always"), unseen)

    def saving(self, prices: Prices, tail: float = TAIL) -> Estimate:
        outcome, own, other = np.indices((2, 2, 2)).reshape(3, -1)
        return ranges.total(self.tally, prices.by_cell[outcome * 2 + other] - prices.by_cell[outcome * 2 + own], tail)


@dataclass(frozen=True, eq=False)
class Judgement:
    """Everything at one pair of prices."""

    prices: Prices
    predictors: dict[str, Answers]
    baselines: dict[str, Answers]
    chosen: str
    picks: int
    in_use: str | None
    # Counts any part of a bill. On a site it rounds hidden amounts, even where the whole bills are exact.
    counter: Counter
    # Where the bills are rounded, the verdicts still come from the exact ones.
    exact: "Judgement | None" = None
    _pairs: dict[tuple[str, str], Pair] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Answers:
        return (self.predictors | self.baselines | self.controls)[name]

    @cached_property
    def controls(self) -> dict[str, Answers]:
        """A threshold per row saves money with no skill at all, by flagging the large amounts. Skill must beat that."""
        if all(answers.rule.kind != "per_row" for answers in self.predictors.values()):
            return {}
        counter, rule = self.best.counter, Rule("per_row", method="break-even")
        share = np.full(len(counter.cases), counter.cases.yeses / counter.cases.size)
        return {"amount_alone": Answers(counter, rule, rule.apply(share, counter.cases, self.prices))}

    @property
    def best(self) -> Answers:
        return self.predictors[self.chosen]

    @property
    def two_bills(self) -> tuple[float, float]:
        """The chosen predictor's bill for false alarms, and for misses."""
        _, false_alarms, misses, _ = self.prices.by_cell * self.best.tally.amounts
        return float(false_alarms), float(misses)

    def bill(self, name: str) -> float:
        return self[name].bill(self.prices)

    def cost(self, name: str) -> Estimate:
        return ranges.total(self[name].tally, self.prices.by_cell)

    def losses(self, name: str) -> Losses:
        answers = self[name]
        return Losses(self.counter, answers.cells, self.counter.cases.stake, self.prices.by_cell, answers.unseen)

    def pair(self, name: str, other: str) -> Pair:
        if (name, other) not in self._pairs:
            self._pairs[name, other] = Pair(self[name], self[other])
        return self._pairs[name, other]

    def saving(self, name: str, other: str, tail: float = TAIL) -> Estimate:
        order = [*self.predictors, *self.controls, *self.baselines]
        if order.index(name) > order.index(other):
            return self.saving(other, name, tail).negated()
        return self.pair(name, other).saving(self.prices, tail)

    @cached_property
    def verdict(self) -> Verdict:
        return self._against(list(self.baselines), list(self.controls))

    @cached_property
    def verdict_in_use(self) -> Verdict | None:
        return self._against([self.in_use], []) if self.in_use else None

    def _against(self, rivals: list[str], controls: list[str]) -> Verdict:
        if self.exact:
            found = self.exact._against(rivals, controls)
            return replace(found, saving=self.saving(self.chosen, found.against))
        bills = {rival: self.bill(rival) for rival in rivals}
        return judge(
            self.chosen, bills, lambda rival, tail: self.saving(self.chosen, rival, tail), self.picks, controls
        )


class Contest:
    """Chooses rules and a predictor on validation, and scores them on the reported cases."""

    def __init__(
        self, folds: Folds, choosers: dict[str, Chooser], in_use: str | None = None, steps: Steps = EXACT
    ) -> None:
        self.folds, self.choosers, self.in_use, self.steps = folds, choosers, in_use, steps
        self.counter = Counter(folds.reported, steps)
        self._tuning_counter = Counter(folds.tuning, steps) if self.folds.is_held_out else self.counter
        self._rankings: dict[str, Ranking] = {}
        cases = folds.reported
        self._baselines = {
            "always_no": Answers(self.counter, Rule("never"), np.zeros(len(cases), bool)),
            "always_yes": Answers(self.counter, Rule("always"), np.ones(len(cases), bool)),
            **{name: Answers(self.counter, Rule("answers"), said) for name, said in cases.baselines.items()},
        }

    def ranking(self, name: str) -> Ranking:
        """Of the reported cases."""
        if not self.folds.is_held_out:
            return self.choosers[name].ranking
        if name not in self._rankings:
            self._rankings[name] = Ranking(self.folds.reported, name, self.steps)
        return self._rankings[name]

    def answers(self, name: str, rule: Rule, prices: Prices, tuning: bool = False) -> Answers:
        counter = self._tuning_counter if tuning else self.counter
        return Answers(counter, rule, rule.apply(counter.cases.predictions[name], counter.cases, prices))

    def at(self, prices: Prices) -> Judgement:
        rules = {name: chooser.rule(prices) for name, chooser in self.choosers.items()}
        scored = {name: self.answers(name, rule, prices) for name, rule in rules.items()}
        contenders = [name for name in rules if name != self.in_use]
        chosen = contenders[0]
        if len(contenders) > 1:
            tried = scored
            if self.folds.is_held_out:
                tried = {name: self.answers(name, rules[name], prices, tuning=True) for name in contenders}
            chosen = min(contenders, key=lambda name: tried[name].bill(prices))
        chooser = self.choosers[chosen]
        thresholds = (len(chooser.candidates) or _PICKS_IN_TUNING) if chooser.learns else 1
        picks = 1 if self.folds.is_held_out else len(contenders) * thresholds
        return Judgement(prices, scored, self._baselines, chosen, picks, self.in_use, self.counter)


class PublicContest(Contest):
    """The same choices, with hidden amounts rounded in every sum that is not safe to publish."""

    def __init__(self, private: Contest, stated: Prices, steps: Steps) -> None:
        choosers = {name: replace(chooser, steps=steps) for name, chooser in private.choosers.items()}
        super().__init__(private.folds, choosers, private.in_use, steps)
        self._private, self._stated = private, stated

    def at(self, prices: Prices) -> Judgement:
        exact = self._private.at(prices)
        said = (answers.said for answers in (exact.predictors | exact.controls).values())
        if prices == self._stated and not singles_out_a_row(self.folds.reported, said, self.steps):
            return replace(exact, counter=self.counter)
        rounded = {name: replace(answers, counter=self.counter) for name, answers in exact.predictors.items()}
        return Judgement(prices, rounded, self._baselines, exact.chosen, exact.picks, self.in_use, self.counter, exact)
