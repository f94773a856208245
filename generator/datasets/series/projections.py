"""Where a source's projections begin, when it does not flag them one by one."""

import re
from datetime import date

import numpy as np

from generator.cases import Floats
from generator.config.schema import SeriesConfig
from generator.datasets.series.cells import commonest
from generator.datasets.series.headers import first_named
from generator.errors import Ambiguous, InputError, Reading, quoted
from generator.reading.dates import Times, is_date, read_date
from generator.reading.sheet import Sheet

IMF_LAST_ACTUAL = ("estimates start after", "latest actual annual data")
IMF_FOOTER = r"(?:© ?IMF|International Monetary Fund),.*?(\d{4})"
# The OECD's Economic Outlook comes twice a year: numbers 119 and 120 are those of 2026.
_YEAR_BEFORE_FIRST_OUTLOOK = 1966
_LAST_UPDATED = re.compile(r"Last Updated(?: Date)?:?\s+(\d[\d/.-]+\d)", re.IGNORECASE)


def vintage(sheet: Sheet) -> str | None:
    """The day of the publisher's last update, as the file writes it."""
    stated = _LAST_UPDATED.search(sheet.preamble)
    return stated[1] if stated else commonest(first_named(sheet, ("last updated",)))


def published_on(sheet: Sheet) -> Times:
    """For each row, the day of the publisher's last update. Today stands in only where the file gives none."""
    if column := first_named(sheet, ("last updated", "last update")):
        return np.array([_day_or_today(text) for text in column.texts], "datetime64[s]")[column.distinct[0]]
    return np.full(len(sheet), _day_or_today(vintage(sheet) or ""), "datetime64[s]")


def _day_or_today(text: str) -> np.datetime64:
    """Of the two days that 05/09/2024 could be, the later: it takes nothing that happened for a projection."""
    if not is_date(text):
        return np.datetime64(date.today())
    return max(read_date(text, "last updated", order) for order in ("day-first", "month-first"))


def imf_edition(sheet: Sheet) -> int | None:
    """The year in the footer. It is sought in the whole file, since a filter may have removed that row."""
    last_cells = sheet.cells[0][-8:].to_pylist()
    found = re.search(IMF_FOOTER, "\n".join([sheet.preamble, *map(str, last_cells)]))
    return int(found[1]) if found else None


def imf_last_actual(sheet: Sheet, config: SeriesConfig) -> Floats:
    """The Outlook's database gives the year for most rows. DataMapper gives only the year of the export."""
    years = np.full(len(sheet), np.nan)
    if column := first_named(sheet, IMF_LAST_ACTUAL):
        stated = [float(year[0]) if (year := re.search(r"\d{4}", text)) else np.nan for text in column.texts]
        years = np.array(stated)[column.distinct[0]]
    unstated = np.isnan(years)
    if edition := imf_edition(sheet):
        return np.where(unstated, edition - 1, years)
    if len(sheet) and unstated.all():
        raise InputError(
            f"{sheet.file}: the file does not say where the IMF's projections begin. "
            'Give the last year that is not projected in a column "Estimates Start After".'
        )
    return np.where(unstated, years[~unstated].min(initial=np.inf), years)


def oecd_last_actual(sheet: Sheet, config: SeriesConfig) -> Floats:
    """The Economic Outlook projects the year of its edition and one or two more, and flags none of them."""
    dataflow = commonest(first_named(sheet, ("structure id", "dataflow"))) or ""
    title = commonest(first_named(sheet, ("structure name",))) or dataflow
    if edition := re.search(r"Economic Outlook (?:No\.? )?(\d{2,3})\b", title):
        return np.full(len(sheet), _YEAR_BEFORE_FIRST_OUTLOOK + (int(edition[1]) + 1) // 2 - 1.0)
    time = first_named(sheet, ("time period",))
    if "@DF_EO" in dataflow and time and not any(time.name in condition for condition in config.where):
        years = sorted({text[:4] for text in time.texts})
        raise Ambiguous(
            f"{sheet.file}: the OECD's Economic Outlook ends in projections, and {quoted(dataflow)} names no edition.",
            *(
                Reading(f"{year} is the last year that happened", {"where": [*config.where, f"{time.name} <= {year}"]})
                for year in years[-4:]
            ),
        )
    return np.full(len(sheet), np.inf)
