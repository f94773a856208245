"""Each kind of range against a textbook's, and against what a rule could possibly cost."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, chosen, from_cells
from scipy.special import xlogy
from scipy.stats import beta, binomtest, norm, sem, t
from seen import triple
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from worked import FALSE_YES, LOG, MISS, SCORED, assert_near_normal, assert_total, by_amount, losses, report, report_on

from generator import evaluate
from generator.evaluation.uncertainty.ranges import has_sign, wilson
from generator.evaluation.uncertainty.tally import Tally


@pytest.mark.parametrize(("caught", "missed"), [(30, 10), (4, 0), (0, 9), (700, 12)])
def test_a_share_has_the_range_of_a_beta_distribution(caught, missed):
    found = chosen(evaluate(*from_cells(20, 5, missed, caught)).results)["metrics"]["recall"]
    low, high = beta.ppf(0.025, caught + 0.25, missed + 0.75), beta.ppf(0.975, caught + 0.75, missed + 0.25)
    value = caught / (caught + missed)
    assert triple(found) == pytest.approx([value, min(low, value), max(high, value)], abs=0.05 * (high - low))


@pytest.mark.parametrize(("count", "cases"), [(3, 10), (0, 7), (7, 7), (81, 263)])
def test_wilsons_interval(count, cases):
    expected = binomtest(count, cases).proportion_ci(method="wilson")
    assert wilson(count / cases, cases, norm.ppf(0.975)) == pytest.approx(tuple(expected))


def test_with_few_yeses_the_area_and_average_precision_are_as_sure_as_a_share_of_them():
    actual, score = np.repeat([1, 0, 1], [6, 40, 2]), np.repeat([9, 5, 1], [6, 40, 2])
    found = chosen(evaluate(actual, score, scale="score", threshold=7).results)["metrics"]
    assert triple(found["roc_auc"]) == pytest.approx([0.75, *binomtest(6, 8).proportion_ci(method="wilson")])
    precision = (6 + 2 * 8 / 48) / 8
    assert triple(found["average_precision"]) == pytest.approx([precision, *wilson(precision, 8, norm.ppf(0.975))])


def test_mean_losses_and_sums_of_amounts():
    found = chosen(report().results)["metrics"]
    given_to_it = SCORED.new.where(SCORED.actual, 1 - SCORED.new)
    for key, each in (("brier", (1 - given_to_it) ** 2), ("log_loss", -xlogy(1, given_to_it))):
        assert_near_normal(found[key], each.mean(), sem(each))
    score, prices = chosen(by_amount().results), {"miss": 2 * SCORED.amount, "false_yes": 3 * SCORED.fee}
    assert_total(score["cost"], losses(SCORED, **prices))
    assert_total(score["savings"]["always_no"], losses(SCORED, "always_no", **prices) - losses(SCORED, **prices))


@pytest.mark.parametrize("keys", [{}, {"miss": "amount"}])
def test_copies_in_a_group_leave_every_range_as_wide_as_it_was(keys):
    copied = pd.concat([LOG.assign(order=LOG.index)] * 6)
    once, repeated = (
        report_on(log, predicted=["new", "old"], against="old", slices="region", **keys, **more).results
        for log, more in ((LOG, {}), (copied, {"group": "order"}))
    )

    def widths(results, copies):
        score, analyses = chosen(results), results["analyses"]
        shares = [*score["metrics"].values(), *(part["per_case"] for part in analyses["slices"]["region"]["parts"])]
        sums = [score["cost"], *score["savings"].values()]
        return [
            *(each["high"] - each["low"] for each in shares),
            *((each["high"] - each["low"]) / copies for each in sums),
            norm.isf(analyses["disagreement"]["p_value"]),
        ]

    assert widths(repeated, 6) == pytest.approx(widths(once, 1), rel=0.1)


def test_a_few_groups_that_differ_have_students_range_over_their_means():
    random = np.random.default_rng(0)
    shop = np.repeat(np.arange(10), 2000)
    actual, wrong = random.random(20_000) < 0.5, random.random(20_000) < np.linspace(0.2, 0.4, 10)[shop]
    score = (actual ^ wrong) + random.random(20_000)
    found = chosen(evaluate(actual, score, scale="score", threshold=1, group=shop).results)["metrics"]
    means = pd.Series(~wrong).groupby(shop).mean()
    assert_near_normal(found["accuracy"], means.mean(), sem(means), t.ppf(0.975, 9), within=0.15)
    areas = [roc_auc_score(actual[shop == each], score[shop == each]) for each in range(10)]
    assert_near_normal(found["roc_auc"], roc_auc_score(actual, score), sem(areas), t.ppf(0.975, 9), within=0.05)


def test_with_no_mistake_seen_a_whole_group_may_go_wrong_at_once():
    actual, said = from_cells(300, 0, 0, 300)
    alone = chosen(evaluate(actual[::20], said[::20], miss=MISS, false_yes=FALSE_YES).results)["cost"]
    grouped = chosen(evaluate(actual, said, group=np.arange(600) // 20, miss=MISS, false_yes=FALSE_YES).results)["cost"]
    assert grouped["high"] == pytest.approx(20 * alone["high"], rel=0.15)


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_class_averages_have_the_spread_of_a_bootstrap(average, copies):
    counts = np.array([[500, 30, 20], [120, 100, 30], [10, 60, 130]])
    actual, said = np.divmod(np.arange(9), 3)

    def ratios(weights):
        return precision_recall_fscore_support(actual, said, sample_weight=weights, average=average)[:3]

    # A row for each cell, since scikit-learn takes milliseconds for each draw.
    draws = np.random.default_rng(0).multinomial(1000, counts.ravel() / 1000, 200)
    errors = np.std([ratios(draw) for draw in draws], axis=0)
    rows = [np.tile(np.repeat(side, counts.ravel()), copies) for side in (actual, said)]
    found = chosen(evaluate(*rows, kind="classes", group=np.tile(np.arange(1000), copies)).results)["metrics"]
    for key, value, error in zip(("precision", "recall", "f1"), ratios(counts.ravel()), errors, strict=True):
        assert_near_normal(found[f"{key}_{average}"], value, error)


def test_always_saying_3_cannot_cost_more_than_one_for_each_digit():
    """Only saying 1 can take a 9 for a 1."""
    cost = {"pairs": [{"actual": "9", "said": "1", "price": 1000}]}
    keys = {"actual": "digit", "predicted": ["naive Bayes", "nearest neighbours"], "against": "naive Bayes"}
    report = evaluate(ROOT / "data" / "digits.csv", kind="classes", cost=cost, **keys)
    wrong = pd.read_csv(ROOT / "data" / "digits.csv").digit != 3
    found = report.results["baselines"]["always"]["cost"]
    assert (found["value"], len(wrong)) == (wrong.sum(), 1258)
    assert found["high"] <= 1258
    assert_total(found, wrong)


def class_rules(seed):
    """A small random log's results, and for each rule the prices that it could pay on a case of each class."""
    random = np.random.default_rng(seed)
    prices = random.choice([0, 1, 2.5, 1000], (3, 3)) * (1 - np.eye(3))
    log = np.r_[[[0, 0, 0]], random.integers(0, 3, (random.integers(1, 25), 3))]
    pairs = [{"actual": a, "said": s, "price": price} for (a, s), price in np.ndenumerate(prices) if a != s]
    said = {"new": log[:, 1], "old": log[:, 2]}
    results = evaluate(log[:, 0], said, kind="classes", labels=[0, 1, 2], cost={"pairs": pairs}).results
    constant = prices[log[:, 0]].sum(axis=0).argmin()
    could_pay = {"new": prices, "old": prices, "always": prices[:, [constant]]}
    return results["predictors"] | results["baselines"], {name: len(log) * each for name, each in could_pay.items()}


