"""The ranges of each class's precision, recall and F1."""

import numpy as np
import pytest
from helpers import chosen, from_cells
from scipy.stats import binomtest
from sklearn.metrics import multilabel_confusion_matrix, precision_recall_fscore_support

from generator import evaluate


def drawn(random, groups, size):
    """Every group is of one class, and is an easy or a hard one."""
    actual, skill = (
        np.repeat(each, size) for each in (random.integers(0, 3, groups), random.choice([0.3, 0.9], groups))
    )
    said = np.where(random.random(groups * size) < skill, actual, random.integers(0, 3, groups * size))
    return actual, said, np.repeat(np.arange(groups), size)


def estimates(actual, said, **keys):
    return [row.estimates for row in evaluate(actual, said, kind="classes", **keys).study.by_class.classes]


def test_they_are_wilsons():
    actual, said, _ = drawn(np.random.default_rng(0), 200, 1)
    rows = evaluate(actual, said, kind="classes").results["analyses"]["by_class"]["classes"]
    values = np.transpose(precision_recall_fscore_support(actual, said)[:3])
    for row, own, ((_, fp), (fn, tp)) in zip(rows, values, multilabel_confusion_matrix(actual, said), strict=True):
        ends = np.array([binomtest(tp, tp + wrong).proportion_ci(method="wilson") for wrong in (fp, fn, fp + fn)])
        ends[2] = 2 * ends[2] / (1 + ends[2])
        assert [list(each.values()) for each in row["estimates"]] == pytest.approx(np.c_[own, ends])


@pytest.mark.parametrize("size", [1, 20])
def test_they_hold_the_truth_95_times_in_100_with_and_without_groups(size):
    # Three fifths are known, and a third of the guesses are lucky. By symmetry all three ratios are the same.
    truth, random, held = 0.6 + 0.4 / 3, np.random.default_rng(0), []
    for _ in range(60):
        actual, said, group = drawn(random, 60, size)
        held += [[each.low <= truth <= each.high for each in row] for row in estimates(actual, said, group=group)]
    assert np.mean(held, axis=0) == pytest.approx(0.955, abs=0.035)


def test_a_class_in_three_groups_has_no_range():
    actual = np.repeat([0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2], 10)
    recalls = [row[1] for row in estimates(actual, actual, group=np.arange(110) // 10)]
    assert [each.low is None for each in recalls] == [True, False, False]
    assert recalls[1].low < binomtest(4, 4).proportion_ci(method="wilson").low


def test_yes_and_no_have_the_ranges_of_the_same_numbers_among_the_metrics():
    results = evaluate(*from_cells(40, 12, 7, 21)).results
    no, yes = (row["estimates"] for row in results["analyses"]["by_class"]["classes"])
    same = [chosen(results)["metrics"][key] for key in ("npv", "specificity", "precision", "recall", "f1")]
    for found, expected in zip([*no[:2], *yes], same, strict=True):
        assert found == pytest.approx(expected)
