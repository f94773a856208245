"""Do limits hold on new cases, and is a broken month found? Run: python -m benchmarks.running [RUNS]"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.decisions import FIRST_SEED
from generator import evaluate
from generator.errors import InputError

# Each limit binds at its price of a miss. The logs have 100 days.
LIMITS = {
    "min_recall": (0.9, 2),
    "min_precision": (0.5, 9),
    "max_alarm_share": (0.1, 9),
    "max_alarms_per_day": (0.1, 9),
}


def dated_log(seed, rows, days, skill=1.5, share=0.15, broken_days=0, group=1):
    """Invented honest probabilities. Those of the last `broken_days` are shuffled. A group's rows are copies."""
    random = np.random.default_rng([seed, rows])
    chance = expit(logit(share) + skill * random.standard_normal(rows // group) - skill**2 / 4).round(6)
    day = np.arange(len(chance)) * days // len(chance)
    actual, broken = random.random(len(chance)) < chance, day >= days - broken_days
    chance[broken] = random.permutation(chance[broken])
    log = pd.DataFrame({"date": np.datetime64("2026-01-01") + day, "actual": actual, "probability": chance})
    return log if group == 1 else log.assign(id=log.index).loc[log.index.repeat(group)]


_WORLD = dated_log(0, 1_000_000, 1).probability.to_numpy()


def limit_is_broken(seed, rows, name):
    """By the threshold that was chosen, on the cases to come. None if the limit was refused."""
    wanted, miss = LIMITS[name]
    limit = {name: wanted * rows / 100 if name == "max_alarms_per_day" else wanted}
    try:
        rule = evaluate(dated_log(seed, rows, 100), limit=limit, miss=miss).study.evaluation.best.rule
    except InputError:
        return None
    flagged = _WORLD[rule.cutoff <= _WORLD]
    if name.startswith("max"):
        return len(flagged) / len(_WORLD) > wanted
    return flagged.sum() < wanted * (_WORLD.sum() if name == "min_recall" else len(flagged))


def main(runs="400"):
    seeds = range(FIRST_SEED, FIRST_SEED + int(runs))
    for name in LIMITS:
        for rows in (400, 2_000, 12_000):
            found = [limit_is_broken(seed, rows, name) for seed in seeds]
            print(f"{name}, {rows} rows: broken {sum(map(bool, found))}, refused {found.count(None)}", flush=True)
    settings = {
        "healthy": {},
        "healthy and weak": {"skill": 0.5},
        "healthy, rare yes": {"share": 0.02},
        "healthy, groups of 5": {"group": 5},
        "last 30 days shuffled": {"broken_days": 30},
        "last 7 days shuffled": {"broken_days": 7},
    }
    for name, keys in settings.items():
        for rows in (300, 2_000, 12_000):
            miss = 30 if "share" in keys else 5
            studies = (
                evaluate(dated_log(seed, rows, 181, **keys), miss=miss, scores_mean="event").study for seed in seeds
            )
            print(f"{name}, {rows} rows: accused {sum(study.has_stopped_paying for study in studies)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
