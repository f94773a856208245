"""Every engine against the reader that holds every row, or against the rows themselves."""

import invented
import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics

from generator import evaluate
from generator.errors import Ambiguous

NAMED = {"actual": "actual", "time": "date"}
every_engine = pytest.mark.parametrize("engine", ["parquet", "csv", "duckdb", "polars", "spark"])


def flat(found, path=""):
    if isinstance(found, dict | list):
        parts = found.items() if isinstance(found, dict) else enumerate(found)
        return {key: value for name, part in parts for key, value in flat(part, f"{path}/{name}").items()}
    return {path: found}


def exact_parts(results):
    """All that does not depend on the order of the scores within a bin. Ranges are among it."""
    keys = ("rows", "periods", "scored", "verdict", "verdict_in_use", "lately", "baselines", "rule", "unsettled")
    analyses = {key: results["analyses"].get(key) for key in ("slices", "over_time", "by_class")}
    scores = {
        name: {key: found.get(key) for key in ("threshold", "matrix", "cost", "savings", "all_rows", "whole_bill")}
        | {key: found["metrics"].get(key, {}).get("value") for key in ("brier", "log_loss")}
        for name, found in (results["predictors"] | results.get("controls", {})).items()
    }
    return flat({key: results.get(key) for key in keys} | analyses | scores | {"use": results["decision"]["use"]})


def about(value):
    return pytest.approx(value, rel=1e-6) if isinstance(value, float) else value


def agreeing(held_by, engine, table, **keys):
    loaded = evaluate(table, **keys)
    counted = evaluate(held_by(engine, table), **keys)
    assert counted.results["counted"]["engine"] == {"spark": "Spark", "polars": "Polars"}.get(engine, "DuckDB")
    expected = exact_parts(loaded.results)
    assert exact_parts(counted.results) == {key: about(value) for key, value in expected.items()}
    return counted, loaded


def with_gaps(name, *gaps):
    def changed(columns, random):
        cells = columns[name].astype(object)
        for gap in gaps:
            cells[random.random(len(cells)) < 0.02] = gap
        return pa.array(cells.tolist())

    return changed


@every_engine
def test_several_predictors_with_slices_days_amounts_gaps_and_filters(held_by, engine):
    def spelled(columns, random):
        words = np.array([["no", "No ", "NO"], ["yes", " Yes", "YES"]])
        return {"actual": words[columns["actual"], random.integers(0, 3, invented.ROWS)]}

    table = invented.log(
        actual=lambda columns, random: with_gaps("actual", None, "pending", "void")(spelled(columns, random), random),
        old=with_gaps("old", None, float("nan")),
        date=with_gaps("date", None),
    )
    keys = {"predicted": ["new", "old", "rule"], "against": "old", "threshold": {"new": 1 / 7, "old": 0.3}}
    keys |= {"miss": "amount", "caught": 2, "false_yes": 9, "slices": ["region", "age"], "ignore": "void", "recent": 20}
    keys |= {"where": ["region != east", "age >= 20.5", "date < 2026-07-01"], "test_from": "2026-03-01"}
    # The predictor in use also competes retuned. Only among listed thresholds are the two choices sure to be one.
    counted, _ = agreeing(held_by, engine, table, **NAMED, **keys, thresholds=[0.01, 0.025, 0.1234])
    assert "old (retuned)" in counted.results["predictors"]
    assert counted.results["rows"]["pending"] > 400


@every_engine
def test_a_threshold_per_row_and_the_dearest_mistakes(held_by, engine):
    table = invented.log()
    keys = {"predicted": "new", "miss": "amount", "false_yes": 10, "show": ["amount", "customer"], "slices": "region"}
    counted, loaded = agreeing(held_by, engine, table, **NAMED, **keys)
    assert counted.results["rule"]["kind"] == "per_row"

    def dearest(study, outcome):
        rows = study.single_rows
        found = [each for each in study.mistakes(outcome) if each.is_dearest]
        return [(each.loss, rows.dataset.describe(rows.cases.origin[each.position])[1]) for each in found]

    for outcome in (True, False):
        assert dearest(counted.study.whole, outcome) == dearest(loaded.study.whole, outcome)


