"""From the cells of the rows that count to cases, with their dates, groups, slices and amounts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generator.cases import Cases, Codes, Floats, Folds, Scale
from generator.config.schema import ClassesConfig, LogConfig, TableConfig
from generator.datasets.dataset import Dataset
from generator.datasets.prices import RowPrices, read_prices
from generator.datasets.roles import Roles
from generator.datasets.slice_columns import SliceColumn, read_slice
from generator.errors import InputError, Problems, quoted, setting
from generator.reading.dates import read_date, read_dates
from generator.reading.labels import read_identities
from generator.reading.numbers import read_numbers
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold
from generator.splits import cut_at

_MOST_CASES = 1e15


@dataclass(frozen=True)
class Rows:
    sheet: Sheet
    roles: Roles
    config: LogConfig | ClassesConfig | TableConfig

    def cases(self, actual: NDArray[Any], predictions: dict[str, NDArray[Any]]) -> Cases:
        roles, column, config = self.roles, self.sheet.column, self.config
        problems = Problems()
        time = problems.attempt(lambda: read_dates(column(roles.time), config.date_order) if roles.time else None)
        count = read_counts(column(roles.count), config.decimal) if roles.count else None
        prices = RowPrices()
        if not isinstance(config, ClassesConfig):
            with problems.gather():
                prices = read_prices(self.sheet, config.cost, actual, count, config.decimal)
        problems.raise_any()
        group = read_identities(column(roles.group)) if roles.group else None
        slices: dict[str, Codes] = {name: each.codes for name, each in self.slice_columns.items()}
        origin, amounts = np.arange(len(actual)), (prices.miss, prices.false_yes)
        return Cases(actual, predictions, origin, count, group, time, *amounts, slices, right_amount=prices.right)

    def dataset(self, cases: Cases, scales: dict[str, Scale], classes: Sequence[str] = ()) -> Dataset:
        """For predictions that stand in the file."""
        identifying = [column.distinct[0] for column in self.shown] + ([] if cases.group is None else [cases.group])
        gaps = [each.blank for each in self.slice_columns.values()]
        return Dataset(
            config=self.config,
            account=self.sheet.ledger.account(),
            cases=cases,
            folds=self.test_period(cases),
            scales=scales,
            classes=list(classes),
            slice_columns=self.slice_columns,
            outcome_labels=self.outcome_labels,
            columns=self.roles.by_config_key(),
            row_numbers=self.sheet.rows,
            shown=self.shown,
            inputs=[*identifying, *cases.predictions.values(), *cases.slices.values()] if identifying else [],
            gaps=np.any(gaps, axis=0) if gaps else None,
            hints=self.hints(),
        )

    def test_period(self, cases: Cases) -> Folds | None:
        """The cut at `test_from`."""
        start = self.config.test_from
        if start is None or not len(cases):
            return None
        if cases.time is None:
            raise self.sheet.cannot_tell("the date, which test_from needs", "time")
        folds = cut_at(cases, read_date(start, "test_from", self.config.date_order))
        if not len(folds.reported):
            raise InputError(f"test_from: no row with an outcome is dated {start} or later. Move it earlier.")
        return folds

    @property
    def shown(self) -> list[Column]:
        return [self.sheet.column(name) for name in self.roles.show]

    @property
    def outcome_labels(self) -> frozenset[str]:
        return frozenset(map(fold, self.sheet.column(self.roles.actual).texts))

    @cached_property
    def slice_columns(self) -> dict[str, SliceColumn]:
        sheet, roles = self.sheet, self.roles
        hidden = {roles.miss, roles.false_yes, roles.caught, roles.true_no} - set(roles.show)
        return {
            name: read_slice(sheet.column(name), self.config.decimal, sheet.separator, name in hidden)
            for name in self.roles.slices
        }

    def hints(self) -> list[str]:
        hints = []
        for name in (column.name for column in self.sheet.other_than(self.roles.taken("show"))):
            if not self.roles.count and fold(name) in ("count", "n", "freq", "frequency"):
                hints.append(f"Each row was taken as one case. If it stands for several, add {setting('count', name)}.")
            elif not self.roles.time and fold(name) == "date" and len(self.sheet):
                hints.append(f"{quoted(name)} was not used: it does not hold whole dates, such as 2024-07-31.")
        return hints


def read_counts(column: Column, decimal: str | None) -> Floats:
    counts = read_numbers(column, decimal, whole=True).values
    if (wrong := ~((counts >= 0) & (counts == np.floor(counts)))).any():
        raise column.fault(wrong, "is not a count", "Write a whole number of 0 or more.")
    if counts.sum() > _MOST_CASES:
        raise column.fault(counts == counts.max(), "takes the log over the limit of 10^15 cases", "Correct it.")
    return counts
