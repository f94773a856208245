"""Invented logs, classes and tables with decoy columns, rare outcomes, packed cells and markers."""

import time

import numpy as np
import pandas as pd
import pytest
from helpers import FAULTS, cells, chosen, offered, write
from sklearn.metrics import confusion_matrix

from generator import InputError, evaluate
from generator.config.schema import LogConfig
from generator.datasets import kinds

RANDOM = np.random.default_rng(5)
P = RANDOM.uniform(0.01, 0.99, 120).round(2)
Y, SAID, Q = (RANDOM.random(120) < P) * 1, (P >= 0.5) * 1, (1 - P).round(2)
COIN, NOISE = RANDOM.integers(0, 2, 120), RANDOM.random(120).round(2)
RECORDS = [{"label": f"LABEL_{said}", "score": sure} for said, sure in zip(SAID, np.fmax(P, Q).tolist(), strict=True)]
CODES = RANDOM.integers(0, 3, 120)
SAID_CODES = np.where(RANDOM.random(120) < 0.75, CODES, RANDOM.integers(0, 3, 120))
ANIMALS = np.array(["cat", "dog", "sea lion"])


def report(cli, columns, *options):
    return cli("report", write("log.csv", pd.DataFrame(columns).to_csv(index=False)), "--json", *options)


def is_true(ran, actual=Y, said=SAID):
    truth = tuple(confusion_matrix(actual, said).ravel())
    return ran.code == 0 and {cells(score) for score in ran.json["predictors"].values()} == {truth}


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"prédiction": SAID, "réalité": Y}, []),
        ({"voorspelling": SAID, "uitkomst": Y}, []),
        ({"预测": np.where(SAID, "是", "否"), "实际": np.where(Y, "是", "否")}, []),
        ({"Pick": np.where(SAID, "W", "L"), "Result": np.where(Y, "W", "L")}, ["--yes", "W"]),
        ({"won": Y, "probability": P, "expected_value": NOISE}, []),
        ({"y": Y, "pred_mean": P, "pred_std": NOISE / 10}, []),
        ({"actual": Y, "prob": P, "prob_lower": P * 0.8, "prob_upper": 1 - Q * 0.8}, []),
        ({"label": Y == 1, "prob_false": Q, "prob_true": P}, []),
        ({"y_true": Y, "y_pred": [f"[{p}]" for p in P]}, []),
        ({"y_true": Y, "out": [f"[{q}, {p}]" for p, q in zip(P, Q, strict=True)]}, ["--predicted", "out"]),
        ({"label": Y, "out": RECORDS}, ["--predicted", "out"]),
        ({"left": Y, "Prediction Label": SAID, "Prediction Score": np.fmax(P, Q)}, []),
    ],
)
def test_a_log_with_one_reading_is_read(cli, columns, options):
    ran = report(cli, columns, "--threshold", 0.5, *options)
    assert is_true(ran), ran.err


@pytest.mark.parametrize(
    "columns",
    [
        {"truth": Y, "p_value": NOISE, "called": SAID},
        {"actual": Y, "flagged": SAID, "utilisation": NOISE},
        {"label": Y, "pred": SAID, "true_class_prob": np.where(Y, P, Q)},
        {"resolution": np.where(COIN, 720, 1080), "defect": Y, "score": P},
    ],
)
def test_a_decoy_is_asked_about(cli, columns):
    assert any(is_true(cli(*command)) for command in offered(report(cli, columns, "--threshold", 0.5)))


def test_an_outcome_too_rare_for_a_sample_is_not_overlooked(cli):
    actual, risk = np.isin(np.arange(6000), [7, 3001]), np.tile(P, 50)
    log = {"chargeback": np.where(actual, "yes", ""), "online": np.tile(COIN, 50), "risk": risk}
    assert any("chargeback" in command for command in offered(report(cli, log)))
    log = {"status": np.where(actual, "fraud", "ok"), "risk": risk}
    assert is_true(report(cli, log, "--yes", "fraud", "--threshold", 0.5), actual, risk >= 0.5)


