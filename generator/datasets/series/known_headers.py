"""What series files call their columns, and how to find a column by those names."""

from generator.reading.dates import is_date
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import header_words

Names = tuple[str, ...]

ENTITY = (
    *("country name", "country", "entity", "economy", "reference area", "geopolitical entity (reporting)", "geo"),
    *("name", "region", "area", "state", "city", "страна"),
)
CODE = ("country code", "countryiso3code", "country id", "iso", "iso3", "iso3c", "iso code", "code", "ref area")
TIME = ("date", "year", "observation date", "time", "period", "time period", "month", "quarter", "day", "год", "дата")
VALUE = ("value", "obs value")
INDICATOR = ("indicator code", "series code", "indicator")
TITLE = ("indicator name", "series name", "subject descriptor")
# Columns whose values are different things to count, or different ways to count them.
MEASURE = (
    *("indicator name", "series name", "subject descriptor", "subject", "measure", "variable", "metric"),
    *("unit", "units", "unit measure", "unit of measure", "unit mult", "powercode", "scale", "freq", "frequency"),
)
STATUS = ("obs flag", "obs status", "flag codes", "flag and footnotes")


def header_key(header: str) -> str:
    """TIME_PERIOD, "Time period" and SDMX's "TIME_PERIOD: Time period" are one name."""
    return "".join(header_words(header.partition(":")[0]))


def columns_named(sheet: Sheet, names: Names, even_empty: bool = False) -> list[Column]:
    """In the order of `names`."""
    keys = [header_key(header) for header in sheet.headers]
    found = [sheet.columns[index] for name in map(header_key, names) for index, key in enumerate(keys) if key == name]
    return [column for column in found if even_empty or any(column.texts) or not len(sheet)]


def first_named(sheet: Sheet, names: Names) -> Column | None:
    return next(iter(columns_named(sheet, names)), None)


def is_among(column: Column, names: Names) -> bool:
    return header_key(column.name) in map(header_key, names)


def other_columns(sheet: Sheet, *taken: Column | None) -> list[Column]:
    names = ["", *(column.name for column in taken if column)]
    return [column for column in sheet.columns if column.name not in names]


def period_columns(sheet: Sheet) -> list[int]:
    """Empty unless the file is wide, with a column for each period."""
    found = [index for index, header in enumerate(sheet.headers) if is_date(header)]
    return found if len(found) >= 3 else []
