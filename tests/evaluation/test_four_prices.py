"""Prices for correct calls, and the rule that a reader takes away."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import chosen, text_of
from seen import assert_says, on_page

from generator import evaluate
from generator.errors import InputError


def invented(rows=400, seed=5):
    random = np.random.default_rng(seed)
    chance = random.beta(1, 4, rows).round(3)
    actual = random.random(rows) < chance
    amounts = {"amount": random.lognormal(2.5, 1, rows).round(2), "fee": random.lognormal(1, 0.3, rows).round(2)}
    return pd.DataFrame({"actual": actual, "probability": chance} | amounts)


LOG = invented()
OFFER = {"caught": 50, "false_yes": 50, "miss": 400}
GAINS = {"caught": -120, "false_yes": 30, "miss": 0, "true_no": -2}
# A fifth of these amounts are below the price of a review, so catching them costs more than missing them.
REVIEW = {"caught": 5, "false_yes": 5, "miss": "amount"}
COLUMNS = {"caught": "amount", "caught_times": -1, "miss": 0, "false_yes": "fee", "true_no": "fee", "true_no_times": -1}


def price(log, prices, key):
    given = prices.get(key, 0)
    return (log[given] if isinstance(given, str) else given) * prices.get(f"{key}_times", 1)


def whole_bill(log, said, prices):
    cells = {"caught": (1, 1), "miss": (1, 0), "false_yes": (0, 1), "true_no": (0, 0)}
    return sum((price(log, prices, key) * (log.actual == was) * (said == a)).sum() for key, (was, a) in cells.items())


# Empulse 0.13.1, cost_loss(actual, probability >= 0.2, tp_cost, fp_cost, fn_cost, tn_cost), on this very log.
@pytest.mark.parametrize(
    ("prices", "empulse"), [(OFFER, 14900), (GAINS, -3532), (REVIEW, 1035.88), (COLUMNS, -1595.33)]
)
def test_the_whole_bill_is_empulses_and_the_error_cost_is_its_excess_over_perfect_answers(prices, empulse):
    results, said = evaluate(LOG, predicted="probability", threshold=0.2, **prices).results, LOG.probability >= 0.2
    own = chosen(results)
    assert own["whole_bill"] == pytest.approx(empulse) == whole_bill(LOG, said, prices)
    assert own["cost"]["value"] == pytest.approx(empulse - whole_bill(LOG, LOG.actual, prices))
    for name, constant in (("always_no", False), ("always_yes", True)):
        assert results["baselines"][name]["whole_bill"] == pytest.approx(whole_bill(LOG, constant, prices))
        assert own["savings"][name]["value"] == pytest.approx(whole_bill(LOG, constant, prices) - empulse)


@pytest.mark.parametrize("prices", [OFFER, GAINS, REVIEW, COLUMNS])
def test_each_case_gets_the_answer_with_the_lower_expected_whole_bill(prices):
    log = invented(3000)
    report, chance = evaluate(log, predicted="probability", **prices), log.probability
    if_yes = chance * price(log, prices, "caught") + (1 - chance) * price(log, prices, "false_yes")
    if_no = chance * price(log, prices, "miss") + (1 - chance) * price(log, prices, "true_no")
    said = if_yes <= if_no + 1e-9
    assert chosen(report.results)["whole_bill"] == pytest.approx(whole_bill(log, said, prices))
    amounts = {key: log[column] for key, column in prices.items() if isinstance(column, str)}
    assert (report.decide(chance, **amounts) == said).all()
    assert (elsewhere(json.loads(json.dumps(report.results["rule"])), log) == said).all()


def elsewhere(rule, log):
    """The rule of results.json, applied as the manual says, with nothing of the product."""
    score = rule["score"]["times"] * log[rule["column"]] + rule["score"]["plus"]
    if rule["kind"] == "threshold":
        return score >= rule["threshold"] - 1e-12
    miss, false_yes = (
        rule[key]["plus"] + sum(each["times"] * log[each["column"]] for each in rule[key]["columns"])
        for key in ("miss", "false_yes")
    )
    return (score * miss >= (1 - score) * false_yes - 1e-9) & (miss > 0)


def test_the_page_gives_the_whole_bill_or_the_net_gain_beside_the_error_cost():
    said = LOG.probability >= 0.2
    for prices, words in ((OFFER, "whole bill"), (GAINS, "net gain")):
        page = evaluate(LOG, predicted="probability", threshold=0.2, **prices).html
        whole, perfect = whole_bill(LOG, said, prices), whole_bill(LOG, LOG.actual, prices)
        assert_says(text_of(page, "matrix"), whole - perfect, abs(perfect), abs(whole))
        assert words in text_of(page, "matrix")
    assert "a miss costs 0, a false alarm 30, a catch gains 120, a correct no gains 2" in text_of(page)
    assert "A miss costs more than a catch" in text_of(page)


def test_a_range_covers_where_some_misses_are_gains():
    prices, world = REVIEW | {"caught": 12, "false_yes": 12}, invented(400_000, 99)
    said = world.probability >= 0.3
    truth = (whole_bill(world, said, prices) - whole_bill(world, world.actual, prices)) / len(world) * 300
    runs = (evaluate(invented(300, seed), predicted="probability", threshold=0.3, **prices) for seed in range(150))
    costs = [run.study.evaluation.cost("probability") for run in runs]
    ranged = [cost for cost in costs if cost.low is not None]
    assert len(ranged) > 120
    assert np.mean([cost.low <= truth <= cost.high for cost in ranged]) >= 0.92


def test_a_price_for_a_catch_does_not_disguise_a_column_that_gives_the_outcome_away():
    log = invented(3000).assign(amount=lambda log: log.amount * log.actual)
    assert chosen(evaluate(log, predicted="probability", **REVIEW).results)["rule"] == "threshold"


def test_a_hidden_price_of_a_catch_stays_hidden():
    log = LOG.assign(actual=np.arange(400) == 7, amount=np.where(np.arange(400) == 7, 4321.0, 10))
    page = evaluate(log, predicted="probability", threshold=0.2, miss=9000, caught="amount", scores_mean="event").html
    assert not any(told in page for told in ("4,321", "4321", "4,679"))


@pytest.mark.parametrize(
    ("prices", "message"),
    [
        ({"miss": 10, "caught": 50}, "miss is cheaper than caught"),
        ({"caught": 50}, "give miss one too"),
        ({"miss": -1}, "not negative"),
        ({"false_yes": "fee", "true_no": 3}, "makes a false alarm pay"),
    ],
)
def test_prices_that_would_make_a_mistake_pay_are_refused(prices, message):
    with pytest.raises(InputError, match=message):
        evaluate(LOG, predicted="probability", **prices)


def test_decide_takes_scores_as_the_file_writes_them():
    log = invented(2000)
    turned = pd.DataFrame({"actual": log.actual, "safe": (100 - 100 * log.probability).round(1)})
    report = evaluate(turned, predicted="safe", scale="percent", scores_mean="opposite", miss=4)
    assert report.decide([79, 80, 81]).tolist() == [True, True, False]
    assert (elsewhere(report.results["rule"], turned) == (log.probability >= 0.2)).all()
    with pytest.raises(InputError, match="position 1"):
        report.decide([50, np.nan])
    with pytest.raises(InputError, match="from 0 to 100"):
        report.decide([500])


def test_decide_follows_the_advice_when_that_is_no_model_and_asks_for_amounts():
    useless = evaluate(
        LOG.assign(probability=np.roll(LOG.probability, 1)), predicted="probability", miss=50, threshold=0.5
    )
    assert useless.results["rule"]["kind"] == "always"
    assert useless.decide([0.0, 0.9]).tolist() == [True, True]
    with pytest.raises(InputError, match='give its "amount" too, as miss='):
        evaluate(invented(3000), predicted="probability", **REVIEW).decide([0.5])


def two_models(rows=6000):
    log = invented(rows)
    noise = np.random.default_rng(1).normal(0, 0.1, rows)
    return log.assign(new=log.probability, old=(log.probability + noise).clip(0.01, 0.99).round(2))


def test_the_predictor_in_use_is_scored_at_its_real_threshold_and_retuning_is_shown():
    log = two_models()
    report = evaluate(log, predicted=["new", "old"], against="old", threshold={"old": 0.5}, miss=5)
    results, prices = report.results, {"miss": 5, "false_yes": 1}
    old, new = whole_bill(log, log.old >= 0.5, prices), whole_bill(log, log.new >= 1 / 6, prices)
    assert results["verdict_in_use"]["saving"]["value"] == pytest.approx(old - new)
    assert f"“old” at 0.5 cost {old:,}" in text_of(report.html, "decision")
    retuning, figure = results["analyses"]["retuning"], on_page("retuning", report)
    assert (retuning["bill_as_it_runs"], retuning["cases"]) == (old, len(log))
    # Each row is scored by a threshold chosen without it, so the bill is near that of the last one, and no lower.
    at_final = whole_bill(log, log.old >= retuning["rule"]["threshold"], prices)
    assert at_final * 0.99 < retuning["bill"] < at_final * 1.03
    assert figure.stands_out
    assert_says(figure.cost, old - retuning["bill"], old - new)
    fixed = evaluate(log, predicted=["new", "old"], against="old", threshold={"old": 0.5, "new": 0.2}, miss=5).results
    assert (list(fixed["predictors"]), fixed["analyses"]["retuning"]["bill_as_it_runs"]) == (["new", "old"], old)


def test_retuning_is_advised_where_that_is_cheaper_than_switching():
    log = two_models()
    report = evaluate(log, predicted=["new", "old"], against="new", threshold={"new": 0.7}, miss=5)
    results = report.results
    assert (results["verdict_in_use"]["predictor"], results["verdict_in_use"]["outcome"]) == ("old", "better")
    assert "keep “new”, but retune it" in text_of(report.html, "decision")
    assert (report.decide(log.new) == (log.new >= 1 / 6)).all()
    assert (elsewhere(results["rule"], log) == (log.new >= 1 / 6)).all()


def test_a_rule_is_worded_for_the_column_as_it_stands():
    log = invented(2000)
    for safe, keys, told in (
        (1 - log.probability, {}, "0.8 or less"),
        ((100 - 100 * log.probability).round(1), {"scale": "percent"}, "80% or less"),
        (5 - (5 * log.probability).round(), {"scale": "score", "threshold": -3.5}, "3.5 or less"),
    ):
        data = {"actual": log.actual, "safe": safe}
        report = evaluate(data, predicted="safe", scores_mean="opposite", miss=4, **keys)
        assert f"Say yes when “safe” is {told}" in text_of(report.html, "thresholds")


def test_decide_needs_the_answers_beside_a_confidence():
    log = invented(2000)
    data = pd.DataFrame({"actual": log.actual, "said": log.probability > 0.5})
    data["sure"] = np.maximum(log.probability, 1 - log.probability)
    report = evaluate(data, predicted=["said", "sure"], scores_mean="answer", miss=4)
    assert (report.decide(data.sure, answers=data.said) == (log.probability >= 0.2)).all()
    with pytest.raises(InputError, match="as answers="):
        report.decide(data.sure)


def test_a_predictor_in_use_is_never_retuned_in_silence():
    report = evaluate(two_models(), predicted=["new", "old"], against="old", miss=5)
    assert "Its real threshold was not given" in text_of(report.html, "decision")
    assert any('--threshold "old=0.5"' in hint for hint in report.study.dataset.hints)
    with pytest.raises(InputError, match='Did you mean "old"'):
        evaluate(two_models(), predicted=["new", "old"], threshold={"olde": 0.5})
