"""The dearest and the typical mistakes, each with a hint at its cause."""

from generator.evaluation.analyses.mistakes import Mistake
from generator.figures.figure import Block, Cell, Figure, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, exact, named, shortened
from generator.wording.words import Words

_HINTS = {
    "twin": ("Label?", "Row {twin} looks the same but has another outcome."),
    "gap": ("Data?", "A value is missing in this row."),
    "near": ("Threshold?", "It was a close call."),
    "only": ("Model?", "Every other predictor got it right."),
    "all": ("Feature?", "Every predictor got it wrong."),
    "confident": ("Feature or label?", "It was far from the threshold."),
    "unknown": ("", "The log holds no clue."),
}


def mistakes(study: Scored, words: Words) -> Figure | None:
    if study.dataset.account.is_four_counts:
        return None
    kinds = {"Misses": True, "False alarms": False} if study.cases.is_yes_no else {"": None}
    found = {kind: study.mistakes(outcome) for kind, outcome in kinds.items()}
    if not (every := [mistake for listed in found.values() for mistake in listed]):
        return None
    has_hints = any(mistake.cause != "unknown" for mistake in every)
    headers = ["Row in the file", "What it said", "Price", *(["A hint at the cause"] if has_hints else [])]
    tables = {
        kind: [_row(study.single_rows, words, each)[: len(headers)] for each in listed]
        for kind, listed in found.items()
    }
    body: list[Block] = [Table(headers, rows, "wordy", caption=kind) for kind, rows in tables.items() if rows]
    note = "The hints come from the data alone. Read them as places to look, not as findings."
    if has_hints or study.scale == "answers":
        more = "Probabilities, or a second predictor, would give hints at the causes."
        body.append(Text(note if has_hints else more, "note"))
    total, bill = words.money(sum(mistake.loss for mistake in every)), words.money(study.evaluation.bill())
    count = int(study.cases.size - study.evaluation.best.counts.trace())
    cost = f"{'This mistake costs' if len(every) == 1 else f'These {len(every)} mistakes cost'} {total} of the {bill}."
    if count == sum(study.single_rows.cases.counts[mistake.position] for mistake in every):
        cost = f"{'That is' if len(every) == 1 else 'Together they make'} the whole bill of {bill}."
    elif any(_hidden_amount(study.single_rows, mistake) for mistake in every):
        cost = f"These are part of a bill of {bill}."
    which = "dearest" if study.dataset.counted else "dearest and the most typical"
    opening = f"The {which} of its" if count > len(every) else "It made"
    return Figure("mistakes", f"{opening} {counted(count, 'mistake')}", body, cost)


def _hidden_amount(study: Scored, mistake: Mistake) -> str | None:
    """The column that prices this mistake, unless its values may be shown."""
    hidden = study.dataset.hidden_prices("miss" if study.cases.actual[mistake.position] else "false_yes")
    return hidden[0] if hidden else None


def _row(study: Scored, words: Words, mistake: Mistake) -> Row:
    cases, dataset, name, position = study.cases, study.dataset, study.chosen, mistake.position
    origin = int(cases.origin[position])
    shown = [shortened(text, 200) for text in dataset.describe(origin)]
    if cases.is_yes_no:
        said, actual = (words.no, words.yes) if cases.actual[position] else (words.yes, words.no)
        # A column that the product picked may hold anything, so its values stay private until the author names it.
        if study.scale != "answers" and (dataset.models or getattr(dataset.config, "predicted", None)):
            score = float(cases.predictions[name][position])
            said += f" ({exact(float(f'{score:.4g}'))})"
    else:
        said, actual = (dataset.classes[codes[position]] for codes in (study.evaluation.best.said, cases.actual))
    hidden = _hidden_amount(study, mistake)
    price = f"its {named(hidden)}" if hidden else words.money(mistake.loss)
    remarks = [] if mistake.is_dearest else ["typical"]
    if cases.counts[position] > 1:
        remarks.append("for each case in the row")
    cause, hint = _HINTS[mistake.cause]
    twin = None if mistake.twin is None else dataset.account.name_rows([dataset.row_numbers[mistake.twin]])
    row = f"Row {dataset.account.name_rows([dataset.row_numbers[origin]])}" if dataset.account.is_numbered else "A row"
    return [
        Cell(row, "; ".join(shown)),
        Cell(said, f"turned out {actual}"),
        Cell(price, ", ".join(remarks)),
        Cell(cause, hint.format(twin=twin)),
    ]
