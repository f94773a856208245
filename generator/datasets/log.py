"""kind = "log": yes/no predictions that were already made."""

from collections.abc import Sequence

import numpy as np

from generator.config.schema import LogConfig
from generator.datasets import blanks, direction
from generator.datasets.answers import Meaning, read_outcomes
from generator.datasets.dataset import Dataset
from generator.datasets.exports import sample_sheet
from generator.datasets.predictions import Prediction, read_predictions
from generator.datasets.roles import find_roles, with_group
from generator.datasets.rows import Rows
from generator.datasets.selection import decided_rows
from generator.errors import InputError, Problems, listed, quoted
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import fold


def load(sheet: Sheet, config: LogConfig) -> Dataset:
    sampled = sample_sheet(sheet)
    roles = find_roles(sampled, config)
    _check_scores_mean(config, roles.predicted)
    blanks.refuse_unused_checkboxes(sheet, config, [roles.actual, *roles.predicted])
    sheet = decided_rows(sampled, roles, config)
    actual, meaning = read_outcomes(sheet.column(roles.actual), config)
    read = _read_predictions(sheet, roles.predicted, meaning, config)
    columns = direction.PredictionColumns(read, roles.actual, meaning, sheet, sampled, config)
    understood = direction.as_chances_of_yes(columns)
    predictions = {name: each.values for name, each in understood.items()}
    # Predictors are compared on the same rows, so a row that lacks one prediction is left out for all.
    blank = np.any([np.isnan(scores) for scores in predictions.values()], axis=0)
    if blank.any():
        sheet = sheet.without(blank, "lacked a prediction")
        actual, predictions = actual[~blank], {name: scores[~blank] for name, scores in predictions.items()}
    rows = Rows(sheet, with_group(roles, sampled, sheet, actual), config)
    cases = rows.cases(actual, predictions)
    direction.refuse_doubtful(columns, cases)
    return rows.dataset(cases, {name: each.scale for name, each in understood.items()})


def _read_predictions(sheet: Sheet, names: Sequence[str], meaning: Meaning, config: LogConfig) -> dict[str, Prediction]:
    problems, read = Problems(), {}
    for name in names:
        with problems.gather():
            read[name] = read_predictions(sheet.column(name), meaning, config, sheet.separator)
            if read[name].scale == "answers":
                blanks.refuse_doubtful_ticks(sheet.column(name), config)
            if read[name].scale == "score" and config.threshold == "break-even":
                raise InputError(
                    f"{quoted(name)} holds scores, and break-even needs probabilities. "
                    'Use threshold = "tuned" or a number.'
                )
    problems.raise_any()
    return read


def _check_scores_mean(config: LogConfig, predicted: Sequence[str]) -> None:
    for name in config.scores_mean if isinstance(config.scores_mean, dict) else ():
        if fold(name) not in map(fold, predicted):
            raise InputError(f"scores_mean: {quoted(name)} is not among the predictors {listed(predicted)}.")
