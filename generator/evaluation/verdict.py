"""Is a predictor cheaper than the rules that need no model?"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from generator.evaluation.uncertainty.estimate import TAIL, Estimate

Outcome = Literal["better", "worse", "unclear"]
# A predictor's saving over a rival, with the given chance left in each tail.
SavingOver = Callable[[str, str, float], Estimate]


class Verdict(NamedTuple):
    predictor: str
    against: str
    saving: Estimate
    outcome: Outcome
    # A dearer rival that the predictor has not clearly beaten, though it has beaten the cheapest.
    unbeaten: str | None = None


def judge(
    predictor: str, rivals: list[str], controls: list[str], saving_over: SavingOver, picks: int, options: int
) -> Verdict:
    """`rivals` come cheapest first; "better" must hold against them and against the `controls`.

    `picks` and `options` count what the predictor and the cheapest rival were picked among on these very cases.
    """
    against = rivals[0]
    saving = saving_over(predictor, against, TAIL)
    if saving.number > 0:
        unbeaten = [each for each in (*rivals, *controls) if not saving_over(predictor, each, TAIL / picks).above_zero]
        if not unbeaten:
            return Verdict(predictor, against, saving, "better")
        return Verdict(predictor, against, saving, "unclear", None if against in unbeaten else unbeaten[0])
    # The cheapest of several rivals looks cheaper than it is.
    strictest = saving_over(predictor, against, TAIL / options)
    return Verdict(predictor, against, saving, "worse" if strictest.below_zero else "unclear")
