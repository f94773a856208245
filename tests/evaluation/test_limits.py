"""A limit is kept on new cases, by the cheapest threshold that can be vouched for."""

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, text_of, write
from scipy.stats import binom
from seen import assert_says, on_page, prose

from benchmarks.running import LIMITS, limit_is_broken
from generator import evaluate
from generator.errors import InputError

CUT = "2026-03-01"


def invented(rows=3000, seed=0):
    random = np.random.default_rng(seed)
    chance = random.beta(0.6, 3, rows)
    dates = (np.datetime64("2026-01-01") + np.arange(rows) * 100 // rows).astype(str)
    return pd.DataFrame({"date": dates, "actual": random.random(rows) < chance, "probability": chance.round(6)})


def bill(rows, threshold, miss):
    said = rows.probability >= threshold
    return miss * (rows.actual & ~said).sum() + (~rows.actual & said).sum()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("limit", "miss"), [({"min_recall": 0.9}, 2), ({"max_alarm_share": 0.1}, 9)])
def test_the_threshold_is_the_cheapest_that_the_binomial_vouches_for(limit, miss, seed):
    log = invented(seed=seed)
    early, late = log[log.date < CUT], log[log.date >= CUT]
    if "min_recall" in limit:
        yeses = early.probability[early.actual]
        safe = [at for at in early.probability if binom.cdf((yeses < at).sum(), len(yeses), 0.1) <= 0.05]
    else:
        safe = [at for at in early.probability if binom.cdf((early.probability >= at).sum(), len(early), 0.1) <= 0.05]
    report = evaluate(log, limit=limit, miss=miss, test_from=CUT, threshold="tuned")
    threshold, found = chosen(report.results)["threshold"], report.results["limit"]
    assert bill(early, threshold, miss) == min(bill(early, at, miss) for at in safe)
    assert early.probability[early.probability >= threshold].min() in safe
    said = late.probability >= threshold
    reached = said[late.actual].mean() if "min_recall" in limit else said.mean()
    assert found["reached"]["value"] == pytest.approx(reached)
    assert found["held"] == (reached >= 0.9 if "min_recall" in limit else reached <= 0.1)
    free = chosen(evaluate(log, miss=miss, test_from=CUT, threshold="tuned").results)["threshold"]
    assert found["costs"] == bill(late, threshold, miss) - bill(late, free, miss) > 0
    figure = on_page("limit", report)
    assert_says(prose(figure), reached)
    assert_says(figure.cost, found["costs"])
    assert figure.title.startswith("The limit held") == found["held"]


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_holds_on_new_cases_19_times_in_20(name):
    found = [limit_is_broken(seed, 1500, name) for seed in range(60)]
    assert found.count(None) < 20
    assert binom.sf(found.count(True) - 1, 60, 0.05) > 0.05


def test_a_limit_that_the_cheapest_threshold_keeps_anyway_costs_nothing():
    results = evaluate(invented(), limit={"min_recall": "50%"}, miss=9).results
    assert (chosen(results)["threshold"], results["limit"]["costs"]) == (0.1, 0)


@pytest.mark.parametrize("yeses", [28, 29])
def test_ninety_per_cent_recall_takes_29_yeses(yeses):
    log = invented().drop(columns="date")
    log = pd.concat([log[log.actual][:yeses], log[~log.actual][:200]])
    if yeses == 29:
        threshold = chosen(evaluate(log, limit={"min_recall": 0.9}).results)["threshold"]
        assert (log.probability[log.actual] >= threshold).all()
        return
    with pytest.raises(InputError, match="takes 29 yeses, and the log has 28"):
        evaluate(log, limit={"min_recall": 0.9})


def test_copies_in_a_group_do_not_vouch_for_a_threshold():
    log = invented(100).drop(columns="date").assign(customer=range(100))
    with pytest.raises(InputError, match="in groups of this size"):
        evaluate(pd.concat([log] * 5), group="customer", limit={"min_recall": 0.9})


def test_a_precision_out_of_reach_is_refused():
    with pytest.raises(InputError, match="no threshold is precise enough"):
        evaluate(invented(), limit={"min_precision": 0.95})


