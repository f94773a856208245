"""The counts and the best bet at a price that the reader types, by brute force."""

import numpy as np
import pytest
from seen import draw
from worked import CHOOSING, FALSE_YES, MISS, SCORED, THRESHOLD, by_amount, four, report

from generator.evaluation.analyses.any_price import any_price
from generator.figures.binary.price_control import price_control

ACTUAL, SCORES = SCORED.actual.to_numpy(), SCORED.new.to_numpy()


def grid(found):
    study = found.study
    return any_price(study.evaluator, [study.evaluator.at(stop.costs) for stop in study.price_map.stops], study.costs)


def says(threshold, miss):
    if threshold == "break-even":
        return round(FALSE_YES / (FALSE_YES + miss), 12) <= SCORES
    return threshold <= SCORES


def mistakes(said, stakes=1, false_prices=FALSE_YES):
    """The stake that was missed, and the bill for false alarms."""
    return [np.sum(stakes * (ACTUAL & ~said)), np.sum(false_prices * (~ACTUAL & said))]


def assert_counted(option, said, *prices):
    assert option.matrix == four(ACTUAL, said)
    assert [option.missed_stake, option.false_bill] == pytest.approx(mistakes(said, *prices))


def bill_of(said, miss):
    return np.dot(mistakes(said), [miss, 1])


@pytest.mark.parametrize("threshold", [THRESHOLD, "break-even"])
def test_every_option_at_every_price(threshold):
    prices = grid(report(threshold=threshold))
    assert {0.03, 0.5, 2.5, 4, MISS, 12, 45, 300} <= {at.costs.miss for at in prices}
    for at in prices:
        miss = at.costs.miss
        said = {"always_no": SCORES > 1, "always_yes": SCORES >= 0, "new": says(threshold, miss)}
        for name, answers in said.items():
            assert_counted(at.options[name], answers)
        # The best bet allows for four imagined cases, so it can be dearer than the cheapest by their price at most.
        bills = {name: bill_of(answers, miss) for name, answers in said.items()}
        assert bills[at.use] <= min(bills.values()) + 4 * max(miss, FALSE_YES)
    assert {at.use for at in prices} == set(said)


def test_a_tuned_threshold_is_the_cheapest_on_the_rows_for_choosing():
    actual, scores = CHOOSING.actual.to_numpy(), CHOOSING.new.to_numpy()

    def bills(thresholds, miss):
        said = scores >= np.array(thresholds)[:, None]
        return miss * (actual & ~said).sum(axis=1) + FALSE_YES * (~actual & said).sum(axis=1)

    for at in grid(report(threshold="tuned"))[::7]:
        cutoff = at.options["new"].rule.cutoff
        assert bills([cutoff], at.costs.miss)[0] == pytest.approx(bills([*set(scores), 2], at.costs.miss).min())
        assert_counted(at.options["new"], cutoff <= SCORES)


def test_each_row_breaks_even_at_its_own_amounts():
    amounts, fees = SCORED.amount.to_numpy(), 3 * SCORED.fee.to_numpy()
    for at in grid(by_amount(threshold="break-even"))[::7]:
        assert_counted(at.options["new"], fees / (fees + at.costs.miss * amounts) <= SCORES, amounts, fees)


@pytest.mark.parametrize("miss", [0.25, 0.6, 4, 15, 16.5, 25])
def test_the_best_bet_is_that_of_a_page_built_at_the_price(miss):
    (at,) = (each for each in grid(report()) if each.costs.miss == miss)
    assert at.use == report(miss=miss).results["decision"]["use"]


def test_the_rows_that_the_page_is_given_hold_at_both_of_their_ends():
    typed = draw(price_control, report(threshold="break-even")).typed
    for low, high, view, _, *counted in typed.table["rows"]:
        title = typed.views[view][0].title
        for miss in (low, high):
            said = says("break-even", miss)
            advised = np.full(len(said), title.endswith("yes")) if "always" in title else said
            assert counted[:8] == pytest.approx([*four(ACTUAL, said), *mistakes(said), *mistakes(advised)])
