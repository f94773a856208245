"""How predictions become answers. A policy gives the rule for any prices. Yes always means score >= threshold."""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from generator.cases import Cases, Codes, round_scores
from generator.evaluation.correction import Correction
from generator.evaluation.costs import Costs
from generator.evaluation.ranking import Ranking

Method = Literal["answers", "fixed", "break-even", "tuned", "corrected", "averaged", "limited"]
_ALL = slice(None)
# Tuning among all thresholds finds about as much luck as picking among this many independent ones.
_PICKS_IN_TUNING = 10
# How many standard errors cheaper the tuned threshold must look before it displaces the corrected one.
_CLEARLY_CHEAPER = 3.0


@dataclass(frozen=True)
class Rule:
    kind: Literal["threshold", "per_row", "always", "never", "answers", "cheapest"]
    threshold: float | None = None
    method: Method = field(default="answers", compare=False)
    # The class that "always" says.
    answer: int = 1

    @property
    def cutoff(self) -> float | None:
        """The threshold, with "always" and "never" at either end of the scale."""
        return {"always": -math.inf, "never": math.inf}.get(self.kind, self.threshold)

    @property
    def constant(self) -> int | None:
        return {"always": self.answer, "never": 0}.get(self.kind)

    def says(self, name: str, prediction: NDArray[Any], cases: Cases, costs: Costs) -> NDArray[Any]:
        """As the engine counted it, if it did: a cell's means only come near to what a threshold per row says."""
        if self.kind == "per_row" and cases.pooled and cases.pooled.prices == (costs.miss, costs.false_yes):
            return cases.pooled.per_row[name][cases.origin]
        return self.apply(prediction, cases, costs)

    def apply(self, prediction: NDArray[Any], cases: Cases, costs: Costs, rows: Codes | slice = _ALL) -> NDArray[Any]:
        prediction = prediction[rows]
        if self.constant is not None:
            return np.full(len(prediction), self.constant, cases.actual.dtype)
        if self.kind == "answers":
            return prediction.astype(cases.actual.dtype, copy=False)
        if self.kind == "cheapest":
            return costs.cheapest_answers(prediction)
        if self.threshold is not None:
            return prediction >= self.threshold
        false_yes, miss = (
            amounts if isinstance(amounts, float) else amounts[rows] for amounts in cases.amounts_beforehand
        )
        false_yes, miss = costs.false_yes * false_yes, costs.miss * miss
        # Leaning by less than the last of a score's 12 digits makes a score at break-even a yes.
        return np.asarray((prediction * miss >= (1 - prediction) * false_yes * (1 - 1e-11)) & (miss > 0))


class Policy(Protocol):
    @property
    def picks(self) -> int:
        """How many rules it picks among by their outcomes; 0 if it learns nothing from them."""

    def rule(self, costs: Costs) -> Rule: ...


@dataclass(frozen=True)
class Fixed:
    """The same rule at every price: the answers as given, or the author's threshold."""

    given: Rule
    picks = 0

    def rule(self, costs: Costs) -> Rule:
        return self.given


@dataclass(frozen=True)
class BreakEven:
    per_row: bool = False
    picks = 0

    def rule(self, costs: Costs) -> Rule:
        if not costs.miss or not costs.false_yes:
            return Rule("always" if costs.miss else "never", method="break-even")
        if self.per_row:
            return Rule("per_row", method="break-even")
        return Rule("threshold", rounded(costs.break_even), "break-even")


@dataclass(frozen=True)
class Tuned:
    """The cheapest threshold on the ranked cases: among the candidates, or among all."""

    ranking: Ranking
    candidates: tuple[float, ...] = ()

    @property
    def picks(self) -> int:
        return len(self.candidates) or _PICKS_IN_TUNING

    def rule(self, costs: Costs) -> Rule:
        sweep = self.ranking.at(self.candidates) if self.candidates else self.ranking.corners
        score = float(sweep.thresholds[sweep.cheapest(costs)])
        return Rule("threshold", score, "tuned") if self.candidates else rule_from(self.ranking, score, "tuned")


@dataclass(frozen=True)
class Corrected:
    """Break-even on the corrected probabilities. It uses every row, where tuning leans on the few near the cut."""

    ranking: Ranking
    correction: Correction
    picks = _PICKS_IN_TUNING

    def rule(self, costs: Costs) -> Rule:
        tuned = Tuned(self.ranking).rule(costs)
        miss, false_yes = costs.miss * self.ranking.yes.mean_stake, costs.false_yes * self.ranking.no.mean_stake
        if self.correction.slope < 0.05 or miss <= 0 or not false_yes:
            return tuned
        stated = self.correction.stated_for(false_yes / (false_yes + miss))
        if not 1e-12 < stated < 1 - 1e-9:
            return tuned
        threshold = float(f"{stated:.3g}") if stated < 0.9 else rounded(1 - float(f"{1 - stated:.2g}"))
        assert tuned.cutoff is not None
        both = self.ranking.at([threshold, tuned.cutoff])
        # Count one more of each mistake than lay between the two thresholds, since more could come.
        misses, alarms = (abs(cell[1] - cell[0]) + 1 for cell in (both.fn, both.fp))
        noise = math.sqrt(self.correction.clump * (misses * miss**2 + alarms * false_yes**2))
        bill, tuned_bill = both.bills(costs)
        is_tuned_cheaper = bill - tuned_bill > _CLEARLY_CHEAPER * noise
        # Honest probabilities come here only when a row's amount is not known beforehand.
        method: Method = "corrected" if self.correction.is_needed else "averaged"
        return tuned if is_tuned_cheaper else Rule("threshold", threshold, method)


def rule_from(ranking: Ranking, score: float, method: Method) -> Rule:
    """Yes from this score on."""
    if score == math.inf:
        return Rule("never", method=method)
    lower = ranking.score_below(score)
    return Rule("always", method=method) if lower is None else Rule("threshold", shortest_between(lower, score), method)


@lru_cache(maxsize=1024)
def shortest_between(lower: float, upper: float) -> float:
    """The shortest decimal between two scores, nearest their middle, so that the printed number gives the counts."""
    low, high = Decimal(repr(lower)), Decimal(repr(upper))
    middle = (low + high) / 2
    first = max(abs(low), abs(high)).adjusted() + 1
    for exponent in range(first, first - 13, -1):
        if low < (candidate := middle.quantize(Decimal(1).scaleb(exponent))) < high:
            return float(candidate) + 0.0
    return upper


@lru_cache(maxsize=1024)
def rounded(threshold: float) -> float:
    return float(round_scores(np.array([threshold], float))[0]) + 0.0
