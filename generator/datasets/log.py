"""kind = "log": yes/no predictions that were already made."""

import numpy as np

from generator.config.schema import LogConfig
from generator.datasets import blanks, direction
from generator.datasets.answers import read_outcomes
from generator.datasets.dataset import Dataset
from generator.datasets.predictions import read_predictions
from generator.datasets.records import Rows
from generator.errors import InputError, Problems, listed, quoted
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import fold


def load(sheet: Sheet, config: LogConfig) -> Dataset:
    rows = Rows(sheet, config)
    rows.find_columns()
    names = rows.roles["predicted"]
    _check_scores_mean(config, names)
    blanks.refuse_unused_checkboxes(rows.sheet, config, [rows.roles["actual"], *names])
    rows.keep_decided()
    actual, meaning = read_outcomes(rows.column("actual"), config)
    problems, read = Problems(), {}
    for name in names:
        with problems.gather():
            read[name] = read_predictions(rows.sheet.column(name), meaning, config, sheet.separator)
            if read[name].scale == "answers":
                blanks.refuse_doubtful_ticks(rows.sheet.column(name), config)
            if read[name].scale == "score" and config.threshold == "break-even":
                raise InputError(
                    f"{quoted(name)} holds scores, and break-even needs probabilities. "
                    'Use threshold = "tuned" or a number.'
                )
    problems.raise_any()
    scene = direction.Scene(rows.sheet, config, rows.layout, meaning, rows.roles["actual"], names)
    understood = direction.as_chances_of_yes(scene, read)
    predictions = {name: each.values for name, each in understood.items()}
    # Predictors are compared on the same rows, so a row that lacks one prediction is left out for all.
    blank = np.any([np.isnan(scores) for scores in predictions.values()], axis=0)
    if blank.any():
        rows.sheet = rows.sheet.without(blank, "lacked a prediction")
        actual, predictions = actual[~blank], {name: scores[~blank] for name, scores in predictions.items()}
    dataset = rows.dataset(actual, predictions, config)
    direction.refuse_doubtful(scene, read, dataset.cases)
    dataset.scales = {name: each.scale for name, each in understood.items()}
    dataset.folds = rows.test_period(dataset.cases)
    return dataset


def _check_scores_mean(config: LogConfig, predicted: list[str]) -> None:
    for name in config.scores_mean if isinstance(config.scores_mean, dict) else ():
        if fold(name) not in map(fold, predicted):
            raise InputError(f"scores_mean: {quoted(name)} is not among the predictors {listed(predicted)}.")
