"""The 95% ranges of each class's own precision, recall and F1."""

from functools import partial

import numpy as np

from generator.cases import Codes, Flags, Floats
from generator.evaluation.class_metrics import RATIOS
from generator.evaluation.losses import Answers
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import TAIL, Estimate, Why
from generator.evaluation.uncertainty.tally import FEWEST_GROUPS, Tallier, sums


def class_ranges(answers: Answers) -> list[list[Estimate]]:
    """For each class, in the order of RATIOS."""
    if answers.classes == 2:
        # Drawn as the other yes/no metrics are, so that a page gives one range for one number.
        return [[ranges.estimate(answers.tally, partial(_of_two, key, code)) for key in RATIOS] for code in (0, 1)]
    actual, said, tallier = answers.tallier.cases.actual, answers.said, answers.tallier
    every, right = np.arange(len(actual)), actual == said
    precision, recall = (_shares(tallier, every, side, right, answers.classes) for side in (said, actual))
    # Of the cases that were a class or were called it, a share J are both. F1 is 2J / (1 + J).
    rows = np.r_[every, every[~right]]
    overlaps = _shares(tallier, rows, np.r_[actual, said[~right]], right[rows], answers.classes)
    return [list(ratios) for ratios in zip(precision, recall, map(_as_f1, overlaps), strict=True)]


def _of_two(key: str, code: int, counts: Floats, _: Floats) -> Floats:
    matrix = counts.reshape(2, 2, -1)
    top, bottom = RATIOS[key](matrix[code, code], matrix[code].sum(0), matrix[:, code].sum(0))
    return top / bottom


def _shares(tallier: Tallier, rows: Codes, codes: Codes, right: Flags, classes: int) -> list[Estimate]:
    """The share that is right among each class's `rows`, with Wilson's interval."""
    weights = tallier.cases.counts[rows]
    sizes = sums(codes, weights, classes)
    shares = sums(codes, weights * right, classes) / np.maximum(sizes, 1)
    if tallier.cases.groups is None:
        critical = ranges.critical_value(None)
        return [_wilson(share, size, critical) for share, size in zip(shares, sizes, strict=True)]
    # Each pair of a class and a group that occurs, in the order of the classes.
    span = len(tallier.cases)
    pairs, pair_of = np.unique(codes.astype(np.int64) * span + tallier.cases.groups[rows], return_inverse=True)
    starts = np.searchsorted(pairs, np.arange(1, classes) * span)
    hits, held = (np.split(sums(pair_of, each), starts) for each in (weights * right, weights))
    return list(map(_grouped_share, hits, held))


def _grouped_share(hits: Floats, sizes: Floats) -> Estimate:
    """From the right answers and the cases of each group. Few groups leave their spread in doubt, as Student's t is."""
    from scipy.special import stdtrit

    if not (size := sizes.sum()):
        return Estimate.refused(Why.NO_CASES)
    share, even_groups = float(hits.sum() / size), size**2 / (sizes @ sizes)
    if len(sizes) < FEWEST_GROUPS:
        return Estimate(share, why=Why.FEW_GROUPS, how_many=len(sizes))
    variance = ((hits - share * sizes) ** 2 / (1 - sizes / size)).sum() / size**2
    # A class that is all right or all wrong shows no spread, so each group counts once.
    effective = share * (1 - share) / max(variance, 1e-30) if 0 < share < 1 else even_groups
    return _wilson(share, min(effective, size), float(stdtrit(max(even_groups - 1, 1), 1 - TAIL)))


def _wilson(share: float, size: float, critical: float) -> Estimate:
    return Estimate.between(share, *ranges.wilson(share, size, critical)) if size else Estimate.refused(Why.NO_CASES)


def _as_f1(overlap: Estimate) -> Estimate:
    value, low, high = (None if j is None else 2 * j / (1 + j) for j in (overlap.value, overlap.low, overlap.high))
    return Estimate(value, low, high, overlap.why, overlap.how_many)
