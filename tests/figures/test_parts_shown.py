"""Predictors side by side, and the bill by slice, by period and by single mistake."""

import numpy as np
import pandas as pd
import pytest
from helpers import from_cells
from scipy.stats import sem
from seen import (
    assert_bars,
    assert_column,
    assert_says,
    assert_within_axes,
    charts,
    column,
    draw,
    headings,
    numbers,
    prose,
    ranged,
    tables,
    triple,
)
from sklearn.metrics import roc_auc_score
from worked import (
    FALSE_YES,
    LOG,
    MISS,
    SCORED,
    assert_near_normal,
    assert_total,
    bill,
    by_amount,
    compared,
    counts,
    losses,
    report,
    report_on,
    says,
)

from generator import evaluate
from generator.figures.common import comparison, mistakes, over_time, slices, verdict

SIZE, BILL = len(SCORED), bill(SCORED)


def test_comparison():
    figure, results = draw(comparison.comparison, compared()), compared().results
    (table,), scores = tables(figure), results["predictors"] | results["baselines"]
    names = sorted(scores, key=lambda name: bill(SCORED, name))
    assert names == ["new", "old", "always_yes", "always_no"]
    assert [heading.split()[-1] for heading in headings(table)] == ["new", "old", "yes", "no"]
    for name in names:
        assert_total(scores[name]["cost"], losses(SCORED, name))
        for other, saving in scores[name]["savings"].items():
            assert_total(saving, losses(SCORED, other) - losses(SCORED, name))
    costs, savings = [scores[name]["cost"] for name in names], [scores[n]["savings"].get("always_yes") for n in names]
    assert_column(table, "Bill", map(ranged, costs))
    assert_bars(column(table, "Bill"), costs)
    assert_column(table, "Saving", [ranged(saving) if saving else [] for saving in savings])
    for cell, name in zip(column(table, "Alarms"), names, strict=True):
        _, fp, fn, tp = counts(SCORED, name)
        assert numbers(cell) == [fp + tp, SIZE, *filter(None, (fn, fp))]
    assert list(table.marked) == [0]
    assert "new" in figure.title
    assert_says(figure.cost, BILL, says(SCORED).sum(), SIZE, *ranged(savings[0]))


def test_disagreement():
    figure, found = draw(comparison.disagreement, compared()), compared().results["analyses"]["disagreement"]
    (table,) = tables(figure)
    new, old = (says(SCORED, name) == SCORED.actual for name in ("new", "old"))
    sides = SCORED[new & ~old], SCORED[old & ~new]
    sizes, costs = [len(side) for side in sides], [bill(sides[0], "old"), bill(sides[1], "new")]
    assert [list(found[key].values()) for key in ("own", "other")] == [
        ["new", sizes[0], costs[0]],
        ["old", sizes[1], costs[1]],
    ]
    assert ("new" in headings(table)[0], found["both_wrong"]) == (True, 0)
    assert_column(table, "Cases", sizes)
    assert_column(table, "Cost", costs)
    assert_says(figure.title, sum(sizes), SIZE)
    assert_says(figure.cost, costs[0] - costs[1])
    assert_says(prose(figure), *(roc_auc_score(SCORED.actual, SCORED[name]) for name in ("new", "old")))
    assert found["p_value"] < 0.001
    assert "“new” ranks" in prose(figure)
    assert "p < 0.001" in prose(figure)


