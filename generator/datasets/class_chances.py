"""A probability for each class, in a column named after it."""

import numpy as np

from generator.cases import Floats
from generator.config.schema import ClassesConfig
from generator.datasets import headers
from generator.datasets.exports import SampledSheet
from generator.datasets.samples import Sample
from generator.errors import InputError, listed, quoted
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import fold, header_words

CHEAPEST, LIKELIEST = "lowest expected cost", "likeliest class"


def probability_columns(sampled: SampledSheet, config: ClassesConfig) -> list[str]:
    """Those that the config names as such, or those of its predictions that hold chances."""
    if config.probabilities:
        return [sampled.sheet.column(name, "probabilities").name for name in config.probabilities]
    chances = [each.name for each in map(sampled.named, config.predicted) if _holds_shares(each)]
    return chances if len(chances) > 1 else []


def unnamed_probabilities(sampled: SampledSheet) -> list[str]:
    """Columns of chances that, between them, are named after all the labels of another column."""
    chances = [column.name for column in sampled.columns if _holds_shares(column)]
    for column in sampled.columns:
        labels = [name for key, name in zip(column.labels.keys, column.labels.names, strict=True) if key in column.keys]
        if 1 < len(labels) <= len(chances):
            found = {name: label for name in chances if (label := _class_in(name, labels))}
            if sorted(found.values()) == sorted(labels):
                return list(found)
    return []


def classes_of(columns: list[str], known: list[str], file: str) -> list[str]:
    """The class of each column: one of the `known` ones, or else a class that has not occurred yet."""
    found = {name: _class_in(name, known) for name in columns}
    if lacking := [label for label in known if label not in found.values()]:
        raise InputError(
            f"{file}: no column among {listed(columns)} is named after the class {quoted(lacking[0])}. "
            "List one column for each class under `probabilities`, named as the class is or ending in its name."
        )
    # The other columns' headers show what stands before a class's name, such as "prob_".
    prefix = next((name[: -len(label)] for name, label in found.items() if label and name.endswith(label)), "")
    classes = [label or name.removeprefix(prefix) for name, label in found.items()]
    if twice := [name for name, label in zip(columns, classes, strict=True) if classes.count(label) > 1]:
        raise InputError(f"{file}: {listed(twice)} are named after the same class. List only one model's columns.")
    return classes


def read_chances(sheet: Sheet, columns: list[str], decimal: str | None) -> Floats:
    """A row for each case, NaN where a cell is blank. Only their ratios matter, so percentages will do."""
    read = []
    for column in map(sheet.column, columns):
        numbers = read_numbers(column, decimal)
        read.append(np.where(numbers.percent, numbers.values / 100, numbers.values))
        if (wrong := (read[-1] < 0) | (read[-1] > 100)).any():
            raise column.fault(wrong, "is not a probability", "Turn logits into probabilities first, with a softmax.")
    chances = np.column_stack(read)
    totals = chances.sum(axis=1)
    whole = 100 if (totals > 50).any() else 1
    if (np.abs(totals / whole - 1) > 0.05).any():
        sheet.ledger.assume("Where a row's probabilities do not add up to 1, they were taken in proportion.")
    chances[totals == 0] = np.nan
    return chances


def _holds_shares(column: Sample) -> bool:
    return column.holds_chances and not column.keys <= {"0", "1"}


def _class_in(header: str, labels: list[str]) -> str | None:
    """As in "VF", ".pred_VF" and "P(very fast)". Of two that fit, the longer."""
    exact = [label for label in labels if label == header] or [each for each in labels if fold(each) == fold(header)]
    words = header_words(header)
    inside = [
        label
        for label in sorted(labels, key=len, reverse=True)
        if (own := header_words(label))
        and (
            words[-len(own) :] == own or (words[: len(own)] == own and not headers.subject(" ".join(words[len(own) :])))
        )
    ]
    return next(iter(exact or inside), None)
