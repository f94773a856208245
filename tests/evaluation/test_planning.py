"""Which rule a predictor gets, and which rows may choose it."""

import numpy as np
import pandas as pd
import pytest
from helpers import chosen, invented_log, text_of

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


@pytest.mark.parametrize("elsewhere", [0, np.nan])
def test_an_amount_known_only_for_yeses_is_not_handed_to_the_rule(elsewhere):
    log = invented_log().assign(amount=lambda log: log.amount.where(log.actual == "yes", elsewhere))
    assert chosen(evaluate(log, miss="amount", false_yes=20).results)["rule"] == "threshold"
    with pytest.raises(InputError, match="before the outcome"):
        evaluate(log, miss="amount", threshold="break-even")


def test_amounts_that_go_blank_only_in_the_test_period_leak_nothing():
    log = invented_log().assign(amount=lambda log: log.amount.where((log.actual == "yes") | (log.date < "2024-07")))
    assert chosen(evaluate(log, miss="amount", false_yes=20, test_from="2024-07").results)["rule"] == "threshold"
