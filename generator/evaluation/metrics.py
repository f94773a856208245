"""Every metric that the four cells give. The tests hold them to scikit-learn and to published figures."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from generator.cases import Floats
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate, Why
from generator.evaluation.uncertainty.tally import Tally


class Matrix(NamedTuple):
    tn: int
    fp: int
    fn: int
    tp: int

    @classmethod
    def of(cls, counts: Iterable[float]) -> "Matrix":
        return cls(*map(int, counts))

    @property
    def accuracy(self) -> float:
        return (self.tn + self.tp) / self.size

    @property
    def size(self) -> int:
        return sum(self)

    @property
    def yeses(self) -> int:
        return self.fn + self.tp

    @property
    def noes(self) -> int:
        return self.tn + self.fp

    @property
    def alarms(self) -> int:
        return self.fp + self.tp


class Metric(NamedTuple):
    formula: Callable[[Floats, Floats, Floats, Floats], Floats]
    # Each of these leaves it nothing to divide by.
    needs: tuple[Why, ...] = ()


_SUMS: dict[Why, Callable[[Matrix], int]] = {
    Why.NO_YES: lambda m: m.yeses,
    Why.NO_NO: lambda m: m.noes,
    Why.NEVER_SAID_YES: lambda m: m.alarms,
    Why.NEVER_SAID_NO: lambda m: m.tn + m.fn,
    Why.NO_FALSE_ALARM: lambda m: m.fp,
    Why.NO_MISS: lambda m: m.fn,
    Why.NO_CORRECT_NO: lambda m: m.tn,
}
_YES, _NO, _SAID_YES, _SAID_NO, _FP, _FN, _TN = _SUMS
_MARGINS = (_YES, _NO, _SAID_YES, _SAID_NO)

METRICS = {
    "accuracy": Metric(lambda tn, fp, fn, tp: (tp + tn) / (tn + fp + fn + tp)),
    "balanced_accuracy": Metric(lambda tn, fp, fn, tp: (tp / (tp + fn) + tn / (tn + fp)) / 2, (_YES, _NO)),
    "precision": Metric(lambda tn, fp, fn, tp: tp / (tp + fp), (_SAID_YES,)),
    "recall": Metric(lambda tn, fp, fn, tp: tp / (tp + fn), (_YES,)),
    "specificity": Metric(lambda tn, fp, fn, tp: tn / (tn + fp), (_NO,)),
    "npv": Metric(lambda tn, fp, fn, tp: tn / (tn + fn), (_SAID_NO,)),
    "fpr": Metric(lambda tn, fp, fn, tp: fp / (tn + fp), (_NO,)),
    "fnr": Metric(lambda tn, fp, fn, tp: fn / (tp + fn), (_YES,)),
    "fdr": Metric(lambda tn, fp, fn, tp: fp / (tp + fp), (_SAID_YES,)),
    "for": Metric(lambda tn, fp, fn, tp: fn / (tn + fn), (_SAID_NO,)),
    "f1": Metric(lambda tn, fp, fn, tp: 2 * tp / (2 * tp + fp + fn), (_YES, _SAID_YES)),
    "mcc": Metric(
        lambda tn, fp, fn, tp: (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)), _MARGINS
    ),
    "kappa": Metric(
        lambda tn, fp, fn, tp: 2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)), _MARGINS
    ),
    "informedness": Metric(lambda tn, fp, fn, tp: tp / (tp + fn) - fp / (tn + fp), (_YES, _NO)),
    "markedness": Metric(lambda tn, fp, fn, tp: tp / (tp + fp) - fn / (tn + fn), (_SAID_YES, _SAID_NO)),
    "prevalence": Metric(lambda tn, fp, fn, tp: (tp + fn) / (tn + fp + fn + tp)),
    "lr_positive": Metric(lambda tn, fp, fn, tp: tp / (tp + fn) / (fp / (tn + fp)), (_YES, _NO, _FP)),
    "lr_negative": Metric(lambda tn, fp, fn, tp: fn / (tp + fn) / (tn / (tn + fp)), (_YES, _NO, _TN)),
    "dor": Metric(lambda tn, fp, fn, tp: tp * tn / (fp * fn), (_YES, _NO, _FP, _FN)),
}


def metric(tally: Tally, key: str) -> Estimate:
    definition, matrix = METRICS[key], Matrix.of(tally.counts)
    why = next((why for why in definition.needs if not _SUMS[why](matrix)), Why.NO_CASES)
    return ranges.estimate(tally, lambda counts, _: definition.formula(*counts), undefined=why)
