"""A predictor that has stopped paying leads the brief and fails the gate."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import text_of, write
from seen import assert_column, assert_says, on_page, tables

from benchmarks.running import dated_log
from generator import evaluate


def savings(log, since):
    """The bills from that day on: of break-even, and of the cheaper constant answer."""
    rows = log[log.date >= np.datetime64(since)]
    said = rows.probability >= 1 / 6
    constant = min(5 * rows.actual.sum(), (~rows.actual).sum())
    return len(rows), 5 * (rows.actual & ~said).sum() + (~rows.actual & said).sum(), constant


@pytest.mark.parametrize(("keys", "days"), [({}, 181), ({}, 546), ({"recent": 30}, 181)])
def test_a_shuffled_last_month_leads_the_brief(keys, days):
    log = dated_log(0, 100 * days, days, broken_days=30)
    report = evaluate(log, miss=5, threshold="break-even", **keys)
    results, lately = report.results, report.results["lately"]
    assert results["verdict"]["outcome"] == "better"
    assert lately["has_stopped_paying"]
    broke = log.date.max() - np.timedelta64(29, "D")
    assert abs(np.datetime64(lately["from"]) - broke) <= np.timedelta64(0 if keys else 7, "D")
    rows, own, constant = savings(log, lately["from"])
    assert (lately["rows"], lately["verdict"]["saving"]["value"]) == (rows, constant - own)
    assert lately["decision"]["use"] == results["rule"]["use"]
    assert lately["decision"]["use"] == (lately["verdict"]["against"] if constant < own else "probability")
    assert re.search('data-figure="([^"]*)"', report.html)[1] == "lately"
    assert "Over the whole period: follow" in text_of(report.html, "decision")
    figure = on_page("lately", report)
    assert_column(tables(figure)[0], "Bill", [own, constant])
    assert_says(figure.cost, abs(own - constant), len(log) - rows)


def test_a_healthy_model_has_its_last_period_in_the_workings():
    log = dated_log(0, 20_000, 365)
    report = evaluate(log, miss=5)
    lately = report.results["lately"]
    rows, own, constant = savings(log, "2026-12-01")
    assert (lately["from"], lately["rows"], lately["has_stopped_paying"]) == ("2026-12-01", rows, False)
    assert (lately["verdict"]["saving"]["value"], lately["decision"]["use"]) == (constant - own, "probability")
    assert on_page("lately", report).title == "Since 1 Dec 2026, the prediction has paid"


@pytest.mark.parametrize("rows", [150, 2000])
def test_a_healthy_model_is_accused_at_most_one_time_in_twenty(rows):
    runs = (evaluate(dated_log(seed, rows, 181, skill=0.6), miss=5, threshold="break-even") for seed in range(80))
    assert sum(run.study.has_stopped_paying for run in runs) <= 4


def test_classes_can_stop_paying_too():
    random = np.random.default_rng(0)
    actual, noise = random.integers(0, 4, (2, 3000))
    said = np.where((np.arange(3000) >= 2500) | (random.random(3000) < 0.2), noise, actual)
    dates = np.datetime64("2026-01-01") + np.arange(3000) * 360 // 3000
    report = evaluate({"actual": actual, "predicted": said, "date": dates}, kind="classes")
    assert report.results["lately"]["from"] == "2026-11-01"
    assert "has stopped paying" in text_of(report.html, "lately")


def test_check_fails_by_default_and_the_front_page_leads_with_it(cli):
    dated_log(0, 10_000, 181, broken_days=30).to_csv("broken.csv", index=False)
    dated_log(0, 10_000, 181).to_csv("healthy.csv", index=False)
    healthy, broken = (f'[datasets.{name}]\nfile = "{name}.csv"\ncost.miss = 5\n' for name in ("healthy", "broken"))
    write("digest.toml", healthy)
    assert cli("check").code == 0
    write("digest.toml", healthy + broken)
    ran = cli("check")
    assert (ran.code, "FAIL broken: pays_lately" in ran.out) == (1, True)
    assert "broken: The prediction has stopped paying" in cli("build").out
    assert "has stopped paying" in text_of(Path("site/index.html").read_text(), "card")
    write("digest.toml", f"{broken}require.pays_lately = false\n")
    assert cli("check").code == 0


def test_what_large_amounts_save_by_themselves_does_not_hide_a_broken_month():
    log = dated_log(0, 30_000, 181, broken_days=30)
    log["amount"] = np.random.default_rng(0).lognormal(1.2, 0.8, len(log))
    lately = evaluate(log, miss="amount", threshold="break-even").study.lately
    assert lately.has_stopped_paying
    assert lately.recent.against_no_skill.against == "amount_alone"


def a_year(seed, rows, odds):
    random = np.random.default_rng(seed)
    chance = 1 / (1 + np.exp(-random.normal(odds, 1.5, rows)))
    dates = np.datetime64("2026-01-01") + np.sort(random.integers(0, 365, rows))
    return pd.DataFrame({"date": dates, "actual": random.random(rows) < chance, "predicted": chance >= 0.5})


def test_a_quiet_month_is_not_held_against_a_predictor_that_makes_no_mistake():
    log = a_year(0, 3_000, -1)
    log["predicted"] = log["actual"] = log.actual & (log.date < "2026-12-01")
    assert not evaluate(log, miss=10).study.has_stopped_paying


@pytest.mark.parametrize("seed", range(6))
def test_a_small_saving_that_turns_into_a_large_loss_is_dated_to_its_month(seed):
    log = a_year(seed, 3_000, -2)
    log["predicted"] |= log.date >= "2026-12-01"
    lately = evaluate(log).results["lately"]
    assert (lately["has_stopped_paying"], lately["from"]) == (True, "2026-12-01")


def test_the_earlier_saving_names_its_rival_where_that_is_another():
    log = a_year(0, 6_000, -2)
    is_late = log.date >= "2026-12-02"
    log.loc[is_late, "actual"], log.loc[is_late, "predicted"] = np.arange(is_late.sum()) % 4 > 0, False
    cost, before = on_page("lately", evaluate(log, recent=30)).cost, log[~is_late]
    saved = before.actual.sum() - (before.actual != before.predicted).sum()
    assert cost.startswith("Against always saying yes")
    assert f"it saved {saved} against always saying no" in cost


def test_the_drop_is_tested_against_the_rule_that_is_now_cheapest():
    """Against always saying no, the saving even grows."""
    log = a_year(0, 6_000, -2)
    is_late = log.date >= "2026-12-01"
    log.loc[is_late, "actual"], log.loc[is_late, "predicted"] = np.arange(is_late.sum()) % 4 > 0, True
    assert evaluate(log).study.has_stopped_paying
