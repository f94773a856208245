"""Trains a table's models, so that every case is scored by a model that never saw it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from generator.cases import Cases, Codes, Floats, Folds, Round
from generator.config.schema import Model
from generator.datasets.features import Feature
from generator.datasets.fitting import Asked, Fit, scores_of
from generator.splits import dealt, overlap

# Three parts take a third of the time of five, and a long table loses little by them.
_PARTS, _PARTS_WHEN_LONG, _LONG = 5, 3, 10_000


@dataclass(frozen=True)
class TableModel:
    features: list[str]
    # A column for each feature, and a row for each origin.
    values: Floats
    # Each fit, with the places of the reported cases that it scores.
    fits: list[tuple[Fit, Codes]]
    _shuffled: dict[tuple[Cases, str, int], Floats] = field(default_factory=dict)

    def shuffled_scores(self, cases: Cases, feature: str, times: int) -> Floats:
        """A row of scores for each time that one feature's values are dealt out among the cases at random."""
        if (key := (cases, feature, times)) not in self._shuffled:
            self._shuffled[key] = self._shuffle(*key)
        return self._shuffled[key]

    def _shuffle(self, cases: Cases, feature: str, times: int) -> Floats:
        column, values = self.features.index(feature), self.values[np.tile(cases.origin, times)]
        others = np.random.default_rng(0).permuted(np.tile(cases.origin, (times, 1)), axis=1)
        values[:, column] = self.values[others.ravel(), column]
        starts, scores = np.arange(times)[:, None] * len(cases), np.empty(times * len(cases))
        asked = [Asked(fitted, values, (starts + places).ravel()) for fitted, places in self.fits]
        for each, own in zip(asked, scores_of(asked), strict=True):
            scores[each.rows] = own
        return scores.reshape(times, -1)


@dataclass(frozen=True)
class Trainer:
    wanted: dict[str, Model]
    features: dict[str, Feature]
    seed: int

    def once(self, folds: Folds) -> tuple[Folds, dict[str, TableModel]]:
        """On the training cases of a cut by time."""
        assert folds.train is not None
        fitted = self._fit(folds.train)
        validation, test = (
            replace(cases, predictions=self._scores([(fitted, cases.origin)])[0])
            for cases in (folds.choosing, folds.reported)
        )
        return replace(folds, validation=validation, test=test), self._models([(fitted, np.arange(len(test)))])

    def cross_validated(self, cases: Cases) -> tuple[Folds, dict[str, TableModel]]:
        """Each part's threshold and model are chosen on the other parts, scored by fits that left it out too."""
        part_of = dealt(cases, _PARTS_WHEN_LONG if len(cases) > _LONG else _PARTS, self.seed)
        parts = np.unique(part_of).tolist()
        # By the part that is left out besides the case's own: each model's scores.
        scores = {name: np.empty((len(parts), len(cases))) for name in self.wanted}

        def leave_out(pairs: list[tuple[int, int]]) -> list[tuple[dict[str, Fit], Codes]]:
            places: list[Codes] = [np.flatnonzero(np.isin(part_of, pair)) for pair in pairs]
            fitted = [self._fit(cases.take(~np.isin(part_of, pair))) for pair in pairs]
            found = self._scores([(each, cases.origin[at]) for each, at in zip(fitted, places, strict=True)])
            for (one, other), at, by_model in zip(pairs, places, found, strict=True):
                for name, own in by_model.items():
                    scores[name][np.where(part_of[at] == one, other, one), at] = own
            return list(zip(fitted, places, strict=True))

        leave_out(list(combinations(parts, 2)))
        fits = leave_out([(part, part) for part in parts])

        def without(left_out: Codes | int) -> Cases:
            return replace(
                cases, predictions={name: each[left_out, np.arange(len(cases))] for name, each in scores.items()}
            )

        rounds = tuple(Round(without(part).take(part_of != part), np.flatnonzero(part_of == part)) for part in parts)
        scored = without(part_of)
        folds = Folds(None, scored, rounds=rounds, final=scored, overlap=overlap(len(parts)), trains_models=True)
        return replace(folds, cut_by="chance" if cases.groups is None else "group"), self._models(fits)

    @cached_property
    def _values(self) -> dict[str, Floats]:
        """For each model, a column for each of its features."""
        return {
            name: np.column_stack([self.features[each].values for each in model.features])
            for name, model in self.wanted.items()
        }

    def _fit(self, cases: Cases) -> dict[str, Fit]:
        fitted = {}
        for name, model in self.wanted.items():
            is_text = [self.features[each].is_text for each in model.features]
            fitted[name] = Fit(name, model, self.seed, self._values[name], cases.origin, cases.actual, is_text)
        return fitted

    def _scores(self, jobs: list[tuple[dict[str, Fit], Codes]]) -> list[dict[str, Floats]]:
        """For each set of fits, every model's scores on those origins."""
        asked = [Asked(fitted[name], self._values[name], rows) for fitted, rows in jobs for name in self.wanted]
        found = iter(scores_of(asked))
        return [{name: next(found) for name in self.wanted} for _ in jobs]

    def _models(self, fits: list[tuple[dict[str, Fit], Codes]]) -> dict[str, TableModel]:
        return {
            name: TableModel(model.features, self._values[name], [(each[name], at) for each, at in fits])
            for name, model in self.wanted.items()
        }
