"""Precision, recall and F1 for each class."""

from generator.evaluation.analyses.classes import ClassRow
from generator.evaluation.uncertainty.estimate import Estimate
from generator.figures.figure import Cell, Row, Table
from generator.wording.formats import fixed, number, sentence
from generator.wording.words import Words

_CAPTION = "Under each ratio stands its 95% range."
_UNDEFINED = Cell("–", hint="undefined: nothing to divide by")


def report_table(classes: list[tuple[str, ClassRow]], words: Words) -> Table:
    rows: list[Row] = [
        [name, *map(_ratio_cell, row.estimates), number(row.cases), words.money(row.bill)] for name, row in classes
    ]
    return Table(["Outcome", "Precision", "Recall", "F1", sentence(words.rows), "Bill"], rows, caption=_CAPTION)


def _ratio_cell(ratio: Estimate) -> Cell:
    if ratio.value is None:
        return _UNDEFINED
    if ratio.low is None or ratio.high is None:
        return Cell(fixed(ratio.value, 2), "no range")
    return Cell(fixed(ratio.value, 2), f"{fixed(ratio.low, 2)} to {fixed(ratio.high, 2)}")
