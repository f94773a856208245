"""Sentences that must hold of the predictor, rule or gap that they are about."""

import numpy as np
import pandas as pd
import pytest
from helpers import text_of
from scipy.special import expit

from generator import evaluate
from generator.evaluation.analyses.replay import Record
from generator.figures.series.replay import _spells
from generator.figures.summary import one_line
from generator.pipeline.requirements import check


def two_models(rows=3_000):
    """`new` is honest, and `old` has less skill and is too sure of itself."""
    random = np.random.default_rng(0)
    odds = random.normal(-1.5, 1.5, rows)
    old = expit(2 * odds + random.normal(0, 3, rows))
    return pd.DataFrame({"actual": random.random(rows) < expit(odds), "new": expit(odds), "old": old})


BOTH = {"actual": "actual", "predicted": ["new", "old"], "miss": 8}


def bill(log, said):
    return 8 * (log.actual & ~said).sum() + (~log.actual & said).sum()


def test_a_limit_costs_a_fixed_threshold_what_retuning_without_it_would_save():
    log, keys = two_models(), {"against": "new", "threshold": {"new": 0.38}, "limit": {"max_alarm_share": 0.25}}
    found = evaluate(log, **BOTH, **keys).results
    assert found["decision"]["use"] == "new"
    assert found["limit"]["costs"] == bill(log, log.new >= 0.38) - bill(log, log.new >= 1 / 9)


def test_where_every_threshold_is_fixed_the_limit_is_not_called_free():
    page = evaluate(two_models(), **BOTH, threshold=0.6, limit={"max_alarm_share": 0.5}).html
    assert "Its rule is fixed, so the limit could not move it" in text_of(page, "limit")


def test_the_summary_names_the_predictor_that_the_verdict_is_on():
    study = evaluate(two_models(), **BOTH, against="new", threshold={"new": 0.11}).study
    line = one_line(study, study.words)
    assert "keep “new”" in line
    assert "Verdict at 95% on “old”: worse against the one in use" in line


def test_only_a_rule_that_was_learned_is_said_to_be():
    learned = "scored by a threshold chosen on other cases"
    fixed = evaluate(two_models(), **BOTH, against="new", threshold={"new": 0.11}).html
    assert learned not in text_of(fixed, "matrix")
    assert learned in text_of(fixed, "verdict")


def test_a_page_is_made_where_every_option_is_constant_at_some_price():
    log = two_models(600).assign(store=np.arange(600) % 20)
    log.loc[log.old.nlargest(20).index, "actual"] = False
    report = evaluate(log, actual="actual", predicted="old", group="store", threshold="tuned")
    assert report.study.evaluator.at(report.study.costs.with_miss(0.01))["old"].rule.kind == "never"
    assert 'data-figure="decision"' in report.html


@pytest.mark.parametrize(("dearer", "is_finding"), [(1.03, False), (1.1, True)])
def test_a_gap_that_is_clear_but_tiny_is_no_finding(dearer, is_finding):
    wrong = {"2026-01-15": 100_000, "2026-06-15": round(100_000 * dearer)}
    rows = [(day, day[5:7], 1, said, count) for day, n in wrong.items() for said, count in ((0, n), (1, 10**6 - n))]
    log = pd.DataFrame(rows, columns=["date", "shop", "actual", "predicted", "n"])
    study = evaluate(log, actual="actual", predicted="predicted", count="n", slices="shop").study
    assert study.over_time.drift.above_zero
    assert study.over_time.trend == ("rising" if is_finding else "steady")
    assert study.slices["shop"].parts[0].stands_out == is_finding


def test_check_says_from_what_to_what_the_saving_fell():
    log = two_models(4_000).assign(date=np.datetime64("2026-01-01") + np.arange(4_000) // 40)
    is_late = log.index >= 3_200
    log.loc[is_late, "new"] = log.new[is_late].to_numpy()[::-1]
    keys = {"actual": "actual", "predicted": "new", "miss": 8, "threshold": 0.11, "recent": 20}
    (finding,) = check(evaluate(log, **keys).study)
    earlier, now = (
        (min(8 * part.actual.sum(), (~part.actual).sum()) - bill(part, part.new >= 0.11)) / len(part)
        for part in (log[~is_late], log[is_late])
    )
    said = finding.detail.partition("fell from ")[2].replace("−", "-").split()
    assert (float(said[0]), float(said[2])) == pytest.approx((earlier, now), abs=0.006)


def test_a_table_of_thresholds_names_its_predictor_where_the_advice_is_another():
    page = evaluate(two_models(), **BOTH, against="new", threshold={"new": 0.11}, thresholds=[0.1, 0.3, 0.5]).html
    assert "keep “new”" in text_of(page, "decision")
    assert "For “old”: of these 3 thresholds" in text_of(page, "thresholds")


def test_a_listed_threshold_below_every_score_can_keep_a_limit_on_precision():
    log = two_models().assign(new=lambda log: log.new.clip(lower=0.06))
    keys = {"actual": "actual", "predicted": "new", "miss": 50, "limit": {"min_precision": 0.1}}
    found = evaluate(log, **keys, thresholds=[0.05, 0.5, 0.9]).results
    assert log.actual.mean() > 0.2
    assert (found["predictors"]["new"]["threshold"], found["limit"]["costs"]) == (0.05, 0)


def test_listed_chances_bind_a_probability_beside_a_score():
    log = two_models().assign(old=lambda log: 300 + 500 * log.old)
    found = evaluate(log, **BOTH, thresholds=[0, 0.5, 0.9, 400]).results["predictors"]
    assert (found["new"]["threshold"], found["old"]["threshold"] in (0.9, 400)) == (0.5, True)


def test_check_says_in_words_why_there_is_no_range():
    log = two_models(200).assign(shop=np.arange(200) % 2)
    keys = {"actual": "actual", "predicted": "new", "group": "shop", "require": {"beats_baseline": True}}
    (finding,) = check(evaluate(log, **keys, threshold=0.5).study)
    assert "no range: a range needs at least 4 independent groups" in finding.detail


def test_the_changes_of_model_are_one_fewer_than_its_spells():
    record = Record([*map(str, range(2000, 2007))], {}, "a", list("aababba"), [])
    assert _spells(record) == "“a” from 2006, after changing model 4 times"
