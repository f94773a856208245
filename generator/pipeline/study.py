"""An evaluated dataset. Figures and results.json both draw on it, so they cannot disagree."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from generator.cases import Cases, Folds, Scale
from generator.config.prices import Cost
from generator.datasets.dataset import Dataset
from generator.evaluation import planning, ranking_metrics
from generator.evaluation.analyses.calibration import Calibration, Faults, calibration, faults
from generator.evaluation.analyses.classes import ByClass, by_class
from generator.evaluation.analyses.curves import Curves, DecisionCurve, curves, decision_curve
from generator.evaluation.analyses.disagreement import Disagreement, disagreement
from generator.evaluation.analyses.drift import Periods, Timeline, over_time, periods
from generator.evaluation.analyses.lately import Lately, lately
from generator.evaluation.analyses.mistakes import Evidence, Mistake, examples
from generator.evaluation.analyses.other_rules import LimitKept, limit_kept
from generator.evaluation.analyses.prices import PriceMap, price_map
from generator.evaluation.analyses.scores import Spread, near_threshold, spread
from generator.evaluation.analyses.slices import Slices
from generator.evaluation.analyses.thresholds import Thresholds, full_sweep, shortest_equal, thresholds
from generator.evaluation.analyses.yes_share import YesShare, yes_share
from generator.evaluation.class_metrics import class_metrics
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation, retuned
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.losses import Losses
from generator.evaluation.metrics import METRICS, metric
from generator.evaluation.planning import RuleSettings
from generator.evaluation.policies import Fixed, Policy
from generator.evaluation.privacy import EXACT, rounded_to, steps_for
from generator.evaluation.ranking import AtThreshold, Ranking
from generator.evaluation.uncertainty.estimate import Estimate
from generator.evaluation.uncertainty.tally import sums
from generator.pipeline.slicing import sliced
from generator.wording.names import Names
from generator.wording.words import Words


@dataclass(frozen=True, eq=False)
class Study:
    """On its own, a dataset with no case to score yet."""

    dataset: Dataset

    @cached_property
    def words(self) -> Words:
        return Words.of(self.dataset)

    def public(self) -> Self:
        """As a page or a site may show it."""
        return self


@dataclass(frozen=True, eq=False)
class Scored(Study):
    """Each analysis is of the chosen predictor at the stated prices, and is None where the data cannot support it."""

    evaluator: Evaluator
    costs: Costs
    settings: RuleSettings
    # What no price changes. A copy of the study at other prices shares it.
    unpriced: dict[tuple[object, ...], Any] = field(default_factory=dict)
    _metrics: dict[str, dict[str, Estimate]] = field(default_factory=dict, init=False)

    @staticmethod
    def plan(folds: Folds, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
        """The evaluator for a dataset that brings its own folds."""
        return planning.plan(folds, scales, settings)

    @property
    def own_results(self) -> dict[str, Any]:
        """The top-level keys that this kind adds to results.json."""
        return {}

    def public(self) -> Self:
        hidden = self.dataset.hidden_prices
        steps = steps_for(self.dataset.cases, (bool(hidden("false_yes")), bool(hidden("miss"))))
        return self if steps == EXACT else replace(self, evaluator=self.evaluator.public(self.costs, steps))

    @property
    def evaluation(self) -> Evaluation:
        return self.evaluator.at(self.costs)

    @property
    def folds(self) -> Folds:
        return self.evaluator.folds

    @property
    def cases(self) -> Cases:
        return self.folds.reported

    @property
    def chosen(self) -> str:
        return self.evaluation.chosen

    @property
    def scale(self) -> Scale:
        return self.dataset.scales[self.chosen]

    @property
    def ranking(self) -> Ranking:
        return self.evaluator.ranking(self.chosen)

    @cached_property
    def losses(self) -> Losses:
        return self.evaluation.losses(self.chosen)

    @cached_property
    def whole(self) -> "Scored":
        """The recommended rules on every row that has a prediction, for all that involves no choice."""
        is_log = self.dataset.config.kind in ("log", "classes")
        if not (self.folds.rounds or (is_log and self.cases.size < self.dataset.cases.size)):
            return self
        return self._with_these_rules(self.dataset.cases if is_log else self.cases)

    @cached_property
    def with_chances(self) -> "Scored":
        """`whole`, less the rows that say a plain yes or no among chances."""
        chances = self.whole.cases.with_chances
        return self._with_these_rules(chances) if 0 < len(chances) < len(self.whole.cases) else self.whole

    def _with_these_rules(self, cases: Cases) -> "Scored":
        rules: dict[str, Policy] = {name: Fixed(each.rule) for name, each in self.evaluation.predictors.items()}
        evaluator = Evaluator(Folds(None, cases), rules, steps=self.evaluator.steps, given=self.chosen)
        return _OnGivenCases(self.dataset, evaluator, self.costs, self.settings, self.unpriced)

    @cached_property
    def names(self) -> Names:
        def shorten(threshold: float, name: str) -> float:
            rankings = [self.evaluator.ranking(name, choosing) for choosing in (False, True)]
            rankings.append(self.whole.evaluator.ranking(name))
            # People give their chances in whole per cent.
            whole = round(threshold, 2) if self.words.is_personal else threshold
            sweeps = [ranking.at([whole, threshold]) for ranking in rankings]
            is_same = all(len(set((sweep.tp + sweep.fp).tolist())) == 1 for sweep in sweeps)
            return shortest_equal(whole if is_same else threshold, rankings)

        in_use, cheapest = self.evaluation.in_use, next(iter(self.evaluation.baselines.values()))
        rules = {name: self.evaluation[name].rule for name in self.settings.own if name == in_use}
        running = {name: rule.threshold or 0.0 for name, rule in rules.items() if rule.method == "fixed"}
        return Names(self.dataset, self.words, cheapest.rule.answer, shorten, running)

    def metrics(self, name: str) -> dict[str, Estimate]:
        if name not in self._metrics:
            answers = self.evaluation[name]
            if self.cases.is_yes_no:
                self._metrics[name] = {key: metric(answers.tally, key) for key in METRICS} | self.score_metrics(name)
            else:
                self._metrics[name] = class_metrics(answers)
        return dict(self._metrics[name])

    def score_metrics(self, name: str) -> dict[str, Estimate]:
        """They need no threshold, so only an author's test period limits the rows that they count."""
        if (scale := self.dataset.scales.get(name, "answers")) == "answers":
            return {}
        if self.whole is not self and not getattr(self.dataset.config, "test_from", None):
            return self.whole.score_metrics(name)
        if (key := ("scores", name, self.cases, self.folds.overlap)) not in self.unpriced:
            ranking, tallier = self.evaluator.ranking(name), self.evaluator.tallier
            found = {
                "roc_auc": ranking_metrics.roc_auc(ranking, tallier.grouping),
                "average_precision": ranking_metrics.average_precision(ranking, tallier.grouping),
            }
            if scale == "probability" and self.cases.is_plain is not None and self.with_chances is not self.whole:
                found |= {each: self.with_chances.score_metrics(name)[each] for each in ("brier", "log_loss")}
            elif scale == "probability":
                found["brier"] = ranking_metrics.brier(tallier, ranking)
                found["log_loss"] = ranking_metrics.log_loss(tallier, ranking)
            self.unpriced[key] = found
        return dict(self.unpriced[key])

    def faults(self, name: str) -> Faults:
        if (key := ("faults", name, self.with_chances.cases)) not in self.unpriced:
            self.unpriced[key] = faults(self.with_chances.cases, name)
        return Faults(*self.unpriced[key])

    def sweep(self, name: str) -> list[AtThreshold]:
        """On the cases for choosing: the configured thresholds, else a grid and the chosen one."""
        if (scale := self.dataset.scales.get(name, "answers")) == "answers":
            return []
        ranking, chosen = self.evaluator.ranking(name, choosing=True), self.evaluation[name].rule.threshold
        return full_sweep(ranking, scale, self.settings.candidates_of(name), chosen).priced(self.costs)

    def mistakes(self, outcome: bool | None) -> list[Mistake]:
        """Among the cases with this outcome, or among all. They are single rows, so results.json leaves them out."""
        rows = self.single_rows
        dataset, actual = rows.dataset, rows.cases.actual
        if not len(actual):
            return []
        wrong = (rows.evaluation.best.said != actual) & (outcome is None or actual == outcome)
        threshold, near = self.evaluation.best.rule.threshold, None
        if threshold is not None:
            near = near_threshold(replace(self.ranking, scores=rows.ranking.scores), self.scale, threshold)
        evidence = Evidence(dataset.cases.actual, dataset.inputs, dataset.gaps)
        return examples(rows.evaluation, wrong, evidence, near)

    @cached_property
    def single_rows(self) -> "Scored":
        """Where the mistakes are found. Of a counted log, only the dearest came back as rows."""
        if (counted := self.dataset.counted) is None:
            return self
        return replace(self._with_these_rules(counted.examples.cases), dataset=counted.examples)

    @property
    def analyses(self) -> dict[str, Any]:
        scored = ("by_class", "disagreement", "slices", "over_time", "price_map", "yes_share", "thresholds")
        of_every_row = {name: getattr(self.whole, name) for name in ("spread", "curves", "decision_curve")}
        of_chances = {"calibration": self.with_chances.calibration}
        return {name: getattr(self, name) for name in scored} | of_every_row | of_chances

    @cached_property
    def by_class(self) -> ByClass:
        return by_class(self.evaluation, self.metrics(self.chosen))

    @cached_property
    def disagreement(self) -> Disagreement | None:
        return disagreement(self.evaluator, self.evaluation, self.dataset.scales)

    @cached_property
    def slices(self) -> dict[str, Slices]:
        names = self.dataset.slice_columns
        return {name: sliced(self.dataset, self._by(name).losses(self.chosen), name) for name in names}

    @cached_property
    def dated(self) -> Evaluation:
        """The evaluation, on cases that have their days."""
        return self._by(None)

    def _by(self, column: str | None) -> Evaluation:
        counted = self.dataset.counted
        if counted is None or column not in counted.recounts:
            return self.evaluation
        return self.evaluation.recounted(*counted.recounts[column], self.chosen)

    @cached_property
    def over_time(self) -> Timeline | None:
        return over_time(self.dated.losses(self.chosen), self._periods)

    @cached_property
    def _periods(self) -> Periods | None:
        return periods(self.dated.cases, self.dataset.series.period if self.dataset.series else "day")

    @cached_property
    def lately(self) -> Lately | None:
        config = self.dataset.config
        # A series' latest period is one shock, which no test can tell from a lasting change.
        return None if config.kind == "series" else lately(self.dated, self._periods, config.recent)

    @cached_property
    def before_lately(self) -> Evaluation:
        """On the cases before that stretch."""
        assert self.lately
        return self.dated.on(~self.lately.is_recent, self.lately.predictor)

    @property
    def has_stopped_paying(self) -> bool:
        return self.lately is not None and self.lately.has_stopped_paying

    @property
    def advised(self) -> str:
        """The predictor or baseline that the brief leads with."""
        return (self.lately.recent if self.lately and self.has_stopped_paying else self.evaluation).decision.use

    @cached_property
    def limit_kept(self) -> LimitKept | None:
        if (limit := self.settings.limit) is None:
            return None
        name = self.evaluation.shown
        # Without the limit, the advice for a predictor that runs at a fixed threshold would be to retune it.
        unbound = retuned(name) if retuned(name) in self.dataset.scales else name
        free = self.replanned(unbound, replace(self.settings, limit=None))[unbound]
        return limit_kept(limit, self.evaluation, name, free)

    def is_retuned(self, name: str) -> bool:
        """Whether a log's predictor got a threshold from us, where the author did not say which it has."""
        is_open = self.settings.threshold_of(name) is None and self.dataset.scales[name] != "answers"
        return is_open and not self.dataset.models

    def replanned(self, name: str, settings: RuleSettings) -> Evaluation:
        """One predictor under other settings. It is scored on the same cases, unless it needs some to choose on."""
        scales, settings = {name: self.dataset.scales[name]}, replace(settings, in_use=None)
        if self.folds.is_held_out or self.folds.test is None:
            evaluator = planning.plan(self.folds, scales, settings)
        else:
            evaluator = planning.plan_log(self.cases, scales, settings)
        return replace(evaluator, steps=self.evaluator.steps).at(self.costs)

    @cached_property
    def perfect_bill(self) -> float | None:
        """What even perfect answers would cost, where right answers have a price."""
        cost, cases = self.dataset.config.cost, self.cases
        sides = [cost.side("false_yes"), cost.side("miss")] if isinstance(cost, Cost) else []
        if not any(side.has_right_price for side in sides):
            return None
        total = sides[0].right_number * (cases.size - cases.yeses) + sides[1].right_number * cases.yeses
        if cases.right_amount is None:
            return total
        # On a site it is rounded where the bills are.
        amounts = sums(cases.actual, cases.times_count(cases.right_amount), 2)
        return total + float(rounded_to(amounts, np.array(self.evaluation.best.tallier.steps)).sum())

    @property
    def is_worsening(self) -> bool:
        return self.has_stopped_paying or (self.over_time is not None and self.over_time.trend == "rising")

    @cached_property
    def price_map(self) -> PriceMap | None:
        return price_map(self.evaluator, self.costs) if self.cases.is_yes_no else None

    @cached_property
    def yes_share(self) -> YesShare | None:
        return yes_share(self.evaluation) if self.dataset.config.kind == "log" else None

    @cached_property
    def thresholds(self) -> Thresholds | None:
        if self.scale == "answers":
            return None
        return thresholds(self.evaluator, self.evaluation, self.scale, self.settings.candidates_of(self.chosen))

    @cached_property
    def spread(self) -> Spread | None:
        return None if self.scale == "answers" else spread(self.ranking, self.evaluation, self.scale)

    @cached_property
    def calibration(self) -> Calibration | None:
        if self.scale != "probability":
            return None
        return calibration(self.evaluator, self.evaluation, self.score_metrics(self.chosen)["brier"].number)

    @cached_property
    def curves(self) -> Curves | None:
        if self.thresholds is None or not self.cases.rarer:
            return None
        return curves(self.ranking, self.evaluation, [row.threshold for row in self.thresholds.listed])

    @cached_property
    def decision_curve(self) -> DecisionCurve | None:
        is_possible = self.scale == "probability" and self.cases.rarer
        return decision_curve(self.ranking, self.evaluation) if is_possible else None


class _OnGivenCases(Scored):
    @cached_property
    def whole(self) -> Scored:
        return self
