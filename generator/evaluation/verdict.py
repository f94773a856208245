"""Is a predictor cheaper than the rules that need no model?"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from generator.evaluation.uncertainty.estimate import TAIL, Estimate

Outcome = Literal["better", "worse", "unclear"]
# A predictor's saving over a rival, with the given chance left in each tail.
SavingOver = Callable[[str, str, float], Estimate]


@dataclass(frozen=True)
class Verdict:
    predictor: str
    against: str
    saving: Estimate
    outcome: Outcome
    # A dearer rival that the predictor has not clearly beaten, though it has beaten the cheapest.
    unbeaten: str | None = None
    # By what factor the cases must grow to settle it, should the present gap hold.
    growth_needed: float | None = None


def judge(
    predictor: str, rivals: list[str], controls: list[str], saving_over: SavingOver, picks: int, options: int
) -> Verdict:
    """`rivals` come cheapest first; "better" must hold against them and against the `controls`.

    `picks` and `options` count what the predictor and the cheapest rival were picked among on these very cases.
    """
    against = rivals[0]
    saving = saving_over(predictor, against, TAIL)
    if saving.number > 0:
        strict = {rival: saving_over(predictor, rival, TAIL / picks) for rival in (*rivals, *controls)}
        open_gaps = {rival: gap for rival, gap in strict.items() if not gap.above_zero}
        if not open_gaps:
            return Verdict(predictor, against, saving, "better")
        unbeaten = None if against in open_gaps else next(iter(open_gaps))
        return Verdict(predictor, against, saving, "unclear", unbeaten, _growth(list(open_gaps.values())))
    # The cheapest of several rivals looks cheaper than it is.
    strictest = saving_over(predictor, against, TAIL / options)
    if strictest.below_zero:
        return Verdict(predictor, against, saving, "worse")
    return Verdict(predictor, against, saving, "unclear", None, _growth([strictest.negated()]))


def _growth(gaps: list[Estimate]) -> float | None:
    factors = [
        min((gap.number - gap.low) / gap.number, 1e6) ** 2 if gap.low is not None and gap.number > 0 else math.inf
        for gap in gaps
    ]
    return max(factors) if math.isfinite(max(factors)) else None
