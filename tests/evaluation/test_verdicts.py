"""Better, worse or unclear, and the ranges behind that."""

import numpy as np
import pytest
from helpers import chosen, from_cells, invented_log, text_of

from generator import evaluate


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


@pytest.mark.parametrize(("times", "is_worth_it"), [(1, True), (40, False)])
def test_more_rows_are_wanted_while_certainty_would_save_a_fiftieth_of_the_bill(times, is_worth_it):
    counts = np.array([13, 12, 12, 13]) * times
    tn, fp, fn, tp = np.random.default_rng(1).dirichlet(counts, 100_000).T
    bills = np.array([fp + fn, fn + tp, tn + fp])
    assert (1 - bills.min(axis=0).mean() / bills[0].mean() > 0.02) == is_worth_it
    report = evaluate(*from_cells(*counts))
    assert report.results["decision"]["wants_more_rows"] == is_worth_it
    assert ("worth having" in text_of(report.html, "decision")) == is_worth_it


def test_a_bill_that_one_row_makes_gets_no_range():
    actual, said = from_cells(100, 10, 10, 50)
    amounts = np.where(np.arange(170) == 112, 1e6, 10.0)
    cost = chosen(evaluate(actual, said, miss=amounts).results)["cost"]
    assert (cost["value"], cost["low"]) == (1e6 + 100, None)
    assert "few rows" in cost["why"]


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
