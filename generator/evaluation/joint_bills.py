"""Draws of what several rules would cost over as many new cases, paired so that the cheapest can be read off."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from generator.cases import Cases, Codes, Floats
from generator.evaluation.costs import Costs
from generator.evaluation.losses import Answers
from generator.evaluation.uncertainty.tally import Tallier, sums

_DRAWS = 4_000
# A few imagined cases allow for mistakes that have not happened yet. Two of them have any outcome alike, as in
# Jeffreys' prior, and the rest follow the outcomes that were seen.
_IMAGINED_CASES, _EVEN_CASES, _IMAGINED_PARTS = 4.0, 2.0, 12
# On an imagined case a predictor either knows the outcome or guesses. On average it knows this often.
_KNOWS = 0.4
# With more cells than this, or with gains among the losses, their sum is taken as normal.
_MOST_CELLS = 128
_MOST_KEYS_COUNTED = 2**16


def joint_bills(tallier: Tallier, options: Sequence[Answers], costs: Costs) -> tuple[Floats, Floats]:
    """What mistakes not yet seen add to each option's bill, and a row of draws for each."""
    cases, random = tallier.cases, np.random.default_rng(0)
    cells, prices = _cells(cases, options, costs)
    stakes = cases.count if cases.stake is None else cases.times_count(cases.stake)
    amounts = sums(cells, stakes, len(prices))
    squares = (
        amounts
        if cases.stake is None
        else sums(cells, cases.times_count(cases.stake**2 * cases.unevenness), len(prices))
    )
    clump = _clump(tallier, cells, prices, amounts, squares)
    seen = _draw_seen(prices, amounts, squares * clump * tallier.fold_overlap, random)
    if tallier.grouping:
        # Few groups leave the spread itself in doubt, as in Student's t.
        freedom = tallier.grouping.degrees_of_freedom + 2
        seen *= np.sqrt(freedom / random.chisquare(freedom, (_DRAWS, 1)))
    # The best of many predictors was partly lucky, so more of them call for more doubt.
    weight = _IMAGINED_CASES * max(sum(each.constant is None for each in options), 1) ** (1 / 3)
    imagined_mean, imagined = _draw_imagined(cases, options, costs, weight)
    scale = cases.size / (cases.size + clump * weight)
    return clump * imagined_mean, (amounts @ prices + seen + clump * imagined).T * scale


def _cells(cases: Cases, options: Sequence[Answers], costs: Costs) -> tuple[Codes, Floats]:
    """Cases with the same outcome and answers share a cell. Gives each row's cell, and each cell's price by option."""
    classes, waiting = len(costs.matrix), [answers.said for answers in options if answers.constant is None]
    # A row for each cell: its outcome, and the answers that have been taken in.
    cells, held = cases.actual.astype(np.min_scalar_type(classes)), np.arange(classes)[:, None]
    while waiting:
        at_once = max(int(math.log(_MOST_KEYS_COUNTED / len(held), max(classes, 2))), 1)
        batch, waiting = waiting[:at_once], waiting[at_once:]
        shape = (len(held), *[classes] * len(batch))
        # The narrowest integers are several times faster on a long log.
        narrow = np.min_scalar_type(math.prod(shape)).type
        keys = cells.astype(narrow)
        for said in batch:
            keys *= narrow(classes)
            keys += said.astype(narrow)
        present, cells = _renumbered(keys, math.prod(shape))
        before, *answers = np.unravel_index(present, shape)
        held = np.column_stack([held[before], *answers])
    actual, *varying = held.T
    in_turn = iter(varying)
    prices = [costs.matrix[actual, next(in_turn) if each.constant is None else each.constant] for each in options]
    return cells, np.column_stack(prices)


def _renumbered(keys: Codes, size: int) -> tuple[Codes, Codes]:
    """The keys that occur, and each row's place among them. Counting is faster than sorting, where they are few."""
    if size > _MOST_KEYS_COUNTED:
        return np.unique(keys.astype(np.intp), return_inverse=True)
    occurs = sums(keys, None, size) > 0
    return np.flatnonzero(occurs), keys if occurs.all() else (np.cumsum(occurs) - 1).astype(keys.dtype)[keys]


