"""The bill at each threshold and at each price."""

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, from_cells
from seen import assert_column, assert_says, blocks, charts, column, draw, line, numbers, prose, tables, words_of
from worked import (
    CHOOSING,
    FALSE_YES,
    LOG,
    MISS,
    SCORED,
    TEST_FROM,
    THRESHOLD,
    bill,
    by_amount,
    counts,
    losses,
    report,
    report_on,
)

from generator import evaluate
from generator.figures.binary import price_map, thresholds
from generator.figures.binary.price_control import price_control
from generator.figures.figure import WordedMatrix

GRID = np.arange(101) / 100
BILLS = pd.Series([bill(CHOOSING, at) for at in GRID], GRID)
STOPS = sorted([1 / 100, 1 / 50, 1 / 20, 1 / 10, 1 / 5, 1 / 2, 1, 2, 5, 10, 20, 50, 100, MISS / FALSE_YES])


def matrix_in(figure):
    (grid,) = blocks(figure.body, WordedMatrix)
    return [numbers(f"{cell.count} {cell.price}") for cell in grid.cells]


def priced_matrix(rows, threshold, miss=MISS):
    tn, fp, fn, tp = counts(rows, threshold)
    return [[tn], [fp, FALSE_YES, FALSE_YES * fp], [fn, miss, miss * fn], [tp]]


def assert_rows_have_the_counts_of_their_threshold(table, rows):
    listed = [numbers(cell)[0].value for cell in column(table, "Threshold")]
    expected = np.array([counts(rows, at) for at in listed])
    for header, values in zip(("Rightly", "False alarms", "Missed", "Caught"), expected.T, strict=True):
        assert_column(table, header, values)
    assert_column(table, "Accuracy", (expected[:, 0] + expected[:, 3]) / len(rows))
    assert_column(table, "Bill", [bill(rows, at) for at in listed])
    return listed


def test_the_table_and_chart_of_thresholds():
    figure = draw(thresholds.cost_by_threshold, report())
    (chart,), (table,) = charts(figure), tables(figure)
    listed = assert_rows_have_the_counts_of_their_threshold(table, CHOOSING)
    assert listed == pytest.approx(np.arange(1, 10) / 10)
    assert [listed[place] for place in table.marked] == [THRESHOLD]
    assert line(chart, "whole") == pytest.approx(np.c_[GRID, BILLS])
    misses = np.array([bill(CHOOSING, at, false_yes=0) for at in GRID])
    assert line(chart, "misses") == pytest.approx(np.c_[GRID, misses])
    assert line(chart, "false alarms") == pytest.approx(np.c_[GRID, BILLS - misses])
    assert [(dot.x, dot.y) for dot in chart.dots] == [(at, BILLS[at]) for at in listed]
    assert [dot.x for dot in chart.dots if dot.label] == [THRESHOLD]
    assert (chart.x.low, chart.x.high, chart.x.scale) == (0, 1, "linear")
    assert BILLS.max() <= chart.y.high < 1.2 * BILLS.max()
    assert_says(figure.title, THRESHOLD)
    assert matrix_in(figure) == priced_matrix(CHOOSING, 0.5)


@pytest.mark.parametrize(("threshold", "half_costs"), [(THRESHOLD, "more"), (0.9, "less")])
def test_the_cheapest_threshold_and_those_about_as_cheap(threshold, half_costs):
    found, own = report(threshold=threshold), BILLS[threshold]
    best, dear = BILLS[::-1].idxmin(), GRID[1.05 * BILLS.min() < BILLS]
    near = dear[dear < best].max() + 0.01, dear[dear > best].min() - 0.01
    sweep, cost = found.results["analyses"]["thresholds"], draw(thresholds.cost_by_threshold, found).cost
    assert (sweep["own_bill"], sweep["cheapest"]["threshold"], sweep["at_half"]["cost"]) == (own, best, BILLS[0.5])
    assert sweep["about_as_cheap"] == pytest.approx(near)
    assert_says(cost, own, len(CHOOSING), best, BILLS[best], *near, abs(BILLS[0.5] - own))
    assert f"{abs(BILLS[0.5] - own)} {half_costs}" in cost


@pytest.mark.parametrize("case", ["flat", "amounts", "groups"])
def test_where_the_cheapest_threshold_falls_agrees_with_a_bootstrap(case):
    found, prices = report(), (MISS, FALSE_YES)
    if case == "amounts":
        found, prices = by_amount(), (2 * CHOOSING.amount, 3 * CHOOSING.fee)
    if case == "groups":
        found = report_on(pd.concat([LOG.assign(order=LOG.index)] * 9), group="order")
    each = np.column_stack([losses(CHOOSING, at, *prices) for at in GRID])
    weights = np.random.default_rng(0).dirichlet(np.ones(len(CHOOSING)), 2000)
    expected = np.quantile(GRID[(weights @ each).argmin(axis=1)], [0.025, 0.975])
    redrawn = found.results["analyses"]["thresholds"]["redrawn"]
    assert redrawn == pytest.approx(expected, abs=0.035)
    assert_says(prose(draw(thresholds.cost_by_threshold, found)), *redrawn)


