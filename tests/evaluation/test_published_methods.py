"""DeLong's range and test, net benefit and Murphy's parts, from their definitions. These need no outside file."""

import numpy as np
import pytest
from helpers import chosen
from scipy.stats import norm
from seen import assert_says, draw, prose, triple

from generator import evaluate
from generator.evaluation.analyses.curves import net_benefit
from generator.figures.common.comparison import disagreement


def delong(actual, *predictors):
    """The areas and their covariance, from every pair of a yes and a no (DeLong and others, 1988)."""
    wins = np.array([(np.sign(scores[actual, None] - scores[~actual]) + 1) / 2 for scores in predictors])
    covariance = np.cov(wins.mean(axis=2)) / actual.sum() + np.cov(wins.mean(axis=1)) / (~actual).sum()
    return wins.mean(axis=(1, 2)), covariance


@pytest.mark.parametrize("seed", range(4))
def test_delongs_range_and_paired_test(seed):
    random = np.random.default_rng(seed)
    actual, shared = random.random(200) < 0.3, random.normal(size=200)
    first, second = ((skill * actual + shared + random.normal(size=200)).round(seed % 2) for skill in (1.4, 1))
    report = evaluate(actual, {"first": first, "second": second}, scale="score", threshold=1)
    areas, covariance = delong(actual, first, second)
    for score, area, variance in zip(report.results["predictors"].values(), areas, np.diag(covariance), strict=True):
        assert triple(score["metrics"]["roc_auc"]) == pytest.approx([area, *norm.interval(0.95, area, variance**0.5)])
    contrast = np.array([1, -1])
    p_value = 2 * norm.sf(abs(areas @ contrast) / np.sqrt(contrast @ covariance @ contrast))
    assert report.results["analyses"]["disagreement"]["p_value"] == pytest.approx(p_value)
    text = prose(draw(disagreement, report))
    assert_says(text, max(areas), min(areas), max(p_value, 0.001))
    assert ("neither" in text) == (p_value >= 0.05)


def test_the_area_of_hanley_and_mcneils_ratings():
    """Table 1 of their paper of 1982, with the area and DeLong's range that Stata's manual gives for roctab."""
    normal, abnormal = np.repeat(range(5), [33, 6, 6, 11, 2]), np.repeat(range(5), [3, 2, 2, 11, 33])
    report = evaluate(np.repeat([0, 1], [58, 51]), np.r_[normal, abnormal], scale="score", threshold=3)
    assert triple(chosen(report.results)["metrics"]["roc_auc"]) == pytest.approx([0.8932, 0.83295, 0.95339], abs=5e-5)


def test_net_benefit_by_hand():
    """At 20%, four false alarms cancel a find: (9 - 16 / 4) / 50. At 50%, one does: (6 - 4) / 50."""
    actual, stated = np.repeat([1, 0] * 3, [1, 24, 3, 12, 6, 4]), np.repeat([0.1, 0.2, 0.6], [25, 15, 10])
    ranking = evaluate(actual, stated, threshold=0.5).study.ranking
    assert net_benefit(ranking.at([0.2, 0.5, 0.7])) == pytest.approx([0.1, 0.04, 0])


def test_murphys_parts_by_hand():
    """Of 60 given 10%, 20% were yes; of 40 given 90%, 70%. Overall 40% were."""
    report = evaluate(np.repeat([1, 0, 1, 0], [12, 48, 28, 12]), np.repeat([0.1, 0.9], [60, 40]), threshold=0.5)
    parts = {
        "uncertainty": 0.4 * 0.6,
        "resolution": 0.6 * 0.2**2 + 0.4 * 0.3**2,
        "reliability": 0.6 * 0.1**2 + 0.4 * 0.2**2,
        "blur": 0,
    }
    assert {key: report.results["analyses"]["calibration"][key] for key in parts} == pytest.approx(parts)
    assert chosen(report.results)["metrics"]["brier"]["value"] == pytest.approx(0.24 - 0.06 + 0.022)
