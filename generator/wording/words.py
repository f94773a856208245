"""A dataset's own words for its outcomes, rows and periods."""

from dataclasses import dataclass

import numpy as np

from generator.cases import Cases
from generator.datasets import headers
from generator.datasets.dataset import Dataset
from generator.evaluation.uncertainty.estimate import Estimate
from generator.reading.vocabulary import NO, YES, fold
from generator.wording.amounts import Amounts
from generator.wording.formats import counted, exact, plural
from generator.wording.reasons import reason

_MOST_LABELS, _MOST_BY_HAND = 3, 2_000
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
    # Whether the page speaks to "you".
    is_personal: bool = False

    @classmethod
    def of(cls, dataset: Dataset) -> "Words":
        config, series, given = dataset.config, dataset.series, dataset.config.words.model_dump(exclude_unset=True)
        if config.kind == "series" and not given.keys() & {"yes", "no"}:
            given |= {"yes": "high", "no": "low"} if config.below is None else {"yes": "low", "no": "high"}
        if config.kind == "log" and config.level is not None:
            above, under = f"{exact(config.level)} or more", f"under {exact(config.level)}"
            usual = {"yes": above, "no": under} if config.below is None else {"yes": under, "no": above}
            given = given if "yes" in given else usual | given
        yeses = [given["yes"]] if "yes" in given else _yes_labels(dataset)
        yes, no = " or ".join(yeses), given.get("no") or _no_word(getattr(config, "no", []), yeses)
        row = given.get("row") or ("forecast" if config.kind == "series" else "case")
        period, entity = (series.period, series.entity) if series else ("month", "series")
        rows, money = given.get("rows") or plural(row), Amounts(config.cost.unit.strip())
        return cls(yes, no, row, rows, period, entity, money, _is_personal(dataset))

    @property
    def it(self) -> str:
        """The predictor, at the start of a sentence in the past tense."""
        return "You" if self.is_personal else "It"

    def cases(self, count: float) -> str:
        return counted(count, self.row, self.rows)

    def misses(self, count: float) -> str:
        return counted(count, "miss") if count else "no misses"

    def false_alarms(self, count: float) -> str:
        return counted(count, "false alarm") if count else "no false alarms"

    def why(self, estimate: Estimate) -> str:
        return reason(estimate, self.row, self.yes, self.no)

    def dates(self, cases: Cases) -> str:
        if cases.span is None:
            return ""
        first, last = (moment(end, self.period) for end in cases.span)
        return ("–" if self.period == "year" else " to ").join(dict.fromkeys([first, last]))


def _is_personal(dataset: Dataset) -> bool:
    config, predictors = dataset.config, list(dataset.scales)
    if config.kind != "log" or len(predictors) != 1:
        return False
    if config.personal is not None:
        return config.personal
    is_handmade = dataset.account.read <= _MOST_BY_HAND and dataset.cases.count is None
    return is_handmade and headers.has(predictors[0], headers.PERSONAL)


def _yes_labels(dataset: Dataset) -> list[str]:
    """Labels that only the predictions use, such as "high" beside "late", are no outcome."""
    listed = getattr(dataset.config, "yes", [])
    labels = [label for label in _classes_among(listed) if fold(label) in dataset.outcome_labels] or listed[:1]
    return labels if len(labels) <= _MOST_LABELS and _has_letters(labels) else ["yes"]


def _no_word(listed: list[str], yeses: list[str]) -> str:
    """One label cannot stand for several classes, so those are called by what they are not."""
    if len(_classes_among(listed)) <= 1 and _has_letters(listed[:1]):
        return listed[0]
    if len(yeses) > 1:
        return "neither " + " nor ".join(yeses)
    return {"yes": "no", "no": "yes"}.get(yeses[0].lower(), f"not {yeses[0]}")


def _classes_among(labels: list[str]) -> list[str]:
    """After the first label, a plain yes or no is only another spelling of it."""
    return [*labels[:1], *(label for label in labels[1:] if fold(label) not in YES | NO | {fold(labels[0])})]


def _has_letters(labels: list[str]) -> bool:
    return any(map(str.isalpha, "".join(labels)))


def moment(time: np.datetime64, unit: str) -> str:
    day = time.astype("datetime64[D]").item()
    month = f"{_MONTHS[day.month - 1]} {day.year}"
    coarse = {"year": str(day.year), "quarter": f"{day.year} Q{(day.month + 2) // 3}", "month": month}
    return coarse.get(unit, f"{day.day} {month}")
