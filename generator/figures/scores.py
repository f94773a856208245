"""How the scores of the two outcomes are spread."""

from collections.abc import Callable

import numpy as np

from generator.cases import Flags, Floats, round_scores
from generator.evaluation.ranking import Ranking
from generator.figures.chart import Axis, Box, Chart, Line, axis, chance_axis, compact
from generator.figures.figure import Figure, Folded, Table, Text
from generator.figures.formats import number, percent
from generator.figures.voice import Voice
from generator.pipeline.study import BinaryStudy

_NEAR = 0.1


def near_threshold(study: BinaryStudy) -> Flags | None:
    """Within a factor of 1.5 in odds of the threshold, or for plain scores within a tenth of their spread."""
    name, threshold = study.judged.chosen, study.judged.best.rule.threshold
    if threshold is None:
        return None
    if study.scale == "probability":
        low, high = (threshold * factor / (1 - threshold + threshold * factor) for factor in (1 / 1.5, 1.5))
    else:
        start, end = np.quantile(study.contest.ranking(name).quantiles(41), [0.05, 0.95])
        low, high = threshold - _NEAR * (end - start), threshold + _NEAR * (end - start)
    scores = study.cases.predictions[name]
    return np.asarray((scores >= low) & (scores <= high))


def scores_by_outcome(study: BinaryStudy, voice: Voice) -> Figure | None:
    if study.scale == "answers":
        return None
    name, threshold = study.judged.chosen, study.judged.best.rule.threshold
    ranking = study.contest.ranking(name)
    x, place, edges = _bins(study, ranking, threshold)
    if threshold is not None and edges[0] < threshold < edges[-1]:
        # A bar must not lie across the threshold, since its colour says which side it is on.
        edges[np.clip(np.argmin([abs(place(edge) - place(threshold)) for edge in edges]), 1, len(edges) - 2)] = (
            threshold
        )
    sweep = ranking.at([-np.inf, *edges[1:-1], np.inf])
    yeses, noes = np.diff(sweep.fn), np.diff(sweep.tn)
    boxes, rows, gap = [], [], (x.high - x.low) / 400
    for left, right, yes, no in zip(edges[:-1], edges[1:], yeses, noes, strict=True):
        span = f"{compact(left)} to {compact(right)}"
        said = None if threshold is None else left >= threshold
        for count, size, sign, word, tone in (
            (yes, ranking.yes.size, 1, voice.yes, "miss" if said is not None and not said else "right"),
            (no, ranking.no.size, -1, voice.no, "false-yes" if said else "right"),
        ):
            if count:
                boxes.append(
                    Box(
                        place(left) + gap,
                        place(right) - gap,
                        0,
                        sign * count / size,
                        tone,
                        f"{span}: {number(count)} {word}",
                    )
                )
        rows.append([span, number(yes), number(no)])
    y = axis(
        f"Share of each outcome: {voice.yes} above the line, {voice.no} below",
        [box.top for box in boxes],
        lambda share: percent(abs(share)),
    )
    lines = [Line([(x.low, 0), (x.high, 0)], "quiet")]
    if threshold is not None and x.low <= place(threshold) <= x.high:
        lines.append(Line([(place(threshold), y.low), (place(threshold), y.high)], "ink", "threshold", dashed=True))
    key = [("miss", "missed"), ("false-yes", "false alarms"), ("right", "right")] if threshold is not None else []
    chart = Chart("How the scores of each outcome are spread", x, y, lines, boxes=boxes, key=key)
    table = Folded("The numbers", [Table([x.title, f"Turned out {voice.yes}", f"Turned out {voice.no}"], rows)])
    title, cost = _finding(study, voice)
    return Figure(
        "scores", title, [Text("The less the two outcomes overlap, the more a threshold can do."), chart, table], cost
    )


def _bins(
    study: BinaryStudy, ranking: Ranking, threshold: float | None
) -> tuple[Axis, Callable[[float], float], Floats]:
    if study.scale == "probability" and ranking.is_rare:
        x, place = chance_axis("Probability", ranking.grid("probability")[0])
        return (
            x,
            place,
            np.array([0, *(float(f"{edge:.1g}") for edge in np.logspace(x.low, 0, int(-x.low) * 4 + 1)[1:])]),
        )
    extent = [*ranking.extent, *([] if threshold is None else [threshold])]
    x = axis(study.scale.capitalize(), extent, zero=study.scale == "probability")
    return x, float, round_scores(np.linspace(x.low, x.high, 21 if study.cases.size >= 100 else 11))


def _finding(study: BinaryStudy, voice: Voice) -> tuple[str, str]:
    bill, near = study.judged.bill(study.judged.chosen), near_threshold(study)
    if not bill:
        return (
            "No score led to a mistake that cost anything",
            f"The bill from near and from confident mistakes alike is {voice.money(0)}.",
        )
    if near is None:
        alarms, misses = study.judged.two_bills
        cost = (
            f"Scores too low for a {voice.row} that turned out {voice.yes} cost {voice.money(misses)}; "
            f"scores too high for the others cost {voice.money(alarms)}."
        )
        return f"{'Misses' if misses >= alarms else 'False alarms'} make the larger part of the bill", cost
    close = min(study.losses.bill_of(near), bill)
    title = "Most of the bill comes from " + ("close calls" if close > bill / 2 else "mistakes far from the threshold")
    if abs(close / bill - 0.5) < 0.1:
        title = "About half of the bill comes from close calls"
    cost = (
        f"Close calls, which a small move of the threshold would change, cost {voice.money(close)}. "
        f"Confident mistakes cost {voice.money(max(bill - close, 0))}."
    )
    return title, cost
