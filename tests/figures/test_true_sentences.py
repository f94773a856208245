"""Sentences that must hold of the predictor, rule or gap that they are about."""

import numpy as np
import pandas as pd
import pytest
from helpers import text_of
from scipy.special import expit

from generator import evaluate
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
