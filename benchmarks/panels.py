"""Is a series model called better where none can be? Run: python -m benchmarks.panels [RUNS]"""

import itertools
import sys
from collections import Counter

import numpy as np
import pandas as pd

from generator import evaluate

MODELS = {"plain": {"type": "logistic"}, "rich": {"type": "logistic", "features": ["value", "change", "mean3"]}}


def random_walks(seed, periods, shock_memory, entities=15):
    """Every entity takes the same lasting shocks, beside its own. At equal prices nothing beats "same as last".

    With `shock_memory`, the common shocks also come in spells of calm and of storm.
    """
    random = np.random.default_rng(seed)
    storm = np.zeros(periods)
    for period in range(periods):
        storm[period] = shock_memory * storm[period - 1] + 0.3 * bool(shock_memory) * random.standard_normal()
    steps = (np.exp(storm) * random.standard_normal(periods))[:, None] + random.standard_normal((periods, entities))
    months = (np.datetime64("1980-01") + np.arange(periods)).astype(str)
    names = [f"land {index}" for index in range(entities)]
    return pd.DataFrame(
        {"country": names * periods, "date": np.repeat(months, entities), "value": steps.cumsum(0).ravel()}
    )


def outcomes(horizon, periods, shock_memory, runs):
    found = Counter()
    for seed in range(runs):
        data = random_walks(seed, periods, shock_memory)
        level = float(data.value[: len(data) // 3].median())
        found[
            evaluate(
                data, kind="series", at_least=level, horizon=horizon, models=MODELS
            ).study.evaluation.verdict.outcome
        ] += 1
    return found


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 300
    for (horizon, periods), memory in itertools.product([(1, 30), (1, 120), (12, 300), (12, 600)], (0, 0.9)):
        print(
            f"horizon {horizon}, {periods} periods, memory {memory}: {dict(outcomes(horizon, periods, memory, runs))}",
            flush=True,
        )
