"""An evaluated dataset. Figures and results.json both draw on it, so they cannot disagree."""

from dataclasses import dataclass, field
from functools import cached_property

from generator.cases import Cases, Folds, Scale
from generator.datasets.dataset import Dataset
from generator.evaluation import calibration, ranking_metrics
from generator.evaluation.classes import ClassJudgement
from generator.evaluation.estimate import Estimate
from generator.evaluation.losses import Losses
from generator.evaluation.metrics import METRICS, metric
from generator.evaluation.planning import Wishes
from generator.evaluation.prices import Prices
from generator.evaluation.privacy import EXACT, steps_for
from generator.evaluation.ranking import Sweep
from generator.evaluation.rules import Chooser
from generator.evaluation.scoring import Contest, Judgement, PublicContest


@dataclass(eq=False)
class Study:
    """On its own, a dataset with no case to score yet."""

    dataset: Dataset

    def public(self) -> "Study":
        """As a page or a site may show it."""
        return self


@dataclass(eq=False)
class BinaryStudy(Study):
    contest: Contest
    wishes: Wishes
    prices: Prices
    _judgements: dict[Prices, Judgement] = field(default_factory=dict)
    _corrections: dict[str, calibration.Correction] = field(default_factory=dict)
    _metrics: dict[str, dict[str, Estimate]] = field(default_factory=dict)

    def public(self) -> Study:
        steps = steps_for(self.dataset.cases, (self.dataset.hides("cost.false_yes"), self.dataset.hides("cost.miss")))
        if steps == EXACT:
            return self
        return BinaryStudy(self.dataset, PublicContest(self.contest, self.prices, steps), self.wishes, self.prices)

    def at(self, prices: Prices) -> Judgement:
        if prices not in self._judgements:
            self._judgements[prices] = self.contest.at(prices)
        return self._judgements[prices]

    @property
    def judged(self) -> Judgement:
        return self.at(self.prices)

    @property
    def folds(self) -> Folds:
        return self.contest.folds

    @property
    def cases(self) -> Cases:
        return self.folds.reported

    @property
    def chooser(self) -> Chooser:
        return self.contest.choosers[self.judged.chosen]

    @property
    def scale(self) -> Scale:
        return self.chooser.scale

    @cached_property
    def losses(self) -> Losses:
        return self.judged.losses(self.judged.chosen)

    @property
    def stops(self) -> list[Prices]:
        return self.prices.stops(as_multiples=self.cases.stake is not None)

    def metrics(self, name: str) -> dict[str, Estimate]:
        if name not in self._metrics:
            found = {key: metric(self.judged[name].tally, key) for key in METRICS}
            scale, counter = self.dataset.scales.get(name, "answers"), self.contest.counter
            if scale != "answers":
                ranking = self.contest.ranking(name)
                found["roc_auc"] = ranking_metrics.roc_auc(ranking, counter.grouping)
                found["average_precision"] = ranking_metrics.average_precision(ranking, counter.grouping)
            if scale == "probability":
                found["brier"] = calibration.brier(counter, self.contest.ranking(name), name)
                found["log_loss"] = calibration.log_loss(counter, self.contest.ranking(name), name)
            self._metrics[name] = found
        return self._metrics[name]

    def correction(self, name: str) -> calibration.Correction:
        """Fitted to the reported cases: for judging the probabilities, never for choosing a threshold."""
        if name not in self._corrections:
            self._corrections[name] = calibration.fit_correction(self.cases, name)
        return self._corrections[name]

    def thresholds(self, name: str) -> Sweep | None:
        """On the cases that choose: the configured thresholds, else a grid and the chosen one."""
        chooser = self.contest.choosers.get(name)
        if chooser is None or chooser.scale == "answers":
            return None
        return chooser.sweep(chooser.ranking.grid(chooser.scale), self.judged[name].rule.threshold)


@dataclass(eq=False)
class ClassStudy(Study):
    judged: ClassJudgement

    @property
    def folds(self) -> Folds:
        return self.judged.folds

    @property
    def cases(self) -> Cases:
        return self.folds.reported

    @property
    def losses(self) -> Losses:
        return self.judged.best.losses

    def metrics(self, name: str) -> dict[str, Estimate]:
        return self.judged[name].metrics


Scored = BinaryStudy | ClassStudy
