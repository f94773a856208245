"""The bill at each threshold."""

import math

from generator.evaluation.analyses.thresholds import Thresholds
from generator.evaluation.policies import BreakEven
from generator.evaluation.ranking import AtThreshold
from generator.figures.binary.matrix import bill_line, found, worded_matrix
from generator.figures.chart import Axis, Chart, Dot, Line, axis
from generator.figures.figure import Block, Cell, Control, Figure, Folded, Missing, Row, Stop, Table, Text, WordedMatrix
from generator.pipeline.study import Scored
from generator.wording.formats import lowered, named, number, percent, sentence
from generator.wording.words import Words

_METHODS = {
    "fixed": "The author fixed this threshold.",
    "break-even": (
        "This is the break-even point, where a miss and a false alarm are expected to cost the same. "
        "It follows from the prices alone."
    ),
    "tuned": "This threshold was the cheapest on the {rows} used for choosing.",
    "limited": "This is the cheapest threshold that will keep the limit on new {rows}, 19 times in 20.",
    "averaged": (
        "A row's amount is blank or 0 wherever that mistake could not happen, so it is not known beforehand. "
        "This one threshold breaks even at the average amount."
    ),
    "corrected": (
        "The probabilities could not be taken at face value, so they were corrected on the {rows} used for choosing. "
        "This is where the corrected chance breaks even."
    ),
}


def cost_by_threshold(study: Scored, words: Words) -> Figure | Missing:
    if (sweep := study.thresholds) is None:
        return Missing(
            "Thresholds, score charts and calibration need a probability or score for each row, such as 70%, "
            "in place of yes or no.",
        )
    name, rule, own = study.chosen, study.evaluation.best.rule, sweep.own_bill
    why = _METHODS[rule.method].format(rows=words.rows)
    if rule.kind == "per_row":
        why = f"Each {words.row} has its own break-even point, from its own amount. "
        why += "The chart shows what one threshold for all would cost."
    text = f"At or above the threshold, it says {words.yes}. A lower one misses less and raises more false alarms."
    if study.names.is_turned(name):
        text += f" The thresholds below are of {'0' if study.scale == 'score' else '1'} − {named(name)}."
    body: list[Block] = [Text(f"{text} {why}"), _chart(study, words, sweep), _table(study, words, sweep)]
    line = f"The chosen rule costs {words.money(own)} on these {words.cases(study.folds.choosing.size)}"
    if (cheapest := sweep.cheapest).bill < own * (1 - 1e-9):
        how = "with hindsight and no limit" if study.settings.limit else "with hindsight"
        line += f"; {how}, {_label(study, cheapest.threshold)} would have cost {words.money(cheapest.bill)}"
    low, high = (_label(study, end) for end in sweep.about_as_cheap)
    near = "No neighbouring threshold is" if low == high else f"Thresholds from {low} to {high} are"
    line += f". {near} within 5% of the cheapest."
    if sweep.at_half:
        extra = sweep.at_half.bill - own
        difference = f"{words.money(abs(extra))} {'more' if extra > 0 else 'less'}" if abs(extra) > 1e-9 else "the same"
        line += f" The usual 0.5 costs {difference}."
        body.append(Folded(f"The matrix at the usual 0.5, which costs {difference}", [_matrix(study, sweep.at_half)]))
    if sweep.per_row_bill is not None and not study.settings.limit and sweep.per_row_bill < own:
        how = study.names.rule(BreakEven(per_row=True).rule(study.costs), name, study.costs)
        body.append(
            Text(f"A threshold for each amount would have cost less here, {words.money(sweep.per_row_bill)}: {how}.")
        )
    body.append(Text(_stability(study, words, sweep), "note"))
    title = sentence(study.names.rule(rule, name, study.costs))
    if sweep.swapped and not study.settings.limit:
        other = min(sweep.swapped[::-1], key=lambda at: at.bill)
        label, bill = _label(study, other.threshold), words.money(other.bill)
        line += f" With the prices the other way round, {label} is cheapest, at {bill}."
        title = f"Of these {len(sweep.listed)} thresholds, {_label(study, cheapest.threshold)} is cheapest"
    if study.evaluation.shown != name:
        title = f"For {study.names.who(name)}: {lowered(title)}"
    # An author who lists thresholds wants them seen.
    return Figure("thresholds", title, body, line, stands_out=bool(study.settings.candidates_of(study.chosen)))


