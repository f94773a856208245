"""The worked examples. Every expected figure is the lesson's own."""

import re

import pandas as pd
import pytest
from helpers import ROOT, cells, chosen, from_cells, results_of, text_of

from generator import evaluate

INFLATION = ROOT / "data" / "inflation.csv"
LESSON = {
    "kind": "series",
    "at_least": 10,
    "train_until": 2015,
    "models": {"logistic": {"type": "logistic", "features": ["value"]}},
}
SEVEN = {
    0.1: (16, 38, 0, 26, 0.525),
    0.2: (40, 14, 4, 22, 0.775),
    0.3: (44, 10, 10, 16, 0.750),
    0.4: (49, 5, 15, 11, 0.750),
    0.5: (54, 0, 20, 6, 0.750),
    0.6: (54, 0, 22, 4, 0.725),
    0.7: (54, 0, 23, 3, 0.7125),
}


def page(site, name):
    return (site / name / "index.html").read_text() + (site / name / "workings.html").read_text()


def test_periods_and_baselines(shipped):
    results = results_of(shipped, "inflation-lesson")
    assert results["periods"] == {"train": {"rows": 149, "yes": 43}, "validation": {"rows": 80, "yes": 26}}
    assert results["rows"] == {"read": 239, "usable": 229, "pending": 10, "left_out": 0}
    assert results["reported_on"] == "validation"
    assert cells(results["baselines"]["always_no"]) == (54, 0, 26, 0)
    assert results["baselines"]["always_no"]["metrics"]["accuracy"]["value"] == pytest.approx(0.675)
    assert cells(results["baselines"]["same_as_last"]) == (43, 11, 9, 17)
    assert "flatter" in text_of(page(shipped, "inflation-lesson"), "verdict")


def test_the_table_of_seven_thresholds(shipped):
    score = chosen(results_of(shipped, "inflation-lesson"))
    assert {row["threshold"]: cells({"matrix": row}) for row in score["thresholds"]} == {
        key: row[:4] for key, row in SEVEN.items()
    }
    assert (score["threshold"], score["cost"]["value"]) == (0.2, 34)


@pytest.mark.parametrize("threshold", SEVEN)
def test_accuracy_at_each_threshold(threshold):
    score = chosen(evaluate(INFLATION, **LESSON, threshold=threshold).results)
    assert (*cells(score), score["metrics"]["accuracy"]["value"]) == pytest.approx(SEVEN[threshold])


def test_the_prices_the_other_way_round(shipped):
    score = chosen(evaluate(INFLATION, **LESSON, thresholds=list(SEVEN), false_yes=5).results)
    assert (score["threshold"], score["cost"]["value"]) == (0.5, 20)
    table = text_of(page(shipped, "inflation-lesson"), "thresholds")
    for threshold, (tn, fp, fn, tp, _) in SEVEN.items():
        assert re.search(rf"{threshold} {tn} {fp} {fn} {tp} \d+% {fp + 5 * fn} {5 * fp + fn}\b", table)


def test_the_cheapest_of_all_thresholds():
    score = chosen(evaluate(INFLATION, **LESSON, miss=5).results)
    assert 0.161 <= score["threshold"] <= 0.164
    assert (score["matrix"]["fp"], score["matrix"]["fn"], score["cost"]["value"]) == (20, 1, 25)


def test_scored_once_on_unseen_years(shipped):
    results = results_of(shipped, "inflation")
    assert results["periods"]["test"] == {"rows": 40, "yes": 17}
    assert results["predictors"]["logistic"]["cost"]["value"] == 31
    assert results["baselines"]["always_yes"]["cost"]["value"] == 23
    assert (results["verdict"]["against"], results["verdict"]["outcome"]) == ("always_yes", "unclear")


def test_other_definitions_and_the_stated_limit(shipped):
    definitions = text_of(page(shipped, "inflation"), "definitions")
    assert "5 or more 73% of all 229 pairs" in definitions
    assert "15 or more 13% of all 229 pairs" in definitions
    assert "on its way into a crisis looks the same as one on its way out" in text_of(
        page(shipped, "inflation-lesson"), "link"
    )


