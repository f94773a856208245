"""An invented log, and its numbers worked out without the product. No two prices or cells are equal, so swaps show."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from generator import evaluate

MISS, FALSE_YES, THRESHOLD, TEST_FROM = 7, 3, 0.4, "2024-05-01"


def _invented(rows=1500):
    random = np.random.default_rng(3)
    new = random.beta(1.1, 2, rows).clip(0.002, 0.998).round(3)
    return pd.DataFrame(
        {
            "date": (np.datetime64("2024-01-01") + random.integers(0, 335, rows)).astype(str),
            "actual": random.random(rows) < new,
            "new": new,
            "old": (new + random.normal(0, 0.25, rows)).clip(0.02, 0.98).round(2),
            "region": random.choice(["north", "south", "east"], rows, p=[0.5, 0.3, 0.2]),
            "amount": random.lognormal(3, 0.5, rows).round(5),
            "fee": random.lognormal(2, 0.3, rows).round(5),
        }
    )


LOG = _invented()
CHOOSING, SCORED = LOG[LOG.date < TEST_FROM], LOG[LOG.date >= TEST_FROM]


def report_on(log, **keys):
    """A key set to None is left out."""
    usual = {"actual": "actual", "predicted": "new", "time": "date", "test_from": TEST_FROM, "threshold": THRESHOLD}
    keys = usual | {"miss": MISS, "false_yes": FALSE_YES} | keys
    return evaluate(log, **{key: value for key, value in keys.items() if value is not None})


@cache
def report(**keys):
    return report_on(LOG, **keys)


def compared():
    return report(predicted=("new", "old"), against="old", slices="region")


def by_amount(**keys):
    return report(miss="amount", false_yes="fee", miss_times=2, false_yes_times=3, show=("amount", "fee"), **keys)


def says(rows, rule=THRESHOLD):
    """The answers of "new" at a threshold, or of a rule by its name."""
    if not isinstance(rule, str):
        return rows.new >= rule
    return rows[rule] >= THRESHOLD if rule in rows else pd.Series(rule == "always_yes", rows.index)


def four(actual, said):
    """tn, fp, fn and tp."""
    actual, said = np.asarray(actual), np.asarray(said)
    return tuple(int(((actual == was) & (said == answer)).sum()) for was in (False, True) for answer in (False, True))


def counts(rows, rule=THRESHOLD):
    return four(rows.actual, says(rows, rule))


def losses(rows, rule=THRESHOLD, miss=MISS, false_yes=FALSE_YES):
    said = says(rows, rule)
    return miss * (rows.actual & ~said) + false_yes * (~rows.actual & said)


def bill(rows, rule=THRESHOLD, miss=MISS, false_yes=FALSE_YES):
    return losses(rows, rule, miss, false_yes).sum()


def assert_near_normal(estimate, value, error, critical=1.96, within=0.2):
    """On enough rows, a 95% range reaches about two standard errors to either side."""
    assert estimate["value"] == pytest.approx(value)
    reach = [(value - estimate["low"]) / error, (estimate["high"] - value) / error]
    assert reach == pytest.approx([critical, critical], rel=within)


def assert_total(estimate, each):
    assert_near_normal(estimate, each.sum(), each.std() * len(each) ** 0.5)


def doubt(own, *rivals):
    """From each row's losses, by Bayesian bootstrap: the chance that `own` is cheapest, and its mean excess."""
    each = np.column_stack([own, *rivals])
    bills = len(each) * np.random.default_rng(0).dirichlet(np.ones(len(each)), 4000) @ each
    excess = bills[:, 0] - bills.min(axis=1)
    return np.mean(excess == 0), excess.mean()
