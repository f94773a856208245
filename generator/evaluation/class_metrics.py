"""Precision, recall and F1 for each class, and their averages."""

from collections.abc import Callable

import numpy as np

from generator.cases import Floats
from generator.evaluation.costs import Costs
from generator.evaluation.losses import Answers
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate, Why

# From each class's correct answers, cases and times said: the top and bottom of its ratio.
RATIOS: dict[str, Callable[[Floats, Floats, Floats], tuple[Floats, Floats]]] = {
    "precision": lambda right, actual, said: (right, said),
    "recall": lambda right, actual, said: (right, actual),
    "f1": lambda right, actual, said: (2 * right, actual + said),
}


def class_metrics(answers: Answers) -> dict[str, Estimate]:
    tally, is_wrong = answers.cost_tally(Costs(1 - np.eye(answers.classes)))
    accuracy = ranges.estimate(tally, lambda counts, _: (1 - is_wrong) @ counts / counts.sum(0))
    found = {"accuracy": accuracy}
    for key in RATIOS:
        found[f"{key}_micro"] = accuracy
        found[f"{key}_macro"] = _ranged_average(answers, key, weighted=False)
        found[f"{key}_weighted"] = _ranged_average(answers, key, weighted=True)
    return found | {"balanced_accuracy": found["recall_macro"]}


def _ranged_average(answers: Answers, key: str, weighted: bool) -> Estimate:
    """The range is Wilson's, at the delta method's variance."""
    cases, grouping = answers.tallier.cases, answers.tallier.grouping
    value = average(answers.counts, key, weighted)
    if value is None:
        return Estimate.refused(Why.NO_CLASS_NAMED)
    margins, weights = _margins(answers.counts), _weights(answers.counts, key, weighted)
    defined, ratios = ~np.isnan(_ratio(key, *margins)), np.nan_to_num(_ratio(key, *margins))
    if grouping and grouping.too_few:
        return grouping.without_range(value)
    by_right, by_actual, by_said = (
        np.nan_to_num(_ratio(key, *(margins + 1e-4 * nudge[:, None])) - ratios) / 1e-4 * weights for nudge in np.eye(3)
    )
    if weighted:
        by_actual = by_actual + (ratios - value) * defined
    influence = (np.diag(by_right) + by_actual[:, None] + by_said) / weights.sum()
    variance = float((influence**2 * answers.counts).sum())
    if grouping:
        variance = max(
            variance, grouping.variance(influence[cases.actual.astype(np.intp), answers.said.astype(np.intp)])
        )
    # A class that is all right or all wrong shows no variance, however few its cases.
    bottoms = RATIOS[key](*margins)[1][defined]
    most = 1 / float(((weights[defined] / weights.sum()) ** 2 / bottoms).sum())
    effective_size = (
        value * (1 - value) / variance if variance > 1e-15 else most / (grouping.typical_size if grouping else 1)
    )
    effective_size = max(min(effective_size, most), 1.0)
    return Estimate.between(value, *ranges.wilson(value, effective_size, ranges.critical_value(grouping)))


def per_class(counts: Floats, key: str) -> Floats:
    """NaN where a class gives nothing to divide by."""
    return _ratio(key, *_margins(counts))


def average(counts: Floats, key: str, weighted: bool) -> float | None:
    """Over the classes for which the ratio is defined."""
    weights = _weights(counts, key, weighted)
    return float(np.nan_to_num(per_class(counts, key)) @ weights / weights.sum()) if weights.any() else None


def _weights(counts: Floats, key: str, weighted: bool) -> Floats:
    return np.where(np.isnan(per_class(counts, key)), 0.0, counts.sum(1) if weighted else 1.0)


def _margins(counts: Floats) -> Floats:
    return np.array([np.diag(counts), counts.sum(1), counts.sum(0)])


def _ratio(key: str, right: Floats, actual: Floats, said: Floats) -> Floats:
    top, bottom = RATIOS[key](right, actual, said)
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))
