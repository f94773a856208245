"""Where a publisher's projections begin, when it does not flag them one by one."""

import re
from datetime import date

import numpy as np

from generator.cases import Floats
from generator.config.schema import SeriesConfig
from generator.datasets.series.cell_text import commonest, per_row
from generator.datasets.series.known_headers import first_named
from generator.errors import Ambiguous, InputError, Reading, quoted
from generator.reading.dates import Times, is_date, read_date
from generator.reading.sheet import Sheet

IMF_LAST_ACTUAL = ("estimates start after", "latest actual annual data")
IMF_FOOTER = re.compile(r"(?:© ?IMF|International Monetary Fund),.*?(\d{4})")
# The OECD's Economic Outlook comes twice a year: numbers 119 and 120 are those of 2026.
_YEAR_BEFORE_FIRST_OUTLOOK = 1966
_LAST_UPDATED = re.compile(r"Last Updated(?: Date)?:?\s+(\d[\d/.-]+\d)", re.IGNORECASE)


def vintage(sheet: Sheet) -> str | None:
    """The day of the publisher's last update, as the file writes it."""
    stated = _LAST_UPDATED.search(sheet.preamble)
    return stated[1] if stated else commonest(first_named(sheet, ("last updated",)))


def published_on(sheet: Sheet) -> Times | np.datetime64:
    """The day of the publisher's last update, of each row or of all. Today stands in where the file gives none."""
    if column := first_named(sheet, ("last updated", "last update")):
        return per_row(column, _day_or_today, "datetime64[s]")
    return _day_or_today(vintage(sheet) or "")


def _day_or_today(text: str) -> np.datetime64:
    """05/09/2024 could be two days. With the later one, no real value is mistaken for a projection."""
    if not is_date(text):
        return np.datetime64(date.today(), "s")
    return max(read_date(text, "last updated", order) for order in ("day-first", "month-first"))


def imf_edition(sheet: Sheet) -> int | None:
    """The year in the footer. It is sought in the whole file, since a filter may have removed that row."""
    last_cells = sheet.cells[0][-8:].to_pylist()
    found = IMF_FOOTER.search("\n".join([sheet.preamble, *map(str, last_cells)]))
    return int(found[1]) if found else None


def imf_last_actual(sheet: Sheet, config: SeriesConfig) -> Floats:
    """The Outlook's database gives the year for most rows. DataMapper gives only the year of the export."""
    column = first_named(sheet, IMF_LAST_ACTUAL)
    years = per_row(column, _year_in, float) if column else np.full(len(sheet), np.nan)
    unstated = np.isnan(years)
    if edition := imf_edition(sheet):
        return np.where(unstated, edition - 1, years)
    if len(sheet) and unstated.all():
        raise InputError(
            f"{sheet.file}: the file does not say where the IMF's projections begin. "
            'Give the last year that is not projected in a column "Estimates Start After".'
        )
    return np.where(unstated, years[~unstated].min(initial=np.inf), years)


def _year_in(text: str) -> float:
    return float(year[0]) if (year := re.search(r"\d{4}", text)) else np.nan


def oecd_last_actual(sheet: Sheet, config: SeriesConfig) -> float:
    """The Economic Outlook projects the year of its edition and one or two more, and flags none of them."""
    dataflow = commonest(first_named(sheet, ("structure id", "dataflow"))) or ""
    title = commonest(first_named(sheet, ("structure name",))) or dataflow
    if edition := re.search(r"Economic Outlook (?:No\.? )?(\d{2,3})\b", title):
        return _YEAR_BEFORE_FIRST_OUTLOOK + (int(edition[1]) + 1) // 2 - 1
    time = first_named(sheet, ("time period",))
    if "@DF_EO" in dataflow and time and not any(time.name in condition for condition in config.where):
        cause = f"the OECD's Economic Outlook ends in projections, and {quoted(dataflow)} names no edition."
        readings = (
            Reading(f"{year} is the last year that happened", {"where": [*config.where, f"{time.name} <= {year}"]})
            for year in sorted({text[:4] for text in time.texts})[-4:]
        )
        raise Ambiguous(f"{sheet.file}: {cause}", *readings)
    return np.inf
