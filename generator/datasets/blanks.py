"""Cells and rows that could be a no, or could be nothing."""

import numpy as np

from generator.config.schema import OutcomesConfig
from generator.errors import Ambiguous, Reading, quoted
from generator.reading.labels import read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import NO, PENDING, TICKS, YES, fold

# A log may well begin with a few yeses and some open rows.
_TOO_MANY_FOR_CHANCE = 8
_UNTICKED = {"false", "☐", "falsch", "faux", "falso", "ложь"}


def blank_is_no(column: Column, config: OutcomesConfig) -> bool:
    return config.blank_means == "no" and not set(read_labels(column).keys) & {*NO, *map(fold, config.no)}


def refuse_doubtful_ticks(column: Column, config: OutcomesConfig) -> None:
    """Where only the yeses are marked, an empty cell is either a no or still open."""
    if config.blank_means or "" not in column.texts:
        return
    labels = read_labels(column)
    marks = set(labels.keys) - PENDING - {*map(fold, config.ignore)}
    if len(marks) != 1 or marks & NO:
        return
    (mark,) = marks
    if mark not in {*TICKS, "x"} and np.count_nonzero(labels.among(marks)) < _TOO_MANY_FOR_CHANCE:
        return
    name = labels.names[labels.keys.index(mark)]
    yes = {} if config.yes or mark in YES else {"yes": [name]}
    raise Ambiguous(
        f"{column.place}: every cell is {quoted(name)} or empty.",
        Reading("an empty cell is a no", {"blank_means": "no"} | yes),
        Reading("an empty cell is not filled in yet", {"blank_means": "pending"} | yes),
    )


def refuse_unused_checkboxes(sheet: Sheet, config: OutcomesConfig, names: list[str]) -> None:
    """A spreadsheet saves FALSE for each checkbox that was laid out in advance, below the last real row."""
    if config.blank_means == "no" or len(sheet) < 2 or fold(sheet.column(names[0]).text_at(-1)) not in _UNTICKED:
        return
    for column in sheet.columns:
        if not column.name or column.text_at(-1) or sheet.column(names[0]) is column:
            continue
        filled = ~read_labels(column).among({""})
        end = int(np.flatnonzero(filled).max(initial=-1)) + 1
        is_unticked = all(read_labels(sheet.column(name)).among(_UNTICKED | {""})[end:].all() for name in names)
        if end and filled[:end].mean() >= 0.9 and is_unticked and len(sheet) - end > 1:
            raise Ambiguous(
                f"{sheet.place_of(sheet.rows[[end, -1]], ' to ')}: nothing is ticked, and "
                f"{quoted(column.name)} is empty.",
                Reading("these rows are not in use yet", {"where": [*config.where, f"`{column.name}` != ''"]}),
                Reading("each is a no that was rightly predicted", {"blank_means": "no"}),
            )
