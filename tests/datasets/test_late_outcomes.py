"""The newest stretch is left out when one outcome is reported sooner than the other, and only then."""

import numpy as np
import pandas as pd
import pytest

from generator import evaluate
from generator.datasets.late_outcomes import lopsided_from

DAYS = 180


def world(kind, seed, rows=4000):
    """Each row's day, chance of yes and outcome, and whether that is known yet."""
    random = np.random.default_rng(seed)
    rows = 60 if kind == "personal" else rows
    days, chance = random.integers(0, DAYS, rows), random.beta(1, 9, rows)
    age, luck = DAYS - days, random.random(rows)
    if kind == "sample, while yes doubles":
        chance = np.where(age < 60, np.minimum(2 * chance, 1), chance)
    yes = random.random(rows) < chance
    known = {
        "fast yes": age > np.where(yes, random.exponential(5, rows), 60),
        "fast yes, trickling no": age > random.exponential(np.where(yes, 3, 30)),
        "fast no": age > np.where(yes, 60, random.exponential(5, rows)),
        "personal": age > np.where(yes, 5, 60),
        "at random": (age > 45) | (luck < 0.25),
        "trickling at random": age > random.exponential(30, rows),
        "sample": luck < 0.2,
        "sample, while yes doubles": luck < 0.2,
    }[kind]
    return days, chance, yes, known


def starts(kind, runs, rows=4000):
    worlds = (world(kind, seed, rows) for seed in range(runs))
    return [lopsided_from(days, np.where(known, yes + 1, 0), None) for days, _, yes, known in worlds]


LOPSIDED = ["fast yes", "fast yes, trickling no", "fast no"]
HEALTHY = ["at random", "trickling at random", "sample", "sample, while yes doubles", "personal"]


@pytest.mark.parametrize("kind", LOPSIDED)
def test_a_lopsided_stretch_is_found(kind):
    assert sum(start is not None and start > 60 for start in starts(kind, 100)) >= 95


@pytest.mark.parametrize("kind", HEALTHY)
def test_a_healthy_log_is_left_alone(kind):
    assert sum(start is not None for start in starts(kind, 200)) <= 2


def test_the_results_are_those_of_the_settled_rows():
    days, chance, yes, known = world("fast yes", 0)
    dates = (np.datetime64("2026-01-01") + days).astype(str)
    log = pd.DataFrame(
        {"date": dates, "probability": chance, "actual": np.where(known, np.where(yes, "yes", "no"), "")}
    )
    report, is_new = evaluate(log, miss=5), days >= DAYS - 60
    stretch = {"since": "2026-05-01", "known": (is_new & known).sum(), "pending": (is_new & ~known).sum()}
    assert report.results["unsettled"] == stretch
    assert report.results["rows"]["left_out"] == stretch["known"]
    assert report.results["predictors"] == evaluate(log[~is_new], miss=5).results["predictors"]
    assert "from 1 May 2026 on are left out" in report.markdown
    assert evaluate(log, keep_newest=True).results["rows"]["usable"] == known.sum()
