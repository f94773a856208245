"""What is printed of a counted log is true of its rows. One engine will do: they share the counting."""

import duckdb
import invented
import numpy as np
import polars
import pyarrow as pa
import pytest
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, roc_auc_score

from generator import evaluate
from generator.counting import cells, frames
from generator.errors import Ambiguous, InputError


def counted(table, **keys):
    return evaluate(polars.from_arrow(table).lazy(), **{"actual": "actual", "predicted": "old"} | keys)


def column(table, name):
    return table[name].to_numpy()


def to_12_digits(scores):
    """As every score is, before it meets a threshold."""
    return np.array([float(f"{score:.12g}") for score in scores])


NOTATIONS = {
    "probability": (lambda old: old, lambda cells: cells, {}),
    "percent": (lambda old: old * 100, lambda cells: cells / 100, {"scale": "percent"}),
    "of no": (lambda old: 1 - old, lambda cells: 1 - cells, {"scores_mean": "opposite"}),
    "log-odds": (logit, lambda cells: cells, {}),
    "narrow": (lambda old: 5000 + old / 100, lambda cells: cells, {}),
    "one far off": (lambda old: np.r_[old[:-1] * 100, 1e12], lambda cells: cells, {}),
    "narrow, with a code": (lambda old: np.where(old > 1e-4, 5000 + old / 100, -1), lambda cells: cells, {}),
    "whole and falling": (lambda old: (850 - 500 * old).astype(int), lambda cells: -cells, {"scores_mean": "opposite"}),
}


@pytest.mark.parametrize("planned", [1_000_000, 100])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_learned_threshold_gives_its_counts_at_every_price(notation, planned, monkeypatch):
    monkeypatch.setattr(cells, "PLANNED_CELLS", planned)
    written, understood, keys = NOTATIONS[notation]
    table = invented.log(len(notation), old=lambda columns, _: written(columns["old"]))
    study = counted(table, miss=4, **keys).study
    actual, scores = column(table, "actual"), to_12_digits(understood(column(table, "old")))
    is_scored = column(table, "date") >= study.folds.start
    for stop in study.price_map.stops:
        answers = study.evaluator.at(stop.costs)["old"]
        assert answers.matrix._asdict() == invented.matrix(actual[is_scored], scores[is_scored] >= answers.rule.cutoff)
    for key, metric in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
        found = study.metrics("old")[key]
        assert found.low < metric(actual, scores) < found.high
        assert found.value == pytest.approx(metric(actual, scores), abs=0.003)


CROWDED = {
    "near 1": lambda odds: expit(8 * odds + 25),
    "at both ends": lambda odds: expit(15 * odds + 20),
    "near 0": lambda odds: expit(5 * odds - 40),
    "in one spot": lambda odds: 0.2005 + odds / 20_000,
}


@pytest.mark.parametrize("shape", CROWDED)
def test_scores_that_crowd_in_one_bin_give_the_advice_that_they_give_in_memory(shape):
    table = invented.log(old=lambda columns, _: CROWDED[shape](logit(columns["new"])))
    keys = {"miss": 2, "threshold": "tuned"}
    own, loaded = counted(table, **keys).results, evaluate(table, actual="actual", predicted="old", **keys).results
    assert own["decision"]["use"] == loaded["decision"]["use"] == "old"
    found, exact = own["predictors"]["old"], loaded["predictors"]["old"]
    assert found["cost"]["value"] == pytest.approx(exact["cost"]["value"], rel=0.03)
    scores = to_12_digits(column(table, "old"))
    assert found["all_rows"]["matrix"] == invented.matrix(column(table, "actual"), scores >= found["threshold"])
    for key, metric in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
        assert found["metrics"][key]["low"] < metric(column(table, "actual"), scores) < found["metrics"][key]["high"]
        assert found["metrics"][key]["high"] - found["metrics"][key]["low"] < 0.15


def test_a_threshold_of_1_takes_the_scores_that_round_to_1():
    table = invented.log(old=lambda columns, random: 1 - random.choice([0, 4e-13, 2e-12, 0.5], invented.ROWS))
    found = counted(table, threshold=1.0, scores_mean="event").results["predictors"]["old"]
    assert found["matrix"] == invented.matrix(column(table, "actual"), column(table, "old") > 1 - 1e-12)


def test_the_printed_threshold_and_the_listed_ones_are_exact(monkeypatch):
    monkeypatch.setattr(cells, "PLANNED_CELLS", 100)
    table = invented.log()
    actual, scores = column(table, "actual"), column(table, "new")
    report = counted(table, predicted="new", miss=5)
    printed = float(report.study.names.threshold(report.results["rule"]["threshold"], "new"))
    assert report.results["predictors"]["new"]["matrix"] == invented.matrix(actual, scores >= printed)
    listed = counted(table.drop_columns("date"), predicted="new", thresholds=[0.123456, 0.345678]).study.whole
    for at in listed.sweep("new"):
        assert at.matrix._asdict() == invented.matrix(actual, scores >= at.threshold)


