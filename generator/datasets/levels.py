"""Numbers against numbers: minutes expected beside minutes taken, and the level that makes yes and no of them."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from generator.cases import Floats, Level, round_scores
from generator.config.schema import LogConfig
from generator.datasets import headers
from generator.datasets.exports import SampledSheet
from generator.datasets.notation import Notation
from generator.datasets.predictions import Prediction
from generator.datasets.samples import Sample
from generator.errors import Ambiguous, InputError, Reading, listed, quoted
from generator.reading.labels import read_labels
from generator.reading.numbers import read_numbers, try_numbers
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import PENDING

_CODES = {"0", "1", "2", "-1", "0.5"}
_MOST_READINGS = 12


def measured_columns(
    sheet: Sheet, free: list[Sample], actual: Sample | None, predicted: list[Sample]
) -> tuple[Sample, list[Sample]]:
    """The column of what was measured, and those of what was expected. A guess needs the headers' word for it."""
    plain = [column for column in free if not (headers.has(column.name, headers.TIME) and not column.holds_numbers)]
    named = [column for column in plain if headers.has(column.name, headers.PREDICTION, headers.ESTIMATE)]
    predicted = predicted or named
    numbers = [
        column
        for column in plain
        if column not in named and (column.holds_numbers or not column.keys) and not headers.names_an_id(column.name)
    ]
    likely = [c for c in numbers if headers.has(c.name, headers.OUTCOME, headers.MAYBE_OUTCOME, headers.MEASURED)]
    outcomes = [actual] if actual else likely or numbers
    if not outcomes:
        raise sheet.cannot_tell("the number that came true", "actual")
    pairs = [(one, predicted) for one in outcomes] if predicted else []
    pairs = pairs or [(one, [other]) for one in outcomes for other in numbers if other is not one]
    if not pairs:
        raise sheet.cannot_tell("the prediction", "predicted")
    if len(pairs) == 1:
        return pairs[0]
    raise Ambiguous(
        f"{sheet.file}: the headers do not say which numbers were expected and which came true.",
        *(
            Reading(
                f"{quoted(one.name)} came true and {listed(each.name for each in others)} was expected",
                {"actual": one.name, "predicted": [each.name for each in others]},
            )
            for one, others in pairs[:_MOST_READINGS]
        ),
    )


@contextmanager
def asking_for_a_level(sampled: SampledSheet, config: LogConfig) -> Iterator[None]:
    """Where a log cannot be read because its outcomes are measures, says so in place of a complaint about labels."""
    try:
        yield
    except InputError:
        if config.level is not None or config.yes or (measure := _measure_in(sampled, config)) is None:
            raise
        usual = f"{np.nanquantile(measure.numbers, 0.75, method='nearest'):g}"
        raise InputError(
            f"{measure.whole.place}: the outcomes are numbers, not yes and no. Say which of them count as yes, as in "
            f"at_least = {usual} (--at-least {usual}) or below = {usual} (--below {usual}). "
            'If they are classes, use kind = "classes".'
        ) from None


def _measure_in(sampled: SampledSheet, config: LogConfig) -> Sample | None:
    if not config.actual and any(column.holds_answers for column in sampled.columns):
        return None
    try:
        actual = sampled.named(config.actual) if config.actual else None
        predicted = [sampled.named(name) for name in config.predicted]
        measure = measured_columns(sampled.sheet, sampled.other_than(config.predicted), actual, predicted)[0]
    except InputError:
        return None
    return measure if measure.holds_numbers and not measure.keys <= _CODES else None


def read_measures(column: Column, config: LogConfig, separator: str | None) -> Floats:
    return round_scores(read_numbers(column, config.decimal, separator).values)


def holds_measures(column: Column, outcomes: Column, config: LogConfig, level: Level) -> bool:
    """Whether predictions are in the outcome's own unit, rather than answers or chances of reaching the level."""
    if config.scale:
        return config.scale == "value"
    said, came = (try_numbers(each.head(), config.decimal) for each in (column, outcomes))
    filled = ~read_labels(column.head()).among(PENDING)
    if np.count_nonzero(said.unreadable) > np.count_nonzero(filled) / 2:
        return False
    is_in_per_cent = came.percent.any() or headers.has(outcomes.name, headers.PROBABILITY)
    if not is_in_per_cent and (said.percent.any() or headers.names_a_probability(column.name)):
        return False
    # Numbers from 0 to 1 beside larger outcomes may be chances, or small amounts such as millimetres of rain.
    could_be_chances = filled.any() and not ((said.values < 0) | (said.values > 1)).any()
    if could_be_chances and (np.nanmax(np.abs(came.values), initial=0) > 1 or not 0 <= level.value <= 1):
        raise Ambiguous(
            f"{column.place}: its numbers lie between 0 and 1.",
            Reading("they are chances of a yes", {"scale": "probability"}),
            Reading(f"they are in the same unit as {quoted(outcomes.name)}", {"scale": "value"}),
        )
    return True


def as_prediction(expected: Floats, config: LogConfig, level: Level) -> Prediction:
    """An expected 45 says yes to "40 or more". With a threshold of its own, it is a score."""
    if config.threshold is None and not config.thresholds:
        return Prediction(
            np.where(np.isnan(expected), np.nan, level.is_met(expected)), "answers", notation=Notation(level=level)
        )
    return Prediction(0 - expected if level.below else expected, "score", notation=Notation(is_turned=level.below))
