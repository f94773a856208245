"""Quick seeded forms of the simulations in benchmarks/."""

import numpy as np
import pytest
from helpers import chosen
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.ranges import called_better, coverage
from benchmarks.thresholds import excess_cost
from benchmarks.worlds import World
from generator import evaluate
from generator.evaluation.policies import BreakEven


@pytest.mark.parametrize("world", [World(0.1, 5), World(0.3, 2, grouped=True, lognormal=True)])
def test_the_true_costs_are_those_of_a_very_long_log(world):
    cases, rule = world.draw(1_000_000, np.random.default_rng(0)), BreakEven(world.lognormal).rule(world.costs)
    wrong = rule.apply(cases.predictions["model"], cases, world.costs) != cases.actual
    prices = np.where(cases.actual, world.miss * (cases.miss_amount if world.lognormal else 1), 1)
    assert world.rates(rule)[1] == pytest.approx((wrong * prices).mean(), rel=0.02)


@pytest.mark.parametrize(
    ("world", "rows"),
    [
        (World(0.1, 50), 20),
        (World(0.5, 1), 100),
        (World(0.02, 5), 1000),
        (World(0.1, 5, grouped=True), 1000),
        (World(0.1, 5, lognormal=True), 1000),
    ],
)
def test_ranges_cover_and_are_not_needlessly_wide(world, rows):
    found = coverage(world, rows, runs=250)
    assert min(each["held"] / each["given"] for each in found) >= 0.9
    assert sum(each["held"] for each in found) / sum(each["given"] for each in found) >= 0.93
    if rows >= 100:
        assert np.median([each["width"] for each in found]) < 1.4


@pytest.mark.parametrize(
    ("world", "predictors"),
    [(World(0.5, 1), 1), (World(0.5, 1), 10), (World(0.5, 1, grouped=True), 10), (World(0.5, 1, lognormal=True), 1)],
)
def test_no_skill_is_not_called_better(world, predictors):
    assert called_better(world, 1000, runs=60, predictors=predictors).max() <= 0.05


def test_a_useful_predictor_is_found():
    assert called_better(World(0.1, 5), 1000, runs=30, useful=True).min() >= 0.9


@pytest.mark.parametrize("scores", ["calibrated", "class-balanced", "overconfident"])
def test_the_default_threshold_is_near_the_best(scores):
    assert excess_cost(World(0.1, 5, scores=scores), 1000, runs=40, peers=False)["default"] < 0.05


@pytest.mark.parametrize("rows", [30, 400])
def test_ranges_of_scoring_metrics_cover(rows):
    world, random = World(0.3, 1), np.random.default_rng(0)
    long = world.draw(200_000, random)
    scores = long.predictions["model"]
    truth = {
        "roc_auc": roc_auc_score(long.actual, scores),
        "brier": np.mean((scores - long.actual) ** 2),
        "f1": f1_score(long.actual, scores >= 0.5),
    }
    held = []
    for cases in (world.draw(rows, random) for _ in range(80)):
        found = chosen(evaluate(cases.actual, cases.predictions["model"], threshold=0.5).results)["metrics"]
        held.append([found[key]["low"] <= value <= found[key]["high"] for key, value in truth.items()])
    assert np.mean(held, axis=0).min() >= 0.9


def test_ranges_of_class_averages_cover():
    random = np.random.default_rng(0)

    def draw(rows):
        actual = random.choice(4, rows, p=[0.5, 0.3, 0.12, 0.08])
        return actual, np.where(random.random(rows) < 0.65, actual, random.integers(0, 4, rows))

    long = draw(300_000)
    truth = {f"f1_{average}": f1_score(*long, average=average) for average in ("macro", "weighted")}
    found = [chosen(evaluate(*draw(200), kind="classes").results)["metrics"] for _ in range(150)]
    for key, value in truth.items():
        assert np.mean([each[key]["low"] <= value <= each[key]["high"] for each in found]) >= 0.9