def test_a_threshold_for_each_amount_is_offered_where_it_is_cheaper():
    miss, false_yes = 2 * CHOOSING.amount, 3 * CHOOSING.fee
    per_row, found = bill(CHOOSING, false_yes / (false_yes + miss), miss, false_yes), by_amount(threshold=0.8)
    assert found.results["analyses"]["thresholds"]["per_row_bill"] == pytest.approx(per_row)
    assert_says(prose(draw(thresholds.cost_by_threshold, found)), per_row, 3, 3, 2)


def test_trying_another_threshold():
    control = draw(thresholds.threshold_control, report())
    assert [float(stop.value) for stop in control.stops] == pytest.approx(np.arange(1, 20) / 20)
    assert float(control.stops[control.start].value) == THRESHOLD
    for stop in control.stops[2:-4]:
        (figure,), at = stop.figures, float(stop.label)
        _, fp, fn, tp = counts(CHOOSING, at)
        assert matrix_in(figure) == priced_matrix(CHOOSING, at)
        assert_says(figure.title, at, tp, tp + fn, fp)
        assert_says(figure.cost, fn, MISS * fn, fp, FALSE_YES * fp, BILLS[at])


@pytest.mark.parametrize(("choosing", "scoring"), [(3970, 30), (30, 3970)])
def test_a_shortened_threshold_gives_the_counts_printed_beside_it(choosing, scoring):
    random = np.random.default_rng(0)
    score = random.random(4000)
    date = np.repeat(["2024-01-01", TEST_FROM], [choosing, scoring])
    log = pd.DataFrame({"date": date, "new": score, "actual": random.random(4000) < score})
    # The break-even point is 3/7, which has no end.
    found = report_on(log, threshold="break-even", miss=4)
    figure = draw(thresholds.cost_by_threshold, found)
    (table,), (printed,) = tables(figure), numbers(figure.title)
    (row,) = (table.rows[place] for place in table.marked)
    assert len(row[0]) < 10
    assert float(row[0]) == printed.value
    assert tuple(numbers(cell)[0] for cell in row[1:5]) == counts(log[:choosing], printed.value)
    assert cells(chosen(found.results)) == counts(log[choosing:], printed.value)


def cheapest_at(miss, threshold):
    bills = {"always_no": bill(SCORED, "always_no", miss), "always_yes": bill(SCORED, "always_yes", miss)}
    baseline = min(bills.values())
    bills["new"] = bill(SCORED, threshold, miss)
    name = min(bills, key=bills.get)
    return name, 1 - bills[name] / baseline


@pytest.mark.parametrize("threshold", [THRESHOLD, "break-even"])
def test_the_cheapest_rule_at_each_price(threshold):
    found = report(threshold=threshold)
    stops, figure = found.results["analyses"]["price_map"]["stops"], draw(price_map.price_map, found)
    assert [stop["costs"]["miss"] / stop["costs"]["false_yes"] for stop in stops] == pytest.approx(STOPS)
    wins = []
    for stop, ratio in zip(stops, STOPS, strict=True):
        at = round(1 / (1 + ratio), 12) if threshold == "break-even" else threshold
        name, share = cheapest_at(ratio * FALSE_YES, at)
        assert (stop["cheapest"], stop["share_saved"]) == (name, pytest.approx(share))
        wins += [(ratio, at, share, stop["is_clear"])] if name == "new" else []
    (table,) = tables(figure)
    rows = [row for row in table.rows if row[2] != "–"]
    for (price, rule, saving), (ratio, at, share, is_clear) in zip(rows, wins, strict=True):
        assert (numbers(price), "luck" in words_of(saving)) == ([ratio * FALSE_YES], not is_clear)
        assert (numbers(rule), numbers(saving), saving.bar.value) == ([at], [share], pytest.approx(share))
    assert [numbers(table.rows[place][0]) for place in table.marked] == [[MISS]]


def test_the_prices_at_which_the_constant_answers_draw_level():
    low, high = report().results["analyses"]["price_map"]["crossings"]
    for price, rival in ((low * FALSE_YES, "always_no"), (high * FALSE_YES, "always_yes")):
        assert bill(SCORED, miss=price) == pytest.approx(bill(SCORED, rival, price))
    assert_says(prose(draw(price_map.price_map, report())), len(SCORED), low * FALSE_YES, high * FALSE_YES)


