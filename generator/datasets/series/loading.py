"""From a sheet to a series' periods, fits and account of rows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from generator.cases import Codes, Flags, Folds
from generator.config.schema import Model, SeriesConfig
from generator.datasets import models
from generator.datasets.dataset import Dataset, SeriesFacts
from generator.datasets.series.forecasting import Forecaster, Periods
from generator.datasets.series.known_headers import header_key
from generator.datasets.series.panel import Panel, make_panel
from generator.datasets.series.projections import vintage
from generator.datasets.series.publishers import WORLD_BANK
from generator.datasets.series.questions import Level, Questions
from generator.datasets.series.shapes import Observations, read_observations
from generator.errors import InputError
from generator.reading.sheet import Sheet

_DEFAULT_MODELS = {
    "logistic": Model(type="logistic", features=["value", "change", "mean3"]),
    "boosting": Model(type="boosting", features=["value", "change", "mean3", "spread3"]),
}


@dataclass(frozen=True, kw_only=True)
class SeriesDataset(Dataset):
    config: SeriesConfig
    forecaster: Forecaster
    periods: Periods
    level: Level

    @property
    def questions(self) -> Questions:
        return self.forecaster.questions

    def describe(self, origin: int) -> list[str]:
        questions = self.questions
        panel, period = questions.panel, int(questions.period[origin])
        now, later = (panel.calendar.label(each) for each in (period, period + questions.horizon))
        name = panel.names[questions.entity[origin]]
        return [f"{name}: {questions.value[origin]:,.2f} in {now}, {questions.later[origin]:,.2f} in {later}"]

    def folds_for(self, value: float) -> Folds:
        """The same periods and models under another definition of yes."""
        return self.forecaster.folds(self.periods, Level(value, self.level.below))

    @property
    def replay_start(self) -> int:
        asked = self.questions.period
        earliest, latest = asked[self.periods.validation].min(), asked[self.questions.answered].max()
        return int(max(earliest, latest - (self.config.replay or 120) + 1))


def load(sheet: Sheet, config: SeriesConfig, folder: Path = Path()) -> Dataset:
    found = read_observations(sheet, config)
    panel = make_panel(found, config)
    questions = Questions(panel, config.horizon)
    level = Level(config.at_least, False) if config.at_least is not None else Level(config.below or 0, True)
    cases = questions.cases(questions.answered, level, {})
    row_numbers = found.sheet.rows[questions.origins.groupby("question").row.min().to_numpy(np.intp)]
    if not len(cases):
        _account_for_rows(found.sheet, questions, questions.answered)
        account = sheet.ledger.account()
        return Dataset(config=config, account=account, cases=cases, columns=found.columns, row_numbers=row_numbers)
    periods = _periods(questions, config, sheet)
    used = periods.train | periods.validation | (False if periods.test is None else periods.test)
    _account_for_rows(found.sheet, questions, used)
    _require_both_outcomes(level.is_met(questions.later[periods.train]), config)
    wanted = {
        name: model.model_copy(update={"features": model.features or ["value"]})
        for name, model in (config.models or _DEFAULT_MODELS).items()
    }
    forecaster = Forecaster(questions, wanted, config.seed)
    if lost := np.count_nonzero(questions.answered & ~used):
        sheet.ledger.assume(f"Pairs whose answer came after the next period had begun were dropped: {lost:,} of them.")
    return SeriesDataset(
        config=config,
        account=sheet.ledger.account(),
        cases=cases,
        folds=forecaster.folds(periods, level),
        scales=dict.fromkeys(wanted, "probability"),
        columns=found.columns,
        models={name: models.describe(model, config.seed) for name, model in wanted.items()},
        series=_facts(found, panel),
        row_numbers=row_numbers,
        forecaster=forecaster,
        periods=periods,
        level=level,
    )


def _facts(found: Observations, panel: Panel) -> SeriesFacts:
    entity = str(found.columns.get("entity") or "series")
    if "country" in entity.lower():
        entity = "country"
    elif entity == found.measure or header_key(entity) in map(header_key, found.publisher.entity):
        entity = found.publisher.noun
    first, last = (panel.calendar.label(period) for period in (panel.first, panel.last))
    is_world_bank = found.publisher is WORLD_BANK
    return SeriesFacts(
        found.measure, panel.calendar.unit, first, last, entity, len(panel.names), vintage(found.sheet), is_world_bank
    )


def _periods(questions: Questions, config: SeriesConfig, sheet: Sheet) -> Periods:
    calendar, period, answered = questions.panel.calendar, questions.period, questions.answered
    asked = np.unique(period[answered])
    validate_until = calendar.last_of(config.validate_until, "validate_until") if config.validate_until else None
    if config.train_until:
        train_until = calendar.last_of(config.train_until, "train_until")
    else:
        earlier, share = (asked, 0.6) if validate_until is None else (asked[asked <= validate_until], 0.75)
        train_until = int(np.quantile(earlier if len(earlier) else asked, share, method="lower"))
        validate_until = int(np.quantile(asked, 0.8, method="lower")) if validate_until is None else validate_until
        cuts = f"{calendar.label(train_until)} and {calendar.label(validate_until)}"
        sheet.ledger.assume(f"With no train_until given, the periods were cut after {cuts}.")
    span = f"The questions with an answer run from {calendar.label(asked[0])} to {calendar.label(asked[-1])}"

    def require(which: Flags, name: str, fix: str) -> Flags:
        if not which.any():
            raise InputError(f"the {name} period is empty. {span}, at a horizon of {questions.horizon}. {fix}")
        return which

    test, validation = None, answered & (period > train_until)
    if validate_until is not None:
        test = require(answered & (period > validate_until), "test", "Move validate_until earlier, or remove it.")
        validation &= questions.settled_by(int(period[test].min())) & ~test
    require(validation, "validation", "Move train_until earlier or validate_until later.")
    train = questions.settled_by(int(period[validation].min())) & (period <= train_until)
    return Periods(require(train, "training", "Move train_until later."), validation, test)


def _require_both_outcomes(actual: Flags, config: SeriesConfig) -> None:
    if actual.all() or not actual.any():
        key = "at_least" if config.at_least is not None else "below"
        raise InputError(
            f"all {len(actual):,} training pairs are {'yes' if actual.any() else 'no'}, so there is nothing to learn. "
            f"Change {key} or train_until. If the file holds an index level rather than a rate, add yearly_rate = true."
        )


def _account_for_rows(sheet: Sheet, questions: Questions, used: Flags) -> None:
    """A row is used if it asks a question that was trained on or scored."""
    waiting = questions.period + questions.horizon > questions.panel.last
    unaccounted = np.ones(len(sheet), bool)

    def asking(which: Flags) -> Codes:
        return questions.origins.row.to_numpy(np.intp)[which[questions.origins.question.to_numpy(np.intp)]]

    def claim(rows: Codes) -> int:
        """How many of these rows had no other fate yet."""
        before = np.count_nonzero(unaccounted)
        unaccounted[rows] = False
        return int(before - np.count_nonzero(unaccounted))

    claim(asking(used))
    sheet.ledger.pending += claim(asking(waiting))
    sheet.ledger.leave_out(claim(asking(questions.answered)), "lay across the cut between two periods")
    sheet.ledger.leave_out(claim(asking(~questions.answered)), "were followed by a gap, and so made no pair")
    for reason, rows in questions.panel.set_aside.items():
        sheet.ledger.leave_out(claim(rows), reason)
    sheet.ledger.leave_out(int(unaccounted.sum()), "had no value")
