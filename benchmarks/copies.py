"""How often a table of pure noise with copied rows is called "better": python -m benchmarks.copies [RUNS]."""

import sys

import numpy as np
import pandas as pd

from generator import evaluate

SHAPES = {
    "4 measurements": lambda random, rows: random.normal(size=(rows, 4)).round(2),
    "age and 3 categories": lambda random, rows: random.integers(0, [52, 3, 4, 2], (rows, 4)),
    "12 yes/no columns": lambda random, rows: random.integers(0, 2, (rows, 12)),
    "4 yes/no columns": lambda random, rows: random.integers(0, 2, (rows, 4)),
}
WAYS = ("three times", "oversampled")


def copied_noise(shape, way, seed):
    """Invented rows whose outcome has nothing to do with their features."""
    random = np.random.default_rng(seed)
    rows, share = (150, 0.5) if way == "three times" else (300, 0.12)
    data = pd.DataFrame(SHAPES[shape](random, rows)).add_prefix("x").assign(y=random.random(rows) < share)
    if way == "three times":
        return pd.concat([data] * 3, ignore_index=True)
    extra = data[data.y].sample(rows - 2 * data.y.sum(), replace=True, random_state=seed)
    return pd.concat([data, extra], ignore_index=True)


def times_better(shape, way, runs):
    studies = (evaluate(copied_noise(shape, way, seed), kind="table", actual="y").study for seed in range(runs))
    return sum(study.evaluation.verdict.outcome == "better" for study in studies)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for shape in SHAPES:
        print(shape, *(f"{way}: {times_better(shape, way, runs)} of {runs}" for way in WAYS), sep=" | ", flush=True)
