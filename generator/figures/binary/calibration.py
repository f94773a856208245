"""Whether the probabilities mean what they say."""

from generator.evaluation.analyses.calibration import Calibration
from generator.figures.cells import metric_cell
from generator.figures.chart import Chart, Dot, Line, share_axis
from generator.figures.figure import ENOUGH_FOR_DETAIL, Block, Cell, Figure, Folded, Missing, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording import formats
from generator.wording.formats import fixed, number, percent, sentence
from generator.wording.words import Words


def calibration(study: Scored, words: Words) -> Figure | Missing | None:
    if study.scale == "score":
        return Missing("Calibration and the decision curve need probabilities; these are plain scores.")
    if (parts := study.calibration) is None:
        return None
    name, size = study.chosen, study.cases.size
    top = min(1.05 * max(max(part.stated, part.observed.high or part.observed.number) for part in parts.bins), 1) or 1
    x = share_axis(f"The chance {words.it.lower()} gave", top)
    y = share_axis(f"Share that turned out {words.yes}, with its 95% range", top)
    lines = [Line([(0, 0), (x.high, x.high)], "quiet", "as stated", dashed=True)]
    dots = []
    rows: list[Row] = []
    for part in parts.bins:
        seen = part.observed
        if seen.low is not None and seen.high is not None:
            lines.append(Line([(part.stated, seen.low), (part.stated, seen.high)], "right"))
        counts = f"{number(part.yeses)} of {number(part.cases)}"
        dots.append(Dot(part.stated, seen.number, "bill", f"said {percent(part.stated)}: {counts}"))
        span = "" if part.low == part.high else f"{percent(part.low, size)} to {percent(part.high, size)}"
        rows.append([Cell(percent(part.stated, size), span), counts, metric_cell(seen, True, part.cases)])
    brier = study.score_metrics(name)["brier"]
    places = 3 if brier.number >= 0.02 else 5
    shown = metric_cell(brier, False, max(size, 100))
    note = (
        f"The Brier score, the mean squared error of the probabilities, is {shown.text} ({shown.note}). "
        "It is the uncertainty of the outcome "
        f"({fixed(parts.uncertainty, places)}), less what the scores resolve ({fixed(parts.resolution, places)}), "
        f"plus their unreliability ({fixed(parts.reliability, places)})"
    )
    if abs(parts.blur) >= 0.5 * 10**-places:
        note += f", with {fixed(parts.blur, places)} from differences inside the bins"
    table = Table([f"{words.it} said", sentence(f"turned out {words.yes}"), "Share"], rows)
    body: list[Block] = [
        Text(f"Of the {words.rows} given 70%, about 70% should turn out {words.yes}."),
        Chart("Stated chance against what happened", x, y, lines, dots),
        Folded("The numbers", [table, Text(f"{note}.", "note")] if study.cases.rarer >= ENOUGH_FOR_DETAIL else [table]),
    ]
    # A model's probabilities are only a means to its threshold; a log's are its author's claims. A personal log's
    # brief has a plainer figure for them.
    is_off = bool(study.faults(name).kinds) and not study.dataset.models and not words.is_personal
    return Figure("calibration", _finding(study, words), body, _face_value(parts, study, words), stands_out=is_off)


def miscalibration(study: Scored, words: Words, name: str) -> str:
    """What is clearly wrong with a predictor's probabilities, if anything."""
    found, size = study.faults(name), study.cases.size
    level = (
        f"on average ({percent(found.mean_stated, size)}, where {percent(found.happened, size)} turned out {words.yes})"
    )
    phrases = {"extreme": "more extreme than they should be", "timid": "less extreme than they could be"}
    phrases["bent"] = "too high in some stretches and too low in others"
    return formats.joined([phrases.get(kind, f"too {kind} {level}") for kind in found.kinds])


def _finding(study: Scored, words: Words) -> str:
    if fault := miscalibration(study, words, study.chosen):
        return f"The probabilities are not calibrated: {fault}"
    if not study.faults(study.chosen).can_tell:
        return "There is too little evidence to say whether the probabilities are calibrated"
    return "The probabilities show no clear sign of being miscalibrated"


def _face_value(parts: Calibration, study: Scored, words: Words) -> str:
    trusting, best = parts.at_face_value, parts.with_hindsight
    if trusting is None:
        bill = words.money(study.evaluation.bill())
        return f"Their cost at face value needs a price on every row. The chosen rule costs {bill}."
    cost = f"Taking the probabilities at face value, and acting where they break even, costs {words.money(trusting)}"
    if trusting <= best:
        tried = "at the edge of a bin " if study.ranking.bins and study.ranking.bins.is_wide.any() else ""
        return f"{cost}. No single threshold {tried}would have done better, even with hindsight."
    return (
        f"{cost}: {words.money(trusting - best)} more than the best threshold with hindsight, "
        "which always gains a little by luck."
    )
