"""The figures of scores: their spread, calibration, and the ROC, precision-recall and decision curves.

They choose nothing, so they count every row of a log, whatever its test period.
"""

import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import chosen
from scipy.special import expit, logit
from scipy.stats import binomtest
from seen import (
    assert_column,
    assert_says,
    assert_within_axes,
    charts,
    column,
    line,
    numbers,
    on_page,
    only_quotable,
    prose,
    ranged,
    tables,
    triple,
)
from sklearn import metrics as sk
from worked import FALSE_YES, LOG, MISS, THRESHOLD, bill, counts, losses, report, report_on

from generator import evaluate
from generator.figures.figure import ENOUGH_FOR_DETAIL

TN, FP, FN, TP = counts(LOG)
BREAK_EVEN = FALSE_YES / (FALSE_YES + MISS)


def rates(threshold):
    tn, fp, fn, tp = counts(LOG, threshold)
    return {"false alarm": fp / (fp + tn), "recall": tp / (tp + fn), "precision": tp / (tp + fp)}


def assert_curve(figure, across, up, every_point):
    (chart,), (table,) = charts(figure), tables(figure)
    assert (across in chart.x.title.lower(), up in chart.y.title.lower()) == (True, True)
    points = np.array(chart.lines[0].points)
    assert len(points) > 50
    assert np.abs(points[:, None] - np.column_stack(every_point)).sum(axis=2).min(axis=1).max() < 1e-9
    marked = [numbers(cell)[0].value for cell in column(table, "Threshold")]
    expected = [rates(at) for at in marked]
    for key in (across, up):
        assert_column(table, key, [each[key] for each in expected])
    assert_column(table, "Bill", [bill(LOG, at) for at in marked])
    dots = [(each[across], each[up]) for each in (*expected, rates(THRESHOLD))]
    assert [(dot.x, dot.y) for dot in chart.dots] == pytest.approx(np.array(dots))
    assert [numbers(dot.hint) for dot in chart.dots[:-1]] == [[at, bill(LOG, at)] for at in marked]


def test_roc():
    figure = on_page("roc", report())
    assert_curve(figure, "false alarm", "recall", sk.roc_curve(LOG.actual, LOG.new, drop_intermediate=False)[:2])
    points = charts(figure)[0].lines[0].points
    assert (points[0], points[-1]) == ((1, 1), (0, 0))
    assert_says(figure.title, sk.roc_auc_score(LOG.actual, LOG.new))
    assert_says(prose(figure), *triple(chosen(report(test_from=None).results)["metrics"]["roc_auc"]))
    assert_says(figure.cost, TP / (TP + FN), FP, bill(LOG))


def test_precision_recall():
    figure, share = on_page("precision-recall", report()), LOG.actual.mean()
    assert_curve(figure, "recall", "precision", sk.precision_recall_curve(LOG.actual, LOG.new)[1::-1])
    assert line(charts(figure)[0], "chance")[:, 1] == pytest.approx(share)
    assert_says(figure.title, TP, TP + FP)
    assert_says(prose(figure), sk.average_precision_score(LOG.actual, LOG.new), share)
    assert_says(figure.cost, FALSE_YES * FP, MISS * FN)


def test_the_curves_in_the_results():
    found = report().results["analyses"]["curves"]
    for mark in (*found["marks"], found["chosen"]):
        expected = [*rates(mark["threshold"]).values(), bill(LOG, mark["threshold"])]
        assert [mark[key] for key in ("false_alarm_rate", "recall", "precision", "bill")] == pytest.approx(expected)


def net_benefit(acts, chance):
    """Row by row: acting gains 1 on a yes, and on a no loses as much as makes `chance` a fair bet."""
    return np.mean(acts * np.where(LOG.actual, 1, -chance / (1 - chance)))


def test_decision_curve():
    figure, found = on_page("decision-curve", report()), report().results["analyses"]["decision_curve"]
    (chart,), (table,) = charts(figure), tables(figure)
    chances = np.array([point["chance"] for point in found["points"]])
    own = np.array([net_benefit(LOG.new >= at, at) for at in chances])
    always = np.array([net_benefit(1, at) for at in chances])
    assert [(point["own"], point["always_yes"]) for point in found["points"]] == pytest.approx(np.c_[own, always])
    assert line(chart, "probabilities") == pytest.approx(np.c_[chances, 100 * own])
    assert line(chart, "always yes") == pytest.approx(np.c_[[0, *chances], 100 * np.r_[LOG.actual.mean(), always]])
    assert_within_axes(chart, line(chart, "probabilities")[own > 0])
    assert -100 * LOG.actual.mean() < chart.y.low < 0
    (dot,), here = chart.dots, 100 * net_benefit(LOG.new >= BREAK_EVEN, BREAK_EVEN)
    assert (dot.x, dot.y) == pytest.approx((BREAK_EVEN, here))
    assert numbers(dot.hint) == [BREAK_EVEN, here]
    listed = [numbers(cell)[0].value for cell in column(table, "Act at")]
    assert_column(table, "probabilities", [100 * net_benefit(LOG.new >= at, at) for at in listed])
    assert_column(table, "Always", [100 * net_benefit(1, at) for at in listed])
    savings = chosen(report(test_from=None).results)["savings"]
    assert_says(figure.cost, *ranged(savings["always_yes"]), *ranged(savings["always_no"]))