def test_no_range_of_a_class_rule_goes_beyond_its_dearest_mistake_on_every_case():
    for scores, could_pay in map(class_rules, range(25)):
        for name, score in scores.items():
            assert 0 <= score["cost"]["low"] <= score["cost"]["high"] <= could_pay[name].max()
            for other, saving in score["savings"].items():
                assert -could_pay[name].max() <= saving["low"] <= saving["high"] <= could_pay[other].max()


def test_no_range_of_a_saving_goes_beyond_the_widest_gap_on_one_case():
    """Only "c" taken for "a" costs anything, so no rule can cost more than always saying "a"."""
    cost = {"default": 0, "pairs": [{"actual": "c", "said": "a", "price": 1}]}
    results = evaluate(["a", "a"], ["a", "a"], kind="classes", labels=list("abc"), cost=cost).results
    assert chosen(results)["savings"]["always"]["low"] >= 0
    for scores, could_pay in map(class_rules, range(25)):
        for name, score in scores.items():
            for other, saving in score["savings"].items():
                gaps = could_pay[other][:, :, None] - could_pay[name][:, None, :]
                assert gaps.min() <= saving["low"] <= saving["high"] <= gaps.max()


def test_a_range_that_allows_for_many_looks_reaches_as_far_as_its_tail_needs():
    each = losses(SCORED, "always_no") - losses(SCORED)
    found = report().study.evaluation.saving("new", "always_no", 1e-4)
    assert_near_normal(vars(found), each.sum(), sem(each) * len(each), norm.isf(1e-4), within=0.07)


@pytest.mark.parametrize("tail", [0.025, 0.0005])
@pytest.mark.parametrize(("yeses", "noes"), [(29, 31), (30, 30), (31, 400), (5_000, 90_000)])
def test_a_sign_is_clear_just_where_a_beta_distribution_says(yeses, noes, tail):
    counts = np.array([yeses, noes], float)
    tally = Tally(counts, counts, counts, np.ones(2))
    low, high = beta.ppf(tail, yeses + 0.25, noes + 0.75), beta.isf(tail, yeses + 0.75, noes + 0.25)
    slack = 0.03 * (high - low)

    def is_clear(sign, share):
        return has_sign(tally, lambda drawn, _: drawn[0] / drawn.sum(0) - share, sign, tail)

    assert [is_clear(1, share) for share in (low - slack, low + slack, high + slack)] == [True, False, False]
    assert [is_clear(-1, share) for share in (low - slack, high - slack, high + slack)] == [False, False, True]
