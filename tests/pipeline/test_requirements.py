"""The limits that `check` holds a dataset to."""

import pandas as pd
import pytest
from helpers import from_cells, write


@pytest.mark.parametrize(
    ("require", "counts", "code"),
    [
        ("max_cost_per_row = 0.2", (80, 10, 10, 0), 0),
        ("max_cost_per_row = 0.19", (80, 10, 10, 0), 1),
        ("max_cost_per_row = 0", (80, 10, 10, 0), 1),
        ("beats_baseline = true", (90, 5, 5, 90), 0),
        ("beats_baseline = true", (2, 1, 1, 2), 1),
        ("max_cost_per_row = 9", (0, 0, 0, 0), 1),
    ],
)
def test_check(cli, require, counts, code):
    pd.DataFrame(dict(zip(["actual", "predicted"], from_cells(*counts), strict=True))).to_csv("log.csv", index=False)
    write("digest.toml", f'[datasets.log]\nfile = "log.csv"\nrequire = {{ {require} }}')
    ran = cli("check")
    assert (ran.code, "FAIL" in ran.out) == (code, bool(code))