def test_where_the_probabilities_pay():
    """Of 100 given 15%, 9 were yes; of 100 given 75%, 65. So it pays to tell them apart from 15% up to 65%."""
    found = evaluate(np.repeat([1, 0, 1, 0], [9, 91, 65, 35]), np.repeat([0.15, 0.75], 100), threshold=0.5)
    assert found.results["analyses"]["decision_curve"]["pays_at"] == pytest.approx(np.arange(16, 65, 2) / 100)
    assert_says(on_page("decision-curve", found).title, 0.16, 0.64)


@pytest.mark.parametrize(("miss", "false_yes"), [(9, 1), (1, 2)])
def test_the_decision_curve_of_a_rare_yes_reaches_the_stated_prices_and_not_much_further(miss, false_yes):
    rare = LOG.assign(actual=LOG.actual & (LOG.index % 8 == 0))
    (chart,) = charts(on_page("decision-curve", report_on(rare, miss=miss, false_yes=false_yes)))
    assert chart.dots[0].x < chart.x.high <= min(2.5 * chart.dots[0].x, 1)


def test_scores_by_outcome():
    figure, found = on_page("scores", report()), report().results["analyses"]["spread"]
    (chart,), (table,) = charts(figure), tables(figure)
    edges = np.arange(21) / 20
    yeses, noes = (np.histogram(LOG.new[LOG.actual == side], edges)[0] for side in (True, False))
    assert [list(each.values()) for each in found["bins"]] == pytest.approx(np.c_[edges[:-1], edges[1:], yeses, noes])
    assert_column(table, "Probability", itertools.pairwise(edges))
    assert_column(table, "out yes", yeses)
    assert_column(table, "out no", noes)
    for box in chart.boxes:
        place = int(box.left * 20)
        assert edges[place] < box.left < box.right < edges[place + 1]
        assert box.top == pytest.approx(yeses[place] / yeses.sum() if box.top > 0 else -noes[place] / noes.sum())
    area = pd.DataFrame(chart.boxes).groupby("tone").top.sum()
    assert (area["miss"], area["false-yes"]) == pytest.approx((FN / (FN + TP), -FP / (FP + TN)))
    assert line(chart, "threshold")[:, 0] == pytest.approx(THRESHOLD)


@pytest.mark.parametrize("threshold", [0.37, 0.8])
def test_close_calls_lie_within_half_again_the_odds_of_the_threshold(threshold):
    found = report(threshold=threshold)
    is_close = (logit(LOG.new) - logit(threshold)).abs() <= np.log(1.5)
    close, far = bill(LOG[is_close], threshold), bill(LOG[~is_close], threshold)
    spread, figure = found.results["analyses"]["spread"], on_page("scores", found)
    assert (spread["close_bill"], spread["far_bill"]) == (close, far)
    assert_says(figure.cost, close, far)
    edges = [each["low"] for each in spread["bins"]]
    assert threshold in edges
    assert edges == sorted(edges)


@pytest.mark.parametrize(("close", "far", "finding"), [(9, 2, "from close"), (2, 9, "far from"), (9, 8, "About half")])
def test_whether_close_calls_make_the_bill(close, far, finding):
    """Scores run from 0 to 100, so those within 10 of the threshold are close."""
    score = np.repeat([0, 100, 42, 38], [50, 50, close, far])
    found = evaluate(score > 0, score, scale="score", threshold=50, miss=MISS)
    figure = on_page("scores", found)
    assert finding in figure.title
    assert_says(figure.cost, MISS * close, MISS * far)


def test_rare_scores_are_counted_on_a_logarithmic_scale():
    rare = LOG.assign(new=(LOG.new**8).clip(1e-5).round(7))
    found = report_on(rare, threshold=0.0023)
    bins = pd.DataFrame(found.results["analyses"]["spread"]["bins"])
    edges = [0, *bins.high]
    assert 0.0023 in edges
    assert bins.yeses.tolist() == np.histogram(rare.new[rare.actual], edges)[0].tolist()
    assert (bins.high / bins.low).between(1.1, 3).all()
    assert charts(on_page("scores", found))[0].x.scale == "log"


