"""95% ranges, from seeded Dirichlet draws over the cells of a tally."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

import numpy as np

from generator.cases import Flags, Floats
from generator.evaluation.uncertainty.estimate import TAIL, Estimate, Why
from generator.evaluation.uncertainty.tally import Grouping, Tally

# Takes counts and amounts, a row per cell and a column per draw. Doubling every cell must not change it.
Statistic = Callable[[Floats, Floats], Floats]

# Every cell gets part of an extra case, for mistakes that have not happened yet. Jeffreys' half a case is too little
# for rare cells, so a cell gets more where that widens the range and less where it narrows it.
_OUTWARD, _INWARD = 0.75, 0.25
# Assume that a mistake we have not seen yet would hit up to 4 times as many rows of one group as those we have seen.
_UNSEEN_CLUMPING = 4
_DRAWS, _MOST_DRAWS = 4_000, 200_000
_LARGE_CELL = 30
_LOWER, _UPPER = range(2)
# Each cell has a stream of random numbers for each of these.
_SEEN, _UNSEEN, _AMOUNTS = range(3)


def total(tally: Tally, prices: Floats, tail: float = TAIL, has_ceiling: bool = False) -> Estimate:
    """A priced sum over the cells, with the range of its expected value over as many cases.

    With `has_ceiling`, no case can have a larger stake than its cell's `unseen` one.
    """
    value, size = float(prices @ tally.amounts), tally.size
    if not (prices * tally.unseen).any():
        return Estimate(value, value, value)
    if not has_ceiling and _rests_on_few_rows(tally, prices):
        return Estimate(value, why=Why.FEW_ROWS_MAKE_THE_BILL)
    ranged = estimate(tally, lambda counts, amounts: size * (prices @ amounts) / counts.sum(0), tail)
    if ranged.low is None or ranged.high is None:
        return replace(ranged, value=value)
    possible = size * prices * tally.unseen if has_ceiling else np.array([-np.inf, np.inf])
    return Estimate.between(value, max(ranged.low, possible.min()), min(ranged.high, possible.max()))


def estimate(tally: Tally, statistic: Statistic, tail: float = TAIL, undefined: Why = Why.NO_CASES) -> Estimate:
    value = _value(tally, statistic)
    if not math.isfinite(value):
        return Estimate.refused(undefined)
    if tally.grouping and tally.grouping.too_few:
        return tally.grouping.without_range(value)
    bounds = _bounds(tally, statistic, tail, _LOWER, _UPPER)
    return Estimate.between(value, *bounds) if all(map(math.isfinite, bounds)) else Estimate(value, why=Why.FEW_CASES)


def has_sign(tally: Tally, statistic: Statistic, sign: Literal[1, -1], tail: float) -> bool:
    """Whether the whole range lies on that side of 0. A small tail takes many draws, so only the near end is drawn."""
    if not 0 < sign * _value(tally, statistic) < math.inf or (tally.grouping and tally.grouping.too_few):
        return False
    return 0 < sign * _bounds(tally, statistic, tail, _LOWER if sign > 0 else _UPPER)[0] < math.inf


@np.errstate(divide="ignore", invalid="ignore")
def _value(tally: Tally, statistic: Statistic) -> float:
    return float(statistic(tally.counts[:, None], tally.amounts[:, None])[0])


@np.errstate(divide="ignore", invalid="ignore")
def _bounds(tally: Tally, statistic: Statistic, tail: float, *ends: int) -> list[float]:
    possible = tally.unseen > 0
    by_count, by_amount = _slopes(tally, statistic, np.where(possible, 0.5, 0.0))
    raises = by_count + by_amount * tally.unseen > 0
    clumps = _clump_sizes(tally, statistic)
    draws = int(min(max(_DRAWS, 20 / tail), _MOST_DRAWS))
    seen_clumps = clumps * widening(tally.grouping, tail) * tally.fold_overlap
    counts, amounts = _draw_seen(tally, tuple(seen_clumps.tolist()), draws)
    plain_mean = np.where(tally.counts > 0, tally.amounts / tally.counts, tally.unseen)
    bounds = []
    for end in ends:
        outward, rank = (raises, draws - 1 - int(draws * tail)) if end == _UPPER else (~raises, int(draws * tail))
        shapes = np.where(outward, _OUTWARD, _INWARD) * possible
        extra = np.array([_draw_unseen(cell, shape, draws) for cell, shape in enumerate(shapes.tolist())])
        extra = _scaled(extra, clumps)
        drawn = statistic(counts + extra, amounts + _scaled(extra, np.where(outward, tally.unseen, plain_mean)))
        bounds.append(float(np.partition(drawn, rank)[rank]))
    return bounds


def critical_value(grouping: Grouping | None, tail: float = TAIL) -> float:
    if grouping is None:
        return NormalDist().inv_cdf(1 - tail)
    from scipy.special import stdtrit

    return float(stdtrit(grouping.degrees_of_freedom, 1 - tail))


def widening(grouping: Grouping | None, tail: float = TAIL) -> float:
    """Few groups leave the clumping itself in doubt. Student's t allows for that, by this factor on a variance."""
    return (critical_value(grouping, tail) / critical_value(None, tail)) ** 2


def wilson(value: float, cases: float, critical: float) -> tuple[float, float]:
    """The score interval for a share that is as well known as one counted on `cases` cases."""
    pull = critical**2 / cases
    half = critical * math.sqrt(max(value * (1 - value), 0) / cases + pull / (4 * cases))
    return max((value + pull / 2 - half) / (1 + pull), 0.0), min((value + pull / 2 + half) / (1 + pull), 1.0)