def test_slices():
    (figure,), found = draw(slices.slices, compared()), compared().results["analyses"]["slices"]["region"]
    (table,), each = tables(figure), losses(SCORED)
    parts = each.groupby(SCORED.region).agg(["mean", "sum", "size", "sem"]).sort_values("mean", ascending=False)
    assert headings(table) == [part["name"] for part in found["parts"]] == list(parts.index)
    for part, (name, own) in zip(found["parts"], parts.iterrows(), strict=True):
        assert (part["cases"], part["bill"], part["stands_out"]) == (own["size"], own["sum"], False)
        assert_near_normal(part["per_case"], own["mean"], own["sem"])
        share = own["sum"] / BILL
        assert_near_normal(part["share"], share, np.linalg.norm(each * ((SCORED.region == name) - share)) / BILL)
    assert_column(table, "Cost per", [ranged(part["per_case"]) for part in found["parts"]])
    assert_bars(column(table, "Cost per"), [part["per_case"] for part in found["parts"]])
    assert_column(table, "Share of the bill", [triple(part["share"]) for part in found["parts"]])
    assert_column(table, "Share of cases", zip(parts["size"] / SIZE, parts["size"], strict=True))
    assert_says(figure.cost, parts["sum"].iloc[0] / BILL, parts["sum"].iloc[0], parts["size"].iloc[0] / SIZE)
    assert_says(prose(figure), 3)


def test_the_largest_slices_are_shown_with_any_that_stands_out():
    """Shop n has 20 + 5n rows and errs on every tenth, but the smallest errs on all of them."""
    shop = np.repeat(np.arange(20), 20 + 5 * np.arange(20))
    wrong = (np.arange(len(shop)) % 10 < 1) | (shop == 0)
    actual = np.arange(len(shop)) % 3 == 0
    log = pd.DataFrame({"actual": actual, "predicted": actual ^ wrong, "shop": [f"s{n}" for n in shop]})
    (figure,) = draw(slices.slices, evaluate(log, slices="shop"))
    (called_out, table), folded = tables(figure), (shop > 0) & (shop < 10)
    assert called_out.rows == table.rows[:1]
    assert (headings(table)[0], list(table.marked)) == ("s0", [0])
    assert set(headings(table)[1:-1]) == {f"s{n}" for n in range(10, 20)}
    assert [numbers(cell)[0] for cell in table.rows[-1]] == [
        9,
        wrong[folded].mean(),
        wrong[folded].sum() / wrong.sum(),
        folded.mean(),
    ]


