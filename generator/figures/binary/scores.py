"""How the scores of the two outcomes are spread."""

from generator.evaluation.analyses.scores import Spread
from generator.figures.binary.matrix import two_bills
from generator.figures.chart import Axis, Box, Chart, Line, axis
from generator.figures.figure import Figure, Folded, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import compact, number
from generator.wording.words import Words


def scores_by_outcome(study: Scored, words: Words) -> Figure | None:
    if (found := study.spread) is None:
        return None
    threshold, counts = study.evaluation.best.rule.threshold, study.evaluation.best.matrix
    name = "Probability (logarithmic scale)" if found.is_logarithmic else study.scale.capitalize()
    x = Axis(name, found.bins[0].low, found.bins[-1].high, "log" if found.is_logarithmic else "linear")
    boxes, rows = [], []
    for low, high, yeses, noes in found.bins:
        span = f"{compact(0 if found.is_logarithmic and low == x.low else low)} to {compact(high)}"
        left, right = low + (high - low) / 20, high - (high - low) / 20
        if yeses:
            tone = "miss" if threshold is not None and low < threshold else "right"
            boxes.append(Box(left, right, 0, yeses / counts.yeses, tone, f"{span}: {number(yeses)} {words.yes}"))
        if noes:
            tone = "false-yes" if threshold is not None and low >= threshold else "right"
            boxes.append(Box(left, right, 0, -noes / counts.noes, tone, f"{span}: {number(noes)} {words.no}"))
        rows.append([span, number(yeses), number(noes)])
    y = axis(f"Share of each outcome: {words.yes} above the line, {words.no} below", [box.top for box in boxes], True)
    lines = [Line([(x.low, 0), (x.high, 0)], "quiet")]
    if threshold is not None and x.low <= threshold <= x.high:
        lines.append(Line([(threshold, y.low), (threshold, y.high)], "ink", "threshold", dashed=True))
    key = [("miss", "missed"), ("false-yes", "false alarms"), ("right", "right")] if threshold is not None else []
    chart = Chart("How the scores of each outcome are spread", x, y, lines, boxes=boxes, key=key)
    table = Folded("The numbers", [Table([x.title, f"Turned out {words.yes}", f"Turned out {words.no}"], rows)])
    title, cost = _finding(study, words, found)
    text = Text("The less the two outcomes overlap, the more a threshold can do.")
    return Figure("scores", title, [text, chart, table], cost)


def _finding(study: Scored, words: Words, found: Spread) -> tuple[str, str]:
    close, far = found.close_bill, found.far_bill
    if not study.evaluation.bill():
        cost = f"The bill from near and from confident mistakes alike is {words.money(0)}."
        return "No score led to a mistake that cost anything", cost
    if close is None or far is None:
        alarms, misses = two_bills(study.evaluation)
        cost = (
            f"Scores too low for a {words.row} that turned out {words.yes} cost {words.money(misses)}; "
            f"scores too high for the others cost {words.money(alarms)}."
        )
        return f"{'Misses' if misses >= alarms else 'False alarms'} make the larger part of the bill", cost
    title = "Most of the bill comes from " + ("close calls" if close > far else "mistakes far from the threshold")
    if abs(close - far) < 0.2 * (close + far):
        title = "About half of the bill comes from close calls"
    cost = f"Close calls, which a small move of the threshold would change, cost {words.money(close)}."
    return title, f"{cost} Confident mistakes cost {words.money(far)}."
