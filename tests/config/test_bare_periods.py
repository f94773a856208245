"""A period that is written without quotes means what was typed."""

import pytest
from helpers import invented_log, invented_panel, results_of, write

SERIES = 'kind = "series"\nfile = "series.csv"\nat_least = 8.50\nreplay = 0\nmodels.m = { type = "logistic" }\n'


@pytest.mark.parametrize(
    ("keys", "period", "rows"),
    [
        (SERIES + "train_until = 1981.10", "train", 22 * 8),
        (SERIES + "train_until = 1980.12\nvalidate_until = 1981.10", "validation", 10 * 8),
        ('file = "log.csv"\ntest_from = 2024.10', "test", (invented_log().date >= "2024-10").sum()),
    ],
)
def test_ten_is_october_and_one_is_not_served_from_its_cache(cli, keys, period, rows):
    invented_panel(0, monthly=True).to_csv("series.csv", index=False)
    invented_log().to_csv("log.csv", index=False)
    write("digest.toml", f"[datasets.a]\n{keys}")
    assert cli("build").code == 0
    assert results_of("site", "a")["periods"][period]["rows"] == rows
    write("digest.toml", f"[datasets.a]\n{keys.removesuffix('0')}")
    ran = cli("build")
    assert (ran.code, "January, or October" in ran.err) == (2, True)
