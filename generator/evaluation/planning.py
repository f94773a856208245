"""Gives each predictor its policy, and decides which cases that may learn from. Prices have no part in it."""

import math
from dataclasses import dataclass

from generator.cases import Cases, Folds, Scale
from generator.evaluation.correction import fit_correction
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.policies import BreakEven, Corrected, Fixed, Policy, Rule, Tuned, rounded
from generator.evaluation.ranking import Ranking
from generator.splits import cut, in_rounds

# Half of a longer log is ample for choosing, and so is the other half for scoring.
_LONG_LOG = 10_000
_ROUNDS = 10
_STRAY_BLANKS = 0.02


@dataclass(frozen=True)
class RuleSettings:
    """The config's `threshold`, `thresholds` and `against`. With no threshold, the default policy applies."""

    threshold: float | str | None = None
    candidates: tuple[float, ...] = ()
    in_use: str | None = None


def plan_log(cases: Cases, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    """Scores every case. A threshold that has to be learned is learned in rounds, or on half of a long log."""
    whole = Folds(None, cases)
    if all(scale == "answers" for scale in scales.values()) or settings.threshold not in (None, "tuned"):
        return plan(whole, scales, settings)
    is_long = cases.size > _LONG_LOG
    first = plan(cut(cases) if is_long else whole, scales, settings)
    if not any(policy.picks for policy in first.policies.values()):
        return Evaluator(whole, first.policies, settings.in_use)
    return first if is_long else plan(in_rounds(cases, _ROUNDS), scales, settings)


def plan(folds: Folds, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    is_priced_early = all(map(amounts_known_beforehand, (folds.choosing, folds.reported)))
    final = {name: _policy(folds.choosing, name, scale, settings, is_priced_early) for name, scale in scales.items()}

    def in_a_round(cases: Cases, name: str) -> Policy:
        # A threshold per row saves money with no skill. No round may earn that for a rule with one threshold.
        has_one_threshold = cases.stake is not None and final[name].picks > 0
        return _policy(cases, name, scales[name], settings, is_priced_early and not has_one_threshold)

    by_round = tuple({name: in_a_round(each.choosing, name) for name in scales} for each in folds.rounds)
    return Evaluator(folds, final, settings.in_use, by_round)


def amounts_known_beforehand(cases: Cases) -> bool:
    """A column such as "loss", filled only where the outcome was yes, would hand a per-row rule the answer."""
    for amount, outcome in ((cases.miss_amount, True), (cases.false_yes_amount, False)):
        own = cases.actual == outcome
        if amount is not None and not own.all():
            usual = cases.size_of(own & (amount == 0)) / max(cases.size_of(own), 1)
            others, lacking = cases.size_of(~own), cases.size_of(~own & ~(amount > 0))
            # Allow for the chance that more of them are 0 than among the others, and for a few stray blanks.
            allowed = others * usual + 3 * math.sqrt(others * usual * (1 - usual)) + max(2, others * _STRAY_BLANKS)
            if lacking == others or lacking > allowed:
                return False
    return True


def _policy(cases: Cases, name: str, scale: Scale, settings: RuleSettings, may_go_by_row: bool) -> Policy:
    if scale == "answers":
        return Fixed(Rule("answers"))
    if isinstance(settings.threshold, float | int):
        return Fixed(Rule("threshold", rounded(settings.threshold), "fixed"))
    break_even = BreakEven(per_row=cases.stake is not None)
    if settings.threshold == "break-even":
        return break_even
    if settings.threshold == "tuned" or settings.candidates or scale == "score":
        return Tuned(Ranking.of(cases, name), settings.candidates)
    if not len(cases):
        return BreakEven()
    correction = fit_correction(cases, name)
    return Corrected(Ranking.of(cases, name), correction) if correction.is_needed or not may_go_by_row else break_even