def test_a_baseline_that_breaks_the_limit_is_no_rival():
    free, bound = (evaluate(invented(), miss=0.5, **keys) for keys in ({}, {"limit": {"min_recall": 0.9}}))
    assert free.results["verdict"]["against"] == "always_no"
    results = bound.results
    assert results["baselines"]["always_no"]["cost"]["value"] < chosen(results)["cost"]["value"]
    assert (results["verdict"]["against"], results["verdict"]["outcome"]) == ("always_yes", "better")
    assert results["decision"]["use"] == "probability"
    assert "always_no" not in {stop["cheapest"] for stop in results["analyses"]["price_map"]["stops"]}
    assert "breaks the limit" in text_of(bound.html, "comparison")


def test_alarms_per_day_count_the_rows_that_have_no_outcome_yet():
    log = invented(6000)
    sampled = log.assign(actual=log.actual.astype(object).where(np.arange(6000) % 2 == 0, None))
    threshold = chosen(evaluate(sampled, limit={"max_alarms_per_day": 6}, miss=9).results)["threshold"]
    assert 4.5 < (log.probability >= threshold).sum() / 100 <= 6
    with pytest.raises(InputError, match="needs a log with dates"):
        evaluate(log.drop(columns="date"), limit={"max_alarms_per_day": 6})


def test_a_fixed_threshold_that_breaks_the_limit_is_not_advised_and_fails_the_check(cli):
    invented().to_csv("log.csv", index=False)
    keys = 'file = "log.csv"\nlimit = { min_recall = 0.9 }\n'
    write("digest.toml", f"[datasets.log]\n{keys}")
    assert cli("check").code == 0
    write("digest.toml", f"[datasets.log]\n{keys}threshold = 0.5\n")
    ran = cli("check")
    assert (ran.code, "FAIL log: min_recall" in ran.out) == (1, True)
    results = evaluate("log.csv", limit={"min_recall": 0.9}, threshold=0.5).results
    assert (results["decision"]["use"], results["limit"]["held"]) == ("always_yes", False)
    assert sum(cells(chosen(results))) == 3000


@pytest.mark.parametrize("limit", [{}, {"min_recall": 90}, {"min_recall": 0.9, "min_precision": 0.5}])
def test_a_limit_that_is_not_one_share_is_refused(limit):
    with pytest.raises(InputError, match="limit"):
        evaluate(invented(), limit=limit)


@pytest.mark.parametrize(("limit", "miss"), [({"max_alarm_share": 0.25}, 20), ({"min_recall": 0.7}, 1)])
def test_noise_is_not_called_better_for_going_as_far_as_the_limit_allows(limit, miss):
    log = invented(8000).drop(columns="date")
    noise = log.assign(probability=np.roll(log.probability, 1))
    results = evaluate(noise, limit=limit, miss=miss, scores_mean="event").results
    assert results["verdict"]["saving"]["low"] > 0
    assert results["verdict"]["outcome"] == "unclear"
    share = next(iter(limit.values()))
    expected = miss * log.actual.sum() * (1 - share) + (~log.actual).sum() * share
    assert results["controls"]["at_random"]["cost"]["value"] == pytest.approx(expected, abs=miss)
    assert evaluate(log, limit=limit, miss=miss).results["verdict"]["outcome"] == "better"


def test_listed_thresholds_that_cannot_keep_the_limit_are_refused():
    keys = {"limit": {"min_recall": 0.9}, "miss": 2}
    assert chosen(evaluate(invented(), thresholds=[0.02, 0.3, 0.5], **keys).results)["threshold"] == 0.02
    with pytest.raises(InputError, match="none of the `thresholds`"):
        evaluate(invented(), thresholds=[0.3, 0.5], **keys)


def test_a_threshold_per_row_stays_while_it_is_within_the_limit():
    log = invented().assign(amount=np.random.default_rng(0).lognormal(1.5, 0.7, 3000))
    loose, tight = (evaluate(log, miss="amount", limit={"max_alarm_share": share}).results for share in (0.9, 0.1))
    assert (chosen(loose)["rule"], loose["limit"]["costs"], chosen(tight)["rule"]) == ("per_row", 0, "threshold")
