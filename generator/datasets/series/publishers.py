"""One entry for each publisher whose files are read as they come."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from generator.cases import Floats
from generator.config.schema import SeriesConfig
from generator.datasets.series import eurostat, projections
from generator.datasets.series.cell_text import commonest, per_row
from generator.datasets.series.known_headers import INDICATOR, Names, first_named, header_key
from generator.reading.dates import is_date
from generator.reading.sheet import Sheet


@dataclass(frozen=True)
class Publisher:
    wrote: Callable[[Sheet], bool]
    # Its names for these columns, best first. A column that has none of them is found as in any other file.
    entity: Names = ()
    code: Names = ()
    time: Names = ()
    value: Names = ()
    indicator: Names = INDICATOR
    # What the page calls one of its entities.
    noun: str = "country"
    # As in SDMX: the columns before the period are dimensions, and together name one series.
    leads_with_dimensions: bool = False
    flags_its_values: bool = False
    # As in DataMapper: the header of the column of entities is the series' title.
    title_heads_the_entities: bool = False
    tidy: Callable[[Sheet, SeriesConfig], Sheet] = lambda sheet, config: sheet
    # For each row or for all, the last year that is not a projection.
    last_actual: Callable[[Sheet, SeriesConfig], Floats | float] = lambda sheet, config: np.inf


def _has(sheet: Sheet, *names: str) -> bool:
    return set(map(header_key, names)) <= set(map(header_key, sheet.headers))


def _is_world_bank(sheet: Sheet) -> bool:
    return "World Development Indicators" in sheet.preamble or _has(sheet, "countryiso3code")


def _is_eurostat(sheet: Sheet) -> bool:
    return (
        any(header.lower().endswith(("\\time", "\\time_period")) for header in sheet.headers)
        or "[ESTAT]" in sheet.preamble
        or (sheet.headers[0] == "TIME" and len(sheet) > 0 and sheet.columns[0].text_at(0).startswith("GEO ("))
        or (commonest(first_named(sheet, ("dataflow", "structure id"))) or "").startswith("ESTAT:")
        or _has(sheet, "geo", "time period")
        or _has(sheet, "geo", "flag and footnotes")
    )


def _is_imf(sheet: Sheet) -> bool:
    return any(_has(sheet, name) for name in projections.IMF_LAST_ACTUAL) or bool(projections.imf_edition(sheet))


def _is_oecd_stat(sheet: Sheet) -> bool:
    return _has(sheet, "flag codes", "value") or {"LOCATION", "TIME", "Value"} <= set(sheet.headers)


def _is_owid(sheet: Sheet) -> bool:
    return [header_key(header) for header in sheet.headers[:3]] in (
        ["entity", "code", "year"],
        ["entity", "code", "day"],
    )


def _without_imf_footer(sheet: Sheet, config: SeriesConfig) -> Sheet:
    return sheet.without(per_row(sheet.columns[0], projections.IMF_FOOTER.match), "held totals or notes")


def _without_antiquity(sheet: Sheet, config: SeriesConfig) -> Sheet:
    """Long-run charts begin with years such as -10000 and 1000."""
    is_early = per_row(sheet.columns[2], lambda year: year.lstrip("-").isdigit() and not is_date(year))
    return sheet.without(is_early, "were dated too many centuries ago")


WORLD_BANK = Publisher(_is_world_bank)
OWN_FILE = Publisher(lambda sheet: True)
_PUBLISHERS = (
    WORLD_BANK,
    # Eurostat: SDMX-CSV, TSV and spreadsheets
    Publisher(
        _is_eurostat,
        entity=("geopolitical entity (reporting)", "geo"),
        code=("geo code", "geo"),
        time=("time period", "time"),
        value=("obs value", "value"),
        noun="area",
        leads_with_dimensions=True,
        flags_its_values=True,
        tidy=eurostat.with_named_dimensions,
    ),
    # The IMF: the World Economic Outlook's database, and DataMapper
    Publisher(
        _is_imf,
        entity=("country", "country group name"),
        time=("time period",),
        value=("obs value",),
        indicator=("weo subject code", "indicator id", "indicator"),
        title_heads_the_entities=True,
        tidy=_without_imf_footer,
        last_actual=projections.imf_last_actual,
    ),
    # The OECD's Data Explorer, and other SDMX-CSV
    Publisher(
        lambda sheet: _has(sheet, "time period", "obs value"),
        entity=("reference area", "ref area"),
        time=("time period",),
        value=("obs value",),
        leads_with_dimensions=True,
        last_actual=projections.oecd_last_actual,
    ),
    # OECD.Stat, which gives each dimension twice: TIME holds its codes, and Time its labels
    Publisher(
        _is_oecd_stat,
        entity=("country", "location"),
        code=("location", "cou", "country"),
        time=("time", "time period", "year"),
        value=("value",),
        leads_with_dimensions=True,
    ),
    # Our World in Data
    Publisher(_is_owid, entity=("entity",), time=("year", "day"), tidy=_without_antiquity),
    # FRED
    Publisher(lambda sheet: sheet.headers[0] == "observation_date"),
    OWN_FILE,
)


def publisher_of(sheet: Sheet) -> Publisher:
    return next(publisher for publisher in _PUBLISHERS if publisher.wrote(sheet))
