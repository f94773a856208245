"""Gives each predictor its policy, and decides which cases that may learn from. Prices have no part in it."""

from dataclasses import dataclass, field

from generator.cases import Cases, Folds, Scale, is_known_beforehand
from generator.evaluation.correction import fit_correction
from generator.evaluation.evaluation import retuned
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.limits import Limit, Limited
from generator.evaluation.policies import BreakEven, Corrected, Fixed, Policy, Rule, Tuned, rounded
from generator.evaluation.ranking import Ranking
from generator.splits import cut, in_rounds

# Half of a longer log is ample for choosing, and so is the other half for scoring.
LONG_LOG = 10_000
_ROUNDS = 10


@dataclass(frozen=True)
class RuleSettings:
    """The config's `threshold`, `thresholds` and `against`. With no threshold, the default policy applies."""

    threshold: float | str | None = None
    candidates: tuple[float, ...] = ()
    in_use: str | None = None
    # The thresholds of predictors that have their own.
    own: dict[str, float | str] = field(default_factory=dict)
    limit: Limit | None = None
    own_candidates: dict[str, tuple[float, ...]] = field(default_factory=dict)

    def candidates_of(self, name: str) -> tuple[float, ...]:
        # The predictor in use, retuned, has the same scores as it.
        column = self.in_use if self.in_use and name == retuned(self.in_use) else name
        return self.own_candidates.get(column, self.candidates)

    def threshold_of(self, name: str) -> float | str | None:
        return self.own.get(name, self.threshold)

    def may_learn(self, scales: dict[str, Scale]) -> bool:
        """Whether a predictor's rule could depend on the outcomes."""
        free = (None, "tuned", "break-even") if self.limit else (None, "tuned")
        return any(scale != "answers" and self.threshold_of(name) in free for name, scale in scales.items())


def plan_log(cases: Cases, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    """Scores every case. A threshold that has to be learned is learned in rounds, or on half of a long log."""
    whole = Folds(None, cases)
    if not settings.may_learn(scales):
        return plan(whole, scales, settings)
    is_long = cases.size > LONG_LOG or cases.pooled is not None
    first = plan(cut(cases) if is_long else whole, scales, settings)
    if not any(policy.picks for policy in first.policies.values()):
        return Evaluator(whole, first.policies, settings.in_use, limit=settings.limit)
    return first if is_long else plan(in_rounds(cases, _ROUNDS), scales, settings)


def plan(folds: Folds, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    is_priced_early = all(map(amounts_known_beforehand, (folds.choosing, folds.reported)))
    final = {name: _policy(folds.choosing, name, scale, settings, is_priced_early) for name, scale in scales.items()}

    def in_a_round(cases: Cases, name: str) -> Policy:
        # A threshold per row saves money with no skill. No round may earn that for a rule with one threshold.
        free = policy.free if isinstance(policy := final[name], Limited) else policy
        has_one_threshold = cases.stake is not None and free.picks > 0
        return _policy(cases, name, scales[name], settings, is_priced_early and not has_one_threshold)

    by_round = tuple({name: in_a_round(each.choosing, name) for name in scales} for each in folds.rounds)
    return Evaluator(folds, final, settings.in_use, by_round, limit=settings.limit)


def amounts_known_beforehand(cases: Cases) -> bool:
    sides = ((cases.miss_amount, cases.actual), (cases.false_yes_amount, ~cases.actual))
    return all(amount is None or is_known_beforehand(amount, own, cases.count) for amount, own in sides)


def _policy(cases: Cases, name: str, scale: Scale, settings: RuleSettings, may_go_by_row: bool) -> Policy:
    free = _free_policy(cases, name, scale, settings, may_go_by_row)
    if settings.limit is None or isinstance(free, Fixed):
        return free
    ranking = Ranking.of(cases, name)
    return Limited(free, ranking, settings.limit.safe(ranking) or settings.limit.most_careful(ranking), settings.limit)


def _free_policy(cases: Cases, name: str, scale: Scale, settings: RuleSettings, may_go_by_row: bool) -> Policy:
    if scale == "answers":
        # A predictor among classes may give a probability for each in place of one answer.
        return Fixed(Rule("cheapest" if cases.predictions[name].ndim == 2 else "answers"))
    threshold = settings.threshold_of(name)
    if isinstance(threshold, float | int):
        return Fixed(Rule("threshold", rounded(threshold), "fixed"))
    break_even = BreakEven(per_row=cases.stake is not None)
    if threshold == "break-even":
        return break_even
    if threshold == "tuned" or settings.candidates_of(name) or scale == "score":
        return Tuned(Ranking.of(cases, name), settings.candidates_of(name))
    if not len(chances := cases.with_chances):
        return BreakEven()
    correction = fit_correction(chances, name)
    return Corrected(Ranking.of(cases, name), correction) if correction.is_needed or not may_go_by_row else break_even
