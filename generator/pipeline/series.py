"""The further analyses of a series: its entities, the replay, the next call, and other definitions of yes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from generator.cases import Cases
from generator.evaluation.analyses.replay import NextCall, Record, Replay, next_call, record
from generator.evaluation.analyses.series import Definition, Entity, Link, correlation, definition, entities
from generator.evaluation.analyses.slices import Slices, by_slice
from generator.evaluation.evaluator import Evaluation
from generator.evaluation.metrics import Matrix
from generator.evaluation.planning import plan
from generator.pipeline.study import Scored

if TYPE_CHECKING:
    from generator.datasets.series.loading import SeriesDataset


@dataclass(frozen=True, eq=False)
class SeriesStudy(Scored):
    dataset: "SeriesDataset"

    @property
    def analyses(self) -> dict[str, Any]:
        names = ("by_entity", "entities", "link", "definitions", "replay", "next_call")
        return super().analyses | {name: getattr(self, name) for name in names}

    @cached_property
    def by_entity(self) -> Slices:
        # A series' values are its subject, so no entity is too small to name.
        questions = self.dataset.questions
        return by_slice(self.losses, questions.entity[self.cases.origin], questions.panel.names, dearest=True)

    @cached_property
    def entities(self) -> list[Entity]:
        questions, panel = self.dataset.questions, self.dataset.questions.panel
        last_seen = questions.period[self.dataset.periods.train].max() + questions.horizon
        seen = np.arange(panel.first, panel.last + 1) <= last_seen
        return entities(self.evaluation, questions.entity[self.cases.origin], panel.names, panel.values, seen)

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
            is_own = value == dataset.level.value
            evaluator = self.evaluator if is_own else plan(dataset.folds_for(value), dataset.scales, self.settings)
            share = float(replace(dataset.level, value=value).is_met(later).mean())
            found.append(definition(evaluator.at(self.costs), value, share))
        return found

    @cached_property
    def walk(self) -> tuple[Replay, Cases]:
        """The forecasts made at each period from its own past, and those that are still open."""
        dataset, questions = self.dataset, self.dataset.questions
        answered, still_open = dataset.forecaster.walk_forward(dataset.replay_start, dataset.level)
        periods = questions.period[answered.origin]
        return Replay(answered, periods, questions.horizon, self.settings, self.costs), still_open

    @cached_property
    def replayed(self) -> Evaluation:
        replay, start = self.walk[0], self.dataset.replay_start
        return replay.evaluated_from(start, self.dataset.questions.blocks(replay.periods[replay.periods >= start]))

    @cached_property
    def replay(self) -> Record | None:
        if self.dataset.config.replay == 0:
            return None
        questions = self.dataset.questions
        periods, steps = np.unique(questions.period[self.replayed.cases.origin], return_inverse=True)
        return record(self.replayed, steps, [questions.panel.calendar.label(period) for period in periods])

    @cached_property
    def next_call(self) -> NextCall | None:
        if self.replay is None:
            return None
        (replay, cases), questions, name = self.walk, self.dataset.questions, self.evaluation.decision.use
        constants = {"always_no": np.zeros(len(cases), bool), "always_yes": np.ones(len(cases), bool)}
        said = (constants | cases.baselines | replay.said_at(questions.panel.last, cases))[name]
        names = [questions.panel.names[code] for code in questions.entity[cases.origin]]
        asked = list(zip(names, questions.value[cases.origin].tolist(), strict=True))
        return next_call(self.replayed, name, said, cases, asked)
