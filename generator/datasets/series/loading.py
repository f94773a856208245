"""From a sheet to a series' periods, fits and account of rows."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from generator.cases import Codes, Flags, Folds, Level
from generator.config.schema import Model, SeriesConfig
from generator.datasets.dataset import Dataset, SeriesFacts
from generator.datasets.model_settings import describe
from generator.datasets.series.entities import places_of
from generator.datasets.series.extras import read_extras, with_extras, without_extra
from generator.datasets.series.forecasting import Cut, Forecaster, Forecasts
from generator.datasets.series.known_headers import header_key
from generator.datasets.series.panel import Panel, make_panel
from generator.datasets.series.projections import vintage
from generator.datasets.series.publishers import WORLD_BANK
from generator.datasets.series.questions import Questions
from generator.datasets.series.shapes import Observations, read_observations
from generator.errors import InputError, quoted
from generator.evaluation.analyses.replay import BEST_SO_FAR
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import fold

_DEFAULT_MODELS = {
    "logistic": Model(type="logistic", features=["value", "change", "mean3"]),
    "boosting": Model(type="boosting", features=["value", "change", "mean3", "spread3"]),
}


@dataclass(frozen=True, kw_only=True)
class SeriesDataset(Dataset):
    config: SeriesConfig
    forecaster: Forecaster
    # None where the replay is the evaluation.
    cut: Cut | None
    forecasts: Forecasts
    focus: list[str]

    @property
    def questions(self) -> Questions:
        return self.forecaster.questions

    @property
    def level(self) -> Level:
        return self.forecaster.level

    def describe(self, origin: int) -> list[str]:
        questions, period = self.questions, int(self.questions.period[origin])
        now = f"{questions.value[origin]:,.2f} in {questions.panel.calendar.label(period)}"
        return [f"{questions.entity_name(origin)}: {now}, {questions.later[origin]:,.2f} in {questions.target(period)}"]

    def folds_at(self, level: Level) -> Folds:
        """The same periods and models under another definition of yes."""
        return _forecasts(replace(self.forecaster, level=level), self.cut, self.config).folds

    def folds_without(self, extra: str) -> Folds:
        forecaster = replace(self.forecaster, models=without_extra(self.forecaster.models, extra))
        return _forecasts(forecaster, self.cut, self.config).folds

    @property
    def first_judged(self) -> int:
        """The forecasts from this period on are the record that a call is judged by."""
        return _replay_start(self.questions, self.cut, self.config)

    @property
    def replay(self) -> Forecasts:
        return self.forecaster.replayed_from(self.first_judged)


def load(sheet: Sheet, config: SeriesConfig, folder: Path) -> Dataset:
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
    focus = [panel.names[place] for place in places_of(config.focus, "focus", panel.names, panel.codes, sheet.file)]
    questions = replace(questions, extras=read_extras(config, folder, panel, sheet.ledger))
    cut = _cut(questions, config, sheet)
    _require_both_outcomes(questions, level, cut)
    used = questions.answered if cut is None else cut.train | cut.validation | (False if cut.test is None else cut.test)
    _account_for_rows(found.sheet, questions, used)
    if lost := np.count_nonzero(questions.answered & ~used):
        sheet.ledger.assume(f"Pairs whose answer came after the next period had begun were dropped: {lost:,} of them.")
    wanted = with_extras(config.models or _DEFAULT_MODELS, list(config.extra))
    forecaster = Forecaster(questions, wanted, config.seed, level, [] if cut else _contenders(wanted, config))
    forecasts = _forecasts(forecaster, cut, config)
    if not len(forecasts.folds.choosing):
        raise _too_short(questions)
    described = {name: describe(model, config.seed) for name, model in wanted.items()}
    if forecaster.contenders:
        picking = f"at each step, whichever of {', '.join(forecaster.contenders)} has the lowest Brier score so far"
        described = {BEST_SO_FAR: picking} | described
    return SeriesDataset(
        config=config,
        account=sheet.ledger.account(),
        cases=cases,
        folds=forecasts.folds,
        scales=dict.fromkeys(described, "probability"),
        columns=found.columns,
        models=described,
        series=_facts(found, panel),
        row_numbers=row_numbers,
        forecaster=forecaster,
        cut=cut,
        forecasts=forecasts,
        focus=focus,
    )


def _contenders(wanted: dict[str, Model], config: SeriesConfig) -> list[str]:
    """The models that the replay picks among: all but the one in use, if that leaves a choice."""
    in_use = fold(config.against or "")
    if BEST_SO_FAR in (in_use, *map(fold, wanted)):
        raise InputError(f"{quoted(BEST_SO_FAR)} is the name of the replay's own predictor. Name another model.")
    new = [name for name in wanted if fold(name) != in_use]
    return new if len(new) > 1 else []


def _forecasts(forecaster: Forecaster, cut: Cut | None, config: SeriesConfig) -> Forecasts:
    if cut:
        return forecaster.after(cut)
    return forecaster.replayed_from(_replay_start(forecaster.questions, None, config))


def _replay_start(questions: Questions, cut: Cut | None, config: SeriesConfig) -> int:
    asked = np.unique(questions.period[questions.answered])
    start = asked[len(asked) // 3] if cut is None else questions.period[cut.validation].min()
    return int(max(start, questions.first_forecast, asked[-(config.replay or len(asked)) :][0]))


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


def _cut(questions: Questions, config: SeriesConfig, sheet: Sheet) -> Cut | None:
    if not (config.train_until or config.validate_until or config.replay == 0):
        return None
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
    return Cut(require(train, "training", "Move train_until later."), validation, test)


def _too_short(questions: Questions) -> InputError:
    first, last = map(questions.panel.calendar.label, (questions.panel.first, questions.now))
    return InputError(
        f"the series is too short to score a forecast. It runs from {first} to {last}, and at a horizon of "
        f"{questions.horizon} that takes at least {2 * questions.horizon + 1} periods. Add earlier or later values."
    )


def _require_both_outcomes(questions: Questions, level: Level, cut: Cut | None) -> None:
    actual = level.is_met(questions.later[questions.answered if cut is None else cut.train])
    if actual.all() or not actual.any():
        key = "below" if level.below else "at_least"
        pairs, keys = ("pairs", key) if cut is None else ("training pairs", f"{key} or train_until")
        raise InputError(
            f"all {len(actual):,} {pairs} are {'yes' if actual.any() else 'no'}, so there is nothing to learn. "
            f"Change {keys}. If the file holds an index level rather than a rate, add yearly_rate = true."
        )


def _account_for_rows(sheet: Sheet, questions: Questions, used: Flags) -> None:
    """A row is used if it asks a question that was trained on or scored."""
    waiting = questions.period + questions.horizon > questions.now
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
