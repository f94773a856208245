"""The mistakes that are picked without sorting them all are those that a full sort gives."""

import numpy as np
import pandas as pd
import pytest

from generator import evaluate


@pytest.mark.parametrize("seed", range(30))
def test_the_dearest_and_the_middle_ones(seed):
    random = np.random.default_rng(seed)
    rows, levels = random.integers(4, 80), random.integers(1, 6, 2)
    log = pd.DataFrame(
        {
            "actual": np.arange(rows) % 4 > 0,
            "probability": random.integers(1, 2 + levels[0], rows) / 10,
            "amount": random.integers(1, 1 + levels[1], rows),
        }
    )
    study = evaluate(log, miss="amount", threshold=0.45, scores_mean="event", show="amount").study
    misses = log[log.actual & (log.probability < 0.45)].rename_axis("row")
    ranked = misses.sort_values(["amount", "probability", "row"], ascending=[False, True, True]).index.tolist()
    middle = max(len(ranked) // 2, 3)
    assert [each.position for each in study.mistakes(True)] == ranked[:3] + ranked[middle : middle + 2]