@pytest.mark.parametrize(("flipped", "trend"), [("2024-1", "rising"), ("2024-05", "falling")])
def test_cost_over_time(flipped, trend):
    log = LOG.assign(new=LOG.new.mask(LOG.date.str.startswith(flipped), 1 - LOG.new).round(3))
    found, rows = report_on(log), log.loc[SCORED.index]
    figure, timeline = draw(over_time.cost_over_time, found), found.results["analyses"]["over_time"]
    (chart,), (table,), each = charts(figure), tables(figure), losses(rows)
    weeks = pd.to_datetime(rows.date).dt.to_period("W").dt.start_time
    starts = pd.to_datetime([first for first, _ in timeline["spans"]])
    assert (timeline["unit"], list(starts)) == ("week", sorted(set(weeks)))
    parts = each.groupby(weeks).agg(["mean", "sum", "size"])
    assert_column(table, "Period", starts.day)
    assert_column(table, "Cases", parts["size"])
    assert_column(table, "Bill", parts["sum"])
    assert_column(table, "Per case", [ranged(part["per_case"]) for part in timeline["parts"]])
    bars = [((box.left + box.right) / 2, box.top) for box in chart.boxes]
    assert bars == pytest.approx(np.array(list(enumerate(parts["mean"]))))
    assert all(0 < box.right - box.left <= 1 for box in chart.boxes)
    assert [numbers(label)[0] for label in chart.x.labels] == list(starts.day)
    for place, (whisker, part) in enumerate(zip(chart.lines, timeline["parts"], strict=True)):
        assert whisker.points == [(place, part["per_case"]["low"]), (place, part["per_case"]["high"])]
        assert_within_axes(chart, whisker.points)
    is_later = weeks >= starts[len(starts) // 2]
    drift = each[is_later].mean() - each[~is_later].mean()
    assert_near_normal(timeline["drift"], drift, np.hypot(sem(each[is_later]), sem(each[~is_later])))
    dearest = parts.loc[parts["mean"].idxmax()]
    assert_says(figure.cost, dearest["sum"], dearest["size"], *ranged(timeline["drift"], np.sign(drift)))
    assert trend in figure.title
    assert ("more" in figure.cost, "less" in figure.cost) == (drift > 0, drift < 0)


@pytest.mark.parametrize(("days", "unit"), [(12, "D"), (500, "M"), (1800, "Q"), (5000, "Y")])
def test_periods_follow_the_calendar(days, unit):
    dates = pd.Timestamp("2003-01-01") + pd.to_timedelta(LOG.index * days // len(LOG), "D")
    timeline = report_on(LOG.assign(date=dates), test_from=None).results["analyses"]["over_time"]
    expected = losses(LOG).groupby(dates.to_period(unit).start_time).sum()
    assert {pd.Timestamp(part["name"]): part["bill"] for part in timeline["parts"]} == expected.to_dict()


def test_thin_periods_are_joined_to_the_next():
    dates = np.repeat([f"2024-{month:02}-15" for month in range(1, 7)], [6, 2, 4, 9, 7, 2])
    timeline = evaluate(*from_cells(9, 8, 7, 6), time=list(dates)).results["analyses"]["over_time"]
    assert [part["cases"] for part in timeline["parts"]] == [6, 6, 9, 9]
    assert timeline["spans"][1] == ["2024-02", "2024-03"]


def test_the_dearest_and_the_typical_mistakes():
    figure, each = (
        draw(mistakes.mistakes, by_amount()),
        losses(SCORED, miss=2 * SCORED.amount, false_yes=3 * SCORED.fee),
    )
    total = 0
    for table, outcome in zip(tables(figure), (True, False), strict=True):
        ranked = each[(each > 0) & (SCORED.actual == outcome)].sort_values(ascending=False)
        shown = ranked.iloc[[0, 1, 2, len(ranked) // 2, len(ranked) // 2 + 1]]
        assert_column(table, "Price", shown)
        assert_column(table, "Row", shown.index + 1)
        assert_column(table, "said", SCORED.new[shown.index])
        assert ["typical" in cell.note for cell in column(table, "Price")] == [False] * 3 + [True] * 2
        total += shown.sum()
    assert_says(figure.title, (each > 0).sum())
    assert_says(figure.cost, 10, total, each.sum())


def test_at_one_price_the_surest_mistakes_come_first():
    misses, alarms = tables(draw(mistakes.mistakes, report()))
    assert [numbers(cell)[0] for cell in column(misses, "said")[:3]] == list(SCORED.new[SCORED.actual].nsmallest(3))
    assert [numbers(cell)[0] for cell in column(alarms, "said")[:3]] == list(SCORED.new[~SCORED.actual].nlargest(3))
    assert_column(misses, "Price", [MISS] * 5)
    assert_column(alarms, "Price", [FALSE_YES] * 5)


@pytest.mark.parametrize(("maker", "rival"), [(verdict.verdict, "always_yes"), (verdict.against, "old")])
def test_the_answer_gives_both_bills_and_the_saving(maker, rival):
    figure, bills = draw(maker, compared()), [BILL, bill(SCORED, rival)]
    (table,) = tables(figure)
    assert_column(table, "Bill", bills)
    assert [cell.bar.value for cell in column(table, "Bill")] == pytest.approx(np.divide(bills, max(bills)))
    assert_says(figure.cost, *ranged(compared().results["predictors"]["new"]["savings"][rival]))


def test_a_small_slice_that_stands_out_is_found_among_larger_bills():
    """Each of 15 large shops has a higher bill than the small one, but only at the usual rate."""
    shop = np.repeat(np.arange(16), [30] + [400] * 15)
    wrong, actual = (np.arange(len(shop)) % 5 == 0) | (shop == 0), np.arange(len(shop)) % 3 == 0
    log = {"actual": actual, "predicted": actual ^ wrong, "shop": shop}
    parts = evaluate(log, slices="shop", miss=MISS).results["analyses"]["slices"]["shop"]["parts"]
    assert [part["name"] for part in parts if part["stands_out"]] == ["0"]
