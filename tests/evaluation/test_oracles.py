"""Seeded property tests against scikit-learn and brute force."""

import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, invented_log
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics as sk

from generator import evaluate
from generator.evaluation.policies import shortest_between

scored_rows = st.lists(
    st.tuples(st.booleans(), st.integers(0, 20).map(lambda step: step / 20)), min_size=1, max_size=40
)


def estimates(value):
    if isinstance(value, dict):
        yield from [value] if "low" in value else (found for inner in value.values() for found in estimates(inner))


@given(scored_rows, st.integers(0, 20))
def test_matrix_and_metrics_agree_with_scikit_learn(rows, step):
    actual, scores = map(np.array, zip(*rows, strict=True))
    said = scores >= step / 20
    results = evaluate(actual, scores, threshold=step / 20, scale="probability").results
    score = chosen(results)
    assert cells(score) == tuple(sk.confusion_matrix(actual, said, labels=[False, True]).ravel())
    expected = {"accuracy": sk.accuracy_score(actual, said), "brier": np.mean((scores - actual) ** 2)}
    for key, function in (("precision", sk.precision_score), ("recall", sk.recall_score), ("f1", sk.f1_score)):
        expected[key] = function(actual, said, zero_division=np.nan)
    if 0 < actual.sum() < len(actual):
        expected["roc_auc"] = sk.roc_auc_score(actual, scores)
        expected["average_precision"] = sk.average_precision_score(actual, scores)
        expected["balanced_accuracy"] = sk.balanced_accuracy_score(actual, said)
        expected["kappa"] = sk.cohen_kappa_score(actual, said)
        expected["mcc"] = sk.matthews_corrcoef(actual, said) if 0 < said.sum() < len(said) else np.nan
        expected["log_loss"] = np.nan if (scores == ~actual).any() else sk.log_loss(actual, scores)
    for key, value in expected.items():
        assert score["metrics"][key]["value"] == (None if np.isnan(value) else pytest.approx(value, abs=1e-9)), key
    for estimate in estimates(results):
        assert estimate["why"] if estimate["low"] is None else estimate["low"] <= estimate["value"] <= estimate["high"]


@given(scored_rows, st.sampled_from(["0", "0.1", "0.3", "1", "2", "5"]), st.sampled_from(["0.1", "1", "3"]))
def test_the_tuned_threshold_is_the_cheapest_and_the_highest_of_ties(rows, miss, false_yes):
    actual, scores = map(np.array, zip(*rows, strict=True))
    twice = pd.DataFrame(
        {"actual": [*actual] * 2, "score": [*scores] * 2, "date": np.repeat(["2024-01-01", "2024-02-01"], len(rows))}
    )
    score = chosen(
        evaluate(twice, scale="score", test_from="2024-02-01", miss=float(miss), false_yes=float(false_yes)).results
    )

    def bill(threshold):
        return Fraction(miss) * int((actual & (scores < threshold)).sum()) + Fraction(false_yes) * int(
            (~actual & (scores >= threshold)).sum()
        )

    best = min([np.inf, *sorted(scores, reverse=True)], key=bill)
    assert cells(score) == tuple(sk.confusion_matrix(actual, scores >= best, labels=[False, True]).ravel())
    assert score["cost"]["value"] == pytest.approx(float(bill(best)))
    assert score["rule"] == ("never" if best == np.inf else "always" if best == scores.min() else "threshold")
    if score["rule"] == "threshold":
        assert scores[scores < best].max() < score["threshold"] < best


@pytest.mark.parametrize(
    ("lower", "upper", "expected"),
    [
        (0.2, 0.3, 0.25),
        (0.1612, 0.1641, 0.163),
        (0.18, 0.47, 0.3),
        (-3, 8, 0),
        (140, 260, 200),
        (0.5, 0.500000000001, 0.500000000001),
    ],
)
def test_a_tuned_threshold_is_the_shortest_decimal_nearest_the_middle(lower, upper, expected):
    assert shortest_between(lower, upper) == expected


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abce")), min_size=2, max_size=40))
def test_classes_agree_with_scikit_learn(rows):
    actual, said = map(list, zip(*rows, strict=True))
    assume(set(actual) & set(said))
    results = evaluate(
        actual, said, kind="classes", labels=list("abcde"), cost={"pairs": [{"actual": "a", "said": "c", "price": 5}]}
    ).results
    score = chosen(results)
    assert score["matrix"]["counts"] == sk.confusion_matrix(actual, said, labels=list("abcde")).tolist()

    def bill(answers):
        return sum(5 if pair == ("a", "c") else pair[0] != pair[1] for pair in zip(actual, answers, strict=True))

    assert score["cost"]["value"] == bill(said)
    assert results["baselines"]["always"]["cost"]["value"] == min(bill(label * len(rows)) for label in "abcde")
    for average in ("micro", "macro", "weighted"):
        with warnings.catch_warnings(action="ignore"):
            expected = sk.precision_recall_fscore_support(actual, said, average=average, zero_division=np.nan)
        found = [score["metrics"][f"{key}_{average}"]["value"] for key in ("precision", "recall", "f1")]
        assert found == pytest.approx(expected[:3])


@pytest.mark.parametrize("seed", range(3))
def test_prices_per_row_agree_with_brute_force(seed):
    log = invented_log(seed=seed)
    score = chosen(evaluate(log, miss="amount", false_yes=10, threshold="break-even").results)
    said, actual = log.probability >= 10 / (10 + log.amount), log.actual == "yes"
    assert score["rule"] == "per_row"
    assert score["cost"]["value"] == pytest.approx(log.amount[actual & ~said].sum() + 10 * (said & ~actual).sum())
    for row in score["thresholds"][::10]:
        said = log.probability >= row["threshold"]
        assert row["cost"] == pytest.approx(log.amount[actual & ~said].sum() + 10 * (said & ~actual).sum())
