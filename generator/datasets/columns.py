"""Finds the columns that only refine a log: its dates, its groups, and who made each forecast."""

import re

import numpy as np

from generator.datasets import headers
from generator.datasets.samples import Sample
from generator.errors import Ambiguous, Reading, listed, quoted
from generator.reading.dates import is_date
from generator.reading.labels import read_identities, read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold

_DATES_TRIED, _MOST_FORECASTERS = 30, 12


def find_time(free: list[Sample]) -> Sample | None:
    for column in free:
        if headers.has(column.name, headers.TIME) and not re.search("birth|born", column.name.lower()):
            tried = sorted(column.keys)[:: len(column.keys) // _DATES_TRIED + 1]
            # A bare number under "time" or "day" is more likely a duration than a date.
            may_be_numbers = re.search("date|year|stamp|дата|datum", column.name.lower())
            dates = [key for key in tried if (may_be_numbers or not key.replace(".", "", 1).isdigit()) and is_date(key)]
            if len(dates) > len(tried) / 2:
                return column
    return None


def names_an_id(header: str) -> bool:
    return headers.has(header, headers.ID) or bool(re.fullmatch(r"unnamed: \d+|row|index|#|no\.|nr\.?", fold(header)))


def find_group(free: list[Column], outcomes: np.typing.NDArray[np.generic]) -> Column | None:
    """An id whose repeats share one outcome: several forecasts of one event."""
    for column in free:
        if names_an_id(column.name) and len(outcomes):
            identities = read_identities(column)
            first = np.zeros(identities.max() + 1, outcomes.dtype)
            first[identities] = outcomes
            has_repeats = 1 < np.count_nonzero(np.bincount(identities)) < len(outcomes)
            if has_repeats and (first[identities] == outcomes).all():
                return column
    return None


def refuse_several_forecasters(column: Column, where: list[str], slices: list[str], latest: list[str]) -> None:
    people = read_labels(column)
    if len(people.keys) < 2:
        return
    busiest = np.argsort(-np.bincount(people.codes), kind="stable")[:_MOST_FORECASTERS]
    names = [people.names[code] for code in busiest]
    together = {"latest": [*latest, column.name]} if latest else {"slices": [*slices, column.name]}
    raise Ambiguous(
        f"{column.file}, column {quoted(column.name)}: the file holds the forecasts of {listed(names)}.",
        *(Reading(f"only {quoted(name)} counts", {"where": [*where, f"`{column.name}` = {name}"]}) for name in names),
        Reading("all of them count, as one predictor", together),
    )


def unclaimed(sheet: Sheet, taken: list[str]) -> list[Column]:
    used = {index for name in taken for index in sheet.matches(name)}
    return [sheet.column_at(index) for index, header in enumerate(sheet.headers) if header and index not in used]
