"""A model with its training cases. scikit-learn is slow to load, so it waits until scores are not found kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from generator.cases import Codes, Flags, Floats, round_scores
from generator.config.schema import Model
from generator.datasets.kept_scores import each_recalled, fingerprint


@dataclass(frozen=True, eq=False)
class Fit:
    name: str
    model: Model
    seed: int
    # A column for each feature. Many fits share these, and each learns from its own `rows` of them.
    values: Floats
    rows: Flags | Codes
    actual: Flags
    is_text: Sequence[bool] = ()
    # The trained model, once there is one. Under Python 3.11, a cached property would let only one thread train.
    _trained: list[Any] = field(default_factory=list, init=False)

    def scores(self, features: Floats) -> Floats:
        return scores_of([Asked(self, features, np.arange(len(features)))])[0]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([self.model, self.seed, list(self.is_text), self.values[self.rows], self.actual])

    def predicted(self, features: Floats) -> Floats:
        from generator.datasets import models

        if not self._trained:
            learned_from = self.values[self.rows], self.actual, self.is_text
            self._trained.append(models.trained(self.name, self.model, self.seed, *learned_from))
        return round_scores(self._trained[0].predict_proba(features)[:, 1])


class Asked(NamedTuple):
    """A fit, and the `rows` of these features that it is to score."""

    fit: Fit
    features: Floats
    rows: Codes

    @property
    def needs_a_model(self) -> bool:
        """One that saw a single outcome has nothing to say but that outcome."""
        return bool(len(self.rows) and self.fit.actual.any() and not self.fit.actual.all())

    def inputs(self) -> list[object]:
        return [self.fit.fingerprint, self.features[self.rows]]

    def predicted(self) -> Floats:
        return self.fit.predicted(self.features[self.rows])


def scores_of(asked: Sequence[Asked]) -> list[Floats]:
    """Those that were not kept are worked out side by side."""
    modelled = [each for each in asked if each.needs_a_model]

    def predicted(places: list[int]) -> list[Floats]:
        from generator.datasets import models

        return models.side_by_side([modelled[place].predicted for place in places], len(modelled[0].fit.actual))

    found = iter(each_recalled([each.inputs for each in modelled], predicted))
    return [
        next(found) if each.needs_a_model else np.full(len(each.rows), float(each.fit.actual.any())) for each in asked
    ]
