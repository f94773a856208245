"""The figures of a series, against the same forecasts made with pandas and scikit-learn."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import invented_panel
from scipy.stats import linregress, spearmanr, t
from seen import (
    assert_column,
    assert_says,
    charts,
    column,
    draw,
    headings,
    line,
    numbers,
    prose,
    ranged,
    tables,
    triple,
)
from sklearn.linear_model import LogisticRegression
from worked import FALSE_YES, MISS, THRESHOLD, bill, counts, four, losses, says

from generator import evaluate
from generator.figures.common.card import card
from generator.figures.series import calls, history, replay

LEVEL, TRAIN_UNTIL, VALIDATE_UNTIL, LAST = 9, 1997, 2003, 2019
PANEL = invented_panel(4, entities=6, common=0.4).drop(index=[0, 6, 239])
ASKED = PANEL.assign(later=PANEL.groupby("country").value.shift(-1))
PAIRS = ASKED.dropna()


@cache
def report(**keys):
    usual = {"at_least": LEVEL, "also_try": [7], "train_until": TRAIN_UNTIL, "validate_until": VALIDATE_UNTIL}
    usual |= {"threshold": THRESHOLD, "miss": MISS, "false_yes": FALSE_YES, "replay": 12}
    return evaluate(PANEL, kind="series", models={"new": {"type": "logistic"}}, **usual | keys)


def forecast(rows, seen_until, level=LEVEL):
    seen = PAIRS[PAIRS.date <= seen_until]
    model = LogisticRegression().fit(seen[["value"]], seen.later >= level)
    chance = model.predict_proba(rows[["value"]])[:, 1]
    return rows.assign(actual=rows.later >= level, new=chance, same_as_last=rows.value >= level)


def scored(level=LEVEL):
    return forecast(PAIRS[PAIRS.date > VALIDATE_UNTIL], TRAIN_UNTIL, level)


@cache
def replayed():
    return pd.concat(forecast(PAIRS[PAIRS.date == year], year - 1) for year in range(LAST - 12, LAST))


def trend(country):
    """The line through the training years, carried half as far again, and the year at which it is furthest off."""
    values = PANEL[PANEL.country == country].set_index("date").value
    seen = values.loc[: TRAIN_UNTIL + 1]
    fit, values = linregress(seen.index, seen), values.iloc[: len(seen) + len(seen) // 2]
    along = pd.Series(fit.intercept + fit.slope * values.index, values.index)
    worst = (values - along).abs().loc[TRAIN_UNTIL + 2 :].idxmax()
    return along, (round(along[worst], 1), worst, round(values[worst], 1)), abs(values - along)[worst]


def test_history_table():
    figure, rows, found = draw(history.history, report()), scored(), report().results["analyses"]["entities"]
    (table,), bills = tables(figure), losses(rows).groupby(rows.country).sum()
    names = headings(table)
    own = np.array([counts(rows[rows.country == name]) for name in names])
    assert list(bills[names]) == sorted(bills, reverse=True) == [each["bill"] for each in found]
    assert [list(each["matrix"].values()) for each in found] == own.tolist()
    assert_column(table, "False alarms", own[:, 1])
    assert_column(table, "Missed", own[:, 2])
    assert_column(table, "Bill", bills[names])
    assert_column(table, "worst miss", [trend(name)[1] for name in names])
    assert (names[0] in figure.title) == (bills[names[0]] > bills[names[1]])
    assert_says(figure.cost, bill(rows), *trend(max(names, key=lambda name: trend(name)[2]))[1])


def test_history_charts():
    figure, rows = draw(history.history, report()), scored()
    for chart, name in zip(charts(figure), headings(tables(figure)[0]), strict=True):
        years, values = np.array(chart.x.labels, int), PANEL[PANEL.country == name]
        level, straight, drawn = (np.array(each.points) for each in chart.lines)
        assert list(years) == list(values.date)
        assert level == pytest.approx(np.array([(chart.x.low, LEVEL), (chart.x.high, LEVEL)]))
        assert drawn == pytest.approx(np.c_[values.date - years[0], values.value])
        assert straight == pytest.approx(np.c_[trend(name)[0].index - years[0], trend(name)[0]])
        own = rows[(rows.country == name) & (rows.actual | says(rows))]
        assert [(years[dot.x], dot.y) for dot in chart.dots] == pytest.approx(np.c_[own.date + 1, own.later])
        assert [numbers(dot.hint) for dot in chart.dots] == np.c_[own.date + 1, own.later].tolist()
        tones = np.select([~own.actual, ~says(own)], ["false-yes", "miss"], "right")
        assert [dot.tone for dot in chart.dots] == list(tones)


def test_cost_by_entity():
    (table,), rows = tables(draw(history.by_entity, report())), scored()
    each = losses(rows).groupby(rows.country)
    assert_column(table, "Cost per", each.mean()[headings(table)])
    assert_column(table, "Share of the bill", each.sum()[headings(table)] / bill(rows))
    parts = report().results["analyses"]["by_entity"]["parts"]
    assert {part["name"]: part["bill"] for part in parts} == each.sum().to_dict()


def test_the_link_from_one_period_to_the_next():
    figure, found = draw(history.period_link, report()), report().results["analyses"]["link"]
    (chart,), (table,) = charts(figure), tables(figure)
    tn, fp, fn, tp = four(PAIRS.later >= LEVEL, PAIRS.value >= LEVEL)
    assert fp != fn
    assert tuple(found["matrix"].values()) == (tn, fp, fn, tp)
    assert headings(table) == ["Low", "High"]
    assert_column(table, "Later low", [tn, fp])
    assert_column(table, "Later high", [fn, tp])
    assert ("this year" in chart.x.title, "later" in chart.y.title) == (True, True)
    assert [(dot.x, dot.y) for dot in chart.dots] == pytest.approx(PAIRS[["value", "later"]].to_numpy())
    assert [dot.tone == "miss" for dot in chart.dots] == list((PAIRS.value < LEVEL) & (PAIRS.later >= LEVEL))
    assert [dot.tone == "false-yes" for dot in chart.dots] == list((PAIRS.value >= LEVEL) & (PAIRS.later < LEVEL))
    strength = spearmanr(PAIRS.value, PAIRS.later).statistic
    assert found["correlation"]["value"] == pytest.approx(strength)
    assert ("strong" if strength >= 0.7 else "fair") in figure.title
    assert_says(figure.cost, *triple(found["correlation"]), len(PAIRS), 6, bill(scored(), "same_as_last"))


def test_the_range_of_the_link_is_the_wider_of_two_jackknives():
    ranks, halves = PAIRS[["value", "later"]].rank(), []
    for groups in (PAIRS.country, (PAIRS.date - 1980) * 10 // 39):
        without = np.arctanh([ranks[groups != group].corr().iloc[0, 1] for group in groups.unique()])
        error = max(np.sqrt((len(without) - 1) * without.var()), (len(PAIRS) - 3) ** -0.5)
        halves.append(t.ppf(0.975, len(without) - 1) * error)
    expected = np.tanh(np.arctanh(ranks.corr().iloc[0, 1]) + np.array([0, -1, 1]) * max(halves))
    assert triple(report().results["analyses"]["link"]["correlation"]) == pytest.approx(expected)


def test_other_definitions_of_yes():
    figure, found = draw(history.definitions, report()), report().results["analyses"]["definitions"]
    (table,), levels = tables(figure), (7, LEVEL)
    shares, bills = [(PAIRS.later >= level).mean() for level in levels], [bill(scored(level)) for level in levels]
    rivals = [min(bill(scored(at), name) for name in ("always_no", "always_yes", "same_as_last")) for at in levels]
    keys = ("level", "share_yes", "bill", "baseline_bill")
    assert [[each[key] for key in keys] for each in found] == pytest.approx(np.c_[levels, shares, bills, rivals])
    assert_column(table, "means", [(level, share, len(PAIRS)) for level, share in zip(levels, shares, strict=True)])
    assert_column(table, "In 2004", [counts(scored(level))[::-1] for level in levels])
    assert_column(table, "Bill", bills)
    assert_column(table, "baseline", rivals)
    assert list(table.marked) == [1]
    assert_says(figure.cost, bills[0], 7, bills[1], LEVEL)


def test_replay():
    figure, rows, found = draw(replay.replay, report()), replayed(), report().results["analyses"]["replay"]
    (chart,), (totals, running) = charts(figure), tables(figure)
    labels = {"new": "new", "always_no": "always low", "always_yes": "always high", "same_as_last": "same as last"}
    assert list(chart.x.labels) == headings(running) == found["periods"] == [str(at) for at in rows.date.unique()]
    for name, label in labels.items():
        expected = losses(rows, name).groupby(rows.date).sum().cumsum()
        assert found["running_bills"][name] == list(expected)
        assert line(chart, label) == pytest.approx(np.c_[np.arange(13) - 0.5, [0, *expected]])
        assert expected.max() < chart.y.high
    assert_column(running, "Bill so far", losses(rows).groupby(rows.date).sum().cumsum())
    assert_column(running, "Threshold", [THRESHOLD] * 12)
    assert_column(totals, "Bill", sorted(bill(rows, name) for name in labels))
    assert found["cheapest"] == min(labels, key=lambda name: bill(rows, name))
    rival = min(bill(rows, name) for name in list(labels)[1:])
    assert_says(figure.cost, len(rows), bill(rows), abs(rival - bill(rows)))


def open_questions():
    return forecast(ASKED[ASKED.date == LAST], TRAIN_UNTIL).sort_values("new", ascending=False)


def test_the_next_call():
    figure, results, now = draw(calls.next_call, report()), report().results, open_questions()
    (table, stale), found, (tn, fp, fn, tp) = tables(figure), results["analyses"]["next_call"], counts(scored())
    assert headings(table) == [call["entity"] for call in results["calls"]] == list(now.country)
    assert [call["chance"] for call in results["calls"]] == pytest.approx(list(now.new))
    assert [call["call"] for call in results["calls"]] == list(says(now))
    assert results["call_threshold"] == results["predictors"]["new"]["threshold"] == THRESHOLD
    assert_says(prose(figure), THRESHOLD)
    assert_column(table, f"In {LAST}", now.value)
    assert_column(table, "Chance", now.new)
    assert [cell.text == "high" for cell in column(table, f"for {LAST + 1}")] == list(says(now))
    assert_says(figure.title, says(now).sum(), 5, LAST + 1)
    (chart,) = charts(figure)
    assert [(dot.x, dot.y) for dot in chart.dots] == pytest.approx(now[["value", "new"]].to_numpy())
    assert {y for _, y in chart.lines[0].points} == {THRESHOLD}
    expected = np.where(says(now), FALSE_YES * (1 - now.new), MISS * now.new)
    assert [call["expected_cost"] for call in found["calls"]] == pytest.approx(expected)
    of_yes, of_no = found["cost_of_a_yes"], found["cost_of_a_no"]
    assert (of_yes["value"], of_no["value"]) == pytest.approx((FALSE_YES * fp / (fp + tp), MISS * fn / (fn + tn)))
    assert_says(figure.cost, float(f"{expected.sum():.2g}"), fp, fp + tp, fn, fn + tn, *ranged(of_yes), *ranged(of_no))
    assert [list(row) for row in stale.rows] == [["land 5", str(LAST - 1)]]


def test_the_record_by_decade():
    figure, rows = draw(replay.decades_after_a_cut, report()), scored()
    (table,), rival = tables(figure), report().results["verdict"]["against"]
    own, other = (losses(rows, name).groupby(rows.date // 10).sum() for name in ("new", rival))
    assert headings(table) == ["2004–2009", "2010–2018"]
    assert_column(table, "Model", own)
    assert_column(table, "No model", other)
    assert_column(table, "Saving", other - own)
    assert_says(figure.title, 2)


def test_a_short_record_says_what_it_lacks():
    cut = {"train_until": LAST - 2, "validate_until": None}
    found, rows = report(**cut), PAIRS.query("date == @LAST - 1")
    lacks = {"blocks": 3, "yes": 5 - (rows.later >= LEVEL).sum(), "no": 5 - (rows.later < LEVEL).sum()}
    lacks = {what: count for what, count in lacks.items() if count}
    assert found.results["analyses"]["next_call"]["lacks"] == lacks
    assert numbers(draw(calls.next_call, found).cost) == list(lacks.values())


def test_the_card_leads_with_the_calls():
    figure, rows = draw(card, report()), scored()
    now = open_questions()
    called = list(now.country[says(now)])
    assert 0 < len(called) < len(now)
    assert numbers(figure.title) == [len(called), len(now), LAST + 1]
    assert [count for _, count, _ in figure.body[0].groups] == [len(called), len(now) - len(called)]
    assert re.findall(r"land \d", prose(figure)) == called
    (table,) = tables(figure)
    rival = min(bill(rows, name) for name in ("always_no", "always_yes", "same_as_last"))
    assert_column(table, "Bill", sorted([bill(rows), rival]))
    assert numbers(table.caption) == [len(rows), rows.date.min(), rows.date.max()]
