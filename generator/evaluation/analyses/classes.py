"""The bill by class and by confusion."""

from typing import NamedTuple

import numpy as np

from generator.cases import Floats
from generator.evaluation.class_metrics import RATIOS, class_metrics
from generator.evaluation.class_ranges import class_ranges
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.uncertainty.estimate import Estimate

_MOST_CONFUSIONS = 100


class ClassRow(NamedTuple):
    """Precision, recall and F1 are None where there is nothing to divide by. `estimates` has them with their ranges."""

    ratios: list[float | None]
    cases: int
    bill: float
    estimates: list[Estimate]


class Confusion(NamedTuple):
    actual: int
    said: int
    cases: int
    price: float
    bill: float


class ByClass(NamedTuple):
    classes: list[ClassRow]
    averages: dict[str, ClassRow]
    # Dearest first, and how many confusions cost anything, listed or not.
    confusions: list[Confusion]
    costly_confusions: int


class Excerpt(NamedTuple):
    """A matrix of some classes. If any are left out, a last row and column pool them, and their corner holds only
    the mistakes among them."""

    shown: list[int]
    counts: Floats
    bills: Floats
    # The right answers in the classes that are left out.
    others_right: int

    def shares(self, axis: int) -> Floats:
        """Of each row's cases with 1, of each column's with 0."""
        totals = self.counts.sum(axis)
        totals[-1] += self.others_right
        return np.asarray(self.counts / np.expand_dims(np.maximum(totals, 1), axis))


def by_class(evaluation: Evaluation, metrics: dict[str, Estimate]) -> ByClass:
    """`metrics` are the chosen predictor's."""
    counts, bills, size = evaluation.best.counts, evaluation.best.bills(evaluation.costs), evaluation.cases.size
    classes = list(map(_row, class_ranges(evaluation.best), counts.sum(1), bills.sum(1)))
    if evaluation.cases.is_yes_no:
        metrics = class_metrics(evaluation.best) | {f"{key}_micro": metrics["accuracy"] for key in RATIOS}
    averages = {
        kind: _row([metrics[f"{key}_{kind}"] for key in RATIOS], size, evaluation.bill())
        for kind in ("micro", "macro", "weighted")
    }
    dearest = (divmod(place, len(bills)) for place in np.argsort(-bills, None, "stable")[:_MOST_CONFUSIONS].tolist())
    confusions = [
        Confusion(actual, said, int(counts[actual, said]), evaluation.costs.matrix[actual, said], bills[actual, said])
        for actual, said in dearest
        if bills[actual, said]
    ]
    return ByClass(classes, averages, confusions, int(np.count_nonzero(bills)))


def excerpt(evaluation: Evaluation, confusions: list[Confusion], most: int) -> Excerpt:
    """At most `most` rows: the classes of the dearest confusions, and then the largest."""
    counts, bills = evaluation.best.counts, evaluation.best.bills(evaluation.costs)
    if len(counts) <= most:
        return Excerpt(list(range(len(counts))), counts, bills, 0)
    largest = np.argsort(-counts.sum(1), kind="stable").tolist()
    ranked = dict.fromkeys([*(code for each in confusions for code in (each.actual, each.said)), *largest])
    shown = sorted(list(ranked)[: most - 1])
    into = np.full(len(counts), len(shown))
    into[shown] = np.arange(len(shown))
    mapping = np.eye(most)[into]
    pooled, others_right = mapping.T @ counts @ mapping, int(np.delete(counts.diagonal(), shown).sum())
    pooled[-1, -1] -= others_right
    return Excerpt(shown, pooled, mapping.T @ bills @ mapping, others_right)


def _row(estimates: list[Estimate], cases: float, bill: float) -> ClassRow:
    return ClassRow([each.value for each in estimates], int(cases), float(bill), estimates)
