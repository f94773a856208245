"""How scores become yes and no. Yes always means score >= threshold."""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np

from generator.cases import Cases, Flags, Floats, Scale, round_scores
from generator.evaluation.calibration import Correction
from generator.evaluation.prices import Prices
from generator.evaluation.privacy import EXACT, Steps
from generator.evaluation.ranking import Ranking, Sweep

Method = Literal["answers", "fixed", "break-even", "tuned", "corrected"]
# How many standard errors cheaper the tuned threshold must look before it displaces the corrected one.
_CLEARLY_CHEAPER = 3.0


@dataclass(frozen=True)
class Rule:
    kind: Literal["threshold", "per_row", "always", "never", "answers"]
    threshold: float | None = None
    method: Method = field(default="answers", compare=False)

    @property
    def cutoff(self) -> float | None:
        """The threshold, with "always" and "never" at either end of the scale."""
        return {"always": -math.inf, "never": math.inf}.get(self.kind, self.threshold)

    @property
    def can_say(self) -> Flags:
        """Whether it can say no, and whether it can say yes."""
        return np.array([self.kind != "always", self.kind != "never"])

    def apply(self, scores: Floats, cases: Cases, prices: Prices) -> Flags:
        if self.kind == "answers":
            return scores > 0
        if self.cutoff is not None:
            return scores >= self.cutoff
        miss = prices.miss * (1.0 if cases.miss_amount is None else cases.miss_amount)
        false_yes = prices.false_yes * (1.0 if cases.false_yes_amount is None else cases.false_yes_amount)
        # Leaning by less than the last of a score's 12 digits makes a score at break-even a yes.
        return np.asarray((scores * miss >= (1 - scores) * false_yes * (1 - 1e-11)) & (miss > 0))


@dataclass(frozen=True, eq=False)
class Chooser:
    """Picks one predictor's rule at any prices, from the tuning cases alone."""

    cases: Cases
    predictor: str
    scale: Scale
    method: Method
    fixed: float | None = None
    candidates: tuple[float, ...] = ()
    correction: Correction | None = None
    steps: Steps = EXACT

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.cases, self.predictor, self.steps)

    @property
    def learns(self) -> bool:
        return self.method in ("tuned", "corrected")

    def sweep(self, grid: Floats, chosen: float | None) -> Sweep:
        """The counts at the configured thresholds, else on the grid and at the chosen one."""
        return self.ranking.at(list(self.candidates) or np.unique([*grid, *([] if chosen is None else [chosen])]))

    def rule(self, prices: Prices) -> Rule:
        if self.method == "answers":
            return Rule("answers")
        if self.method == "fixed":
            return Rule("threshold", self.fixed, "fixed")
        if self.method == "break-even":
            return break_even(prices, self.cases.stake is not None)
        tuned = cheapest(self.ranking, prices, self.candidates)
        if self.method == "corrected" and self.correction:
            return _corrected(self.ranking, prices, self.correction, tuned)
        return tuned


def break_even(prices: Prices, per_row: bool = False) -> Rule:
    """Say yes when the chance of a miss times its price reaches that of a false alarm (Elkan, 2001)."""
    if not prices.miss or not prices.false_yes:
        return Rule("always" if prices.miss else "never", method="break-even")
    if per_row:
        return Rule("per_row", method="break-even")
    return Rule("threshold", rounded(prices.false_yes / (prices.false_yes + prices.miss)), "break-even")


def cheapest(ranking: Ranking, prices: Prices, candidates: tuple[float, ...] = ()) -> Rule:
    sweep = ranking.at(sorted(candidates)) if candidates else ranking.corners
    score = float(sweep.thresholds[sweep.cheapest(prices)])
    if candidates:
        return Rule("threshold", score, "tuned")
    if math.isinf(score):
        return Rule("never", method="tuned")
    lower = ranking.score_below(score)
    if lower is None:
        return Rule("always", method="tuned")
    return Rule("threshold", shortest_between(lower, score), "tuned")


def shortest_between(lower: float, upper: float) -> float:
    """The shortest decimal between two scores, nearest their middle, so that the printed number gives the counts."""
    low, high = Decimal(repr(lower)), Decimal(repr(upper))
    middle = (low + high) / 2
    first = max(abs(low), abs(high)).adjusted() + 1
    for exponent in range(first, first - 13, -1):
        if low < (candidate := middle.quantize(Decimal(1).scaleb(exponent))) < high:
            return float(candidate) + 0.0
    return upper


def rounded(threshold: float) -> float:
    return float(round_scores(np.array([threshold], float))[0])


def _corrected(ranking: Ranking, prices: Prices, correction: Correction, tuned: Rule) -> Rule:
    """Break-even on the corrected probabilities. It uses every row, where tuning leans on the few near the cut."""
    miss, false_yes = (
        price * (side.stake / side.size if side.size else 1)
        for price, side in ((prices.miss, ranking.yes), (prices.false_yes, ranking.no))
    )
    if correction.slope < 0.05 or not 0 < (chance := false_yes / (false_yes + miss or 1)) < 1:
        return tuned
    stated = correction.stated_for(chance)
    if not 1e-12 < stated < 1 - 1e-9:
        return tuned
    threshold = float(f"{stated:.3g}") if stated < 0.9 else rounded(1 - float(f"{1 - stated:.2g}"))
    assert tuned.cutoff is not None
    both = ranking.at([threshold, tuned.cutoff])
    # One more of each mistake: that none fell between the two thresholds does not mean none could.
    misses, alarms = (abs(np.diff(cell)[0]) + 1 for cell in (both.fn, both.fp))
    noise = math.sqrt(correction.clump * (misses * miss**2 + alarms * false_yes**2))
    if -np.diff(both.cost(prices))[0] > _CLEARLY_CHEAPER * noise:
        return tuned
    return Rule("threshold", threshold, "corrected")
