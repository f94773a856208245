"""The further analyses of a log: retuning the predictor in use, and what it says about a person who keeps it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from generator.evaluation.analyses.other_rules import Retuning, retuning
from generator.evaluation.analyses.personal import Misjudged, Progress, Said, chances_said, misjudged, progress
from generator.evaluation.evaluation import retuned
from generator.pipeline.study import Scored


@dataclass(frozen=True, eq=False)
class LogStudy(Scored):
    @property
    def analyses(self) -> dict[str, Any]:
        return super().analyses | {
            name: getattr(self, name) for name in ("retuning", "progress", "chances_said", "misjudged")
        }

    @cached_property
    def retuning(self) -> Retuning | None:
        name, settings = self.evaluation.in_use, self.settings
        if name is None or self.evaluation[name].rule.method != "fixed":
            return None
        running, twin = self.evaluation[name].rule, retuned(name)
        if twin in self.dataset.scales:
            return retuning(self.evaluation, twin, running)
        return retuning(self.replanned(name, replace(settings, threshold=None, own={})), name, running)

    @cached_property
    def progress(self) -> Progress | None:
        # One rule for every row, since a threshold that is learned along the way would improve by itself.
        return progress(self.whole.evaluation) if self.words.is_personal else None

    @cached_property
    def chances_said(self) -> list[Said]:
        if not self.words.is_personal or self.scale != "probability":
            return []
        return chances_said(self.with_chances.evaluation, self.names.is_turned(self.chosen))

    @cached_property
    def misjudged(self) -> Misjudged | None:
        log = self.dataset.log
        if not log or not log.level or log.measured is None or self.chosen not in log.expected:
            return None
        return misjudged(self.whole.evaluation, log.measured, log.expected[self.chosen], log.level)
