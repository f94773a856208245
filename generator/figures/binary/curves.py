"""The ROC, precision-recall and decision curves."""

from collections.abc import Callable
from dataclasses import replace

from generator.evaluation.analyses.curves import Curves, Rates
from generator.figures.binary.matrix import two_bills
from generator.figures.cells import metric_cell
from generator.figures.chart import Chart, Dot, Line, axis, share_axis
from generator.figures.figure import Block, Figure, Folded, Missing, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, fixed, number, percent, ratio
from generator.wording.words import Words


def roc(study: Scored, words: Words) -> Figure | Missing | None:
    if study.scale == "answers":
        return None
    if (found := study.curves) is None:
        return Missing(f"The ROC and precision-recall curves need at least one {words.row} of each outcome.")
    size, area = study.cases.size, study.score_metrics(study.chosen)["roc_auc"]
    x, y = share_axis(f"False alarms, as a share of all that turned out {words.no}"), share_axis("Share found (recall)")
    chart = Chart("ROC curve", x, y, [Line([(0, 0), (1, 1)], "quiet", "chance", dashed=True)])
    drawn = _drawn(study, chart, found, lambda at: (at.false_alarm_rate, at.recall), ("False alarm rate", "Recall"))
    shown = metric_cell(area, False, size)
    text = (
        "The ROC curve shows what each threshold finds and what it flags in vain; "
        f"the nearer the top left, the better. The area under it is {shown.text} ({shown.note})."
    )
    cost = (
        f"At the chosen point, finding {percent(found.chosen.recall, size)} takes "
        f"{words.false_alarms(study.evaluation.best.matrix.fp)}, and the bill is {words.money(found.chosen.bill)}. "
        "The area also counts thresholds that these prices rule out."
    )
    share = percent(area.number, size)
    title = f"In {share} of pairs, the {words.row} that turned out {words.yes} had the higher score"
    return Figure("roc", title, [Text(text), *drawn], cost)


def precision_recall(study: Scored, words: Words) -> Figure | None:
    if (found := study.curves) is None:
        return None
    counts, metrics = study.evaluation.best.matrix, study.metrics(study.chosen)
    share = metrics["prevalence"].number
    x, y = share_axis("Share found (recall)"), share_axis("Share of alarms that were right (precision)")
    chart = Chart("Precision against recall", x, y, [Line([(0, share), (1, share)], "quiet", "chance", dashed=True)])
    drawn = _drawn(study, chart, found, lambda at: (at.recall, at.precision), ("Recall", "Precision"))
    title = "It raised no alarm, so none was right or wrong"
    if counts.alarms:
        verb = "was" if 1 in (counts.tp, counts.alarms) else "were"
        title = f"{number(counts.tp)} of its {counted(counts.alarms, 'alarm')} {verb} right"
    shown = metric_cell(metrics["average_precision"], False, counts.size)
    text = (
        f"Finding more means being wrong more often. Average precision is {shown.text} ({shown.note}); "
        f"guessing would give {ratio(share, counts.size)}."
    )
    alarms, misses = map(words.money, two_bills(study.evaluation))
    cost = f"At the chosen point, the precision given up costs {alarms} and the recall given up {misses}."
    return Figure("precision-recall", title, [Text(text), *drawn], cost)


def _drawn(
    study: Scored,
    chart: Chart,
    found: Curves,
    place: Callable[[Rates], tuple[float, float | None]],
    names: tuple[str, str],
) -> list[Block]:
    """The chart with the curve and its marks, and those marks as a table."""

    def placed(points: list[Rates]) -> list[tuple[Rates, float, float]]:
        return [(at, x, y) for at in points for x, y in [place(at)] if y is not None]

    dots, rows, size = [], [], study.cases.size
    for at, x, y in placed(found.marks):
        label, bill = study.names.threshold(at.threshold or 0, study.chosen), study.words.money(at.bill)
        dots.append(Dot(x, y, "bill", f"threshold {label}: bill {bill}", small=True))
        rows.append([label, percent(x, size), percent(y, size), bill])
    dots += [Dot(x, y, "ink", "the chosen rule", "chosen") for _, x, y in placed([found.chosen])]
    curve = Line([(x, y) for _, x, y in placed(found.line)], "bill")
    table = Folded("The marked thresholds", [Table(["Threshold", *names, "Bill"], rows)])
    return [replace(chart, lines=[curve, *chart.lines], dots=dots), table]


def decision_curve(study: Scored, words: Words) -> Figure | None:
    if (found := study.decision_curve) is None:
        return None
    per_100 = study.metrics(study.chosen)["prevalence"].number * 100
    x = share_axis("The chance at which you would act", found.top)
    y = axis(f"Net finds per 100 {words.rows}", [per_100, -per_100 / 8])
    always = [(0, per_100), *((at.chance, at.always_yes * 100) for at in found.points)]
    lines = [
        Line([(at.chance, at.own * 100) for at in found.points], "bill", "the probabilities"),
        Line(always, "quiet", f"always {words.yes}", dashed=True),
        Line([(0, 0), (x.high, 0)], "quiet", f"always {words.no}"),
    ]
    dots = [
        Dot(at.chance, max(at.own * 100, y.low), "ink", f"{percent(at.chance)}: {number(at.own * 100)}", "these prices")
        for at in filter(None, [found.at_these_prices])
    ]
    title = "At face value, the probabilities never beat both constant answers"
    if ahead := found.pays_at:
        last = f"at least {percent(ahead[-1])}" if ahead[-1] == found.points[-1].chance else percent(ahead[-1])
        span = f"of {last}" if len(ahead) == 1 else f"from {percent(ahead[0])} to {last}"
        title = f"Here the probabilities paid for anyone who acts at a chance {span}"
    text = (
        "Someone who acts at a 20% chance accepts four false alarms for each find. "
        "This decision curve counts finds, less false alarms at that rate, for every such choice."
    )
    rows = [[percent(at.chance), fixed(at.own * 100, 2), fixed(at.always_yes * 100, 2)] for at in found.points[4::5]]
    table = Folded("The numbers", [Table(["Act at", "The probabilities", f"Always {words.yes}"], rows)])
    saved = {
        name: words.money.saved(study.evaluation.saving(study.chosen, name)) for name in ("always_yes", "always_no")
    }
    cost = " ".join(f"Against {study.names.who(name)}, the chosen rule {saved[name]}." for name in saved)
    return Figure("decision-curve", title, [Text(text), Chart("Decision curve", x, y, lines, dots), table], cost)
