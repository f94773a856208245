"""A series' forecasts: by models that are trained once before a cut, or again and again in the replay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from generator.cases import Cases, Flags, Floats, Folds, Level, Round
from generator.config.schema import Model
from generator.datasets.fitting import Fit
from generator.datasets.series.extras import extra_of
from generator.datasets.series.questions import Questions
from generator.evaluation.analyses.replay import BEST_SO_FAR, best_so_far

# The longer the past, the less one more period adds to it. So the wait between two steps grows by a period for every
# so many that have passed: slowly for choices and logistic regressions, and faster for trees, which are slow to fit.
_PATIENCE, _PATIENCE_WITH_TREES = 100, 10


@dataclass(frozen=True, eq=False)
class Cut:
    train: Flags
    validation: Flags
    test: Flags | None


@dataclass(frozen=True)
class Forecasts:
    folds: Folds
    # Each entity's latest question, which has no answer yet.
    still_open: Cases
    # For each question, the model that BEST_SO_FAR followed. Empty where there is no such predictor.
    followed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Forecaster:
    questions: Questions
    models: dict[str, Model]
    seed: int
    level: Level
    # The models that BEST_SO_FAR picks among, if there is such a predictor.
    contenders: list[str]
    # Copies of a forecaster share this, so that a model that they have in common is trained once.
    _found: dict[tuple[str, Level, Cut | None], Floats] = field(default_factory=dict)

    def after(self, cut: Cut) -> Forecasts:
        """From one fit of each model, which also makes the calls: what was tested is what is used."""
        scores = {name: self._every_score(name, cut) for name in self.models}
        test = None if cut.test is None else self._cases(cut.test, scores)
        folds = Folds(self._cases(cut.validation, scores), test, self._cases(cut.train, {}), "time")
        return Forecasts(folds, self._cases(self.questions.still_open, scores))

    def replayed_from(self, start: int) -> Forecasts:
        """Every step forecasts from its own past. Those before `start` only give later ones a record to choose on."""
        questions, scores = self.questions, {name: self._every_score(name, None) for name in self.models}
        is_forecast = questions.answered & (questions.period >= questions.first_forecast)
        is_scored, steps = is_forecast & (questions.period >= start), self._steps(_PATIENCE)
        step_of = np.searchsorted(steps, questions.period, "right") - 1
        # Questions are in order of time, so what a step knows of the record is always the first so many cases of it.
        known = np.searchsorted(questions.period[is_forecast] + questions.horizon, steps, "right")
        followed: list[str] = []
        if self.contenders:
            picks = best_so_far(self._cases(is_forecast, scores), self.contenders, known)[step_of]
            scores = {
                BEST_SO_FAR: np.array([scores[name] for name in self.contenders])[picks, np.arange(len(picks))]
            } | scores
            followed = [self.contenders[pick] for pick in picks]
        record = self._cases(is_forecast, scores)
        rounds = [
            Round(_first(record, known[step]), np.flatnonzero(step_of[is_scored] == step))
            for step in np.unique(step_of[is_scored])
        ]
        last_step = max((step for step in steps if step <= questions.now), default=steps[0])
        folds = Folds(
            self._cases(is_forecast & ~is_scored, scores),
            self._cases(is_scored, scores),
            self._cases(questions.answered & ~is_forecast, {}),
            "time",
            rounds=tuple(rounds),
            final=self._cases(is_forecast & questions.settled_by(last_step), scores),
        )
        return Forecasts(folds, self._cases(questions.still_open, scores), followed)

    def _every_score(self, name: str, cut: Cut | None) -> Floats:
        """For each question; NaN for those that were only learned from. With no cut, from the replay."""
        if (key := (repr(self.models[name]), self.level, cut)) not in self._found:
            scores = np.full(len(self.questions.period), np.nan)
            for seen, asked in [(cut.train, ~cut.train)] if cut else self._walk(name):
                scores[asked] = self._scores(name, seen, asked)
            self._found[key] = scores
        return self._found[key]

    def _walk(self, name: str) -> Iterator[tuple[Flags, Flags]]:
        """The questions that each step learns from, and those that it forecasts."""
        questions = self.questions
        steps = self._steps(_PATIENCE if self.models[name].type == "logistic" else _PATIENCE_WITH_TREES)
        for step, following in pairwise([*steps, questions.panel.last + 1]):
            yield questions.settled_by(step), (questions.period >= step) & (questions.period < following)

    def _steps(self, patience: int) -> list[int]:
        """They are counted from the start of the series, so that new values move none of them."""
        questions, steps = self.questions, []
        # They are at least a horizon apart, or a year if that is less.
        shortest, step = min(questions.horizon, questions.panel.calendar.per_year), questions.first_forecast
        while step <= questions.panel.last:
            steps.append(step)
            step += max(shortest, 1 + (step - steps[0]) // patience)
        return steps

    def _scores(self, name: str, seen: Flags, asked: Flags) -> Floats:
        questions, model = self.questions, self.models[name]
        values, actual = questions.features(model.features), self.level.is_met(questions.later[seen])
        has_gaps = any(extra_of(feature) in questions.extras for feature in model.features)
        is_text = [False for _ in model.features] if has_gaps else []
        return Fit(name, model, self.seed, values, seen, actual, is_text).scores(values[asked])

    def _cases(self, which: Flags, scores: dict[str, Floats]) -> Cases:
        return self.questions.cases(which, self.level, {name: each[which] for name, each in scores.items()})


def _first(cases: Cases, count: int) -> Cases:
    """As views, since there is one for every round."""
    predictions = {name: scores[:count] for name, scores in cases.predictions.items()}
    return Cases(cases.actual[:count], predictions, cases.origin[:count])
