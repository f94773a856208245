"""The dearest and the typical mistakes, each with a hint at its cause."""

import numpy as np

from generator.evaluation.mistakes import Evidence, Mistake, examples
from generator.figures.figure import Block, Cell, Figure, Row, Table, Text
from generator.figures.formats import counted, exact, named, shortened
from generator.figures.scores import near_threshold
from generator.figures.voice import Voice
from generator.pipeline.study import BinaryStudy, Scored

_HINTS = {
    "twin": ("Label?", "Row {twin} looks the same but has another outcome."),
    "gap": ("Data?", "A value is missing in this row."),
    "near": ("Threshold?", "It was a close call."),
    "only": ("Model?", "Every other predictor got it right."),
    "all": ("Feature?", "Every predictor got it wrong."),
    "confident": (
        "Feature or label?",
        "It was far from the threshold.",
    ),
    "unknown": ("", "The log holds no clue."),
}


def mistakes(study: Scored, voice: Voice) -> Figure | None:
    judged, cases, dataset = study.judged, study.cases, study.dataset
    wrong = judged.best.said != cases.actual
    if not wrong.any():
        return None
    evidence = Evidence(dataset.cases.actual, dataset.inputs, dataset.gaps)
    others = [answers.said != cases.actual for name, answers in judged.predictors.items() if name != judged.chosen]
    kinds, distance, near = {"Mistakes": wrong}, None, None
    if isinstance(study, BinaryStudy):
        kinds = {"Misses": wrong & cases.actual, "False alarms": wrong & ~cases.actual}
        scores = cases.predictions[judged.chosen]
        distance, near = np.where(cases.actual, -scores, scores), near_threshold(study)
    found = {
        kind: examples(cases, which, study.losses.each, evidence, others, distance, near)
        for kind, which in kinds.items()
    }
    every = [mistake for listed in found.values() for mistake in listed]
    has_hints = any(mistake.cause != "unknown" for mistake in every)
    headers = ["Row in the file", "What it said", "Price", *(["A hint at the cause"] if has_hints else [])]
    body: list[Block] = [
        Table(
            headers,
            [_row(study, voice, mistake)[: len(headers)] for mistake in listed],
            "wordy",
            caption=kind if len(found) > 1 else "",
        )
        for kind, listed in found.items()
        if listed
    ]
    note = "The hints come from the data alone. Read them as places to look, not as findings."
    body.append(
        Text(note if has_hints else "Probabilities, or a second predictor, would give hints at the causes.", "note")
    )
    total, bill = sum(study.losses.each[mistake.position] for mistake in every), judged.bill(judged.chosen)
    if np.count_nonzero(wrong) == len(every):
        cost = f"{'That is' if len(every) == 1 else 'Together they make'} the whole bill of {voice.money(bill)}."
    elif any(_hidden_amount(study, mistake) for mistake in every):
        cost = f"These are part of a bill of {voice.money(bill)}."
    else:
        cost = (
            f"{'This mistake costs' if len(every) == 1 else f'These {len(every)} mistakes cost'} {voice.money(total)} "
            f"of the {voice.money(bill)}."
        )
    count = cases.count(wrong)
    title = (
        f"The dearest and the most typical of its {counted(count, 'mistake')}"
        if count > len(every)
        else f"It made {counted(count, 'mistake')}"
    )
    return Figure("mistakes", title, body, cost)


def _hidden_amount(study: Scored, mistake: Mistake) -> str | None:
    """The column that prices this mistake, unless its values may be shown."""
    key = "cost.miss" if study.cases.actual[mistake.position] else "cost.false_yes"
    return str(study.dataset.columns[key]) if study.dataset.hides(key) else None


def _row(study: Scored, voice: Voice, mistake: Mistake) -> Row:
    cases, dataset, name, position = study.cases, study.dataset, study.judged.chosen, mistake.position
    origin = int(cases.origin[position])
    shown = [shortened(text, 200) for text in dataset.describe(origin)]
    if isinstance(study, BinaryStudy):
        said, actual = (voice.no, voice.yes) if cases.actual[position] else (voice.yes, voice.no)
        # A column that the product picked may hold anything, so its values stay private until the author names it.
        if study.scale != "answers" and (dataset.models or getattr(dataset.config, "predicted", None)):
            score = float(cases.predictions[name][position])
            said += f" ({exact(float(f'{score:.4g}'))})"
    else:
        said, actual = (dataset.classes[codes[position]] for codes in (cases.predictions[name], cases.actual))
    hidden = _hidden_amount(study, mistake)
    price = f"its {named(hidden)}" if hidden else voice.money(study.losses.each[position])
    remarks = [] if mistake.is_dearest else ["typical"]
    if cases.weights[position] > 1:
        remarks.append("for each case in the row")
    cause, hint = _HINTS[mistake.cause]
    twin = None if mistake.twin is None else dataset.row_numbers[mistake.twin]
    return [
        Cell(f"Row {dataset.row_numbers[origin]}", "; ".join(shown)),
        Cell(said, f"turned out {actual}"),
        Cell(price, ", ".join(remarks)),
        Cell(cause, hint.format(twin=twin)),
    ]