def _rests_on_few_rows(tally: Tally, prices: Floats) -> bool:
    """True when one row's amount makes over half of the sum, or up to three make nearly all of it."""
    uneven = (
        (_spread(tally) > 1e-9) | _is_mixed(tally) | ((tally.counts == 1) & ~np.isclose(tally.amounts, tally.unseen))
    )
    return bool(np.sqrt((prices**2 * tally.squares)[uneven].sum()) > np.abs(prices) @ np.abs(tally.amounts) / 2)


def _is_mixed(tally: Tally) -> Flags:
    """Where a catch has a price, missing a small yes can be a gain. In these cells that may outweigh the losses."""
    return np.asarray((tally.amounts < 0) | (tally.squares > tally.amounts**2 * (1 + 1e-9)))


def _spread(tally: Tally) -> Floats:
    """The squared coefficient of variation of the amounts within each cell."""
    seen = (tally.amounts > 0) & ~_is_mixed(tally)
    return np.maximum(np.where(seen, tally.squares * tally.counts / np.where(seen, tally.amounts, 1) ** 2 - 1, 0), 0)


def _slopes(tally: Tally, statistic: Statistic, padding: Floats) -> tuple[Floats, Floats]:
    cells = len(tally.counts)
    point = np.concatenate([tally.counts + padding, tally.amounts + padding * tally.unseen])
    steps = np.maximum(point, 1e-3) * 1e-6
    # A column with each number nudged in turn, and a last one with none.
    nudged = point[:, None] + np.eye(2 * cells, 2 * cells + 1) * steps[:, None]
    values = statistic(nudged[:cells], nudged[cells:])
    slopes = (values[:-1] - values[-1]) / steps
    slopes[~np.isfinite(slopes)] = 0
    return slopes[:cells], slopes[cells:]


def _clump_sizes(tally: Tally, statistic: Statistic) -> Floats:
    """How many cases of each cell carry the information of one independent case."""
    if tally.grouping is None or tally.products is None or tally.reached is None:
        return np.ones(len(tally.counts))
    by_count, by_amount = _slopes(tally, statistic, np.zeros(len(tally.counts)))
    slopes = np.r_[by_count, by_amount]
    alone = by_count**2 @ tally.counts + 2 * (by_count * by_amount) @ tally.amounts + by_amount**2 @ tally.squares
    size = np.minimum(tally.grouping.typical_size, np.inf if tally.room is None else tally.room)
    if alone <= 1e-9 * float(((by_count + by_amount * tally.unseen) ** 2).max()):
        # No case that affects this statistic has occurred, so assume the worst: that they come a whole group at a time.
        return np.asarray(np.ones(len(tally.counts)) * size)
    measured = max(float(slopes @ tally.products @ slopes / alone), 1.0)
    # The fewer groups have a case in a cell, the less we trust the measured clumping for it.
    doubt = 1 / (1 + tally.reached)
    return np.asarray(
        measured ** (1 - doubt) * np.maximum(np.minimum(size, _UNSEEN_CLUMPING * measured), measured) ** doubt
    )


# The figures of one tally are asked for one after another.
@lru_cache(maxsize=1)
def _draw_seen(tally: Tally, clump_sizes: tuple[float, ...], draws: int) -> tuple[Floats, Floats]:
    clumps = np.array(clump_sizes)
    shapes = tally.counts / clumps
    counts = _scaled(np.array([_draw_cell(cell, shape, draws) for cell, shape in enumerate(shapes.tolist())]), clumps)
    amounts = counts * np.where(tally.counts > 0, tally.amounts / tally.counts, 0)[:, None]
    for cell, spread in enumerate(_spread(tally)):
        if spread > 1e-9:
            # The cell's mean amount is itself uncertain, and more likely too low than too high.
            variance = math.log1p(spread / shapes[cell])
            amounts[cell] *= np.exp(math.sqrt(variance) * _normals(cell, _AMOUNTS, draws))
    for mixed in np.flatnonzero(_is_mixed(tally)).tolist():
        within = max(tally.squares[mixed] - tally.amounts[mixed] ** 2 / tally.counts[mixed], 0)
        amounts[mixed] += math.sqrt(within * clumps[mixed]) * _normals(mixed, _AMOUNTS, draws)
    return counts, amounts


def _scaled(cells: Floats, factors: Floats) -> Floats:
    """Each row times its factor. Without groups or amounts, they are all 1."""
    return cells if (factors == 1).all() else cells * factors[:, None]


def _draw_cell(cell: int, cases: float, draws: int) -> Floats:
    if cases < _LARGE_CELL:
        return _draw_small_cell(cell, float(f"{cases:.9g}"), draws)
    # The cube root of a large count is as good as normal (Wilson and Hilferty, 1931), so one set of draws serves all.
    roots = 1 - 1 / (9 * cases) + _normals(cell, _SEEN, draws) / math.sqrt(9 * cases)
    return cases * roots * roots * roots


@lru_cache(maxsize=128)
def _draw_small_cell(cell: int, cases: float, draws: int) -> Floats:
    return np.random.default_rng([cell, _SEEN]).standard_gamma(cases, draws)


@lru_cache(maxsize=128)
def _draw_unseen(cell: int, cases: float, draws: int) -> Floats:
    return np.random.default_rng([cell, _UNSEEN]).standard_gamma(cases, draws)


@lru_cache(maxsize=64)
def _normals(cell: int, stream: int, draws: int) -> Floats:
    return np.random.default_rng([cell, stream]).standard_normal(draws)