def test_with_no_dates_the_slices_add_up_to_the_half_that_was_scored():
    results = counted(invented.log().drop_columns("date"), miss="amount", false_yes=8, slices="region").results
    parts = results["analyses"]["slices"]["region"]["parts"]
    assert results["scored"]["cut_by"] == "chance"
    assert sum(part["cases"] for part in parts) == results["scored"]["rows"] == pytest.approx(12_000, abs=300)
    assert sum(part["bill"] for part in parts) == pytest.approx(results["predictors"]["old"]["cost"]["value"])


@pytest.mark.parametrize("limit", [{"min_recall": 0.9}, {"max_alarms_per_day": 10}, {"min_precision": 0.6}])
def test_a_limit_gives_nearly_the_rule_that_it_gives_in_memory(limit):
    table, keys = invented.log(), {"miss": 2 if "min_recall" in limit else 20, "limit": limit}
    own, loaded = counted(table, **keys).results, evaluate(table, actual="actual", predicted="old", **keys).results
    found = own["predictors"]["old"]
    said = column(table, "old") >= found["threshold"]
    assert found["all_rows"]["matrix"] == invented.matrix(column(table, "actual"), said)
    assert found["threshold"] == pytest.approx(loaded["predictors"]["old"]["threshold"], rel=0.02)
    for name, control in loaded.get("controls", {}).items():
        assert own["controls"][name]["matrix"] == pytest.approx(control["matrix"], abs=100)