def test_regret_is_what_todays_threshold_loses_at_another_price():
    found, today = report(threshold="break-even"), FALSE_YES / (FALSE_YES + MISS)
    half, double = (
        bill(SCORED, today, miss) - bill(SCORED, FALSE_YES / (FALSE_YES + miss), miss) for miss in (MISS / 2, MISS * 2)
    )
    assert min(half, double) > 0
    prices = found.results["analyses"]["price_map"]
    assert (prices["regret_at_half"], prices["regret_at_double"]) == pytest.approx((half, double))
    assert_says(draw(price_map.price_map, found).cost, bill(SCORED, today), half, double)


def test_regret_where_a_constant_answer_takes_over():
    """At 14 a miss, the answers cost 10 × 14 + 20 × 3 = 200 and always saying yes 50 × 3 = 150."""
    found = evaluate(*from_cells(30, 20, 10, 40), miss=MISS, false_yes=FALSE_YES)
    prices = found.results["analyses"]["price_map"]
    assert (prices["regret_at_half"], prices["regret_at_double"]) == (0, 50)
    assert_says(draw(price_map.price_map, found).cost, 130, 50)


def test_trying_another_price():
    control = draw(price_control, report())
    assert [float(stop.value) for stop in control.stops] == pytest.approx(FALSE_YES * np.array(STOPS))
    assert STOPS[control.start] == MISS / FALSE_YES
    for stop, ratio in zip(control.stops, STOPS, strict=True):
        (figure,) = (each for each in stop.figures if each.id == "matrix")
        assert matrix_in(figure) == priced_matrix(SCORED, THRESHOLD, ratio * FALSE_YES)


def test_a_price_from_a_column_is_tried_in_multiples():
    control = draw(price_control, by_amount())
    assert float(control.stops[control.start].value) == 2
    for stop in control.stops:
        (figure,), times = (each for each in stop.figures if each.id == "matrix"), float(stop.value)
        assert matrix_in(figure)[2][1] == bill(SCORED, miss=times * SCORED.amount, false_yes=0)


def test_listed_thresholds_are_also_billed_with_the_prices_swapped():
    listed = (0.2, 0.3, 0.5, 0.7, 0.9)
    figure = draw(thresholds.cost_by_threshold, report(threshold="tuned", thresholds=listed))
    own, swapped = (
        pd.Series([bill(CHOOSING, at, *prices) for at in listed], listed)
        for prices in ((MISS, FALSE_YES), (FALSE_YES, MISS))
    )
    (table,) = tables(figure)
    assert assert_rows_have_the_counts_of_their_threshold(table, CHOOSING) == list(listed)
    assert_column(table, "swapped", swapped)
    assert own.idxmin() != swapped.idxmin()
    assert_says(figure.title, own.idxmin())
    assert_says(figure.cost, own.min(), swapped.idxmin(), swapped.min())


@pytest.mark.parametrize("keys", [{}, {"thresholds": (0.2, THRESHOLD), "miss": FALSE_YES}])
def test_prices_are_not_swapped_unasked_or_when_they_are_equal(keys):
    assert tables(draw(thresholds.cost_by_threshold, report(**keys)))[0].headers[-1] == "Bill"


@pytest.mark.parametrize(
    ("cells", "flips"),
    [
        ((300, 200, 100, 400), [("always say yes", 14, 500 * 3)]),
        ((500, 300, 20, 180), [("always say no", 3.5, 200 * 3.5)]),
        ((300, 200, 100, 130), [("always say no", 3.5, 230 * 3.5), ("always say yes", 14, 500 * 3)]),
    ],
)
def test_the_advice_flips_at_half_or_twice_the_price(cells, flips):
    figure = draw(price_map.flip, evaluate(*from_cells(*cells), miss=MISS, false_yes=FALSE_YES))
    _, fp, fn, _ = cells
    assert ("half" in figure.title, "twice" in figure.title) == (flips[0][1] < MISS, flips[-1][1] > MISS)
    for text, (course, price, _) in zip(figure.body, flips, strict=True):
        assert (course in text.text, numbers(text.text)) == (True, [price])
    assert numbers(figure.cost) == [
        each for _, at, cheaper in flips for each in (at, cheaper, fn * at + fp * FALSE_YES)
    ]


def test_advice_that_holds_at_both_prices_has_no_flip():
    assert draw(price_map.flip, evaluate(*from_cells(450, 50, 20, 480), miss=MISS, false_yes=FALSE_YES)) is None
