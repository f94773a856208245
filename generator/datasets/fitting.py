"""A model with its training cases. scikit-learn is slow to load, so it waits until scores are not found kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from generator.cases import Codes, Flags, Floats, round_scores
from generator.config.schema import Model
from generator.datasets.kept_scores import fingerprint, recalled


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

    def scores(self, features: Floats) -> Floats:
        # A model that saw one outcome only has nothing to say but that outcome.
        if self.actual.all() or not self.actual.any() or not len(features):
            return np.full(len(features), float(self.actual.any()))
        return recalled(lambda: [self._fingerprint, features], lambda: self._predicted(features))

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint([self.model, self.seed, list(self.is_text), self.values[self.rows], self.actual])

    @cached_property
    def _pipeline(self) -> Any:
        from generator.datasets import models

        return models.trained(self.name, self.model, self.seed, self.values[self.rows], self.actual, self.is_text)

    def _predicted(self, features: Floats) -> Floats:
        from generator.datasets import models

        with models.training():
            return round_scores(self._pipeline.predict_proba(features)[:, 1])