def test_calibration():
    figure, found = on_page("calibration", report()), report().results["analyses"]["calibration"]
    (chart,), (table,), bins = charts(figure), tables(figure), pd.DataFrame(found["bins"])
    parts = LOG.groupby(pd.cut(LOG.new, [*bins.low, 2], right=False), observed=True)
    stated, seen, sizes, yeses = parts.new.mean(), parts.actual.mean(), parts.size(), parts.actual.sum()
    expected = np.c_[parts.new.min(), parts.new.max(), stated, sizes, yeses]
    assert bins[["low", "high", "stated", "cases", "yeses"]].to_numpy() == pytest.approx(expected)
    assert sizes[:9].tolist() == pytest.approx([len(LOG) / 10] * 9, rel=0.1)
    assert [(dot.x, dot.y) for dot in chart.dots] == pytest.approx(np.c_[stated, seen])
    assert_column(table, "It said", zip(stated, bins.low, bins.high, strict=True))
    assert_column(table, "Turned out", zip(yeses, sizes, strict=True))
    assert_column(table, "Share", map(triple, bins.observed))
    for whisker, x, count, size in zip(chart.lines[1:], stated, yeses, sizes, strict=True):
        low, high = binomtest(count, size).proportion_ci()
        assert whisker.points == pytest.approx(np.array([(x, low), (x, high)]), abs=0.02)
        assert_within_axes(chart, whisker.points)
    assert max(chart.x.high, chart.y.high) <= 1

    # Murphy's parts, row by row.
    own_seen, own_stated = parts.actual.transform("mean"), parts.new.transform("mean")
    brier = sk.brier_score_loss(LOG.actual, LOG.new)
    murphy = [LOG.actual.var(ddof=0), own_seen.var(ddof=0), ((own_stated - own_seen) ** 2).mean()]
    blur = brier - sk.brier_score_loss(LOG.actual, own_stated)
    assert [found[key] for key in ("uncertainty", "resolution", "reliability", "blur")] == pytest.approx(
        [*murphy, blur]
    )
    assert_says(prose(figure), brier, *murphy)

    trusting, best = bill(LOG, BREAK_EVEN), min(losses(LOG, at).sum() for at in set(LOG.new[LOG.actual]))
    assert (found["at_face_value"], found["with_hindsight"]) == (trusting, best)
    assert_says(figure.cost, trusting, trusting - best)


@pytest.mark.parametrize(
    ("level", "slope", "faults"),
    [
        (0, 1, []),
        (0.8, 1, ["high"]),
        (-0.8, 1, ["low"]),
        (0, 2, ["extreme"]),
        (0, 0.5, ["timid"]),
        (1.5, 2, ["high", "extreme"]),
    ],
)
def test_what_is_wrong_with_the_probabilities(level, slope, faults):
    random = np.random.default_rng(0)
    true = random.normal(0, 1.2, 3000)
    actual, stated = random.random(3000) < expit(true), expit(level + slope * true)
    found = evaluate(actual, stated, threshold=0.5)
    assert found.study.faults("predicted").kinds == faults
    title = on_page("calibration", found).title
    assert ("not calibrated" in title, "too little" in title) == (bool(faults), False)
    assert numbers(title) == ([stated.mean(), actual.mean()] if level else [])


def test_a_few_rows_cannot_show_calibration():
    found = evaluate([1] * 7 + [0] * 3, [0.7] * 10, threshold=0.5)
    assert "too little" in only_quotable(found)["calibration"].title


def test_nor_can_many_copies_of_a_few_rows():
    log = pd.concat([LOG.assign(order=LOG.index)[:30]] * 20)
    assert "too little" in on_page("calibration", report_on(log, group="order", test_from=None)).title


def test_the_printed_parts_of_the_brier_score_add_up_to_it():
    """On 45 rows there are few bins, which blur much."""
    rows = LOG[:45]
    *_, brier, _, _, uncertainty, resolution, reliability, blur = (
        each.value for each in numbers(prose(on_page("calibration", evaluate(rows.actual, rows.new, threshold=0.5))))
    )
    assert brier == pytest.approx(sk.brier_score_loss(rows.actual, rows.new), abs=0.005)
    assert uncertainty - resolution + reliability + blur == pytest.approx(
        sk.brier_score_loss(rows.actual, rows.new), abs=0.002
    )


@pytest.mark.parametrize(("yeses", "is_shown"), [(ENOUGH_FOR_DETAIL - 1, False), (ENOUGH_FOR_DETAIL, True)])
def test_with_few_of_an_outcome_the_curves_are_left_out_but_can_be_quoted(yeses, is_shown):
    rows = pd.concat([LOG[LOG.actual][:yeses], LOG[~LOG.actual][:30]])
    found = evaluate(rows.actual, rows.new, threshold=0.5)
    assert (on_page("roc", found) is not None, "roc" in only_quotable(found)) == (is_shown, not is_shown)
    figure = on_page("roc", found) or only_quotable(found)["roc"]
    assert_says(figure.title, sk.roc_auc_score(rows.actual, rows.new))
