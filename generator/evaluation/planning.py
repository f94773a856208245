"""Gives each predictor its policy, and decides which cases that may learn from. Prices have no part in it."""

from dataclasses import dataclass

import numpy as np

from generator.cases import Cases, Folds, Scale
from generator.evaluation.correction import fit_correction
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.policies import BreakEven, Corrected, Fixed, Policy, Rule, Tuned, rounded
from generator.evaluation.ranking import Ranking
from generator.splits import cut


@dataclass(frozen=True)
class RuleSettings:
    """The config's `threshold`, `thresholds` and `against`. With no threshold, the default policy applies."""

    threshold: float | str | None = None
    candidates: tuple[float, ...] = ()
    in_use: str | None = None


def plan_log(cases: Cases, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    """Scores every case, unless some threshold has to be learned: then the earlier half does that."""
    whole = Folds(None, cases)
    if all(scale == "answers" for scale in scales.values()) or settings.threshold not in (None, "tuned"):
        return plan(whole, scales, settings)
    halves = plan(cut(cases), scales, settings)
    learns = any(policy.picks for policy in halves.policies.values())
    return halves if learns else Evaluator(whole, halves.policies, settings.in_use)


def plan(folds: Folds, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    is_priced_early = all(map(amounts_known_beforehand, (folds.choosing, folds.reported)))
    policies = {name: _policy(folds.choosing, name, scale, settings, is_priced_early) for name, scale in scales.items()}
    return Evaluator(folds, policies, settings.in_use)


def amounts_known_beforehand(cases: Cases) -> bool:
    """A column such as "loss", filled only where the outcome was yes, would hand a per-row rule the answer."""
    for amount, outcome in ((cases.miss_amount, True), (cases.false_yes_amount, False)):
        if amount is not None:
            elsewhere = amount[cases.actual != outcome]
            if np.isnan(amount).any() or (len(elsewhere) and not elsewhere.any()):
                return False
    return True


def _policy(cases: Cases, name: str, scale: Scale, settings: RuleSettings, is_priced_early: bool) -> Policy:
    if scale == "answers":
        return Fixed(Rule("answers"))
    if isinstance(settings.threshold, float | int):
        return Fixed(Rule("threshold", rounded(settings.threshold), "fixed"))
    break_even = BreakEven(per_row=cases.stake is not None)
    if settings.threshold == "break-even":
        return break_even
    if settings.threshold == "tuned" or settings.candidates or scale == "score":
        return Tuned(Ranking.of(cases, name), settings.candidates)
    correction = fit_correction(cases, name)
    return Corrected(Ranking.of(cases, name), correction) if correction.is_needed or not is_priced_early else break_even
