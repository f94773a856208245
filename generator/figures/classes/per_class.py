"""Precision, recall and F1 for three or more classes."""

from generator.evaluation.class_metrics import RATIOS
from generator.figures.cells import metric_cell
from generator.figures.common.class_report import report_table
from generator.figures.figure import Block, Cell, Figure, Folded, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, joined, named, sentence
from generator.wording.words import Words

_MOST_UNFOLDED = 20
_AVERAGES = {
    "micro": "all answers pooled; equals accuracy",
    "macro": "every class counts the same",
    "weighted": "classes count by their size",
}


def per_class(study: Scored, words: Words) -> Figure:
    classes = list(zip(study.dataset.classes, study.by_class.classes, strict=True))
    ranked, metrics = sorted(classes, key=lambda pair: -pair[1].bill), study.metrics(study.chosen)
    text = "Precision is how often it was right when it named a class; recall is how many of that class it found;"
    body: list[Block] = [Text(f"{text} F1 blends the two."), report_table(ranked[:_MOST_UNFOLDED], words)]
    if rest := ranked[_MOST_UNFOLDED:]:
        others, theirs = counted(len(rest), "class"), words.money(sum(row.bill for _, row in rest))
        note = f"Those are the {_MOST_UNFOLDED} dearest of {len(ranked):,} classes. The other {others} cost {theirs}."
        body += [Text(note, "note"), Folded(f"The other {others}", [report_table(rest, words)])]
    rows = [
        [
            Cell(sentence(kind), meaning),
            *(metric_cell(metrics[f"{key}_{kind}"], False, study.cases.size) for key in RATIOS),
        ]
        for kind, meaning in _AVERAGES.items()
    ]
    body.append(Table(["Average, with 95% range", "Precision", "Recall", "F1"], rows, "numbers"))
    for place, what, key in ((1, "Never occurred", "recall"), (0, "Never said", "precision")):
        if absent := [named(name) for name, row in classes if row.ratios[place] is None]:
            some = joined(absent[:8] + ([f"{len(absent) - 8} more"] if len(absent) > 8 else []))
            body.append(Text(f"{what}: {some}. Their {key} is undefined and left out of the averages.", "note"))
    (name, dearest), bill = ranked[0], study.evaluation.bill()
    if not bill:
        return Figure("per-class", "No class added to the bill", body, f"Every class costs {words.money(0)}.")
    cost = f"Getting {named(name)} wrong costs {words.money(dearest.bill)} of the {words.money(bill)}."
    title = f"{named(name)} is the dearest class to get wrong"
    return Figure("per-class", title, body, f"{cost} None of the averages knows the prices.")
