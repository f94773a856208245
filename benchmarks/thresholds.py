"""What does each way of choosing a threshold cost over the true best? Run: python -m benchmarks.thresholds"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV

from benchmarks.ranges import SIZES
from benchmarks.worlds import World
from generator.evaluation.planning import RuleSettings, plan
from generator.evaluation.policies import BreakEven, Rule
from generator.splits import cut

SCORES = ("calibrated", "class-balanced", "overconfident")
WORLDS = [
    World(*values) for values in itertools.product((0.02, 0.1, 0.5), (1, 5, 50), (False, True), (False, True), SCORES)
]


class Stated(ClassifierMixin, BaseEstimator):
    """Hands scikit-learn the log's own probabilities."""

    def fit(self, scores, actual):
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, scores):
        return np.c_[1 - scores, scores]


def scikit_learn_rule(cases, miss):
    if not 0 < cases.yeses < cases.size:
        return Rule("always" if cases.yeses else "never")
    stakes = np.where(cases.actual, miss * (1 if cases.miss_amount is None else cases.miss_amount), 1)
    scorer = make_scorer(lambda actual, said: -stakes[actual != said].sum())
    scores, actual = cases.predictions["model"][:, None], cases.actual.astype(int)
    tuner = TunedThresholdClassifierCV(Stated().fit(scores, actual), scoring=scorer, cv="prefit", refit=False)
    return Rule("threshold", tuner.fit(scores, actual).best_threshold_)


def excess_cost(world, rows, runs, seed=0, peers=True):
    """The mean true cost of each way's threshold over the best, as a share.

    The best is break-even on each row where the scores are calibrated, and otherwise the best single threshold.
    """
    random = np.random.default_rng([seed, rows])
    costs = []
    for _ in range(runs):
        halves = cut(world.draw(rows, random))
        ways = {"default": None, "tuned": "tuned"} if peers else {"default": None}
        rules = {
            name: plan(halves, {"model": "probability"}, RuleSettings(wish)).policies["model"].rule(world.costs)
            for name, wish in ways.items()
        }
        if peers:
            rules |= {"0.5": Rule("threshold", 0.5), "break-even": BreakEven().rule(world.costs)}
            rules["scikit-learn"] = scikit_learn_rule(halves.choosing, world.miss)
        costs.append({name: world.rates(rule)[1] for name, rule in rules.items()})
    best = world.rates(Rule("threshold", world.best_threshold))[1]
    # At half yes, balancing the classes changes nothing.
    is_calibrated = world.scores == "calibrated" or (world.scores == "class-balanced" and world.yes_rate == 0.5)
    if world.lognormal and is_calibrated:
        best = world.rates(Rule("per_row"))[1]
    return (pd.DataFrame(costs).mean() / best - 1).to_dict()


def _setting(world, rows, scale):
    about = {"scores": world.scores, "rows": rows, "yes": world.yes_rate, "miss": world.miss, "grouped": world.grouped}
    about |= {"lognormal": world.lognormal, "enough": rows / 2 * world.yes_rate >= 50}
    return about | excess_cost(world, rows, int((8 if rows > 1000 else 100) * scale))


def main(scale=1.0):
    worlds, sizes = zip(*itertools.product(WORLDS, SIZES), strict=True)
    with ProcessPoolExecutor() as pool:
        results = pd.DataFrame(pool.map(_setting, worlds, sizes, itertools.repeat(scale)))
    ways = ["default", "tuned", "scikit-learn", "break-even", "0.5"]
    results[ways] *= 100
    print("Per cent over the best, by whether the tuning rows hold 50 of each outcome:")
    print(results.groupby(["enough", "scores"])[ways].agg(["mean", "max"]).round(1).to_string(), end="\n\n")
    print("Short of the aim:", results[results.enough & (results.default >= 5)].round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