def threshold_control(study: Scored, words: Words) -> Control | None:
    if study.thresholds is None:
        return None
    steps, chosen = study.thresholds.steps, study.evaluation.best.rule.threshold
    start = min(steps[::-1], key=lambda at: (at.threshold != chosen, at.bill))
    tried = sorted({*steps[:: math.ceil(len(steps) / 41)], start})
    stops = []
    for at in tried:
        label = _label(study, at.threshold)
        title = f"At {label}, {lowered(found(at.matrix, words))}"
        body: list[Block] = [Text(f"On {_which_cases(study, words)}.", "note"), _matrix(study, at)]
        cost = f"At {label}: {lowered(bill_line(at.matrix, at.false_bill, at.miss_bill, words))}"
        stops.append(Stop(label, label, [Figure("try-threshold", title, body, cost)]))
    return Control("threshold", "Try another threshold", stops, tried.index(start))


def _label(study: Scored, threshold: float) -> str:
    return study.names.threshold(threshold, study.chosen)


def _which_cases(study: Scored, words: Words) -> str:
    cases = study.folds.choosing
    if study.folds.rounds or not study.folds.is_held_out:
        return f"all {words.cases(cases.size)}" if cases.size > 1 else words.cases(1)
    dates = words.dates(cases) if study.folds.cut_by == "time" else ""
    return f"the {words.cases(cases.size)} used for choosing{f' ({dates})' if dates else ''}, not those of the verdict"


def _matrix(study: Scored, at: AtThreshold) -> WordedMatrix:
    return worded_matrix(study, at.matrix, at.false_bill, at.miss_bill, study.costs)


def _chart(study: Scored, words: Words, sweep: Thresholds) -> Chart:
    rows, chosen, own = study.sweep(study.chosen), study.evaluation.best.rule.threshold, sweep.own_bill
    low, high = rows[0].threshold, rows[-1].threshold
    x = Axis("Threshold", low, high) if low < high else axis("Threshold", [low, 1])
    if sweep.is_logarithmic and 0 < low < high:
        x = Axis("Threshold (logarithmic scale)", low, high, "log")
    lines = [
        Line([(at.threshold, at.bill) for at in rows], "bill", "whole bill"),
        Line([(at.threshold, at.miss_bill) for at in rows], "miss", "misses", dashed=True),
        Line([(at.threshold, at.false_bill) for at in rows], "false-yes", "false alarms", dashed=True),
    ]
    # One end can cost a hundred times the other, which would flatten the part that matters.
    top = min(max(at.bill for at in rows), max(4 * own, 2 * min(rows[0].bill, rows[-1].bill)) or math.inf)
    y = axis(f"Bill on {_which_cases(study, words)}", [top, own])
    dots = []
    for at in (each for each in sweep.listed if each.bill <= y.high):
        label, is_chosen = _label(study, at.threshold), at.threshold == chosen
        hint = f"{label}: {words.money(at.bill)}"
        dots.append(Dot(at.threshold, at.bill, "bill", hint, f"chosen: {label}" if is_chosen else "", not is_chosen))
    return Chart("The bill at each threshold, and its two parts", x, y, lines, dots)


def _table(study: Scored, words: Words, sweep: Thresholds) -> Table:
    listed = sweep.listed
    rows: list[Row] = []
    for at in listed:
        tn, fp, fn, tp = map(number, at.matrix)
        cells = [Cell(tn), Cell(fp, tone="false-yes"), Cell(fn, tone="miss"), Cell(tp)]
        rows.append(
            [_label(study, at.threshold), *cells, percent(at.matrix.accuracy, at.matrix.size), words.money(at.bill)]
        )
    headers = ["Threshold", f"Rightly {words.no}", "False alarms", "Missed", "Caught", "Accuracy", "Bill"]
    if sweep.swapped:
        headers, rows = (
            [*headers, "Prices swapped"],
            [[*row, words.money(at.bill)] for row, at in zip(rows, sweep.swapped, strict=True)],
        )
    marked = [index for index, at in enumerate(listed) if at.threshold == study.evaluation.best.rule.threshold]
    return Table(headers, rows, marked=marked)


def _stability(study: Scored, words: Words, sweep: Thresholds) -> str:
    if sweep.redrawn is None:
        return "How stable the cheapest threshold is cannot be said until there are at least two of each outcome."
    low, high = (_label(study, end) for end in sweep.redrawn)
    where = f"at {low}" if low == high else f"between {low} and {high}"
    redraws = f"In 19 of 20 random redraws of these {words.rows}"
    return f"How stable is it? {redraws}, the cheapest threshold on the chart falls {where}."
