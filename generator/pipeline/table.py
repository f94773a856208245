"""The further analysis of a table: what each feature is worth."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from generator.evaluation.analyses.features import worth
from generator.evaluation.uncertainty.estimate import Estimate
from generator.pipeline.study import Scored

if TYPE_CHECKING:
    from generator.datasets.table import TableDataset

_SHUFFLES, _SMALL = 5, 2_000


@dataclass(frozen=True, eq=False)
class TableStudy(Scored):
    dataset: "TableDataset"

    @property
    def analyses(self) -> dict[str, Any]:
        return super().analyses | {"features": self.features}

    @cached_property
    def features(self) -> dict[str, Estimate]:
        """The most valuable first."""
        model, shuffles = self.dataset.trained[self.chosen], _SHUFFLES if len(self.cases) < _SMALL else 1
        found = {
            name: worth(self.evaluator, self.evaluation, model.shuffled_scores(self.cases, name, shuffles))
            for name in model.features
        }
        return dict(sorted(found.items(), key=lambda item: -item[1].number))
