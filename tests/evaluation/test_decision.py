"""The best bet, its chance and its regret."""

import numpy as np
import pytest
from helpers import from_cells, invented_log, text_of

from benchmarks.decisions import outcome, summary
from generator import evaluate
from generator.evaluation.decision import decide


def decision(*cells, **keys):
    return evaluate(*from_cells(*cells), **keys).results["decision"]


def test_chance_and_regret_by_hand():
    bills = {"a": np.array([1.0, 5, 2, 2]), "b": np.array([3.0, 2, 4, 6]), "hidden": np.array([9.0, 9, 1, 9])}
    found = decide(bills, {"b": 3.75, "a": 2.5}, 100)
    assert (found.use, found.runner_up, found.chance, found.regret) == ("a", "b", 0.5, (3 + 1) / 4)


@pytest.mark.parametrize(("cells", "miss"), [((300, 100, 31, 69), 3), ((500, 90, 50, 41), 2), ((90, 200, 33, 177), 3)])
def test_a_long_log_agrees_with_plain_dirichlet_draws(cells, miss):
    tn, fp, fn, tp = (np.random.default_rng(1).dirichlet(cells, 200_000) * sum(cells)).T
    bills = {"predicted": fp + miss * fn, "always_no": miss * (fn + tp), "always_yes": tn + fp}
    use = min(bills, key=lambda name: bills[name].mean())
    excess, found = bills[use] - np.min(list(bills.values()), axis=0), decision(*cells, miss=miss)
    assert found["use"] == use
    assert found["chance"] == pytest.approx((excess == 0).mean(), abs=0.04)
    assert found["regret"] == pytest.approx(excess.mean(), rel=0.25, abs=0.05)


@pytest.mark.parametrize(
    ("cells", "miss", "use"),
    [((10, 2, 6, 4), 3, "always_yes"), ((10, 2, 1, 9), 3, "predicted"), ((990, 0, 10, 0), 2, "always_no")],
)
def test_the_course_on_a_small_log(cells, miss, use):
    assert decision(*cells, miss=miss)["use"] == use


def test_settled_only_when_the_verdict_is():
    for cells in ((10, 2, 1, 9), (100, 20, 10, 90), (100, 200, 60, 40), (6, 4, 4, 6)):
        report = evaluate(*from_cells(*cells))
        is_clear = report.results["verdict"]["outcome"] != "unclear"
        assert report.results["decision"]["is_settled"] == is_clear == ("Settled" in text_of(report.html, "decision"))


def test_a_near_tie_says_that_either_will_do():
    assert "either will do; at most" in text_of(evaluate(*from_cells(400, 100, 133, 367), miss=3).html, "decision")
    assert "either" not in text_of(evaluate(*from_cells(400, 100, 33, 467), miss=3).html, "decision")


def test_copies_in_a_group_add_no_certainty():
    actual, said = from_cells(30, 12, 7, 21)
    once = evaluate(actual, said, miss=3).results["decision"]
    keys = {"miss": 3, "group": np.tile(np.arange(70), 10)}
    repeated = evaluate(np.tile(actual, 10), np.tile(said, 10), **keys).results["decision"]
    assert repeated["chance"] == pytest.approx(once["chance"], abs=0.04)
    assert repeated["regret"] == pytest.approx(10 * once["regret"], rel=0.3)


def test_classes_and_the_predictor_in_use():
    random = np.random.default_rng(0)
    actual = random.integers(0, 4, 400)
    good, poor = (np.where(random.random(400) < share, actual, random.integers(0, 4, 400)) for share in (0.8, 0.5))
    for against, verb in (("good", "keep"), ("poor", "switch to")):
        report = evaluate(actual, {"good": good, "poor": poor}, kind="classes", against=against)
        assert report.results["decision"]["use"] == "good"
        assert f"Settled: {verb} “good”" in repr(report)


def test_a_dear_row_counts_for_its_amount():
    actual, said = from_cells(80, 10, 5, 25)
    assert evaluate(actual, said, miss=np.where(said == 0, 40.0, 1.0)).results["decision"]["use"] == "always_yes"
    assert evaluate(actual, said, miss=np.where(said == 0, 1.0, 40.0)).results["decision"]["use"] == "predicted"


def test_the_site_gives_the_decision_everywhere(shipped):
    pages = ["index.html", "parcels/index.html", "parcels/model-card.html", "parcels/model-card.md"]
    assert all("Best bet: treat every parcel as late" in (shipped / page).read_text() for page in pages)


def test_following_the_advice_is_cheap_and_its_chances_come_true():
    found = summary(outcome("plain", 20, seed) for seed in range(300))
    assert found["advice"] < found["verdict alone"] / 2
    assert found["said"] == pytest.approx(found["right"], abs=0.06)
    assert 1 / 1.5 < found["stated over real regret"] < 1.5


def test_advice_never_points_the_dear_way():
    page = text_of(evaluate(*from_cells(8, 5, 4, 5), miss=3).html)
    assert "too often" not in page
    assert "Misses make most of the bill" in page


def test_accuracy_is_set_against_the_better_constant():
    assert "10 points below always saying yes" in text_of(evaluate(*from_cells(10, 10, 20, 60)).html, "accuracy")


def test_a_few_blank_amounts_do_not_change_the_rule():
    log = invented_log(5000)
    blanked = log.assign(amount=log.amount.mask(log.index.isin(log.index[log.actual == "no"][:3])))
    whole, found = (evaluate(each, miss="amount", false_yes=20).results["predictors"] for each in (log, blanked))
    assert found["probability"]["rule"] == "per_row"
    assert found["probability"]["cost"]["value"] == pytest.approx(whole["probability"]["cost"]["value"], abs=60)


def test_amounts_known_only_afterwards_are_the_reason_given():
    log = invented_log(3000).assign(amount=lambda log: log.amount.where(log.actual == "yes"))
    why = text_of(evaluate(log, miss="amount", false_yes=20).html, "thresholds")
    assert "not known beforehand" in why
    assert "face value" not in why


def test_classes_with_a_predictor_that_only_ever_says_one():
    report = evaluate(list("aaaaaabbbbbbc"), list("a" * 13), kind="classes")
    found = report.results["decision"]
    assert (found["use"], found["is_near_tie"]) == ("always", True)
    assert "near tie with always saying “b”" in text_of(report.html, "decision")


def test_one_class_alone_costs_nothing():
    results = evaluate(list("aaa"), list("aaa"), kind="classes").results
    assert (results["decision"]["chance"], results["decision"]["regret"]) == (1, 0)
    assert results["verdict"]["saving"]["value"] == 0


def test_among_classes_an_unseen_case_may_be_the_one_on_which_two_rules_differ_most():
    pairs = [{"actual": "c", "said": "a", "price": 50}]
    study = evaluate(list("abc" * 9), list("abc" * 9), kind="classes", cost={"pairs": pairs}).study
    own, constant, prices = study.evaluation.best, study.evaluation["always"], study.costs.matrix
    gaps = [prices[true, said] - prices[true, constant.rule.answer] for true in range(3) for said in range(3)]
    assert own._most_dearer_than(constant, study.costs) == max(gaps) == 49
