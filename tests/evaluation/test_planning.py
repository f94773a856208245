"""Which rule a predictor gets, and which rows may choose it."""

import numpy as np
import pandas as pd
import pytest
from helpers import chosen, invented_log, text_of

from generator import InputError, evaluate


def test_calibrated_probabilities_break_even_on_every_row():
    results = evaluate(invented_log(), miss=4).results
    assert (chosen(results)["threshold"], list(results["periods"])) == (0.2, ["test"])


def too_high(rows):
    return invented_log(rows).assign(probability=lambda log: log.probability**0.2)


def all_yes_from(log, day):
    return log.assign(actual=log.actual.where(pd.to_datetime(log.date) < day, "yes"))


def test_a_long_miscalibrated_log_learns_on_the_earlier_half_alone():
    log = too_high(12_000)
    report = evaluate(log, miss=4)
    folds = report.study.folds
    assert folds.validation.time.max() < folds.test.time.min()
    assert folds.validation.size == pytest.approx(6000, abs=50)
    assert chosen(report.results)["threshold"] == pytest.approx(0.2**0.2, abs=0.05)
    flipped = evaluate(all_yes_from(log, folds.test.time.min()), miss=4)
    assert chosen(flipped.results)["threshold"] == chosen(report.results)["threshold"]


def test_in_a_short_miscalibrated_log_no_outcome_changes_an_answer_of_its_own_time():
    log = too_high(2000)
    report = evaluate(log, miss=4)
    assert chosen(report.results)["threshold"] == pytest.approx(0.2**0.2, abs=0.05)
    assert "not calibrated: too high" in text_of(report.html, "calibration")

    def answers(study):
        return pd.Series(study.evaluation.best.said, study.cases.origin).sort_index()

    cases, before = report.study.cases, answers(report.study)
    for each in report.study.folds.rounds[:-1:3]:
        days = cases.time[each.scored]
        after = answers(evaluate(all_yes_from(log, days.min()), miss=4).study)
        changed = before.index[before != after]
        assert pd.to_datetime(log.date[changed]).min() > days.max()


def test_no_group_straddles_a_cut_and_the_lost_rows_are_counted():
    log = invented_log().sort_values("date").assign(order=np.arange(400) // 40)
    report = evaluate(log, group="order", test_from="2024-07-20")
    straddling = log[(log.date < "2024-07-20") & log.order.isin(log.order[log.date >= "2024-07-20"])]
    assert report.results["rows"]["left_out"] == len(straddling) > 0
    assert not set(report.study.folds.validation.group) & set(report.study.folds.test.group)


def test_groups_that_span_the_log_are_dealt_out_whole():
    log = invented_log().assign(customer=np.arange(400) % 10)
    report = evaluate(log, group="customer", threshold="tuned")
    assert report.results["rows"]["usable"] == report.results["scored"]["rows"] == 400
    assert len(report.study.folds.rounds) == 10
    for each in report.study.folds.rounds:
        scored = set(log.customer[report.study.cases.origin[each.scored]])
        assert set(log.customer[each.choosing.origin]) == set(range(10)) - scored


def test_groups_that_span_a_long_log_are_halved_whole():
    report = evaluate(invented_log(12_000).assign(customer=np.arange(12_000) % 10), group="customer", threshold="tuned")
    assert report.results["rows"]["usable"] == 12_000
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