def test_test_outcomes_change_neither_model_nor_threshold():
    data = pd.read_csv(INFLATION)
    models = LESSON["models"] | {"trees": {"type": "forest", "features": ["value", "mean3"]}}
    keys = LESSON | {"validate_until": 2019, "miss": 5, "models": models}
    before = evaluate(data, **keys)
    after = evaluate(data.assign(inflation=data.inflation.where(data.year <= 2020, 20 - data.inflation)), **keys)
    assert cells(chosen(before.results)) != cells(chosen(after.results))
    assert before.results["verdict"]["predictor"] == after.results["verdict"]["predictor"]
    for name in models:
        assert before.results["predictors"][name]["threshold"] == after.results["predictors"][name]["threshold"]
        assert (before.study.folds.choosing.predictions[name] == after.study.folds.choosing.predictions[name]).all()


def test_fifty_eight_rows():
    report = evaluate(ROOT / "tests" / "fifty_eight.csv")
    expected = {
        "recall": 0.580645, "specificity": 0.407407, "precision": 0.529412, "npv": 0.458333, "fpr": 0.592593,
        "fdr": 0.470588, "fnr": 0.419355, "accuracy": 0.5, "f1": 0.553846, "mcc": -0.012100,
        "informedness": -0.011947, "markedness": -0.012255, "prevalence": 0.534483, "lr_positive": 0.979839,
        "lr_negative": 1.029326, "dor": 0.951923, "for": 0.541667,
    }  # fmt: skip
    score = chosen(report.results)
    assert cells(score) == (11, 16, 13, 18)
    assert {key: score["metrics"][key]["value"] for key in expected} == pytest.approx(expected, abs=1e-6)
    assert "total 24 34 58" in text_of(report.html, "matrix")
    per_class = re.sub(r" \d\.\d\d to \d\.\d\d", "", text_of(report.html, "per-class"))
    for row in (
        "no 0.46 0.41 0.43 27",
        "yes 0.53 0.58 0.55 31",
        "Micro average 0.50 0.50 0.50",
        "Macro average 0.49 0.49 0.49",
        "Weighted average 0.50 0.50 0.50",
    ):
        assert row in per_class


@pytest.mark.parametrize(
    ("matrix", "expected", "said"),
    [
        ((6, 4, 2, 8), {"accuracy": 0.7, "precision": 2 / 3, "recall": 0.8}, "False alarms make most of the bill"),
        (
            (2, 1, 1, 2),
            dict.fromkeys(["accuracy", "precision", "recall", "f1"], 2 / 3),
            "only 6 cases, there are too few to be sure",
        ),
        ((990, 0, 10, 0), {"accuracy": 0.99, "recall": 0, "precision": None}, "found none of the 10"),
        ((3, 0, 0, 0), {"recall": None}, "cannot be counted: no case turned out yes"),
        ((2680, 72, 23, 28), {"accuracy": 2708 / 2803}, "once a miss costs over 2.57, "),
        (
            (2680, 72, 23, 28),
            {},
            "Right 96.6% of the time, it finds 28 of the 51 and costs 95. Always saying no, right 98.2%",
        ),
    ],
)
def test_small_matrices(matrix, expected, said):
    report = evaluate(*from_cells(*matrix))
    score = chosen(report.results)
    assert cells(score) == matrix
    assert {key: score["metrics"][key]["value"] for key in expected} == pytest.approx(expected)
    assert said in text_of(report.html)


@pytest.mark.parametrize(("prices", "cheaper"), [({"miss": 5}, "eager"), ({"false_yes": 5}, "wary")])
def test_same_accuracy_and_the_prices_decide(prices, cheaper):
    results = evaluate([0, 0, 0, 1, 1, 1], {"eager": [0, 1, 1, 0, 1, 1], "wary": [0, 0, 1, 0, 0, 1]}, **prices).results
    assert [cells(score) for score in results["predictors"].values()] == [(1, 2, 1, 2), (2, 1, 2, 1)]
    assert results["verdict"]["predictor"] == cheaper
