"""Bins whose edges are round decimals. They are narrow near 0 and, for a probability, near 1."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from generator.cases import Bins, Floats, round_scores
from generator.counting.frames import Frame
from generator.evaluation.policies import shortest_between

# How many bins there are to each power of ten, from the best down to the fewest that will do.
FINENESS = (1000, 200, 100, 20, 10)
_DECADES = 8
# A bin is cut up if it holds over this share of a sample: the first where bins are fine, the second where coarse.
_CROWDED = (0.03, 0.4)


def at_least(scores: nw.Expr, threshold: float) -> nw.Expr:
    """As the comparison comes out once the scores are rounded to 12 digits."""
    # It is the scores just below that round up, and below 1 the digits are ten times as fine as from 1 on.
    below = abs(threshold - abs(threshold) * 1e-12)
    half_a_digit = 0.5 * 10.0 ** (math.floor(math.log10(below)) - 11) if threshold else 0.0
    return scores >= threshold - half_a_digit


@dataclass(frozen=True)
class Ruler:
    # The power of ten that the values span.
    top: int
    is_probability: bool = False

    @classmethod
    def spanning(cls, low: float, high: float, sampled: Floats) -> "Ruler":
        """A few far values, such as 1e12 for "unknown", must not put all the others in one bin."""
        span, distinct = min(high - low, 1e100), np.unique(sampled)
        far = len(distinct) // 100 + 1
        if len(distinct) > 2 * far + 1:
            first, last = float(distinct[far]), float(distinct[-1 - far])
            # The bins narrow towards 0, so values that reach down to it can bear a much longer ruler.
            reach_zero = min(abs(first), abs(last)) < last - first
            span = min(span, (last - first) * (1000 if reach_zero else 1))
        return cls(math.ceil(math.log10(span)) if span > 0 else 0)

    def with_bins(self, frame: Frame, key: str, values: nw.Expr, fineness: int, edges: Iterable[float] = ()) -> Frame:
        """The column `key` holds the lower edge of each value's bin. `edges` are further ones."""
        distance = nw.min_horizontal(values, 1 - values) if self.is_probability else values.abs()
        # Whole powers of ten are exact in a float, and their inverses are not.
        times: nw.Expr = nw.lit(fineness * 10.0 ** (_DECADES - 1 - self.top), nw.Float64)
        for decade in reversed(range(_DECADES - 1)):
            wider = nw.lit(fineness * 10.0 ** (decade - self.top), nw.Float64)
            times = nw.when(nw.col(key) >= 10.0 ** (self.top - decade - 1)).then(wider).otherwise(times)
        # 0.29 × 100 is just under 29. Engines round halves differently, so this floors.
        nudge = values.abs() * 1e-13
        if self.is_probability:
            # Near 1 the bins are so narrow that it matters which scores round up to an edge.
            nudge = nw.when(values >= 0.1).then(5e-13).otherwise(nudge)
        floored = ((values + nudge) * nw.col(key)).floor() / nw.col(key)
        passed = [nw.when(at_least(values, edge)).then(nw.lit(edge, nw.Float64)) for edge in edges]
        for step in (distance, times, nw.max_horizontal(floored, *passed) if passed else floored):
            frame = frame.with_columns({key: step})
        return frame

    def decades_among(self, values: Floats) -> int:
        """About how many times the fineness the bins of such values will number."""
        distance = np.minimum(values, 1 - values) if self.is_probability else np.abs(values)
        decades = np.clip(self.top - np.floor(np.log10(np.fmax(distance, 1e-300))), 1, _DECADES)
        is_upper = values > (0.5 if self.is_probability else 0)
        return len(np.unique(np.where(is_upper & (decades > 1), -decades, decades)))


def further_edges(found: Bins, sampled: Floats, fineness: int) -> set[float]:
    """Edges that cut up the bins in which too many of the scores crowd. No ruler suits every model's scores."""
    most = math.ceil(np.clip(10 / fineness, *_CROWDED) * len(sampled))
    sampled = np.sort(sampled)
    places = np.maximum(found.lows.searchsorted(sampled, "right") - 1, 0)
    is_crowded = (np.bincount(places, minlength=len(found.lows)) > most) & found.is_wide
    distinct, ranks = np.unique(sampled, return_inverse=True)
    picked = ranks[is_crowded[places]][:: most // 3 + 1]
    # A score that many share gets a bin of its own, from an edge just past it too.
    above = {*picked.tolist(), *(picked[1:][np.diff(picked) == 0] + 1).tolist()} - {0, len(distinct)}
    return {shortest_between(float(distinct[rank - 1]), float(distinct[rank])) for rank in above}


def pooled(edges: Floats, counts: Floats, sums: Floats, lows: Floats, highs: Floats) -> tuple[Floats, Bins]:
    """From what each cell holds: each cell's score, and the bins.

    All the cells of a bin get one score. With a mean of its own for each outcome, a bin would seem to tell them apart.
    """
    distinct, places = np.unique(round_scores(edges), return_inverse=True)
    lowest, highest = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
    np.minimum.at(lowest, places, round_scores(lows))
    np.maximum.at(highest, places, round_scores(highs))
    # An engine adds in any order, so the last digits of a sum differ from run to run.
    means = np.array([float(f"{mean:.9g}") for mean in np.bincount(places, sums) / np.bincount(places, counts)])
    means = np.clip(means, lowest, highest)
    return means[places], Bins(means, lowest, highest)
