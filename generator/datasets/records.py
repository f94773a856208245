"""What the kinds with one row per case share: which rows count, and their dates, groups, slices and amounts."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.cases import Cases, Flags, Floats, Folds
from generator.config.schema import (
    AnyConfig,
    ClassesConfig,
    LogConfig,
    OutcomesConfig,
    PricedConfig,
    RowsConfig,
    TableConfig,
)
from generator.datasets import blanks, columns, headers
from generator.datasets.dataset import Dataset
from generator.datasets.exports import Layout, recognise
from generator.datasets.roles import Search, find_roles
from generator.datasets.samples import Sample, samples
from generator.errors import InputError, Problems, quoted, setting
from generator.reading.dates import Times, read_date, read_dates
from generator.reading.labels import Labels, read_identities, read_labels
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import PENDING, fold
from generator.splits import cut_at

_MOST_CASES = 1e15
# Every pair of predictors is compared.
MOST_PREDICTORS = 100


def named_columns(config: RowsConfig) -> list[tuple[str, str]]:
    """Each column that the config names, with its key."""
    keys = ("actual", "predicted", "features", "time", "group", "count", "slices", "show", "latest")
    values = {key: getattr(config, key, None) for key in keys}
    if isinstance(config, PricedConfig):
        values |= {"cost.miss": config.cost.miss, "cost.false_yes": config.cost.false_yes}
    listed = [(key, name) for key, value in values.items() for name in (value if isinstance(value, list) else [value])]
    return [(key, name) for key, name in listed if isinstance(name, str)]


@dataclass
class Rows:
    """The rows of a sheet on their way to becoming cases."""

    sheet: Sheet
    config: LogConfig | ClassesConfig | TableConfig
    roles: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        problems = Problems()
        # A column goes by the config's name for it, so that the letter case of a header changes no result.
        spelling: dict[str, str] = {}
        for key, given in named_columns(self.config):
            with problems.gather():
                name = spelling.setdefault(self.sheet.column(given, key).name, given)
                is_list = isinstance(getattr(self.config, key, None), list)
                self.roles[key] = list(dict.fromkeys([*self.roles.get(key, []), name])) if is_list else name
        problems.raise_any()
        if self.roles.get("group") in [*self.roles.get("show", []), *self.roles.get("slices", [])]:
            raise InputError(
                f"{quoted(self.roles['group'])} is the `group`, whose values are never published. "
                "Take it out of `show` and `slices`."
            )
        for key in ("predicted", "features"):
            if self.roles.get("actual") in self.roles.get(key, []):
                raise InputError(f"{quoted(self.roles['actual'])} is the outcome, so it cannot also be in `{key}`.")

    def taken(self, *but: str) -> list[str]:
        values = [value for key, value in self.roles.items() if key not in ("show", *but)]
        return [name for value in values for name in (value if isinstance(value, list) else [value])]

    def column(self, key: str) -> Column:
        return self.sheet.column(self.roles[key])

    @cached_property
    def _samples(self) -> dict[int, Sample]:
        return samples(self.sheet)

    @cached_property
    def layout(self) -> Layout:
        return recognise(list(self._samples.values()))

    def free(self, *but: str) -> list[Sample]:
        used = {index for name in self.taken(*but) for index in self.sheet.matches(name)}
        return [sample for index, sample in self._samples.items() if index not in used]

    def settle(self, key: str, found: Column | Sample | list[Sample] | None, meaning: str) -> None:
        if found and key not in self.roles:
            names = [column.name for column in (found if isinstance(found, list) else [found])]
            self.roles[key] = names if isinstance(found, list) else found.name
            self.sheet.account.assume(f"Took {' and '.join(map(quoted, names))} as {meaning} ({key}).")

    def find_columns(self) -> None:
        sheet, export = self.sheet, self.layout.export
        named = {name: self._samples[sheet.matches(name)[0]] for name in self.taken()}
        yes = frozenset(map(fold, getattr(self.config, "yes", [])))
        actual, predicted = find_roles(
            Search(sheet, self.config.kind, self.layout, self.free(), yes),
            named.get(self.roles.get("actual", "")),
            [named[name] for name in self.roles.get("predicted", [])],
        )
        if export.tool:
            sheet.account.assume(f"The file was read as an export of {export.tool}.")
        self.settle("actual", actual, "what happened")
        self.settle("predicted", predicted, "the prediction")
        in_use = self.config.against
        if predicted and in_use and sheet.matches(in_use) not in [[], *map(sheet.matches, self.roles["predicted"])]:
            self.roles["predicted"] = [*self.roles["predicted"], in_use]
        if len(self.roles.get("predicted", [])) > MOST_PREDICTORS:
            raise InputError(
                f"{sheet.file}: over the limit of {MOST_PREDICTORS} predictors. Name fewer in `predicted`."
            )
        if "time" not in self.roles:
            self.settle("time", self.layout.one(export.time) or columns.find_time(self.free()), "the date")
        self._refuse_several_forecasters()

    def _refuse_several_forecasters(self) -> None:
        """With `latest`, one person's or model's forecast would replace another's."""
        config, free = self.config, self.free("slices") if self.config.latest else self.free()
        known = self.layout.one(self.layout.export.forecaster)
        for column in free:
            is_named = headers.has(column.name, headers.FORECASTER) and not column.holds_numbers
            if column is known or (config.latest and is_named and self._varies_within_latest(column.whole)):
                columns.refuse_several_forecasters(column.whole, config.where, config.slices, config.latest)

    def _varies_within_latest(self, column: Column) -> bool:
        first, own = read_identities(self.sheet.column(self.roles["latest"][0])), read_identities(column)
        last = np.zeros(first.max(initial=0) + 1, own.dtype)
        last[first] = own
        return bool((last[first] != own).any())

    def keep_decided(self, blank: frozenset[str] = PENDING) -> None:
        """Drops superseded, pending and ignored rows, and those that stand for no case."""
        config = self.config
        if "latest" in self.roles:
            self.sheet = self.sheet.without(self._superseded(), "were replaced by a later forecast")
        outcomes, unwanted = read_labels(self.column("actual")), {*map(fold, config.ignore)}
        ignored = outcomes.among(unwanted | {*map(fold, self.layout.export.ignore)})
        meant = {fold(label) for key in ("yes", "no", "labels") for label in getattr(config, key, [])}
        meant |= {fold(config.words.yes), fold(config.words.no)}
        if isinstance(config, OutcomesConfig):
            blanks.refuse_doubtful_ticks(self.column("actual"), config)
            meant |= {""} if blanks.blank_is_no(self.column("actual"), config) else set()
        pending = outcomes.among(blank - meant) & ~ignored
        self.sheet.account.pending += int(np.count_nonzero(pending))
        self.sheet = self.sheet.keep(~pending).without(ignored[~pending], "had an outcome that is set to be ignored")
        for name in self.roles.get("predicted", []) if unwanted else ():
            self.sheet = self.sheet.without(
                self._is_ignored(name, unwanted), "had a prediction that is set to be ignored"
            )
        if (count := self._counts()) is not None:
            self.sheet = self.sheet.without(count == 0, "had a count of 0")

    def _is_ignored(self, name: str, unwanted: set[str]) -> Flags:
        """Ties may be ignored as outcomes of 0.5, and that is still a fine probability."""
        if self._samples[self.sheet.matches(name)[0]].holds_numbers and self.config.kind != "classes":
            unwanted = {key for key in unwanted if not any(map(str.isdigit, key))}
        return read_labels(self.sheet.column(name)).among(unwanted) if unwanted else np.zeros(len(self.sheet), bool)

    def dataset(self, actual: NDArray[Any], predictions: dict[str, NDArray[Any]], config: AnyConfig) -> Dataset:
        if "group" not in self.roles:
            unshown = columns.unclaimed(self.sheet, [*self.taken("latest"), *self.roles.get("show", [])])
            known = self.layout.one(self.layout.export.group)
            found = next((column for column in unshown if known and column.name == known.name), None)
            found = found or columns.find_group(unshown, actual)
            self.settle("group", found, "the group of rows that are not independent")
        problems = Problems()
        time = problems.attempt(self._time)
        miss = problems.attempt(lambda: self._amount("cost.miss", actual))
        false_yes = problems.attempt(lambda: self._amount("cost.false_yes", actual == 0))
        problems.raise_any()
        slices: dict[str, Labels] = {
            name: read_labels(self.sheet.column(name)) for name in self.roles.get("slices", [])
        }
        cases = Cases(
            actual,
            predictions,
            np.arange(len(actual)),
            self._counts(),
            read_identities(self.column("group")) if "group" in self.roles else None,
            time,
            miss,
            false_yes,
            {name: labels.codes for name, labels in slices.items()},
        )
        shown = [self.sheet.column(name) for name in self.roles.get("show", [])]
        identifying = [column.distinct[0] for column in shown] + ([] if cases.group is None else [cases.group])
        gaps = [labels.among({""}) for labels in slices.values()]
        return Dataset(
            config=config,
            account=self.sheet.account,
            cases=cases,
            slice_names={name: labels.names for name, labels in slices.items()},
            columns=self.roles,
            row_numbers=self.sheet.rows,
            shown=shown,
            inputs=[*identifying, *predictions.values(), *cases.slices.values()] if identifying else [],
            gaps=np.any(gaps, axis=0) if gaps else None,
            hints=self._hints(),
        )

    def test_period(self, cases: Cases) -> Folds | None:
        """The cut at `test_from`."""
        if self.config.test_from is None or not len(cases):
            return None
        if cases.time is None:
            raise self.sheet.cannot_tell("the date, which test_from needs", "time")
        folds = cut_at(cases, read_date(self.config.test_from, "test_from", self.config.date_order))
        if not len(folds.reported):
            raise InputError(
                f"test_from: no row with an outcome is dated {self.config.test_from} or later. Move it earlier."
            )
        return folds

    def _time(self) -> Times | None:
        return read_dates(self.column("time"), self.config.date_order) if "time" in self.roles else None

    def _superseded(self) -> Flags:
        time = self._time()
        if time is None:
            self.sheet.account.assume("With no dates, the latest forecast is the one lowest in the file.")
        first, *others = (self.sheet.column(name) for name in self.roles["latest"])
        if option := self.layout.one(self.layout.export.option):
            others.append(self.sheet.column(option.name))
        keys = [read_identities(first), *(read_labels(column).codes for column in others)]
        order = np.lexsort(keys if time is None else np.vstack([time.view(np.int64), *keys]))
        superseded = np.zeros(len(order), bool)
        superseded[order[:-1]] = np.all([np.diff(key[order]) == 0 for key in keys], axis=0)
        return superseded

    def _counts(self) -> Floats | None:
        if "count" not in self.roles:
            return None
        column = self.column("count")
        counts = read_numbers(column, self.config.decimal, whole=True).values
        if (wrong := ~((counts >= 0) & (counts == np.floor(counts)))).any():
            raise column.fault(wrong, "is not a count", "Write a whole number of 0 or more.")
        if counts.sum() > _MOST_CASES:
            raise column.fault(counts == counts.max(), "takes the log over the limit of 10^15 cases", "Correct it.")
        return counts

    def _amount(self, key: str, needed: Flags) -> Floats | None:
        if key not in self.roles:
            return None
        column = self.column(key)
        amounts = read_numbers(column, self.config.decimal, self.sheet.separator).values
        if (wrong := (amounts < 0) | (amounts > 1e15) | (np.isnan(amounts) & needed)).any():
            raise column.fault(
                wrong, "is not a price", "Write an amount of 0 or more; a price cannot be blank or negative."
            )
        return amounts

    def _hints(self) -> list[str]:
        hints = []
        for name in (column.name for column in columns.unclaimed(self.sheet, self.taken())):
            if "count" not in self.roles and fold(name) in ("count", "n", "freq", "frequency"):
                hints.append(f"Each row was taken as one case. If it stands for several, add {setting('count', name)}.")
            elif "time" not in self.roles and fold(name) == "date" and len(self.sheet):
                hints.append(f"{quoted(name)} was not used: it does not hold whole dates, such as 2024-07-31.")
        return hints
