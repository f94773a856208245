"""A limit on a rule, such as "catch at least 90%", and the thresholds that will keep it on new cases."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from generator.cases import Cases, Flags, Floats
from generator.evaluation.costs import Costs
from generator.evaluation.losses import Answers
from generator.evaluation.metrics import metric
from generator.evaluation.policies import Policy, Rule, Tuned, rule_from
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import Grouping

LimitName = Literal["min_recall", "min_precision", "max_alarm_share", "max_alarms_per_day"]
# The lowest and the highest score from which on a rule may say yes.
Span = tuple[float, float]
# The chance that the chosen threshold breaks the limit on new cases.
RISK = 0.05
_PRECISION_STARTS, _PRECISION_STEPS = 4, 200


@dataclass(frozen=True)
class Limit:
    name: LimitName
    wanted: float
    cases_a_day: float = 1.0

    @property
    def is_floor(self) -> bool:
        return self.name.startswith("min")

    def reached(self, answers: Answers) -> Estimate:
        if self.is_floor:
            return metric(answers.tally, self.name.removeprefix("min_"))
        return ranges.estimate(answers.tally, lambda n, _: self.cases_a_day * (n[1] + n[3]) / n.sum(0))

    def admits(self, value: float) -> bool:
        return value >= self.wanted * (1 - 1e-12) if self.is_floor else value <= self.wanted * (1 + 1e-12)

    def is_kept_by(self, answers: Answers) -> bool:
        counts = answers.matrix
        if self.name == "min_recall" and answers.constant == 0:
            return False
        if not self.is_floor:
            return self.admits(self.cases_a_day * counts.alarms / counts.size)
        among = counts.yeses if self.name == "min_recall" else counts.alarms
        return not among or self.admits(counts.tp / among)

    def at_random(self, cases: Cases) -> Flags | None:
        """A lottery that just keeps the limit. It draws the same share of each outcome, and so has no luck."""
        if self.name == "min_precision" or self._slip >= 1:
            return None
        if cases.pooled and cases.pooled.lottery is not None:
            return cases.pooled.lottery[cases.origin]
        share, said = self.wanted / self.cases_a_day, np.zeros(len(cases), bool)
        for outcome in (False, True):
            rows = np.random.default_rng(0).permutation(np.flatnonzero(cases.actual == outcome))
            counts = cases.counts[rows]
            said[rows] = np.cumsum(counts) - counts / 2 < share * counts.sum()
        return said

    def needed(self, cases: Cases) -> int:
        """How many yeses, cases or right alarms it takes to vouch for any threshold: 29 yeses for a recall of 90%."""
        if self._slip >= 1:
            return 0
        risk = RISK / _PRECISION_STARTS if self.name == "min_precision" else RISK
        return math.ceil(self._clump(cases) * math.log(risk) / math.log1p(-self._slip))

    def safe(self, ranking: Ranking) -> list[Span]:
        """Empty where these cases cannot vouch for any threshold."""
        if self.name == "min_precision":
            return self._precise_enough(ranking)
        cases = ranking.cases
        if self._slip >= 1:
            return [(-math.inf, math.inf)]
        # The order statistic of Neyman-Pearson classification (Tong, Feng and Li, 2018).
        size, clump = cases.yeses if self.name == "min_recall" else cases.size, self._clump(cases)
        slips = bisect_right(range(size), RISK, key=lambda count: self._chance_of(count, size, clump)) - 1
        return [self._allowing(ranking, slips)] if slips >= 0 else []

    def vouches_for(self, said: Flags, cases: Cases) -> bool:
        """For a rule that was not picked by these cases' outcomes, such as a threshold per row."""
        slipped, among = {
            "min_recall": (cases.actual & ~said, cases.yeses),
            "min_precision": (~cases.actual & said, cases.size_of(said)),
        }.get(self.name, (said, cases.size))
        return self._slip >= 1 or self._chance_of(cases.size_of(slipped), among, self._clump(cases)) <= RISK

    def most_careful(self, ranking: Ranking) -> list[Span]:
        """For a round that has too few cases to vouch for any threshold."""
        if self.name == "min_recall" and not ranking.cases.yeses:
            return [(-math.inf, -math.inf)]
        return [(math.inf, math.inf)] if self.name == "min_precision" else [self._allowing(ranking, 0)]

    @property
    def _slip(self) -> float:
        """The largest share that may slip: of yeses missed, of alarms that are false, or of cases that raise one."""
        return 1 - self.wanted if self.is_floor else self.wanted / self.cases_a_day

    def _clump(self, cases: Cases) -> float:
        """A group may slip as one."""
        counted = cases.take(cases.actual) if self.is_floor and cases.groups is not None else cases
        return 1.0 if counted.groups is None else Grouping(counted).typical_size

    def _chance_of(self, slips: float, among: float, clump: float) -> float:
        """Of so few slips or fewer, if their true share were the largest that is allowed."""
        from scipy.special import betainc

        return float(betainc((among - slips) / clump, slips / clump + 1, 1 - self._slip)) if slips < among else 1.0

    def _allowing(self, ranking: Ranking, slips: int) -> Span:
        if self.name == "min_recall":
            return -math.inf, ranking.yes.at_rank(slips)
        scores = ranking.distinct
        sweep = ranking.at(scores)
        lowest = float(np.append(scores[sweep.tp + sweep.fp <= slips], math.inf)[0])
        # Any threshold above the first score that is left out will do.
        return rule_from(ranking, lowest, "limited").threshold or lowest, math.inf

    def _precise_enough(self, ranking: Ranking) -> list[Span]:
        """Precision need not fall steadily, so thresholds are tested in a fixed order (Angelopoulos and others, 2021).

        From each of a few starts, the threshold is lowered until a test fails.
        """
        cases, scores = ranking.cases, ranking.distinct[::-1]
        fewest, most, clump = self.needed(cases), cases.yeses / self.wanted, self._clump(cases)
        if cases.yeses < fewest:
            return []
        sweep = ranking.at(scores)
        alarms = sweep.tp + sweep.fp
        steps = np.unique(np.searchsorted(alarms[:-1], np.geomspace(fewest, most, _PRECISION_STEPS)))
        passes: Flags = np.array([self._chance_of(sweep.fp[at], alarms[at], clump) for at in steps]) <= (
            RISK / _PRECISION_STARTS
        )
        spans = []
        for start in np.unique(np.arange(_PRECISION_STARTS) * len(steps) // _PRECISION_STARTS):
            if run := int(np.argmin(np.append(passes[start:], False))):
                spans.append((float(scores[steps[start + run - 1]]), float(scores[steps[start]])))
        return [*spans, (math.inf, math.inf)] if spans else []


@dataclass(frozen=True)
class Limited:
    """The free policy's rule where that is safe, and otherwise the cheapest safe threshold."""

    free: Policy
    ranking: Ranking
    safe: list[Span]
    limit: Limit

    @property
    def picks(self) -> int:
        return max(self.free.picks, len(self.safe))

    def rule(self, costs: Costs) -> Rule:
        free = self.free.rule(costs)
        if free.cutoff is not None and self._is_safe(np.array([free.cutoff]))[0]:
            return free
        cases, name, scores = self.ranking.cases, self.ranking.predictor, self.ranking.scores
        if free.kind == "per_row" and self.limit.vouches_for(free.says(name, scores, cases, costs), cases):
            return free
        if isinstance(self.free, Tuned) and (safe := self.safe_among(self.free.candidates)):
            return replace(Tuned(self.ranking, safe).rule(costs), method="limited")
        tried = np.unique(self.safe)
        # Where the free threshold came from honest chances, the bill rises steadily with the distance from it.
        if free.method == "tuned" or free.cutoff is None:
            corners = self.ranking.corners.thresholds
            tried = np.union1d(tried, corners[self._is_safe(corners)])
        elif len(self.safe) == 1:
            tried = np.clip([free.cutoff], *self.safe[0])
        score = float(tried[self.ranking.at(tried).cheapest(costs)])
        rule = rule_from(self.ranking, score, "limited")
        # A shorter number lies a little lower. That may not be safe, and below every score it would say yes to all.
        is_fit = rule.threshold is not None and self._is_safe(np.array([rule.threshold]))[0]
        return rule if is_fit or math.isinf(score) else Rule("threshold", score, "limited")

    def safe_among(self, thresholds: tuple[float, ...]) -> tuple[float, ...]:
        # One below every score gives the answers of the lowest score.
        return tuple(np.array(thresholds)[self._is_safe(np.maximum(thresholds, self.ranking.extent[0]))].tolist())

    def _is_safe(self, thresholds: Floats) -> Flags:
        return np.asarray(np.any([(low <= thresholds) & (thresholds <= high) for low, high in self.safe], axis=0))