def test_a_group_is_found_and_its_copies_widen_the_range_as_in_memory():
    table = invented.log().append_column("id", [np.arange(invented.ROWS)]).take(np.arange(invented.ROWS) // 8 * 8)
    keys = {"actual": "actual", "predicted": "new", "miss": 5, "threshold": 0.2}
    own, loaded = (each.results["predictors"]["new"] for each in (counted(table, **keys), evaluate(table, **keys)))

    def widths(found):
        ranges = {"cost": found["cost"]} | found["metrics"]
        return {name: each["high"] - each["low"] for name, each in ranges.items()}

    assert widths(own) == pytest.approx(widths(loaded), rel=0.3)


def test_scores_that_start_with_a_long_run_of_zeros_are_no_answers():
    table = invented.log(old=lambda columns, _: np.where(columns["old"] < 0.05, 0, columns["old"])).sort_by("old")
    found = counted(table, threshold=0.4).results["predictors"]["old"]
    assert not column(table, "old")[:10_001].any()
    assert found["matrix"] == invented.matrix(column(table, "actual"), column(table, "old") >= 0.4)


def test_an_infinite_value_leaves_the_bands_of_a_slice_as_they_are():
    table, keys = with_last("amount", np.inf), {"actual": "actual", "predicted": "new", "slices": "amount"}
    own, loaded = (each(table, **keys).study.slices["amount"].edges for each in (counted, evaluate))
    assert own == loaded
    assert len(own) > 3


def test_unused_columns_of_any_type_do_no_harm():
    table = invented.log()
    expected = invented.matrix(column(table, "actual"), column(table, "new") >= 0.2)
    spans = duckdb.from_arrow(table).project("*, date - timestamp '2026-01-01' AS waited, [customer] AS order_id")
    wide_ids = polars.from_arrow(table).lazy().with_columns(user=polars.col("customer").cast(polars.Int128))
    for frame in (spans, wide_ids):
        report = evaluate(frame, actual="actual", predicted="new", threshold=0.2)
        assert report.results["predictors"]["new"]["matrix"] == expected


def test_an_infinite_date_is_bad_input():
    endless = "* REPLACE (CASE WHEN customer = 7 THEN 'infinity'::DATE ELSE date::DATE END AS date)"
    with pytest.raises(InputError, match="a date is infinite"):
        evaluate(duckdb.from_arrow(invented.log()).project(endless), actual="actual", predicted="new")


def test_a_group_that_goes_on_after_test_from_loses_its_earlier_rows():
    table, keys = invented.log(), {"group": "customer", "test_from": "2026-06-15", "threshold": 0.3, "slices": "region"}
    own, loaded = counted(table, **keys).results, evaluate(table, actual="actual", predicted="old", **keys).results
    assert (own["rows"], own["periods"]) == (loaded["rows"], loaded["periods"])
    assert own["rows"]["left_out"] > 10_000


@pytest.mark.parametrize("groups", [1, 2, 3])
def test_a_few_groups_give_no_range(groups):
    table = invented.log(site=lambda columns, _: columns["customer"] % groups)
    assert counted(table, group="site", miss=5).results["predictors"]["old"]["cost"]["low"] is None


def test_the_newest_lopsided_days_are_left_out_as_in_memory():
    def late(columns, _):
        return pa.array(
            columns["actual"], mask=(columns["date"] > np.datetime64("2026-07-01")) & (columns["actual"] == 0)
        )

    table, keys = invented.log(actual=late), {"actual": "actual", "predicted": "new", "threshold": 0.2}
    own, loaded = counted(table, **keys).results, evaluate(table, **keys).results
    assert (own["rows"], own["unsettled"]) == (loaded["rows"], loaded["unsettled"])
    assert own["predictors"]["new"]["matrix"] == loaded["predictors"]["new"]["matrix"]


def test_hidden_amounts_are_rounded_as_in_memory():
    table, keys = invented.log(), {"actual": "actual", "predicted": "new", "miss": "amount", "false_yes": 10}
    own, loaded = (each(table, slices="amount", **keys).study.public() for each in (counted, evaluate))
    assert own.evaluator.steps == loaded.evaluator.steps == (0, 100)
    assert own.evaluation.bill() == pytest.approx(loaded.evaluation.bill())
    assert own.slices["amount"].edges == loaded.slices["amount"].edges
    assert [part.bill for part in own.over_time.parts] == pytest.approx([part.bill for part in loaded.over_time.parts])


def test_the_page_says_what_was_binned_and_names_the_rows():
    table = invented.log()
    page = counted(table, predicted=["old", "new"], against="old", threshold={"old": 0.5}, miss=5, slices="region").html
    surest_miss = np.where(column(table, "actual"), column(table, "new"), 1).argmin()
    assert "Polars counted every row" in page
    assert "The scores were binned" in page
    assert f"Row {surest_miss + 1}" in page


def test_a_short_log_is_loaded_and_one_with_no_outcome_yet_is_told():
    assert "counted" not in counted(invented.log().slice(0, 300)).results
    pending = invented.log(actual=lambda *_: pa.nulls(invented.ROWS, pa.int64()))
    assert counted(pending).results["rows"] == {"read": 24_000, "usable": 0, "pending": 24_000, "left_out": 0}


def with_last(name, value):
    return invented.log(**{name: lambda columns, _: pa.array([*columns[name][:-1].tolist(), value])})


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (with_last("actual", 7), {}, 'column "actual": "7" is neither yes nor no'),
        (
            with_last("old", 1.5),
            {"scale": "probability"},
            'row 24000 and perhaps more, column "old": "1.5" is not a probability',
        ),
        (
            with_last("amount", -3.0),
            {"miss": "amount"},
            'row 24000 and perhaps more, column "amount": "-3.0" is not a price',
        ),
        (with_last("amount", None), {"miss": "amount", "false_yes": "amount"}, "row 24000 .* is not a price"),
        (with_last("amount", 99_999.5), {"where": "amount > 100000"}, 'highest value is "99999.5"'),
        (invented.log(tags=lambda *_: [[1]] * invented.ROWS), {"slices": "tags"}, 'list or record in "tags"'),
        (invented.log(), {"latest": "customer"}, "`latest` is not possible"),
        (invented.log(), {"count": "customer"}, "`count` is not possible"),
        (invented.log(), {"at_least": 0}, "`at_least` is not possible"),
        (invented.log(), {"outcomes": {"customer": [1], "actual": [1]}}, "`outcomes` is not possible"),
        (invented.log(), {"where": "date < 2026-03-01 12:00"}, "a time of day in `where`"),
        (invented.log(old=lambda columns, _: columns["old"].astype(str)), {}, 'the text in "old"'),
        (invented.log(date=lambda *_: ["31/01/2026"] * invented.ROWS), {}, 'a date such as "31/01/2026"'),
        (invented.log(date=lambda *_: ["Jul 31, 2026"] * invented.ROWS), {}, "a date such as"),
        (with_last("rule", "70%"), {"predicted": "rule"}, 'what "rule" holds'),
        (invented.log(old=lambda columns, _: [[1 - p, p] for p in columns["old"]]), {}, 'list or record in "old"'),
    ],
)
def test_bad_cells_and_what_cannot_be_counted_are_named(table, keys, message):
    with pytest.raises(InputError, match=message):
        counted(table, **keys)


def test_scores_that_run_backwards_are_asked_about():
    with pytest.raises(Ambiguous, match="runs backwards"):
        counted(invented.log(old=lambda columns, _: 1 - columns["old"]))


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(frames, "MOST_CELLS", 2_000)
    with pytest.raises(InputError, match="counting customer and days, in over 2,000 combinations"):
        counted(invented.log(), predicted="rule", slices="customer")


def test_rows_that_change_between_passes_are_noticed():
    random = np.random.default_rng(0)
    anew = polars.col("old").map_batches(lambda scores: scores * random.random(), polars.Float64)
    with pytest.raises(InputError, match="changed while they were being counted"):
        evaluate(polars.from_arrow(invented.log()).lazy().with_columns(anew), actual="actual", predicted="old", miss=5)