@pytest.mark.parametrize(
    "columns",
    [
        *(
            {"label": ANIMALS[CODES], "prediction": [form.format(name) for name in ANIMALS[SAID_CODES]]}
            for form in ("{}.", "**{}**", '"{}".')
        ),
        {"actual": ANIMALS[CODES], "predicted": np.char.replace(ANIMALS[SAID_CODES], " ", "_")},
        {"label": CODES, "prediction": [f"LABEL_{code}" for code in SAID_CODES]},
        {"actual": [f"0{code}" for code in CODES], "predicted": SAID_CODES},
    ],
)
def test_spellings_of_a_class_are_one_class_and_the_page_says_so(columns):
    found = evaluate(columns, kind="classes")
    assert chosen(found.results)["matrix"]["counts"] == confusion_matrix(CODES, SAID_CODES).tolist()
    assert "were taken as one class" in found.html


def test_grades_stay_apart_and_padded_codes_are_asked_about():
    grades = np.array(["A", "A*", "A-"])
    assert chosen(evaluate(grades[CODES], grades[SAID_CODES], kind="classes").results)["matrix"]["labels"] == [*grades]
    padded = np.array(["01", "1", "2"])
    with pytest.raises(InputError, match="one class or two"):
        evaluate(padded[CODES], padded[SAID_CODES], kind="classes")


def test_numbered_classes_are_no_scores():
    results = evaluate({"y_true": CODES, "pred_digit": SAID_CODES * 1.0}, kind="classes").results
    assert chosen(results)["matrix"]["counts"] == confusion_matrix(CODES, SAID_CODES).tolist()


@pytest.mark.parametrize("actual", [ANIMALS[CODES], CODES + 1])
def test_classes_that_are_coded_differently_are_refused(actual):
    with pytest.raises(InputError, match="do not name the classes as the outcomes"):
        evaluate(actual, SAID_CODES, kind="classes")


@pytest.mark.parametrize("mark", ["?", "TBD"])
def test_an_open_outcome_is_not_silently_a_class(cli, mark):
    columns = {"actual": [*ANIMALS[CODES[:100]], *[mark] * 20], "predicted": ANIMALS[SAID_CODES]}
    commands = offered(report(cli, columns, "--kind", "classes"))
    assert [cli(*command).json["rows"]["usable"] for command in commands] == [120, 100]


@pytest.mark.parametrize(("marker", "every"), [("?", 100), ("unknown", 3), ("unbekannt", 4)])
def test_a_marker_among_measurements_is_a_blank(marker, every):
    def results(gap):
        sizes = [
            gap if row % every == 0 else str(round(p + noise, 2)) for row, (p, noise) in enumerate(np.c_[P, NOISE])
        ]
        return evaluate({"size": sizes, "outcome": Y}, kind="table", models={"m": {"type": "logistic"}}).results

    assert results(marker)["predictors"] == results("")["predictors"]


def test_where_sees_the_dimensions_of_a_eurostat_tsv(cli):
    text = (FAULTS / "eurostat.tsv").read_text()
    other_unit = "".join(line.replace("RCH_A_AVG", "INX") for line in text.splitlines(keepends=True)[1:])
    options = ["--kind", "series", "--at-least", 5, "--json"]
    filtered = cli("report", write("both.tsv", text + other_unit), "--where", "unit = RCH_A_AVG", *options).json
    assert filtered["predictors"] == cli("report", FAULTS / "eurostat.tsv", *options).json["predictors"]
    assert filtered["rows"]["left_out"] == 2


def test_the_time_to_find_roles_grows_no_faster_than_the_columns():
    def seconds(columns):
        log = {f"size {place}": P[:30] + place + 2 for place in range(columns)}
        start = time.process_time()
        kinds.load(LogConfig(file="wide"), FAULTS, log | {"actual": Y[:30], "probability": P[:30]})
        return time.process_time() - start

    assert seconds(1990) < 20 * seconds(199)
