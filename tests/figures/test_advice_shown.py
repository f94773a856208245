"""The advice, its card and the rows that they cover, against pandas and a bootstrap."""

import numpy as np
import pandas as pd
import pytest
from helpers import from_cells
from seen import assert_column, assert_says, blocks, column, draw, headings, numbers, prose, tables
from worked import FALSE_YES, LOG, MISS, SCORED, THRESHOLD, bill, compared, doubt, losses, report, report_on

from generator import evaluate
from generator.figures.common.card import card
from generator.figures.common.decision import decision
from generator.figures.common.scope import how_scored, scope
from generator.figures.figure import Text


def answers(cells, **keys):
    """The report on these four counts, and their rows as `worked` reads them."""
    actual, said = from_cells(*cells)
    rows = pd.DataFrame({"actual": np.array(actual, bool), "new": np.array(said, float)})
    return evaluate(actual, said, **{"miss": MISS, "false_yes": FALSE_YES} | keys), rows


def how_sure(figure):
    (text,) = (each for each in blocks(figure.body, Text) if each.meter is not None)
    return text


def test_the_rule_and_both_bills():
    figure = draw(decision, report())
    assert_says(prose(figure), THRESHOLD, 99, 100, len(SCORED), 1, 2024, bill(SCORED), bill(SCORED, "always_yes"))
    assert numbers(figure.cost) == [len(SCORED)]


@pytest.mark.parametrize(("in_use", "other"), [("old", "new"), ("new", "old")])
def test_the_cheaper_of_two_predictors_is_set_against_the_other(in_use, other):
    figure = draw(decision, report(predicted=(other, in_use), against=in_use))
    assert ("“new”" in figure.title, "keep" in figure.title) == (True, in_use == "new")
    assert_says(prose(figure), len(SCORED), bill(SCORED, "new"), bill(SCORED, "old"))


@pytest.mark.parametrize("make", [decision, card])
@pytest.mark.parametrize(
    ("cells", "use", "rival"),
    [((150, 200, 58, 192), THRESHOLD, "always_yes"), ((150, 200, 74, 176), "always_yes", THRESHOLD)],
)
def test_the_chance_and_the_price_of_being_wrong(make, cells, use, rival):
    found, rows = answers(cells)
    chance, regret = doubt(*(losses(rows, rule) for rule in (use, rival, "always_no")))
    figure = draw(make, found)
    assert 0.65 < chance < 0.9
    assert how_sure(figure).meter == pytest.approx(chance, abs=0.04)
    assert numbers(how_sure(figure).text) == [round(10 * how_sure(figure).meter), 10]
    printed, size = numbers(figure.cost)
    assert (printed.value, size) == (pytest.approx(regret, rel=0.2), len(rows))
    assert ("always say yes" in figure.title) == (use == "always_yes")
    if make is decision:
        assert_says(prose(figure), len(rows), bill(rows, use), bill(rows, rival))
    else:
        assert_column(tables(figure)[0], "Bill", [bill(rows, use), bill(rows, rival)])


def test_what_is_at_stake_in_a_near_tie():
    found, rows = answers((140, 200, 60, 200))
    gap = losses(rows) - losses(rows, "always_yes")
    assert gap.sum() == 0
    at_stake = numbers(prose(draw(decision, found)))[-1]
    assert at_stake.value == pytest.approx(1.96 * gap.std() * len(rows) ** 0.5, rel=0.1)


def test_under_even_odds_the_courses_are_counted():
    """All three cost 420."""
    found, _ = answers((70, 70, 30, 30))
    sure = how_sure(draw(decision, found))
    assert sure.meter < 0.55
    assert numbers(sure.text) == [round(10 * sure.meter), 10, 3]


def test_the_card_draws_both_bills_on_one_scale():
    (table,), bills = tables(draw(card, compared())), [bill(SCORED, "new"), bill(SCORED, "old")]
    assert headings(table) == ["new", "old"]
    assert_column(table, "Bill", bills)
    assert [cell.bar.value for cell in column(table, "Bill")] == pytest.approx(np.divide(bills, max(bills)))
    assert_says(table.caption, len(SCORED))


def test_the_advice_among_classes():
    actual, said = np.repeat(list("aabbc"), [50, 4, 30, 6, 20]), np.repeat(list("abbcc"), [50, 4, 30, 6, 20])
    found = evaluate(actual, said, kind="classes", cost={"default": 3})
    bills = [3 * (actual != said).sum(), 3 * (actual != "a").sum()]
    assert_says(prose(draw(decision, found)), len(actual), *bills)
    assert_column(tables(draw(card, found))[0], "Bill", bills)


def test_the_scope_of_a_test_period_starts_on_its_first_day():
    assert numbers(scope(report(test_from="2024-06-17").study)) == [(LOG.date >= "2024-06-17").sum(), 17, 2024]
    assert "17 Jun" in scope(report(test_from="2024-06-17").study)


def test_a_fixed_threshold_is_scored_on_every_row():
    study = report(test_from=None).study
    assert (numbers(scope(study)), how_scored(study, study.chosen)) == ([len(LOG)], "")


def test_a_log_walked_forward_counts_the_rows_from_the_day_that_it_names():
    study = report(test_from=None, threshold="tuned").study
    first = pd.Timestamp(" ".join(scope(study).split()[-4:-1]))
    assert (
        numbers(scope(study))[0] == (pd.to_datetime(LOG.date) >= first).sum() == pytest.approx(0.8 * len(LOG), abs=10)
    )
    assert "earlier" in how_scored(study, study.chosen)


@pytest.mark.parametrize(("copies", "scored", "how"), [(1, 1500, "other"), (8, 6000, "no part")])
def test_without_dates_a_short_log_is_scored_whole_and_a_long_one_by_half(copies, scored, how):
    log = pd.concat([LOG[["actual", "new"]]] * copies)
    study = report_on(log, time=None, test_from=None, threshold="tuned").study
    assert numbers(scope(study)) == [scored]
    assert how in how_scored(study, study.chosen)
