"""Logs and settings at the edge of what can be scored."""

import numpy as np
import pytest
from helpers import cells, chosen, text_of, write

from generator import InputError, evaluate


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


def test_forecasts_that_were_certain_and_wrong_are_counted_on_both_sides():
    found = chosen(
        evaluate([1, 1, 1, 0, 0, 1, 0], [0, 0, 0, 1, 0.1, 0.9, 0.2], threshold=0.5, scores_mean="event").results
    )
    assert found["metrics"]["log_loss"]["why"].startswith("4 forecasts")
