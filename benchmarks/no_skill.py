"""Is noise called better once it is scored in rounds? Run: python -m benchmarks.no_skill [RUNS]"""

import sys

import numpy as np
import pandas as pd

from benchmarks.decisions import FIRST_SEED
from generator import evaluate


def noise(seed, rows, columns):
    random = np.random.default_rng([seed, rows, columns])
    rate = random.uniform(0.15, 0.6)
    data = pd.DataFrame(random.standard_normal((rows, columns))).add_prefix("x")
    # At these prices both constant answers cost the same, so luck has its best chance.
    return data.assign(actual=random.random(rows) < rate), (1 - rate) / rate


def scores(seed, rows, predictors=1, is_dated=False):
    data, miss = noise(seed, rows, predictors)
    names = list(data.drop(columns="actual"))
    if is_dated:
        data["date"] = np.datetime64("2024-01-01") + np.arange(rows)
    return evaluate(data, predicted=names, scale="score", scores_mean="event", miss=miss)


def priced(seed, rows):
    """Probabilities that are too high, beside amounts that would save money by themselves."""
    data, miss = noise(seed, rows, 2)
    stated = (1 / (1 + miss) + 0.1 + 0.01 * data.x0).round(3)
    log = {"actual": data.actual, "probability": stated, "amount": np.exp(1.5 * data.x1 - 1.125)}
    log["date"] = np.datetime64("2024-01-01") + np.arange(rows)
    return evaluate(log, scores_mean="event", miss="amount", false_yes=1 / miss)


def table(seed, rows):
    data, miss = noise(seed, rows, 8)
    models = {"all": {"type": "logistic"}, "two": {"type": "logistic", "features": ["x0", "x1"]}}
    return evaluate(data, kind="table", miss=miss, models=models)


def main(runs="200"):
    settings = {
        "cross-fitted": (scores, {}, int(runs)),
        "cross-fitted, best of five": (scores, {"predictors": 5}, int(runs)),
        "walked forward": (scores, {"is_dated": True}, int(runs)),
        "walked forward, prices per row": (priced, {}, int(runs)),
        "cross-validated table": (table, {}, int(runs) // 2),
    }
    for name, (draw, keys, count) in settings.items():
        for rows in (60, 400):
            seeds = range(FIRST_SEED, FIRST_SEED + count)
            wins = sum(draw(seed, rows, **keys).study.evaluation.verdict.outcome == "better" for seed in seeds)
            print(f"{name}, {rows} rows: {wins} of {count}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
