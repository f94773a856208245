"""What your "80%" has really meant, and from which chance on to prepare."""

from generator.evaluation.analyses.personal import Said
from generator.figures.cells import metric_cell
from generator.figures.figure import Block, Cell, Figure, Row, Table, Text
from generator.pipeline.log import LogStudy
from generator.wording.formats import named, number, percent
from generator.wording.words import Words


def chances(study: LogStudy, words: Words) -> Figure | None:
    if not words.is_personal or study.scale != "probability":
        return None
    said, evaluation = study.chances_said, study.with_chances.evaluation
    bill, size = words.money(evaluation.bill()), words.cases(evaluation.cases.size)
    cost = f"Acting on your chances cost {bill} on the {size} that had one."
    if not said:
        return Figure("chances", "When to prepare", [Text(_when_to_prepare(study, words))], cost)
    subject = words.no if study.names.is_turned(study.chosen) else words.yes
    rows: list[Row] = []
    for each in said:
        share = metric_cell(each.share, True, each.cases)
        count = Cell(f"{number(each.came_true)} of {number(each.cases)}", share.note)
        rows.append([_label(each), count, words.money(each.bill)])
    table = Table([f"You gave {named(subject)}", "Came true (95% range)", "Bill"], rows)
    body: list[Block] = [table, Text(_when_to_prepare(study, words))]
    most = max(said, key=lambda each: (each.cases, each.high))
    tense = "has really meant" if study.faults(study.chosen).kinds else "has so far meant"
    return Figure("chances", f"Your {named(_label(most))} {tense} {percent(most.share.number)}", body, cost)


def _label(said: Said) -> str:
    return " to ".join(dict.fromkeys(percent(end) for end in (said.low, said.high)))


def _when_to_prepare(study: LogStudy, words: Words) -> str:
    rule = study.evaluation.best.rule
    how = study.names.rule(rule, study.chosen, study.costs)
    if rule.method == "fixed":
        return f"Your own rule is to {how}."
    opening = "At your prices" if study.advised == study.chosen else "If you do go by your chances, then at your prices"
    if rule.method == "break-even" or study.cases.stake is not None:
        return f"{opening}, {how}."
    even = f"Preparing pays once the real chance of {named(words.yes)} is {percent(study.costs.break_even)}"
    return f"{even}, but yours have been off. {opening}, {how}."
