"""Which column is which, and which way a score runs: the right reading, or a question with a command for it."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import FAULTS, ROOT, TRUTH, cells, chosen, needs_posix, offered, text_of, write

from generator import InputError, evaluate

AREA = pytest.approx(0.9369, abs=5e-5)
BASE = pd.read_csv(FAULTS / "threshold_column.csv")
Y, P = BASE.actual.to_numpy(), BASE.score.to_numpy()
SAID, Q = (P >= 0.5).astype(int), (1 - P).round(2)
SURE = np.maximum(P, Q)
COIN, NOISE = np.random.default_rng(0).integers(0, 2, 40), np.random.default_rng(1).random(40).round(2)


def words(flags, yes, no):
    return np.where(flags, yes, no)


def report(cli, file, *options):
    if isinstance(file, dict):
        file = write("log.csv", pd.DataFrame(file).to_csv(index=False))
    return cli("report", file, "--threshold", 0.5, "--json", *options)


def is_true(ran):
    return ran.code == 0 and {cells(score) for score in ran.json["predictors"].values()} == {TRUTH}


def area(ran):
    return [score["metrics"]["roc_auc"]["value"] for score in ran.json["predictors"].values() if score["threshold"]]


@pytest.mark.parametrize(
    ("file", "options"),
    [
        *((FAULTS / f"{name}.csv", []) for name in ("threshold_column", "azure", "pycaret2", "pycaret3", "h2o")),
        *((FAULTS / f"{name}.csv", []) for name in ("spark_vector", "tidymodels", "chance_of_not")),
        (FAULTS / "weka.csv", ["--yes", "1:yes"]),
        (FAULTS / "weka.csv", []),
        (FAULTS / "pycaret3.csv", ["--predicted", "prediction_score"]),
        (FAULTS / "pycaret3.csv", ["--predicted", "prediction_label", "--predicted", "prediction_score"]),
        (FAULTS / "spark_vector.csv", ["--predicted", "probability"]),
        (FAULTS / "chance_of_not.csv", ["--predicted", "prob_not_fraud"]),
        ({"left": Y, "prediction_label": SAID, "prediction_score_0": Q, "prediction_score_1": P}, []),
        ({"left": words(Y, "Yes", "No"), "Label": words(SAID, "Yes", "No"), "Score_No": Q, "Score_Yes": P}, []),
        ({"true_label": Y, "label": words(SAID, "LABEL_1", "LABEL_0"), "score": SURE}, []),
        ({"text": "words", "sentiment": Y, "label": words(SAID, "POSITIVE", "NEGATIVE"), "score": SURE}, []),
        (
            {
                "label": Y,
                "out": [{"label": f"LABEL_{s}", "score": c} for s, c in zip(SAID, SURE.tolist(), strict=True)],
            },
            [],
        ),
        ({"y": Y, "Scored Probabilities_0": Q, "Scored Probabilities_1": P, "Scored Labels": SAID}, []),
        (
            {"kind": words(Y, "spam", "ham"), "predict": words(SAID, "spam", "ham"), "ham": Q, "spam": P},
            ["--yes", "spam"],
        ),
        (
            {".pred_class": words(SAID, "a", "b"), ".pred_b": Q, ".pred_a": P, "Class": words(Y, "a", "b")},
            ["--yes", "a"],
        ),
        (
            {
                "label": Y * 1.0,
                "male": COIN,
                "rawPrediction": "[1.5,-1.5]",
                "probability": [f"DenseVector([{q}, {p}])" for p, q in zip(P, Q, strict=True)],
                "prediction": SAID * 1.0,
            },
            [],
        ),
        (
            {
                "inst#": range(40),
                "actual": words(Y, "1:yes", "2:no"),
                "predicted": words(SAID, "1:yes", "2:no"),
                "error": words(Y == SAID, "", "+"),
                "distribution": [f"*{p}" if p >= 0.5 else p for p in P],
                "": [f"*{q}" if q > 0.5 else q for q in Q],
            },
            [],
        ),
        ({"actual": Y, "prob_0": Q, "prob_1": P}, []),
        ({"actual": words(Y, "spam", "ham"), "p_ham": Q}, ["--yes", "spam"]),
        ({"on_time": 1 - Y, "on_time_probability": Q}, ["--yes", "0"]),
        ({"no_show": Y, "no_show_probability": P, "is_new": COIN}, []),
        ({"churned": Y, "senior": COIN, "churn_probability": P}, []),
        ({"y_true": Y, "y_score": P, "is_weekend": COIN, "utilisation": NOISE}, []),
        ({"actual": Y, "probability": P, "flagged": SAID, "correct": Y == SAID}, []),
        ({"actual": Y, "probability": P, "expected_salary": 30_000 + np.arange(40) * 1733}, []),
    ],
)
def test_one_reading_needs_no_question(cli, file, options):
    ran = report(cli, file, *options)
    assert is_true(ran), ran.err
    assert area(ran) == [AREA]


@pytest.mark.parametrize(
    ("file", "options"),
    [
        *((FAULTS / f"{name}.csv", []) for name in ("model_label", "was_right", "expected_salary", "isolation_forest")),
        *((FAULTS / f"{name}.csv", []) for name in ("tick_or_blank", "unused_checkboxes")),
        (FAULTS / "on_time.csv", ["--yes", "no"]),
        (FAULTS / "fatebook_two_people.csv", ["--latest", "Question title"]),
        (FAULTS / "fatebook_two_people.csv", []),
        (FAULTS / "risk_bands.csv", ["--actual", "reoffended", "--predicted", "risk"]),
        ({"churned": Y, "outcome": COIN, "probability": P}, []),
        ({"bought": Y, "target": SAID, "score": P}, []),
        ({"sick": Y, "test result": SAID}, []),
        ({"actual": Y, "score": P, "utilisation": NOISE}, []),
        ({"actual": Y, "hunch": P, "discount_probability": NOISE}, []),
        ({"actual": Y, "first": P, "second": Q}, []),
        ({"actual": Y, "probability": Q}, []),
        ({"actual": Y, "safety": Q}, ["--predicted", "safety"]),
        ({"actual": Y, "answer": SAID, "sureness": SURE}, ["--predicted", "sureness"]),
        ({"actual": Y, "prediction": SAID, "probability": SURE}, []),
        ({"actual": Y, "prediction": SAID, "probability": Q}, []),
        ({"actual": Y, "prob_a": P, "prob_b": (Q * 0.5 + 0.249).round(3)}, []),
        ({"actual": words(Y, "ham", "spam"), "predicted": 1 - SAID}, ["--yes", "ham"]),
        ({"actual": words(Y, "cat", "dog"), "predicted": words(SAID, "cat", "dog")}, []),
        ({"expected": words(SAID, "x", ""), "happened": words(Y, "x", ""), "task": "chore"}, []),
        ({"actual": Y, "predicted": words(SAID, "1", ""), "task": "chore"}, []),
        ({"actual": Y, "predicted": words(SAID, "block", "allow")}, []),
        ({"input": "a question", "expected": Y, "predicted": SAID}, []),
        ({"input": "a question", "expected": Y, "actual": SAID}, []),
        ({"expected": Y, "output": SAID}, []),
        (
            {"id": [*range(40)] * 2, "model": ["a"] * 40 + ["b"] * 40, "actual": [*Y] * 2, "chance": [*P, *NOISE]},
            ["--latest", "id"],
        ),
    ],
)
def test_two_readings_are_offered_as_commands_and_one_is_right(cli, file, options):
    commands = offered(report(cli, file, *options))
    assert any(is_true(cli(*command)) for command in commands), commands


def test_no_other_column_stands_in_for_a_prediction_that_failed(cli):
    ran = report(cli, FAULTS / "judge_all_errors.jsonl", "--yes", "FAIL")
    assert (ran.code, '"predicted_label": "ERROR" is neither' in ran.err) == (2, True)


def test_ignore_applies_to_answers_and_spares_probabilities(cli):
    ran = report(cli, FAULTS / "judge_unknown.jsonl", "--yes", "FAIL", "--ignore", "UNKNOWN")
    assert (is_true(ran), ran.json["rows"]["left_out"]) == (True, 2)
    assert evaluate([1, 0.5, 0], [0.5, 0.2, 0.1], ignore=0.5).results["rows"]["usable"] == 2


def test_a_models_own_answer_is_not_its_outcome(cli):
    ran = report(cli, {"label": SAID, "probability": P}, "--beats-baseline")
    assert (ran.code, "the model's own answer" in ran.err) == (2, True)


def test_a_coin_flip_from_azure_fails_the_gate(cli):
    coin = {"churn": Y, "Scored Labels": (NOISE >= 0.5) * 1, "Scored Probabilities": NOISE}
    assert report(cli, coin, "--beats-baseline").code == 1


@pytest.mark.parametrize(("name", "key"), [("class_named_na", "--labels"), ("codes_like_numbers", "--match-case")])
def test_classes_that_look_like_something_else(cli, name, key):
    commands = offered(cli("report", FAULTS / f"{name}.csv", "--kind", "classes", "--json"))
    results = cli(*next(command for command in commands if key in command)).json
    assert (len(chosen(results)["matrix"]["labels"]), results["rows"]["usable"]) == (3, 40)


def test_a_bad_model_is_scored_once_its_meaning_is_stated():
    assert chosen(evaluate(Y, Q, scores_mean="event", threshold=0.5).results)["metrics"]["roc_auc"][
        "value"
    ] == pytest.approx(1 - 0.9369, abs=5e-5)
    assert evaluate(Y, 1 - SAID).results["verdict"]["outcome"] == "worse"


def test_a_score_on_any_scale_is_turned_by_its_sign():
    credit = 800 - P * 400
    assert cells(chosen(evaluate(Y, credit, scores_mean="opposite", threshold=-600).results)) == TRUTH
    with pytest.raises(InputError, match="write -600"):
        evaluate(Y, credit, scores_mean="opposite", threshold=600)


def test_no_skill_is_seldom_taken_for_backwards():
    random, asked = np.random.default_rng(0), 0
    for _ in range(150):
        try:
            evaluate(random.random(120) < 0.3, random.random(120), threshold=0.5)
        except InputError:
            asked += 1
    assert asked <= 2


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_neither_the_order_of_columns_nor_the_better_score_settles_a_role(order):
    columns = [("sick", Y), ("smoker", COIN), ("probability", P)]
    with pytest.raises(InputError, match="could be in any of"):
        evaluate(dict(columns[place] for place in order))


def test_add_keeps_the_reading_of_an_export(cli):
    assert cli("add", FAULTS / "pycaret2.csv", "--threshold", 0.5).code == cli("build").code == 0
    assert "3 missed" in text_of(Path("site/pycaret2/index.html").read_text(), "matrix")


def test_a_guessed_columns_values_are_not_published():
    log = {"actual": Y, "score": P + 0.0037}
    assert "0.3637" not in evaluate(log, threshold=0.5).html
    assert "0.3637" in evaluate(log, threshold=0.5, predicted="score").html


@needs_posix
def test_on_a_terminal_the_user_picks():
    screen, keyboard = os.openpty()
    os.write(screen, b"7\n2\n")
    arguments = ["report", FAULTS / "isolation_forest.csv", "--json"]
    done = subprocess.run(
        [sys.executable, "-m", "generator", *arguments],
        stdin=keyboard,
        stderr=keyboard,
        stdout=subprocess.PIPE,
        cwd=ROOT,
    )
    assert cells(chosen(json.loads(done.stdout))) == TRUTH
    assert b"--scores-mean opposite" in os.read(screen, 10_000)