@every_engine
def test_a_learned_threshold_is_true_of_the_rows_with_a_group_that_is_found(held_by, engine):
    table = invented.log(id=lambda columns, _: (columns["customer"] * 2 + columns["actual"]).astype(str))
    counted = evaluate(held_by(engine, table), **NAMED, predicted="old", threshold="tuned", miss=5)
    found, actual, scores = counted.results["predictors"]["old"], table["actual"].to_numpy(), table["old"].to_numpy()
    assert found["all_rows"]["matrix"] == invented.matrix(actual, scores >= found["threshold"])
    assert counted.results["scored"]["cut_by"] == "group"
    assert counted.study.cases.pooled.groups == len(set(table["id"].to_pylist()))
    for key, metric in (("roc_auc", metrics.roc_auc_score), ("average_precision", metrics.average_precision_score)):
        assert found["metrics"][key]["value"] == pytest.approx(metric(actual, scores), abs=0.002)


@every_engine
def test_scores_on_the_threshold_in_awkward_types(held_by, engine):
    table = invented.log(
        new=lambda columns, _: columns["new"].round(1).astype(np.float32),
        old=lambda columns, _: columns["old"].round(1) - 0.1 + 0.1,
        date=lambda columns, _: columns["date"].astype("datetime64[s]").astype(str),
        actual=lambda columns, _: columns["actual"].astype(bool),
    ).rename_columns({"new": "new model.v2", "region": 'the "region"'})
    keys = {"predicted": ["New Model.v2", "old"], "threshold": 0.7, "slices": 'the "region"'}
    counted, _ = agreeing(held_by, engine, table, **NAMED, **keys)
    assert counted.results["counted"]["bins"] == {}


@every_engine
def test_classes(held_by, engine):
    def guessed(columns, random):
        return np.where(random.random(invented.ROWS) < 0.7, columns["region"], "north")

    cost = {"pairs": [{"actual": "east", "said": "north", "price": 7}]}
    keys = {"kind": "classes", "actual": "region", "predicted": "guess", "slices": "rule", "cost": cost}
    counted, _ = agreeing(held_by, engine, invented.log(guess=guessed), **keys)
    assert [each.loss for each in counted.study.mistakes(None)] == [7, 7, 7]


@every_engine
def test_a_challenger_and_dates_that_start_late_are_found(held_by, engine):
    def late(name, rows):
        return lambda columns, _: pa.array(columns[name], mask=np.arange(invented.ROWS) < rows)

    table = invented.log(new=late("new", 11_000), date=late("date", 13_000)).select(["date", "actual", "old", "new"])
    table = table.rename_columns({"old": "prob_old", "new": "prob_new"})
    counted, _ = agreeing(held_by, engine, table, threshold=0.2, miss=5)
    assert list(counted.results["predictors"]) == ["prob_old", "prob_new"]
    assert counted.results["analyses"]["over_time"]


@every_engine
def test_a_log_that_is_sorted_by_its_score_is_read_the_right_way_round(held_by, engine):
    def rare(columns, random):
        return (random.random(invented.ROWS) < columns["new"] / 5).astype(int)

    table = invented.log(actual=rare, credit=lambda columns, _: 850 - 500 * columns["new"]).sort_by("credit")
    held = held_by(engine, table)
    area = evaluate(held, **NAMED, predicted="new").results["predictors"]["new"]["metrics"]["roc_auc"]["value"]
    assert area == pytest.approx(metrics.roc_auc_score(table["actual"], table["new"]), abs=0.001)
    with pytest.raises(Ambiguous, match="runs backwards"):
        evaluate(held, **NAMED, predicted="credit")
