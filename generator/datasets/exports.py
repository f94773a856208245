"""The files that other tools save: which column is which, and what their scores mean."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from generator.datasets import headers
from generator.datasets.samples import Sample, samples
from generator.reading.sheet import Sheet


class Export(NamedTuple):
    """Patterns for whole headers. A file is this tool's when it has the `answers` and `scores`, and any `sign`."""

    tool: str
    scores: str
    answers: str = ""
    sign: str = ""
    actual: str = ""
    time: str = ""
    group: str = ""
    # The score is the chance of the answer beside it, and not the chance of yes.
    is_confidence: bool = False
    # Anyone might choose these headers, so the cells must look like a confidence too.
    has_common_headers: bool = False
    forecaster: str = ""
    # Tells apart the forecasts that share a group and do not replace each other.
    option: str = ""
    ignore: tuple[str, ...] = ()


EXPORTS = (
    Export("PyCaret", "prediction[_ ]score", "prediction[_ ]label", is_confidence=True),
    Export("PyCaret", "prediction[_ ]score_.+", "prediction[_ ]label"),
    Export("PyCaret", "Score_.+", "Label"),
    Export("PyCaret 2 or a Hugging Face pipeline", "score", "label", is_confidence=True, has_common_headers=True),
    Export("a Hugging Face pipeline", r".+\.score", r".+\.label", is_confidence=True, has_common_headers=True),
    Export("Azure ML", "Scored Probabilities.*", "Scored Labels"),
    Export("H2O", r"p-?\d+", "predict"),
    Export("Weka", "prediction|distribution", "predicted", sign="inst#", actual="actual", is_confidence=True),
    Export("tidymodels", r"\.pred_(?!class$).+", r"\.pred_class"),
    Export("Spark ML", "probability", "prediction", sign="rawPrediction|features", actual="label"),
    Export(
        "Fatebook",
        r"Forecast \(scale = 0-1\)",
        actual="(Question )?Resolution",
        time="Forecast created at",
        group="Question title",
        forecaster="Forecast created by",
        option="Multiple choice option",
        ignore=("AMBIGUOUS",),
    ),
)


@dataclass(frozen=True)
class SampledSheet:
    """A sample of each column, and the tool whose export they are. A file that is no known export matches nothing."""

    sheet: Sheet
    columns: list[Sample]
    export: Export

    def named(self, name: str) -> Sample:
        whole = self.sheet.column(name)
        return next(column for column in self.columns if column.whole is whole)

    def other_than(self, names: list[str]) -> list[Sample]:
        free = {column.name for column in self.sheet.other_than(names)}
        return [column for column in self.columns if column.name in free]

    def all(self, pattern: str) -> list[Sample]:
        return [column for column in self.columns if re.fullmatch(pattern, column.name, re.IGNORECASE)]

    def one(self, pattern: str) -> Sample | None:
        found = self.all(pattern)
        return found[0] if len(found) == 1 else None

    @cached_property
    def scores(self) -> list[Sample]:
        return self.all(self.export.scores)

    @cached_property
    def answers(self) -> Sample | None:
        return self.one(self.export.answers)


def sample_sheet(sheet: Sheet) -> SampledSheet:
    columns = samples(sheet)
    for export in EXPORTS:
        sampled = SampledSheet(sheet, columns, export)
        is_whole = sampled.scores and all(sampled.all(pattern) for pattern in (export.answers, export.sign) if pattern)
        if is_whole and (not export.has_common_headers or _is_answer_and_confidence(sampled)):
            return sampled
    return SampledSheet(sheet, columns, Export("", ""))


def _is_answer_and_confidence(sampled: SampledSheet) -> bool:
    """The other reading is an outcome beside a score, in a file that kept only the rows with a high score."""
    answers, score = sampled.answers, sampled.one(sampled.export.scores)
    if not (answers and score and score.holds_chances and len(answers.keys) > 1):
        return False
    others = [column for column in sampled.columns if column is not answers]
    is_never_unsure = np.nanmin(score.numbers) >= 1 / len(answers.keys) and not answers.follows(score)
    is_last_pair = sampled.columns[-2:] == [answers, score] and np.count_nonzero(score.filled) >= 10
    outcomes = [
        column
        for column in others
        if headers.has(column.name, headers.OUTCOME) or (is_last_pair and _could_be_outcome(column, answers))
    ]
    return bool(is_never_unsure and outcomes)


def _could_be_outcome(column: Sample, answers: Sample) -> bool:
    is_alike = column.holds_answers or column.shares_labels_with(answers)
    return is_alike and not headers.has(column.name, headers.PREDICTION, headers.WAS_RIGHT)
