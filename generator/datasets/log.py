"""kind = "log": yes/no predictions that were already made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from generator.cases import Flags, Floats, Level
from generator.config.schema import LogConfig
from generator.datasets import blanks, direction, levels
from generator.datasets.answers import Meaning, read_outcomes
from generator.datasets.dataset import Dataset
from generator.datasets.exports import sample_sheet
from generator.datasets.notation import LogFacts
from generator.datasets.predictions import Prediction, for_column, read_predictions
from generator.datasets.roles import Roles, find_roles, with_group
from generator.datasets.rows import Rows, read_counts
from generator.datasets.selection import decided_rows
from generator.datasets.units import check_one_unit, without_units
from generator.errors import InputError, Problems, listed, quoted
from generator.reading.dates import read_dates
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import NO, NO_NUMBER, PENDING, YES, fold

_CLEARLY_BUSIER = 1.1


def load(sheet: Sheet, config: LogConfig) -> Dataset:
    sheet, units = (sheet, {}) if config.level is None else without_units(sheet)
    sampled = sample_sheet(sheet)
    with levels.asking_for_a_level(sampled, config):
        roles = find_roles(sampled, config)
        _check_scores_mean(config, roles.predicted)
        check_one_unit(sheet, units, [roles.actual, *roles.predicted])
        blanks.refuse_unused_checkboxes(sheet, config, [roles.actual, *roles.predicted])
        sheet = decided_rows(sampled, roles, config, PENDING if config.level is None else PENDING | NO_NUMBER)
        outcomes = _read_outcomes(sheet, roles, config)
    others = [name for name in roles.predicted if name not in outcomes.expected]
    read = _read_predictions(sheet, others, outcomes.meaning, config)
    columns = direction.PredictionColumns(read, roles.actual, outcomes.meaning, sheet, sampled, config)
    understood = direction.as_chances_of_yes(columns) | outcomes.predictions
    understood = {name: understood[name] for name in roles.predicted if name in understood}
    # Predictors are compared on the same rows, so a row that lacks one prediction is left out for all.
    blank = np.any([np.isnan(each.values) for each in understood.values()], axis=0)
    sheet, kept = sheet.without(blank, "lacked a prediction"), ~blank if blank.any() else slice(None)
    rows = Rows(sheet, with_group(roles, sampled, sheet, outcomes.actual[kept]), config)
    cases = rows.cases(outcomes.actual[kept], {name: each.values[kept] for name, each in understood.items()})
    if plain := [each.is_plain[kept] for each in understood.values() if each.is_plain is not None]:
        cases = replace(cases, is_plain=np.any(plain, axis=0))
    direction.refuse_doubtful(columns, cases)
    facts = LogFacts(
        outcomes.meaning,
        {name: each.notation for name, each in understood.items()},
        None if outcomes.measured is None else outcomes.measured[kept],
        {name: values[kept] for name, values in outcomes.expected.items()},
        _cases_a_day(sampled.sheet, roles, config) if config.limit and config.limit.max_alarms_per_day else None,
        outcomes.level,
    )
    return replace(rows.dataset(cases, {name: each.scale for name, each in understood.items()}), log=facts)


@dataclass(frozen=True)
class _Outcomes:
    actual: Flags
    meaning: Meaning
    # Of numbers against numbers: what came true, and the predictors that are in the same unit.
    measured: Floats | None = None
    expected: dict[str, Floats] = field(default_factory=dict)
    predictions: dict[str, Prediction] = field(default_factory=dict)
    level: Level | None = None


def _read_outcomes(sheet: Sheet, roles: Roles, config: LogConfig) -> _Outcomes:
    column = sheet.column(roles.actual)
    if config.level is None:
        return _Outcomes(*read_outcomes(column, config))
    level, measured = (
        Level(config.level, config.below is not None),
        levels.read_measures(column, config, sheet.separator),
    )
    expected = {
        name: levels.read_measures(sheet.column(name), config, sheet.separator)
        for name in roles.predicted
        if levels.holds_measures(sheet.column(name), column, config, level)
    }
    meaning = Meaning(YES | {fold(config.words.yes)}, NO | {fold(config.words.no)}, {})
    predictions = {name: levels.as_prediction(values, config, level) for name, values in expected.items()}
    return _Outcomes(level.is_met(measured), meaning, measured, expected, predictions, level)


def _read_predictions(sheet: Sheet, names: Sequence[str], meaning: Meaning, config: LogConfig) -> dict[str, Prediction]:
    problems, read = Problems(), {}
    for name in names:
        with problems.gather():
            read[name] = read_predictions(sheet.column(name), meaning, config, sheet.separator)
            if read[name].scale == "answers":
                blanks.refuse_doubtful_ticks(sheet.column(name), config)
            if read[name].scale == "score" and for_column(config.threshold, name) == "break-even":
                raise InputError(
                    f"{quoted(name)} holds scores, and break-even needs probabilities. "
                    'Use threshold = "tuned" or a number.'
                )
    problems.raise_any()
    return read


def _cases_a_day(sheet: Sheet, roles: Roles, config: LogConfig) -> float | None:
    """Over the days that have any. If the latest quarter of them is clearly busier, over those."""
    time = read_dates(sheet.column(roles.time), config.date_order) if roles.time else np.array([], "datetime64[s]")
    if not (dated := ~np.isnat(time)).any():
        return None
    counts = read_counts(sheet.column(roles.count), config.decimal)[dated] if roles.count else None
    per_day = np.bincount(np.unique(time[dated].astype("datetime64[D]"), return_inverse=True)[1], counts)
    usual, latest = float(per_day.mean()), float(per_day[-(len(per_day) // 4 + 1) :].mean())
    return latest if latest > _CLEARLY_BUSIER * usual else usual


def _check_scores_mean(config: LogConfig, predicted: Sequence[str]) -> None:
    for name in config.scores_mean if isinstance(config.scores_mean, dict) else ():
        if fold(name) not in map(fold, predicted):
            raise InputError(f"scores_mean: {quoted(name)} is not among the predictors {listed(predicted)}.")
