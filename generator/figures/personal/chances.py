"""What your "80%" has really meant, and from which chance on to prepare."""

from dataclasses import replace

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
    text = f"Your own rule is to {how}." if rule.method == "fixed" else f"At your prices, {how}."
    if (better := study.rule_by_record) is None or better.cutoff is None or better == rule:
        return text
    # A threshold means more as a chance that the reader has really given.
    given = study.with_chances.cases.predictions[study.chosen]
    flagged = given[given >= better.cutoff]
    if len(flagged) in (0, len(given)):
        how = f"{'always' if len(flagged) else 'never'} prepare for {named(words.yes)}"
    else:
        how = study.names.rule(replace(better, threshold=float(flagged.min())), study.chosen, study.costs)
    return f"{text} But your chances have been off: going by your record, {how}."
