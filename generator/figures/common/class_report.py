"""Precision, recall and F1 for each class."""

from generator.evaluation.analyses.classes import ClassRow
from generator.figures.figure import Cell, Row, Table
from generator.wording.formats import fixed, number, sentence
from generator.wording.words import Words

_UNDEFINED = Cell("–", hint="undefined: nothing to divide by")


def report_table(classes: list[tuple[str, ClassRow]], words: Words) -> Table:
    rows: list[Row] = [
        [name, *(_UNDEFINED if each is None else fixed(each, 2) for each in ratios), number(cases), words.money(bill)]
        for name, (ratios, cases, bill) in classes
    ]
    return Table(["Outcome", "Precision", "Recall", "F1", sentence(words.rows), "Bill"], rows)
