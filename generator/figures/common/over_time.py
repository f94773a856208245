"""The bill over time."""

from generator.evaluation.analyses.drift import Timeline
from generator.evaluation.analyses.slices import FEWEST_CASES
from generator.figures.chart import Box, Chart, Line, axis, labelled_axis
from generator.figures.figure import Cell, Figure, Folded, Missing, Row, Table
from generator.pipeline.study import Scored
from generator.wording.formats import number, sentence
from generator.wording.words import Words, moment


def cost_over_time(study: Scored, words: Words) -> Figure | Missing:
    if (timeline := study.over_time) is None:
        return Missing(
            f"Cost over time needs a date on each row, and at least two periods of {words.cases(FEWEST_CASES)}.",
        )
    labels = [" to ".join(dict.fromkeys(moment(end, timeline.unit) for end in span)) for span in timeline.spans]
    # A period of a series is one block, which gives no range of its own.
    is_series = study.dataset.series is not None
    rows: list[Row] = []
    for label, part in zip(labels, timeline.parts, strict=True):
        each = Cell(words.money(part.per_case.number), "" if is_series else words.money.span(part.per_case))
        rows.append([label, number(part.cases), words.money(part.bill), each])
    table = Folded("The numbers", [Table(["Period", sentence(words.rows), "Bill", f"Per {words.row}"], rows)])
    trend = {"unclear": "shows no clear drift", "steady": "hardly changes"}.get(timeline.trend, f"is {timeline.trend}")
    is_fall_over = timeline.trend == "falling" and study.has_stopped_paying
    chart = _chart(timeline, labels, words, is_series)
    return Figure(
        "over-time",
        # Two halves can hide a bad last stretch.
        "The later half cost less than the earlier, though the saving has stopped lately"
        if is_fall_over
        else f"The cost {trend} over time",
        [chart, table],
        _cost(timeline, labels, words),
        stands_out=timeline.trend == "rising",
    )


def _chart(timeline: Timeline, labels: list[str], words: Words, is_series: bool) -> Chart:
    boxes, lines = [], []
    for place, part in enumerate(timeline.parts):
        each, hint = part.per_case, f"{labels[place]}: {words.money(part.bill)} on {words.cases(part.cases)}"
        boxes.append(Box(place - 0.4, place + 0.4, 0, each.number, "bill-light", hint))
        if each.low is not None and each.high is not None and not is_series:
            lines.append(Line([(place, each.low), (place, each.high)], "bill"))
    heights = [*(box.top for box in boxes), *(line.points[1][1] for line in lines)]
    y = axis(f"Cost per {words.row}" + (", with its 95% range" if lines else ""), heights)
    ticks = [moment(first, timeline.unit) for first, _ in timeline.spans]
    title = f"{sentence(timeline.unit)} in which it was {'asked' if is_series else 'recorded'}"
    title += "" if ticks == labels else "; a bar runs until the next begins"
    if timeline.unit in ("day", "week"):
        ticks = [tick.rpartition(" ")[0] for tick in ticks]
    return Chart("Cost over time", labelled_axis(title, ticks), y, lines, boxes=boxes)


def _cost(timeline: Timeline, labels: list[str], words: Words) -> str:
    label, dearest = max(zip(labels, timeline.parts, strict=True), key=lambda pair: pair[1].per_case.number)
    if not dearest.bill:
        return f"Every period cost {words.money(0)}."
    if timeline.unit == "week" and " to " not in label:
        label = f"the week of {label}"
    drift = timeline.drift
    change = words.money.ranged(drift, " more") if drift.number >= 0 else words.money.ranged(drift.negated(), " less")
    return (
        f"The dearest period was {label}: {words.money(dearest.bill)} on {words.cases(dearest.cases)}. "
        f"Per {words.row}, the later half cost {change} than the earlier."
    )
