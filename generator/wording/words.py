"""A dataset's own words for its outcomes, rows and periods."""

from dataclasses import dataclass

import numpy as np

from generator.cases import Cases
from generator.datasets.dataset import Dataset
from generator.evaluation.uncertainty.estimate import Estimate
from generator.wording.amounts import Amounts
from generator.wording.formats import counted, plural
from generator.wording.reasons import reason

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Words:
    yes: str
    no: str
    row: str
    rows: str
    # A series' unit of time; for other kinds the month, since a first or last day would be a single row's date.
    period: str
    entity: str
    money: Amounts

    @classmethod
    def of(cls, dataset: Dataset) -> "Words":
        config, series, given = dataset.config, dataset.series, dataset.config.words.model_dump(exclude_unset=True)
        if config.kind == "series" and not given.keys() & {"yes", "no"}:
            given |= {"yes": "high", "no": "low"} if config.below is None else {"yes": "low", "no": "high"}
        labels = {key: getattr(config, key, [])[:1] for key in ("yes", "no")}
        given = {key: label[0] for key, label in labels.items() if any(map(str.isalpha, "".join(label)))} | given
        yes, row = given.get("yes", "yes"), given.get("row") or ("forecast" if config.kind == "series" else "case")
        no = given.get("no", {"yes": "no", "no": "yes"}.get(yes.lower(), f"not {yes}"))
        period, entity = (series.period, series.entity) if series else ("month", "series")
        return cls(yes, no, row, given.get("rows") or plural(row), period, entity, Amounts(config.cost.unit.strip()))

    def cases(self, count: float) -> str:
        return counted(count, self.row, self.rows)

    def misses(self, count: float) -> str:
        return counted(count, "miss") if count else "no misses"

    def false_alarms(self, count: float) -> str:
        return counted(count, "false alarm") if count else "no false alarms"

    def why(self, estimate: Estimate) -> str:
        return reason(estimate, self.row, self.yes, self.no)

    def dates(self, cases: Cases) -> str:
        if cases.time is None or np.isnat(cases.time).all():
            return ""
        first, last = (moment(end, self.period) for end in (np.nanmin(cases.time), np.nanmax(cases.time)))
        return ("–" if self.period == "year" else " to ").join(dict.fromkeys([first, last]))


def moment(time: np.datetime64, unit: str) -> str:
    day = time.astype("datetime64[D]").item()
    month = f"{_MONTHS[day.month - 1]} {day.year}"
    coarse = {"year": str(day.year), "quarter": f"{day.year} Q{(day.month + 2) // 3}", "month": month}
    return coarse.get(unit, f"{day.day} {month}")
