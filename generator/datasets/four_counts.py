"""Four counts as a log of four rows with a `count` column, which is then read like any other."""

from typing import Any

from generator.config.schema import AnyConfig, LogConfig
from generator.errors import Ambiguous, InputError, Reading, listed, quoted
from generator.reading import arrays
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet
from generator.reading.two_by_two import Axis, TwoByTwo
from generator.reading.typed import as_sheet
from generator.reading.vocabulary import NO, YES, fold

_COLUMNS = {"actual": "actual", "predicted": ["predicted"], "count": "count"}


def as_log(table: TwoByTwo, file: str, config: AnyConfig) -> tuple[Sheet, LogConfig]:
    """The sheet, and the config with which to read it."""
    if not isinstance(config, LogConfig) or config.outcomes:
        raise InputError(f"{file}: this is a table of four counts. It takes neither a `kind` nor `outcomes`.")
    ledger, counts = Ledger(is_four_counts=True), table.counts
    actual, predicted = table.rows, table.columns
    side = _side_of_the_truth(table, file, config)
    if side == "columns":
        actual, predicted, counts = predicted, actual, (counts[0], counts[2], counts[1], counts[3])
    if not config.counts:
        ledger.assume(f"The file was read as four counts, with what happened in its {side}.")
    said = _as_outcomes(predicted, actual)
    rows = [(actual.labels[cell // 2], said[cell % 2], str(count)) for cell, count in enumerate(counts) if count]
    cells = [arrays.from_strings([row[place] for row in rows]) for place in range(len(_COLUMNS))]
    keys: dict[str, Any] = dict(_COLUMNS)
    if actual.yes is not None and not config.yes and not {*map(fold, actual.labels)} <= YES | NO:
        keys |= {"yes": [actual.labels[actual.yes]], "no": [actual.labels[1 - actual.yes]]}
    return as_sheet(file, list(_COLUMNS), cells, ledger), config.model_copy(update=keys)


def _side_of_the_truth(table: TwoByTwo, file: str, config: LogConfig) -> str:
    if config.actual in ("rows", "columns") and not config.counts:
        return config.actual
    rows, columns = table.rows.role, table.columns.role
    if rows != columns:
        return "rows" if rows == "actual" or columns == "predicted" else "columns"
    raise Ambiguous(
        f"{file}: this table of four counts does not say which side is what happened, and which the prediction.",
        *(
            Reading(
                f"the {side} ({listed(axis.labels)}) are what happened, so that {quoted(axis.labels[0])} "
                f"happened {size:,} times",
                {"actual": side},
            )
            for side, axis, size in (
                ("rows", table.rows, sum(table.counts[:2])),
                ("columns", table.columns, sum(table.counts[::2])),
            )
        ),
    )


def _as_outcomes(predicted: Axis, actual: Axis) -> tuple[str, ...]:
    """The predictions in the outcomes' words: "Test positive" says "Disease"."""
    if predicted.yes is None:
        return predicted.labels
    yes, no = ("yes", "no") if actual.yes is None else (actual.labels[actual.yes], actual.labels[1 - actual.yes])
    return (no, yes) if predicted.yes else (yes, no)
