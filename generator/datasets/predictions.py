"""What a column of predictions holds: answers, probabilities or scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from generator.cases import Flags, Floats, Scale, opposite_chances, round_scores
from generator.config.schema import LogConfig
from generator.datasets.answers import UNDECIDED, Meaning, neither_yes_nor_no
from generator.datasets.headers import names_a_probability
from generator.datasets.notation import Notation
from generator.errors import Ambiguous, InputError, Reading, listed, quoted, setting
from generator.reading.labels import Labels, read_labels
from generator.reading.numbers import try_numbers
from generator.reading.sheet import Column
from generator.reading.vocabulary import NO, PENDING, fold

T = TypeVar("T")
# From the least likely to the likeliest.
_BANDS = (
    *("very low", "very unlikely", "low", "unlikely", "green"),
    *("medium", "moderate", "med", "maybe", "possible", "yellow", "amber", "orange"),
    *("high", "likely", "probable", "red", "very high", "very likely", "critical", "certain"),
)
_SCALES = {"probability": "probabilities", "percent": "percentages", "score": "scores or ratings"}


@dataclass(frozen=True)
class Prediction:
    """Answers are 1 and 0. A blank is NaN."""

    values: Floats
    scale: Scale
    # The labels that the answers use and the outcomes do not, such as 1 and 0 beside "spam" and "ham".
    foreign: frozenset[str] = frozenset()
    # The rows that say yes or no among chances.
    is_plain: Flags | None = None
    notation: Notation = field(default_factory=Notation)

    @property
    def turned_round(self) -> Floats:
        """The values, if they speak of the opposite of the event."""
        if self.scale == "score":
            return 0 - self.values
        # A plain yes or no among chances was read by its word, which needs no turning.
        return np.where(False if self.is_plain is None else self.is_plain, self.values, opposite_chances(self.values))

    def as_confidence_in(self, answers: Floats) -> Floats:
        """The chances of yes, if the values say how sure each of these answers is."""
        return round_scores(np.abs(1 - answers - self.values))


def for_column(given: T | Mapping[str, T] | None, name: str) -> T | None:
    """Of a key that holds one value for all the predictors, or a table with one for some of them."""
    return {fold(key): value for key, value in given.items()}.get(fold(name)) if isinstance(given, Mapping) else given


def read_predictions(column: Column, meaning: Meaning, config: LogConfig, separator: str | None) -> Prediction:
    sample = {fold(text) for text in column.head(200).texts} - PENDING
    known = meaning.yes | meaning.no | ({"-1"} if sample <= {"1", "-1"} else set())
    is_whole_numbers = all(key.lstrip("-").isdigit() for key in sample)
    is_said_to_be_numbers = is_whole_numbers and (config.scale is not None or names_a_probability(column.name))
    is_mostly_known = len(sample & known) >= len(sample) / 2 and not is_said_to_be_numbers
    if is_mostly_known or not any(map(_has_digit, sample)):
        labels = read_labels(column)
        filled = set(labels.keys) - PENDING
        # A column that starts with 0 and 1 may go on with 0.7, and one that starts with yes and no with 70%.
        if filled <= known or not all(map(_has_digit, filled - known)) or _has_stray_number(column, labels, known):
            return _answers(column, labels, meaning, config)
    return _scores(column, meaning, config, separator)


def _has_stray_number(column: Column, labels: Labels, known: frozenset[str]) -> bool:
    """Among yes and no, a bare 2 is more likely a slip than a chance."""
    strays = set(labels.keys) - PENDING - known
    has_words = not all(map(_has_digit, set(labels.keys) & known))
    is_named = names_a_probability(column.name)
    return has_words and not is_named and all(key.isdigit() and int(key) < 10 for key in strays)


def _has_digit(text: str) -> bool:
    return any(character.isdigit() for character in text)


def _answers(column: Column, labels: Labels, meaning: Meaning, config: LogConfig) -> Prediction:
    unknown = set(labels.keys) - meaning.yes - meaning.no - PENDING
    if unknown and not _is_another_no(unknown, labels, meaning, config):
        if 1 < len(unknown) <= 7 and unknown == set(labels.keys) - PENDING:
            raise _which_mean_yes(column, labels, meaning, config)
        raise neither_yes_nor_no(column, labels, labels.among(unknown), config)
    blank = PENDING - meaning.yes - meaning.no
    if set(labels.keys) & meaning.no - {""}:
        # Where the noes are written out, an empty cell is not one of them.
        blank |= {""}
    foreign = frozenset(labels.keys) - PENDING - set(meaning.names)
    return Prediction(np.where(labels.among(blank), np.nan, labels.among(meaning.yes)), "answers", foreign)


def _is_another_no(unknown: set[str], labels: Labels, meaning: Meaning, config: LogConfig) -> bool:
    if len(unknown) > 1 or labels.among(meaning.no).any():
        return False
    (key,) = unknown
    if key in ("x", "х", "-1"):
        return bool(labels.among(meaning.yes).any())
    # When every outcome so far was yes, the predictions are the only place that names the no.
    return bool(config.yes) and meaning.no <= NO and not UNDECIDED.fullmatch(key)


def _which_mean_yes(column: Column, labels: Labels, meaning: Meaning, config: LogConfig) -> InputError:
    names = [name for key, name in zip(labels.keys, labels.names, strict=True) if key not in PENDING]
    if all(fold(name) in _BANDS for name in names):
        names.sort(key=lambda name: -_BANDS.index(fold(name)))
        choices = [names[:count] for count in range(1, len(names))]
    else:
        choices = [[name] for name in names]
    yes = config.yes or [name for key, name in meaning.names.items() if key in meaning.yes] or ["yes"]
    no = config.no or [name for key, name in meaning.names.items() if key in meaning.no]
    return Ambiguous(
        f"{column.place}: which of {listed(names)} mean yes?",
        *(
            Reading(
                f"yes is {' or '.join(map(quoted, choice))}",
                {"yes": [*yes, *choice], "no": [*no, *(name for name in names if name not in choice)]},
            )
            for choice in choices
        ),
    )


def _scores(column: Column, meaning: Meaning, config: LogConfig, separator: str | None) -> Prediction:
    # No probability is 1.250 thousand, so a dot needs no second thought here.
    numbers = try_numbers(column, config.decimal, separator if config.scale == "score" else None)
    values, is_plain = numbers.values, None
    if numbers.unreadable.any():
        labels = read_labels(column)
        is_plain = numbers.unreadable & labels.among(meaning.yes | meaning.no)
        if (wrong := numbers.unreadable & ~is_plain).any():
            fix = "Correct it, empty the cell, or leave such rows out with `ignore` (--ignore)."
            raise column.fault(wrong, "is neither a number nor a yes or no", fix)
    scale = config.scale or _evident_scale(column, values, numbers.percent)
    if scale == "score" and is_plain is not None:
        raise column.fault(is_plain, "is an answer among scores", "Write a score, or write the others as chances.")
    if scale == "score":
        return Prediction(round_scores(values), "score")
    if scale == "percent":
        column.ledger.assume(f"{quoted(column.name)} was read as percentages.")
    if scale == "percent" or numbers.percent.any():
        values = np.where(numbers.percent | (scale == "percent"), values / 100, values)
    values = round_scores(values)
    if (outside := (values < 0) | (values > 1)).any():
        span = "a percentage from 0 to 100" if scale == "percent" else "a probability from 0 to 1"
        fix = (
            f"Correct it, or say what the column holds with {setting('scale', 'percent')} or "
            f"{setting('scale', 'score')}."
        )
        raise column.fault(outside, f"is not {span}", fix)
    if is_plain is not None:
        values[is_plain] = labels.among(meaning.yes)[is_plain]
        column.ledger.assume(
            f"In {quoted(column.name)}, a plain yes or no stands at every threshold, and has no part in calibration."
        )
    return Prediction(values, "probability", is_plain=is_plain, notation=Notation(is_percent=scale == "percent"))


def _evident_scale(column: Column, values: Floats, percent: Flags) -> str:
    bare = ~percent & ~np.isnan(values)
    above_one, fraction = bare & (values > 1 + 1e-12), bare & (values > 0) & (values < 1)
    says_percent = any(mark in column.name.lower() for mark in ("%", "percent", "pct"))
    if percent.any() or names_a_probability(column.name):
        if not above_one.any():
            if says_percent and fraction.any() and not percent.any():
                raise _ambiguous(column, fraction, "a probability or a small percentage", "probability", "percent")
            return "percent" if says_percent and not percent.any() else "probability"
        if not says_percent and not percent.any() and not fraction.any() and np.nanmax(values) <= 10:
            raise _ambiguous(column, above_one, "a small percentage or a rating", "percent", "score")
        if not says_percent and np.count_nonzero(fraction) >= np.count_nonzero(above_one):
            return "probability"
        # Among whole percentages, 0.7 is more likely 70% in another notation than seven in a thousand.
        if not says_percent and fraction.any() and not (values[above_one] % 1).any():
            raise _ambiguous(column, fraction, "a probability among percentages", "percent", "score")
        return "percent"
    if (values < 0).any() or (values > 100).any():
        return "score"
    if above_one.any():
        raise _ambiguous(column, above_one, "a percentage or a score", "percent", "score")
    return "probability"


def _ambiguous(column: Column, where: Flags, could_be: str, *scales: str) -> InputError:
    readings = (Reading(f"they are {_SCALES[scale]}", {"scale": scale}) for scale in scales)
    return column.question(where, f"is ambiguous: it could be {could_be}", *readings)
