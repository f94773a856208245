"""Threshold rules, cuts, verdicts and diagnosis."""

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, from_cells, invented_log, text_of, write

from generator import InputError, evaluate


def test_calibrated_probabilities_break_even_on_every_row():
    results = evaluate(invented_log(), miss=4).results
    assert (chosen(results)["threshold"], list(results["periods"])) == (0.2, ["test"])


def test_miscalibrated_probabilities_learn_on_the_earlier_half_alone():
    log = invented_log(2000).assign(probability=lambda log: log.probability**0.2)
    report = evaluate(log, miss=4)
    folds = report.study.folds
    assert folds.validation.time.max() < folds.test.time.min()
    assert chosen(report.results)["threshold"] == pytest.approx(0.2**0.2, abs=0.05)
    assert "not calibrated: too high" in text_of(report.html, "calibration")
    flipped = log.assign(actual=log.actual.where(pd.to_datetime(log.date) < folds.test.time.min(), "yes"))
    assert chosen(evaluate(flipped, miss=4).results)["threshold"] == chosen(report.results)["threshold"]


def test_no_group_straddles_a_cut_and_the_lost_rows_are_counted():
    log = invented_log().sort_values("date").assign(order=np.arange(400) // 40)
    report = evaluate(log, group="order", test_from="2024-07-20")
    straddling = log[(log.date < "2024-07-20") & log.order.isin(log.order[log.date >= "2024-07-20"])]
    assert report.results["rows"]["left_out"] == len(straddling) > 0
    assert not set(report.study.folds.validation.group) & set(report.study.folds.test.group)


def test_groups_that_span_the_log_are_dealt_out_whole():
    report = evaluate(invented_log().assign(customer=np.arange(400) % 10), group="customer", threshold="tuned")
    assert report.results["rows"]["usable"] == 400
    assert not set(report.study.folds.validation.group) & set(report.study.folds.test.group)


def test_repeating_each_row_in_a_group_adds_no_certainty():
    actual, said = from_cells(60, 20, 15, 55)
    once = chosen(evaluate(actual, said).results)["metrics"]["accuracy"]
    repeated = chosen(evaluate(np.tile(actual, 30), np.tile(said, 30), group=np.tile(np.arange(150), 30)).results)[
        "metrics"
    ]["accuracy"]
    assert repeated["high"] - repeated["low"] == pytest.approx(once["high"] - once["low"], rel=0.1)


def test_under_four_groups_the_verdict_is_unclear():
    actual, said = from_cells(300, 0, 0, 300)
    assert evaluate(actual, said).results["verdict"]["outcome"] == "better"
    verdict = evaluate(actual, said, group=np.arange(600) % 3).results["verdict"]
    assert verdict["outcome"] == "unclear"
    assert "at least 4" in verdict["saving"]["why"]


def test_worse():
    assert evaluate(*from_cells(100, 200, 60, 40)).results["verdict"]["outcome"] == "worse"


def test_the_rows_said_to_settle_it_roughly_do():
    counts = np.array([30, 20, 20, 30]) // 2
    more = int(text_of(evaluate(*from_cells(*counts)).html, "verdict").split("about ")[1].split()[0])
    assert evaluate(*from_cells(*counts * int(2 * (1 + more / 50)))).results["verdict"]["outcome"] == "better"
    assert evaluate(*from_cells(*counts * int(0.5 * (1 + more / 50)))).results["verdict"]["outcome"] == "unclear"


def test_a_bill_that_one_row_makes_gets_no_range():
    actual, said = from_cells(100, 10, 10, 50)
    amounts = np.where(np.arange(170) == 112, 1e6, 10.0)
    cost = chosen(evaluate(actual, said, miss=amounts).results)["cost"]
    assert (cost["value"], cost["low"]) == (1e6 + 100, None)
    assert "few rows" in cost["why"]


@pytest.mark.parametrize("elsewhere", [0, np.nan])
def test_an_amount_known_only_for_yeses_is_not_handed_to_the_rule(elsewhere):
    log = invented_log().assign(amount=lambda log: log.amount.where(log.actual == "yes", elsewhere))
    assert chosen(evaluate(log, miss="amount", false_yes=20).results)["rule"] == "threshold"
    with pytest.raises(InputError, match="before the outcome"):
        evaluate(log, miss="amount", threshold="break-even")


def test_amounts_that_go_blank_only_in_the_test_period_leak_nothing():
    log = invented_log().assign(amount=lambda log: log.amount.where((log.actual == "yes") | (log.date < "2024-07")))
    assert chosen(evaluate(log, miss="amount", false_yes=20, test_from="2024-07").results)["rule"] == "threshold"


def test_against_asks_whether_the_new_one_is_cheaper():
    log = invented_log(3000).assign(old=np.random.default_rng(5).integers(0, 2, 3000))
    report = evaluate(log, predicted=["probability", "old"], against="old")
    new, old = report.results["predictors"].values()
    assert new["savings"]["old"]["value"] == old["cost"]["value"] - new["cost"]["value"]
    assert old["savings"]["probability"]["low"] == -new["savings"]["old"]["high"]
    assert "“probability” is cheaper than “old”, the one in use" in text_of(report.html, "against")
    swapped = evaluate(
        log.assign(blurred=log.probability.round(1).mask(log.index % 3 == 0, 0.33)),
        predicted=["blurred"],
        against="probability",
        threshold=0.5,
    )
    assert (swapped.results["verdict"]["outcome"], swapped.results["verdict_in_use"]["outcome"]) == ("better", "worse")
    assert "Use it" not in repr(swapped)
    assert text_of(swapped.html, "price-map").startswith("“probability” is cheapest")
    differing = int(((log.probability >= 0.5) != log.old).sum())
    assert f"disagree on {differing:,} of 3,000" in text_of(report.html, "disagreement")


@pytest.mark.parametrize(
    ("require", "counts", "code"),
    [
        ("max_cost_per_row = 0.2", (80, 10, 10, 0), 0),
        ("max_cost_per_row = 0.19", (80, 10, 10, 0), 1),
        ("max_cost_per_row = 0", (80, 10, 10, 0), 1),
        ("beats_baseline = true", (90, 5, 5, 90), 0),
        ("beats_baseline = true", (2, 1, 1, 2), 1),
        ("max_cost_per_row = 9", (0, 0, 0, 0), 1),
    ],
)
def test_check(cli, require, counts, code):
    pd.DataFrame(dict(zip(["actual", "predicted"], from_cells(*counts), strict=True))).to_csv("log.csv", index=False)
    write("digest.toml", f'[datasets.log]\nfile = "log.csv"\nrequire = {{ {require} }}')
    ran = cli("check")
    assert (ran.code, "FAIL" in ran.out) == (code, bool(code))


def test_a_slice_is_called_out_only_when_it_stands_out():
    random = np.random.default_rng(0)
    actual, shop = random.random(40_000) < 0.4, random.integers(0, 400, 40_000)

    def finding(error_rate):
        log = {"actual": actual, "predicted": actual ^ (random.random(40_000) < error_rate), "shop": shop}
        return text_of(evaluate(log, slices="shop").html, "slices")

    assert "no part stands out" in finding(0.2)
    planted = finding(np.where(shop == 77, 0.6, 0.2))
    assert "“77” costs clearly more" in planted
    assert "other 389 values" in planted


def test_a_drifting_cost_is_noticed():
    log = invented_log(3000)
    assert "no clear drift" in text_of(evaluate(log, threshold=0.5).html, "over-time")
    decayed = log.assign(probability=log.probability.where(log.date < "2024-08", 1 - log.probability))
    assert "rising" in text_of(evaluate(decayed, threshold=0.5).html, "over-time")


def test_each_mistake_has_its_row_and_a_hint_from_evidence(tmp_path):
    rows = [
        "yes,0.49,0.1,a,x",
        "yes,0.05,0.9,b,x",
        "yes,0.06,0.1,c,x",
        "no,0.9,0.9,d,x",
        "yes,0.9,0.9,d,x",
        "no,0.95,0.1,e,",
    ]
    path = write(tmp_path / "log.csv", "\n".join(["actual,new,old,note,kind", *rows]))
    report = evaluate(path, predicted=["new", "old"], against="old", threshold=0.5, show="note", slices="kind")
    hints = {part.split()[0]: part for part in text_of(report.html, "mistakes").replace("? Row", "?").split("Row ")}
    assert "Threshold?" in hints["2"]
    assert "Model?" in hints["3"]
    assert "Feature?" in hints["4"]
    assert "Label? 6 looks the same" in hints["5"]
    assert "Data?" in hints["7"]


def test_one_class_only_still_gives_four_cells():
    assert cells(chosen(evaluate(["yes"] * 3, ["yes"] * 3).results)) == (0, 0, 0, 3)
    assert cells(chosen(evaluate(["late"] * 3, ["late", "late", "on time"], yes="late").results)) == (0, 0, 1, 2)


def test_a_number_and_its_text_are_one_label():
    assert cells(chosen(evaluate([1, "1", 0, "0", 1.0], ["1", 1, "0", 1, True]).results)) == (1, 1, 0, 3)


@pytest.mark.parametrize(
    ("scores", "threshold"), [([0.5, 0.5], 0.5), ([0.8, 0.7 + 0.1], 0.8), (np.float32([0.7, 0.7]), 0.7)]
)
def test_a_score_at_the_threshold_is_yes_everywhere(scores, threshold):
    report = evaluate([1, 0], scores, threshold=threshold)
    score = chosen(report.results)
    assert (
        cells(score)
        == cells({"matrix": next(row for row in score["thresholds"] if row["threshold"] == threshold)})
        == (0, 1, 0, 1)
    )
    assert score["metrics"]["roc_auc"]["value"] == 0.5
    assert "1 false alarm" in text_of(report.html, "try-threshold")


def test_ten_equal_forecasts_make_one_bin():
    (only,) = evaluate([1] * 7 + [0] * 3, [0.7] * 10).study.calibration.bins
    assert (only.cases, only.yeses, only.stated) == (10, 7, pytest.approx(0.7))


def test_certain_forecasts():
    assert chosen(evaluate({"actual": [1, 1, 1], "probability": [1, 1, 1]}).results)["metrics"]["brier"]["value"] == 0
    report = evaluate([0, 1, 1, 0], [1, 0.9, 0.6, 0.2])
    assert chosen(report.results)["metrics"]["log_loss"]["value"] is None
    assert "1 forecast was certain and wrong" in text_of(report.html)
    assert max(row["threshold"] for row in chosen(report.results)["thresholds"]) <= 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"miss": 0, "false_yes": 0}, "both prices are 0"),
        ({"miss": -1}, "0 or more"),
        ({"threshold": 70}, "70% as 0.7"),
    ],
)
def test_senseless_prices_and_thresholds_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        evaluate([0, 1], [0.2, 0.7], **keys)


@pytest.mark.parametrize(
    ("body", "said"), [("", "a header and no rows"), ("\n,yes\n,no\n", "Every row is still pending")]
)
def test_nothing_to_score_gets_a_page_that_says_so(tmp_path, body, said):
    report = evaluate(write(tmp_path / "log.csv", "happened,expected" + body))
    assert said in text_of(report.html, "verdict")
    assert report.results["rows"]["usable"] == 0
