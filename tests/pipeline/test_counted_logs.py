"""Neither counts nor the order of rows change a result."""

import numpy as np
import pandas as pd
import pytest
from helpers import assert_same, invented_log

from generator import evaluate


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"threshold": "tuned"},
        {"scale": "score"},
        {"threshold": "tuned", "group": "shop"},
        {"time": "month", "threshold": "tuned"},
        {"miss": "amount"},
        {"miss": "amount", "scale": "score"},
        {"predicted": ["p", "q"]},
    ],
)
def test_a_counted_log_equals_its_rows_in_any_order(keys):
    log, random = invented_log(600), np.random.default_rng(1)
    rows = pd.DataFrame(
        {"actual": log.actual, "p": log.probability.round(1), "q": random.integers(0, 2, 600), "region": log.region}
    )
    extra = {"group": random.integers(0, 12, 600), "time": log.date.str[:7], "miss": log.amount.round(-1)}
    rows = rows.assign(**{keys[key]: column for key, column in extra.items() if key in keys})
    counted = rows.value_counts().reset_index(name="n")
    assert len(counted) < len(rows)
    keys = {"predicted": "p", "miss": 5, "slices": "region"} | keys
    expected = evaluate(rows, **keys).results
    assert_same(evaluate(counted, count="n", **keys).results | {"rows": None}, expected | {"rows": None})
    assert_same(evaluate(rows.sample(frac=1, random_state=0), **keys).results, expected)
