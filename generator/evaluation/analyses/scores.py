"""How the scores of the two outcomes are spread, and how much of the bill comes from close calls."""

import math
from typing import NamedTuple

import numpy as np

from generator.cases import Flags, Scale, round_scores
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.ranking import Ranking


class ScoreBin(NamedTuple):
    low: float
    high: float
    yeses: int
    noes: int


class Spread(NamedTuple):
    bins: list[ScoreBin]
    is_logarithmic: bool
    # Without a threshold, no call is close or far.
    close_bill: float | None
    far_bill: float | None


def near_threshold(ranking: Ranking, scale: Scale, threshold: float) -> Flags:
    """Within a factor of 1.5 in odds of the threshold, or for plain scores within a tenth of their spread."""
    if scale == "probability":
        low, high = (threshold * factor / (1 - threshold + threshold * factor) for factor in (1 / 1.5, 1.5))
    else:
        reach = 0.1 * np.ptp(np.quantile(ranking.quantiles(41), [0.05, 0.95]))
        low, high = threshold - reach, threshold + reach
    return np.asarray((ranking.scores >= low) & (ranking.scores <= high))


def spread(ranking: Ranking, evaluation: Evaluation, scale: Scale) -> Spread:
    threshold, is_logarithmic = evaluation.best.rule.threshold, scale == "probability" and ranking.is_rare
    if is_logarithmic:
        power = round(math.log10(ranking.grid(scale)[0]))
        edges = np.array([float(f"{edge:.1g}") for edge in np.logspace(power, 0, 1 - 4 * power)])
    else:
        ends = [*ranking.extent, *filter(None, [threshold]), *([0] if scale == "probability" else [])]
        edges = round_scores(np.linspace(*round_span(min(ends), max(ends)), 21 if evaluation.cases.size >= 100 else 11))
    if threshold is not None and edges[0] < threshold < edges[-1]:
        # A bar must not lie across the threshold, since its colour says which side it is on.
        gaps = np.log(edges / threshold) if is_logarithmic else edges - threshold
        edges[np.clip(np.argmin(np.abs(gaps)), 1, len(edges) - 2)] = threshold
    sweep = ranking.at([-np.inf, *edges[1:-1], np.inf])
    rows = zip(edges[:-1].tolist(), edges[1:].tolist(), np.diff(sweep.fn), np.diff(sweep.tn), strict=True)
    bins = [ScoreBin(low, high, int(yeses), int(noes)) for low, high, yeses, noes in rows]
    if threshold is None:
        return Spread(bins, is_logarithmic, None, None)
    close = min(
        evaluation.losses(evaluation.chosen).bill_of(near_threshold(ranking, scale, threshold)), evaluation.bill()
    )
    return Spread(bins, is_logarithmic, close, evaluation.bill() - close)


def round_span(low: float, high: float) -> tuple[float, float]:
    """The span widened to about five round steps, so that bins have round edges."""
    high = high if high - low > 1e-9 * abs(high) + 1e-200 else low + (abs(low) or 1)
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