def _clump(tallier: Tallier, cells: Codes, prices: Floats, amounts: Floats, squares: Floats) -> float:
    """How many cases carry the information of one independent case, about the gap between the two cheapest."""
    if (grouping := tallier.grouping) is None:
        return 1.0
    cases, bills = tallier.cases, amounts @ prices
    gaps = (prices - prices[:, [np.argmin(bills)]]).T[np.argsort(bills, kind="stable")]
    gap = next((each for each in gaps if each.any()), gaps[0])
    mean = amounts @ gap / cases.size
    alone = squares @ gap**2 - cases.size * mean**2
    if alone <= 1e-9 * (squares @ gap**2) or len(grouping.sizes) < 2:
        return grouping.typical_size
    measured = max(grouping.variance(gap[cells] * (1 if cases.stake is None else cases.stake) - mean) / alone, 1.0)
    # The fewer the groups, the less we trust the measure over the worst case: that a group moves as one.
    doubt = 1 / len(grouping.sizes)
    return float(measured ** (1 - doubt) * max(grouping.typical_size, measured) ** doubt)


def _draw_seen(prices: Floats, amounts: Floats, variances: Floats, random: np.random.Generator) -> Floats:
    """How far each bill might lie from the one that was counted: a Dirichlet draw over the cells."""
    prices, amounts, variances = prices[amounts != 0], amounts[amounts != 0], variances[amounts != 0]
    if len(amounts) > _MOST_CELLS or (amounts < 0).any():
        covariance = prices.T @ (prices * variances[:, None])
        return random.multivariate_normal(np.zeros(len(covariance)), covariance, _DRAWS, "ignore", method="eigh")
    shapes = np.round(amounts**2 / variances, 9)
    return np.asarray((random.standard_gamma(shapes, (_DRAWS, len(shapes))) / shapes - 1) * amounts @ prices)


def _draw_imagined(cases: Cases, options: Sequence[Answers], costs: Costs, weight: float) -> tuple[Floats, Floats]:
    """The mean bills on `weight` imagined cases, and draws of them."""
    classes = len(costs.matrix)
    matrix = costs.matrix * _mean_stakes(cases, classes)[:, None]
    shares = (_EVEN_CASES / classes + (weight - _EVEN_CASES) * options[0].counts.sum(axis=1) / cases.size) / weight
    constants = tuple(answers.constant for answers in options)
    means = [(1 - _KNOWS) * matrix.mean(axis=1) if each is None else matrix[:, each] for each in constants]
    imagined = _imagine(tuple(shares.tolist()), weight, constants)
    draws = [np.einsum("dp,dp->d", parts, matrix.take(cells)) for cells, parts in imagined]
    return weight * np.array(means) @ shares, np.column_stack(draws)


@lru_cache(maxsize=4)
def _imagine(shares: tuple[float, ...], weight: float, constants: tuple[int | None, ...]) -> list[tuple[Codes, Floats]]:
    """For each option, the cells of the matrix that it lands in, and their weights. Every price shares them."""
    classes, shape, random = len(shares), (_DRAWS, _IMAGINED_PARTS), np.random.default_rng(1)
    actual, parts = random.choice(classes, shape, p=shares), random.standard_gamma(weight / _IMAGINED_PARTS, shape)
    imagined: list[tuple[Codes, Floats]] = []
    for constant in constants:
        if constant is None:
            is_guess = random.random(shape) >= 2 * _KNOWS * random.random((_DRAWS, 1))
            imagined.append((actual * classes + random.integers(classes, size=shape), parts * is_guess))
        else:
            imagined.append((actual * classes + constant, parts))
    return imagined


def _mean_stakes(cases: Cases, classes: int) -> Floats:
    means = np.ones(classes)
    for outcome, amounts in enumerate((cases.false_yes_amount, cases.miss_amount)):
        if amounts is not None and (known := ~np.isnan(amounts)).any():
            # Few cases of an outcome say little about its amounts, so the others' amounts count as a few more.
            own, overall = cases.actual == outcome, np.average(amounts[known], weights=cases.counts[known])
            means[outcome] = (amounts[own] @ cases.counts[own] + 5 * overall) / (cases.size_of(own) + 5)
    return means
