"""The bill by class and by confusion."""

import math
from typing import NamedTuple

import numpy as np

from generator.evaluation.class_metrics import RATIOS, average, per_class
from generator.evaluation.evaluator import Evaluation

_MOST_CONFUSIONS = 100


class ClassRow(NamedTuple):
    """Precision, recall and F1 are None where there is nothing to divide by."""

    ratios: list[float | None]
    cases: int
    bill: float


class Confusion(NamedTuple):
    actual: int
    said: int
    cases: int
    price: float
    bill: float


class ByClass(NamedTuple):
    classes: list[ClassRow]
    averages: dict[str, ClassRow]
    # Dearest first.
    confusions: list[Confusion]


def by_class(evaluation: Evaluation) -> ByClass:
    counts, bills, size = evaluation.best.counts, evaluation.best.bills(evaluation.costs), evaluation.cases.size
    ratios = np.column_stack([per_class(counts, key) for key in RATIOS]).tolist()
    classes = [
        ClassRow([None if math.isnan(ratio) else ratio for ratio in row], int(cases), bill)
        for row, cases, bill in zip(ratios, counts.sum(1), bills.sum(1).tolist(), strict=True)
    ]
    averages = {"micro": ClassRow([counts.trace() / size] * 3, size, evaluation.bill())}
    for name, weighted in (("macro", False), ("weighted", True)):
        averages[name] = ClassRow([average(counts, key, weighted) for key in RATIOS], size, evaluation.bill())
    dearest = (divmod(place, len(bills)) for place in np.argsort(-bills, None, "stable")[:_MOST_CONFUSIONS].tolist())
    confusions = [
        Confusion(actual, said, int(counts[actual, said]), evaluation.costs.matrix[actual, said], bills[actual, said])
        for actual, said in dearest
        if bills[actual, said]
    ]
    return ByClass(classes, averages, confusions)
