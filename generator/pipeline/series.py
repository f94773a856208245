"""The further analyses of a series: its entities, the replay, the calls, extra series and other definitions of yes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from generator.cases import Codes, Floats, Folds, Scale
from generator.evaluation.analyses.calls import NextCall, lacking, next_call, thresholds_used
from generator.evaluation.analyses.disagreement import Disagreement, disagreement
from generator.evaluation.analyses.replay import Decade, Record, decades, plan_series, record
from generator.evaluation.analyses.series import Definition, Entity, Link, correlation, definition, entities, trends
from generator.evaluation.analyses.slices import Slices, by_slice
from generator.evaluation.analyses.thresholds import shortest_equal
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.metrics import Matrix
from generator.evaluation.planning import RuleSettings
from generator.evaluation.ranking import Ranking
from generator.evaluation.uncertainty.estimate import Estimate
from generator.pipeline.study import Scored
from generator.wording.names import Names
from generator.wording.slugs import slugs

if TYPE_CHECKING:
    from generator.datasets.series.loading import SeriesDataset


@dataclass(frozen=True, eq=False)
class SeriesStudy(Scored):
    dataset: "SeriesDataset"

    @staticmethod
    def plan(folds: Folds, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
        return plan_series(folds, scales, settings)

    @cached_property
    def whole(self) -> Scored:
        """Each forecast counts as it was made at the time, never under today's threshold."""
        return self

    @cached_property
    def names(self) -> Names:
        def shorten(threshold: float, name: str) -> float:
            """A printed threshold must also give the calls."""
            every = (self.cases, self.folds.choosing, self.dataset.forecasts.still_open)
            return shortest_equal(threshold, [Ranking.of(cases, name) for cases in every])

        return replace(super().names, shorten=shorten)

    @property
    def analyses(self) -> dict[str, Any]:
        names = ("by_entity", "entities", "link", "definitions", "replay", "decades", "extras", "next_call")
        return super().analyses | {name: getattr(self, name) for name in names}

    @property
    def own_results(self) -> dict[str, Any]:
        if (found := self.next_call) is None:
            return {}
        calls = [{key: getattr(each, key) for key in ("entity", "period", "chance", "call")} for each in found.calls]
        return {"calls": calls, "call_threshold": found.threshold}

    @cached_property
    def disagreement(self) -> Disagreement | None:
        """A model that the replay followed throughout is no other predictor."""
        found, scores = self.evaluation, self.cases.predictions
        twins = [
            name for name in self.dataset.forecaster.contenders if np.array_equal(scores[name], scores[self.chosen])
        ]
        others = {name: answers for name, answers in found.predictors.items() if name not in twins}
        return disagreement(self.evaluator, replace(found, predictors=others), self.dataset.scales)

    @cached_property
    def slugs(self) -> dict[str, str]:
        """The folder of each entity's page. A single series has no page but the dataset's."""
        names = self.dataset.questions.panel.names
        return slugs(names) if len(names) > 1 else {}

    @cached_property
    def entity_codes(self) -> Codes:
        """For each reported case."""
        return self.dataset.questions.entity[self.cases.origin]

    @cached_property
    def thresholds_used(self) -> Floats:
        return thresholds_used(self.evaluator, self.chosen, self.costs)

    @cached_property
    def by_entity(self) -> Slices:
        # A series' values are its subject, so no entity is too small to name.
        return by_slice(self.losses, self.entity_codes, self.dataset.questions.panel.names, dearest=True)

    @cached_property
    def entities(self) -> list[Entity]:
        questions, panel, cut = self.dataset.questions, self.dataset.questions.panel, self.dataset.cut
        last_seen = None if cut is None else int(questions.period[cut.train].max()) + questions.horizon - panel.first
        if (key := ("trends",)) not in self.unpriced:
            self.unpriced[key] = trends(panel.values, last_seen, panel.calendar.per_year)
        return entities(self.evaluation, self.entity_codes, panel.names, self.unpriced[key])

    @cached_property
    def link(self) -> Link:
        questions, level, pairs = self.dataset.questions, self.dataset.level, self.dataset.questions.answered
        now, later, codes = questions.value[pairs], questions.later[pairs], questions.entity[pairs]
        counts = Matrix.of(np.bincount(level.is_met(later) * 2 + level.is_met(now), minlength=4))
        return Link(correlation(now, later, questions.blocks(questions.period[pairs]), codes), counts, len(set(codes)))

    @cached_property
    def definitions(self) -> list[Definition]:
        """Each definition of yes is trained, chosen and scored afresh."""
        dataset, found = self.dataset, []
        later = dataset.questions.later[dataset.questions.answered]
        for value in sorted({dataset.level.value, *dataset.config.also_try}):
            level = dataset.level._replace(value=value)
            evaluation = self.evaluation if level == dataset.level else self._evaluated(dataset.folds_at(level))
            found.append(definition(evaluation, value, float(level.is_met(later).mean())))
        return found

    @cached_property
    def extras(self) -> dict[str, Estimate]:
        """What each extra series saved: the bill when everything is done again without it, less the bill with it."""
        own, found = self.evaluation.best, {}
        for name in self.dataset.config.extra:
            without = replace(self._evaluated(self.dataset.folds_without(name)).best, tallier=own.tallier)
            found[name] = own.saving(without, self.costs)
        return found

    @cached_property
    def replayer(self) -> Evaluator:
        """With no cut, the replay is the evaluation. With one, it is a further check on the model of the verdict."""
        if self.dataset.cut is None:
            return self.evaluator
        return replace(self.plan(self.dataset.replay.folds, self.dataset.scales, self.settings), given=self.chosen)

    @property
    def replayed(self) -> Evaluation:
        return self.replayer.at(self.costs)

    @cached_property
    def replay(self) -> Record | None:
        if self.dataset.config.replay == 0:
            return None
        questions, origins = self.dataset.questions, self.replayed.cases.origin
        periods, firsts, steps = np.unique(questions.period[origins], return_index=True, return_inverse=True)
        labels = [questions.panel.calendar.label(period) for period in periods]
        models = [self.model_behind(origin) for origin in origins[firsts]]
        thresholds = thresholds_used(self.replayer, self.chosen, self.costs)[firsts].tolist()
        return record(self.replayed, steps, labels, models, thresholds)

    @cached_property
    def decades(self) -> list[Decade]:
        return decades(self.evaluation)

    @cached_property
    def next_call(self) -> NextCall | None:
        if self.dataset.config.replay == 0:
            return None
        dataset, questions, still_open = self.dataset, self.dataset.questions, self.dataset.forecasts.still_open
        asked = [
            (questions.entity_name(origin), float(questions.value[origin]), questions.target(questions.period[origin]))
            for origin in still_open.origin
        ]
        judged = questions.answered & (questions.period >= dataset.first_judged)
        blocks = len(np.unique(questions.blocks(questions.period[judged])))
        lacks = lacking(dataset.level.is_met(questions.later[judged]), blocks)
        return next_call(self.evaluation, still_open, asked, questions.target(questions.now), lacks)

    def model_behind(self, origin: int) -> str:
        """The model that gave the chosen predictor's chance for this question."""
        followed = self.dataset.forecasts.followed
        return followed[origin] if followed else self.chosen

    def _evaluated(self, folds: Folds) -> Evaluation:
        return self.plan(folds, self.dataset.scales, self.settings).at(self.costs)
