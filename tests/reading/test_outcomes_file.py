"""Outcomes from a file of their own, against pandas' merge."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import assert_same, cells, chosen, invented_log, offered, write

from generator import evaluate

LOG = invented_log(90).assign(id=np.arange(90) + 1)
SCORES, LABELS = LOG.drop(columns="actual"), LOG[["id", "actual"]]
JOIN = ("report", "scores.csv", "--outcomes", "labels.csv", "--on", "id", "--threshold", "0.5", "--json")
TRUTH = cells(chosen(evaluate(LOG, threshold=0.5).results))


@pytest.fixture
def joined(cli):
    def run(labels, *options, scores=SCORES):
        write("scores.csv", scores.to_csv(index=False))
        write("labels.csv", labels.to_csv(index=False))
        return cli(*JOIN, *options)

    return run


@pytest.mark.parametrize("seed", range(5))
def test_the_join_is_that_of_pandas(seed):
    known = LABELS.sample(60, random_state=seed)
    strays = pd.DataFrame({"id": [500, 501, None], "actual": "yes"})
    labels = pd.concat([known, known[:7], known[7:9].assign(actual=None), strays]).sample(frac=1, random_state=seed)
    found = evaluate(SCORES, outcomes={"file": labels.assign(date="1999-01-01"), "on": "id"}, miss="amount").results
    left_out = {"had no id": 1, "matched no prediction": 2, "repeated an id": 9}
    assert found.pop("outcomes") == {"read": 72, "joined": 60, "left_out": left_out}
    assert found["rows"]["pending"] == 30
    assert_same(found, evaluate(SCORES.merge(known, on="id", how="left"), miss="amount").results)


@pytest.mark.parametrize(
    ("own", "other"), [("{:03}", "{}"), ("{}", "{:03}"), ("{:03}", "{}.0"), ("ab-{}", " AB-{} "), ("{}.0", "{}")]
)
def test_spellings_of_an_id(joined, own, other):
    ran = joined(LABELS.assign(id=LOG.id.map(other.format)), scores=SCORES.assign(id=LOG.id.map(own.format)))
    assert cells(chosen(ran.json)) == TRUTH


def test_ids_that_differ_only_in_spelling_stay_apart(joined):
    scores = SCORES[:3].assign(id=["007", "7", "07"], probability=[0.9, 0.1, 0.9])
    ran = joined(pd.DataFrame({"id": ["7", "007"], "actual": ["no", "yes"]}), scores=scores)
    assert cells(chosen(ran.json)) == (1, 0, 0, 1)
    assert (
        "could mean either" in joined(pd.DataFrame({"id": ["7", "0007"], "actual": ["no", "yes"]}), scores=scores).err
    )


def test_long_ids_as_floats(joined):
    scores, labels = (frame.assign(id=LOG.id + 10**12) for frame in (SCORES, LABELS))
    report = evaluate(scores, outcomes=labels.astype({"id": float}), on="id", threshold=0.5)
    assert cells(chosen(report.results)) == TRUTH
    assert "lost its last digits" in joined(LABELS.assign(id="1.23457E+17")).err


def test_an_id_of_two_columns_with_other_names():
    scores = SCORES.assign(id=LOG.id % 30, batch=LOG.id // 30)
    labels = LABELS.assign(id=LOG.id % 30, batch=LOG.id // 30).rename(columns={"id": "key"})[::-1]
    assert cells(chosen(evaluate(scores, outcomes=labels, on=["id=key", "batch"], threshold=0.5).results)) == TRUTH


def test_outcomes_that_conflict_are_asked_about(cli, joined):
    wrong = LABELS[:5].assign(actual=LABELS.actual[:5].map({"yes": "no", "no": "yes"}))
    ran = joined(pd.concat([wrong, LABELS]))
    assert "labels.csv, rows 2, 7" in ran.err
    last, first = (cells(chosen(cli(*command).json)) for command in offered(ran))
    assert last == TRUTH != first


def test_repeated_predictions_are_asked_about(cli, joined):
    latest, every = offered(joined(LABELS, scores=pd.concat([SCORES, SCORES[:9]])))
    assert cells(chosen(cli(*latest).json)) == TRUTH
    assert cli(*every).json["rows"]["usable"] == 99


@pytest.mark.parametrize("extra", [{}, {"reason": "stolen card", "date": "2025-01-01"}, {"is_fraud": 1}])
def test_a_list_of_only_the_yeses(cli, joined, extra):
    yeses = LOG[LOG.actual == "yes"][["id"]].assign(**extra)
    assert cells(chosen(cli(*offered(joined(yeses))[0]).json)) == TRUTH
    assert cells(chosen(joined(yeses, "--blank-means", "no").json)) == TRUTH


def test_another_yes_and_no_in_a_list_of_the_yeses_is_asked_about(cli, joined):
    yeses = LOG[LOG.actual == "yes"][["id"]].assign(merchant_responded=lambda frame: frame.id % 2)
    listed, _ = offered(joined(yeses, "--blank-means", "no"))
    assert cells(chosen(cli(*listed).json)) == TRUTH


def test_a_prediction_without_an_id_is_no_no(joined):
    scores = SCORES.assign(id=["", "", *LOG.id[2:]])
    rows = joined(LABELS[LABELS.actual == "yes"], "--blank-means", "no", scores=scores).json["rows"]
    assert rows == {"read": 90, "usable": 88, "pending": 0, "left_out": 2}


def test_faults_name_the_outcomes_file(joined):
    assert 'labels.csv, row 2, column "actual"' in joined(LABELS[::-1].assign(actual=["maybe", *LOG.actual[1:]])).err
    assert "no id matches a prediction" in joined(LABELS.assign(id=LOG.id + 1000)).err


def test_the_outcomes_may_lie_among_the_predictions(cli):
    for name, frame in (("a", SCORES[:40]), ("b", SCORES[40:]), ("labels", LABELS)):
        write(f"digest/logs/{name}.csv", frame.to_csv(index=False))
    config = ("--config", "digest/digest.toml")
    ran = cli("add", "digest/logs", "--outcomes", "digest/logs/labels.csv", *config)
    assert "90 used, 0 pending" in ran.out
    assert 'outcomes = { file = "logs/labels.csv", on = "id" }' in Path("digest/digest.toml").read_text()
    assert "90 of 90 joined" in cli("check", *config).out
