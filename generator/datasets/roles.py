"""Which column has which role: as the config names them, or as the file shows."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.config.schema import ClassesConfig, LogConfig, PricedConfig, RowsConfig, TableConfig
from generator.datasets import headers
from generator.datasets.exports import SampledSheet
from generator.datasets.guessing import Candidates, outcome_and_predictions
from generator.datasets.levels import measured_columns
from generator.datasets.packed import inner_name
from generator.datasets.samples import Sample
from generator.errors import Ambiguous, InputError, Problems, Reading, listed, quoted
from generator.reading.dates import is_date
from generator.reading.labels import read_identities, read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold

# Every pair of predictors is compared.
MOST_PREDICTORS = 100
_DATES_TRIED, _MOST_FORECASTERS = 30, 12
_LIST_ROLES = ("predicted", "features", "slices", "show", "latest")
_CONFIG_KEYS = {role: f"cost.{role}" for role in ("miss", "false_yes", "caught", "true_no")}


@dataclass(frozen=True)
class Roles:
    """The names of the columns. A role that no column has is empty."""

    actual: str = ""
    predicted: Sequence[str] = ()
    features: Sequence[str] = ()
    time: str = ""
    group: str = ""
    count: str = ""
    slices: Sequence[str] = ()
    show: Sequence[str] = ()
    latest: Sequence[str] = ()
    miss: str = ""
    false_yes: str = ""
    caught: str = ""
    true_no: str = ""

    def by_config_key(self) -> dict[str, str | list[str]]:
        return {_CONFIG_KEYS.get(role, role): names for role, names in asdict(self).items() if names}

    def taken(self, *but: str) -> list[str]:
        """The columns that have a role, other than these roles."""
        return [name for role, names in asdict(self).items() if role not in but for name in _names(names)]


def _names(value: object) -> list[str]:
    return [name for name in (value if isinstance(value, list | tuple) else [value]) if name and isinstance(name, str)]


def named_columns(config: RowsConfig) -> list[tuple[str, str]]:
    """Each column that the config names, with its role."""
    given = dict(config) | (dict(config.cost) if isinstance(config, PricedConfig) else {})
    return [(role, name) for role in asdict(Roles()) for name in _names(given.get(role))]


def find_roles(sampled: SampledSheet, config: LogConfig | ClassesConfig | TableConfig) -> Roles:
    """All but the group, which shows only once the outcomes are read."""
    sheet, export = sampled.sheet, sampled.export
    roles = _given_roles(sheet, config)
    yes = frozenset(map(fold, getattr(config, "yes", [])))
    free, named = sampled.other_than(roles.taken("show")), [sampled.named(name) for name in roles.predicted]
    outcome = sampled.named(roles.actual) if roles.actual else None
    if isinstance(config, LogConfig) and config.level is not None:
        actual, predicted = measured_columns(sheet, free, outcome, named)
    else:
        actual, predicted = outcome_and_predictions(Candidates(sampled, config.kind, free, yes), outcome, named)
    if export.tool:
        sheet.ledger.assume(f"The file was read as an export of {export.tool}.")
    if not roles.actual:
        roles = _with_guess(roles, sheet, "actual", actual.name, "what happened")
    if predicted and not roles.predicted:
        roles = _with_guess(roles, sheet, "predicted", [column.name for column in predicted], "the prediction")
    if predicted and config.against and sheet.matches(config.against) not in [[], *map(sheet.matches, roles.predicted)]:
        roles = replace(roles, predicted=[*roles.predicted, config.against])
    if len(roles.predicted) > MOST_PREDICTORS:
        raise InputError(f"{sheet.file}: over the limit of {MOST_PREDICTORS} predictors. Name fewer in `predicted`.")
    if not roles.time and (time := sampled.one(export.time) or _dates_among(sampled.other_than(roles.taken("show")))):
        roles = _with_guess(roles, sheet, "time", time.name, "the date")
    _refuse_several_forecasters(sampled, roles, config)
    return roles


def with_group(roles: Roles, sampled: SampledSheet, sheet: Sheet, outcomes: NDArray[Any]) -> Roles:
    """Finds an id whose repeats share one outcome: several forecasts of one event."""
    known = sampled.one(sampled.export.group)
    free = [] if roles.group else sheet.other_than(roles.taken("latest"))
    found = [column for column in free if known and column.name == known.name] or (
        column for column in free if headers.names_an_id(column.name) and _groups_outcomes(column, outcomes)
    )
    for column in found:
        return _with_guess(roles, sheet, "group", column.name, "the group of rows that are not independent")
    return roles


def _given_roles(sheet: Sheet, config: LogConfig | ClassesConfig | TableConfig) -> Roles:
    problems = Problems()
    given: dict[str, Any] = {}
    # A column goes by the config's name for it, so that the letter case of a header changes no result.
    spelling: dict[str, str] = {}
    for role, written in named_columns(config):
        written = inner_name(sheet, written, config.kind) if role == "predicted" else written
        with problems.gather():
            name = spelling.setdefault(sheet.column(written, _CONFIG_KEYS.get(role, role)).name, written)
            given[role] = list(dict.fromkeys([*given.get(role, []), name])) if role in _LIST_ROLES else name
    problems.raise_any()
    roles = Roles(**given)
    if roles.group in [*roles.show, *roles.slices]:
        raise InputError(
            f"{quoted(roles.group)} is the `group`, whose values are never published. "
            "Take it out of `show` and `slices`."
        )
    for key, names in (("predicted", roles.predicted), ("features", roles.features)):
        if roles.actual in names:
            raise InputError(f"{quoted(roles.actual)} is the outcome, so it cannot also be in `{key}`.")
    return roles


def _with_guess(roles: Roles, sheet: Sheet, role: str, guess: str | list[str], meaning: str) -> Roles:
    sheet.ledger.assume(f"Took {' and '.join(map(quoted, _names(guess)))} as {meaning} ({role}).")
    change: dict[str, Any] = {role: guess}
    return replace(roles, **change)


def _dates_among(free: list[Sample]) -> Sample | None:
    for column in free:
        if headers.has(column.name, headers.TIME) and not re.search("birth|born", column.name.lower()):
            tried = sorted(column.keys)[:: len(column.keys) // _DATES_TRIED + 1]
            # A bare number under "time" or "day" is more likely a duration than a date.
            may_be_numbers = re.search("date|year|stamp|дата|datum", column.name.lower())
            dates = [key for key in tried if (may_be_numbers or not key.replace(".", "", 1).isdigit()) and is_date(key)]
            if len(dates) > len(tried) / 2:
                return column
    return None


def _groups_outcomes(ids: Column, outcomes: NDArray[Any]) -> bool:
    if len(ids.distinct[1]) == len(outcomes):
        return False
    identities = read_identities(ids)
    return 1 < int(np.count_nonzero(np.bincount(identities))) < len(outcomes) and _is_same_within(identities, outcomes)


def _is_same_within(groups: NDArray[np.int32], values: NDArray[Any]) -> bool:
    last = np.zeros(groups.max(initial=0) + 1, values.dtype)
    last[groups] = values
    return bool((last[groups] == values).all())


def _refuse_several_forecasters(sampled: SampledSheet, roles: Roles, config: RowsConfig) -> None:
    """With `latest`, one person's or model's forecast would replace another's."""
    known = sampled.one(sampled.export.forecaster)
    for column in sampled.other_than(roles.taken("show", "slices") if roles.latest else roles.taken("show")):
        if column is not known and not (roles.latest and _is_rival(column, sampled.sheet.column(roles.latest[0]))):
            continue
        people = read_labels(column.whole)
        busiest = np.argsort(-np.bincount(people.codes), kind="stable")[:_MOST_FORECASTERS]
        if len(names := [people.names[code] for code in busiest]) > 1:
            one_each = (
                Reading(f"only {quoted(name)} counts", {"where": [*config.where, f"`{column.name}` = {name}"]})
                for name in names
            )
            key = "latest" if roles.latest else "slices"
            raise Ambiguous(
                f"{column.whole.place}: the file holds the forecasts of {listed(names)}.",
                *one_each,
                Reading("all of them count, as one predictor", {key: [*getattr(config, key), column.name]}),
            )


def _is_rival(column: Sample, questions: Column) -> bool:
    """Whether the column names forecasters, of whom several answer one question."""
    is_named = headers.has(column.name, headers.FORECASTER) and not column.holds_numbers
    return is_named and not _is_same_within(read_identities(questions), read_identities(column.whole))
