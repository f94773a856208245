"""What groups do to a range, against the textbook's matrices and the stated assumption."""

import numpy as np
import pytest
from scipy import linalg, optimize, stats

from generator.cases import Cases
from generator.evaluation.class_ranges import _grouped_share
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.tally import Tallier


def test_a_share_in_uneven_groups_has_the_bias_reduced_cluster_variance():
    sizes, hits = np.array([40, 25, 10, 10, 10, 5]), np.array([36, 10, 9, 2, 5, 5])
    size, share = sizes.sum(), hits.sum() / sizes.sum()
    # Each group's residuals are stretched by the inverse root of its block of I - H, where H averages all rows.
    stretched = [
        (linalg.inv(linalg.sqrtm(np.eye(rows) - 1 / size)) @ ((np.arange(rows) < right) - share)).sum()
        for rows, right in zip(sizes, hits, strict=True)
    ]
    cases = share * (1 - share) / (np.sum(np.square(stretched)) / size**2)
    critical = stats.t.ppf(0.975, size**2 / (sizes @ sizes) - 1)

    def beyond(true):
        return abs(share - true) - critical * np.sqrt(true * (1 - true) / cases)

    found = _grouped_share(hits.astype(float), sizes.astype(float))
    assert (found.low, found.high) == pytest.approx([optimize.brentq(beyond, share, end) for end in (0, 1)])


def test_a_mistake_not_yet_seen_is_taken_to_clump_four_times_as_much_as_those_that_were():
    # In groups of 100, false alarms come three at a time, and no yes was ever missed.
    groups, place = np.divmod(np.arange(200_000), 100)
    actual, is_false_alarm = place >= 50, (place < 3) & (groups % 20 == 0)
    cases = Cases(actual, {}, np.arange(len(actual)), group=groups)
    tally = Tallier(cases).tally((actual * 2 + (actual | is_false_alarm)).astype(np.uint8), np.ones(4), None)
    per_group = np.bincount(groups, is_false_alarm)
    design_effect = per_group.var() * len(per_group) / (is_false_alarm.var() * len(actual))
    clumps = ranges._clump_sizes(tally, lambda counts, _: (counts[1] + counts[2]) / counts.sum(0))
    assert (clumps[1], clumps[2]) == pytest.approx((design_effect, 4 * design_effect), rel=0.02)
