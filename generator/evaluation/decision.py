"""What to do today: the option with the lowest expected bill, how sure that is, and what the doubt costs."""

from typing import NamedTuple

import numpy as np

from generator.cases import Floats

# Below this chance of beating the runner-up, or this share of the bill at stake, the choice hardly matters.
_TOSS_UP, _SMALL_STAKE = 0.6, 0.05
# More rows are worth having while certainty would save this share of the bill.
_WORTH_KNOWING = 0.02
FEW_CASES = 15


class Decision(NamedTuple):
    use: str
    # The chance that no other option is cheaper.
    chance: float
    # The expected bill over that of whichever option is truly cheapest: all that certainty could save.
    regret: float
    runner_up: str
    # The most that the choice between the two is likely to matter, 19 times in 20.
    at_stake: float
    is_near_tie: bool
    wants_more_rows: bool


def decide(bills: dict[str, Floats], expected: dict[str, float], cases: int) -> Decision:
    """`bills` holds paired draws of every option's bill. `expected` holds those on offer, the simplest first."""
    on_offer = sorted(expected, key=lambda name: float(f"{expected[name]:.12g}"))
    # Among classes, one constant answer may be all that is on offer. The next constant is then its rival.
    # Under a limit, nothing else may be left.
    use, runner_up, *_ = *dict.fromkeys([*on_offer, *bills]), on_offer[0]
    excess = bills[use] - np.min(list(bills.values()), axis=0)
    lead, bill = bills[runner_up] - bills[use], abs(float(bills[use].mean()))
    chance, regret = float(np.mean(excess <= 1e-9 * bill)), float(excess.mean())
    at_stake = float(np.quantile(np.abs(lead), 0.95))
    is_near_tie = np.mean(lead > 0) < _TOSS_UP or (at_stake <= _SMALL_STAKE * bill and chance < 0.95)
    if at_stake and cases < FEW_CASES:
        # On a handful of cases the draws are mostly assumption. Laplace's rule for an unbroken run bounds the chance.
        chance = min(chance, (cases + 1) / (cases + 2))
    wants_more_rows = regret > _WORTH_KNOWING * bill or cases < FEW_CASES
    return Decision(use, chance, regret, runner_up, at_stake, bool(is_near_tie) and runner_up != use, wants_more_rows)
