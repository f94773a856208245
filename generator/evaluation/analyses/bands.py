"""Cuts a measure into bands of about equal numbers of cases, at round edges."""

import math
from collections.abc import Iterator

import numpy as np

from generator.cases import Floats
from generator.evaluation.analyses.slices import FEWEST_CASES

_MOST_BANDS, _CASES_PER_BAND = 6, 10
# How far an edge may move to be round, as a share of one band's cases.
_LEEWAY = 0.4


def band_edges(values: Floats, sizes: Floats, grain: float = 0) -> list[float]:
    """`values` rise, and `sizes` count the cases at each. An edge belongs to the band above it.

    The outer bands are open, so no edge tells the smallest or largest value. With `grain`, edges are multiples of it.
    """
    values, sizes = values[sizes > 0], sizes[sizes > 0]
    if not len(values):
        return []
    below = np.r_[0, np.cumsum(sizes)]
    wanted = set(_round_edges(values, below[1:]))
    if grain:
        wanted = {_tidy(max(round(edge / grain), 1) * grain) for edge in wanted}
    edges: list[float] = []
    taken = 0
    for edge in sorted(wanted):
        under = below[np.searchsorted(values, edge)]
        if min(under - taken, below[-1] - under) >= FEWEST_CASES:
            edges.append(edge)
            taken = under
    return edges


def _round_edges(values: Floats, up_to: Floats) -> Iterator[float]:
    bands = int(np.clip(up_to[-1] // _CASES_PER_BAND, 2, _MOST_BANDS))
    for place in range(1, bands):
        low, aim, high = np.searchsorted(up_to, (place + np.array([-_LEEWAY, 0, _LEEWAY])) * up_to[-1] / bands)
        # A value that fills the whole leeway, as 0 often does, gets an edge on either side.
        spans = [(low, high)] if low < high else [(low - 1, low), (low, low + 1)]
        for start, stop in spans:
            if start >= 0 and stop < len(values):
                yield _roundest(float(values[start]), float(values[stop]), float(values[aim]))


def _roundest(low: float, high: float, aim: float) -> float:
    """Above `low` and up to `high`: of the numbers with the fewest digits, the nearest to `aim`."""
    top = math.ceil(math.log10(max(abs(low), abs(high))))
    for step in (factor * 10.0**power for power in range(top, max(top - 12, -300), -1) for factor in (5, 1)):
        near = (_tidy((round(aim / step) + shift) * step) for shift in (0, 1, -1))
        if fitting := [edge for edge in near if low < edge <= high]:
            return fitting[0]
    return high


def _tidy(edge: float) -> float:
    """3 × 0.1 is 0.3."""
    return float(f"{edge:.13g}")
