"""An invented log, and what its rows say when they are taken one by one."""

import numpy as np
import pyarrow as pa
from scipy.special import expit

ROWS = 24_000


def log(seed=0, **changes):
    """`new` is honest, `old` is too sure of itself, and `rule` answers yes or no."""
    random = np.random.default_rng(seed)
    odds = random.normal(-2, 1.6, ROWS)
    seconds = np.sort(random.integers(0, 200 * 86_400, ROWS))
    columns = {
        "date": np.datetime64("2026-01-01", "us") + seconds.astype("timedelta64[s]"),
        "actual": (random.random(ROWS) < expit(odds)).astype(int),
        "new": expit(odds),
        "old": expit(1.8 * odds + random.normal(0, 1.5, ROWS)),
        "rule": np.where(odds + random.normal(0, 1, ROWS) > -1, "yes", "no"),
        "region": random.choice(["north", "south", "South ", "east"], ROWS, p=[0.3, 0.4, 0.1, 0.2]),
        "age": random.uniform(18, 90, ROWS).round(1),
        "amount": random.lognormal(4, 1, ROWS).round(2),
        "customer": random.integers(0, 3_000, ROWS),
    }
    return pa.table(columns | {name: change(columns, random) for name, change in changes.items()})


def matrix(actual, said):
    actual, said = np.asarray(actual, bool), np.asarray(said, bool)
    cells = {"tn": ~actual & ~said, "fp": ~actual & said, "fn": actual & ~said, "tp": actual & said}
    return {name: int(rows.sum()) for name, rows in cells.items()}
