"""The ways to write a day, a time of day and a zone. A day or a time becomes a plain text and its explicit format."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

# Parts a lower-case text. Both Arrow and Python's re must be able to read this pattern.
PARTS = (
    r"^'?(?P<day>.*?)"
    r"(?:(?:t|:|[\s,]+|\sat\s)(?P<clock>\d\d?:\d\d?(?::\d\d?)?)(?:[.,]\d+)?\s*(?:(?P<half>[ap])\.? ?m\.?)?"
    r"\s*(?P<zone>(?:z|utc|msk|[a-z]{2,3}[tz])?\s*(?:[+-]\d\d?(?::?\d\d)?)?)(?:\s*(?:utc|\(.*\)|\[.*\]))?)?$"
)

# In an outline, Y is a year of four digits, n a number of one or two, and M a word that must name a month.
_FORMATS = {
    "Y": "%Y",
    "Yn": "%Y %m",
    "YM": "%Y %m",
    "nY": "%m %Y",
    "MY": "%m %Y",
    "Ynn": "%Y %m %d",
    "YMn": "%Y %m %d",
    "nMY": "%d %m %Y",
    "MnY": "%m %d %Y",
}
_SWAPPABLE = {"day-first": "%d %m %Y", "month-first": "%m %d %Y"}
_YEAR = r"(1[5-9]\d\d|2[01]\d\d)"
_REWRITES = (
    # The World Bank's headers: 2020 [YR2020].
    (r" \[.*\]$", ""),
    # A spreadsheet may format a year as a number: 1,980 or 1980.0.
    (r"^([12])[.,\s']?(\d{3})(?:[.,]0+)?$", r"\1\2"),
    (rf"^{_YEAR}(\d\d)(\d\d)?$", r"\1 \2 \3"),
    (r"^(\d{4})[ -]?m(?=\d\d?$)", r"\1 "),
    # The small words of "3rd of March", "3 de marzo de 2024" and "3 марта 2024 г."
    (r"(?<=\d)(st|nd|rd|th|er|º)\b|\b(of|del?)\b|(?<=\d{4}) ?(г|года|р|r)\.?$", " "),
)
_QUARTER = re.compile(r"(\d{4})[ -]?q([1-4])|q([1-4])[ /-]?(\d{4})")
LANGUAGES = "en en_GB de de_AT fr es it pt nl pl cs sk ro hu fi sv da nb tr el ru uk bg"
_ZONE_HOURS = {
    -8: "pst",
    -7: "pdt mst",
    -6: "mdt cst",
    -5: "cdt est",
    -4: "edt",
    0: "z utc gmt wet",
    1: "bst west cet mez",
    2: "cest mesz eet",
    3: "eest msk",
    9: "jst",
}


class Spelling(NamedTuple):
    text: str
    format: str


def spell_day(text: str, order: str) -> Spelling | None:
    """None if the text has not the outline of a date. Whether there is such a day is for the format to find."""
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if quarter := _QUARTER.fullmatch(text):
        return Spelling(f"{quarter[1] or quarter[4]} {int(quarter[2] or quarter[3]) * 3 - 2}", "%Y %m")
    if len(text) > 60 or not re.fullmatch(r"[^\W_]([^\W_]|[\s.,/-])*", text) or re.fullmatch(r"\d+,\d+", text):
        return None
    parts = re.findall(r"\d+|[^\W\d]+", text)
    if len(parts) == 4 and parts[0].isalpha() and parts[-1].isdigit() and _bare(parts[0]) in _weekdays():
        del parts[0]
    # "5 Jan" has no year, but "Jan-24" is how Excel writes a month.
    ends_in_year = (len(parts) == 3 and len(parts[0]) != 4) or re.fullmatch(r"\D+-\d\d", text)
    if ends_in_year and re.fullmatch(r"\d\d", parts[-1]):
        parts[-1] = ("20" if int(parts[-1]) < 40 else "19") + parts[-1]
    outline = "".join(map(_outline, parts))
    date_format = _SWAPPABLE[order] if outline == "nnY" else _FORMATS.get(outline)
    if date_format is None or (len(parts) < 3 and not any(re.fullmatch(_YEAR, part) for part in parts)):
        return None
    numbers = [_months().get(_bare(part), "") if part.isalpha() else part for part in parts]
    return Spelling(" ".join(numbers), date_format) if all(numbers) else None


def spell_clock(text: str) -> Spelling:
    """From the clock and the half of the day in PARTS, as in 3:04p. With no clock, it is midnight."""
    clock = text.rstrip("ap") or "0:0"
    minutes = ":%M:%S" if clock.count(":") == 2 else ":%M"
    if text.endswith(("a", "p")):
        return Spelling(f"{clock} {text[-1]}m", f"%I{minutes} %p")
    return Spelling(clock, f"%H{minutes}")


def zone_offset(zone: str) -> float:
    """Seconds ahead of UTC. NaN if no zone is given, or one that is not known."""
    if offset := re.search(r"([+-])(\d\d?):?(\d\d)?$", zone):
        return int(offset[1] + "1") * (int(offset[2]) * 3600 + int(offset[3] or 0) * 60)
    return next((hours * 3600 for hours, names in _ZONE_HOURS.items() if zone.strip() in names.split()), float("nan"))


def _outline(part: str) -> str:
    if part.isalpha():
        return "M" if len(part) > 2 else "?"
    return {1: "n", 2: "n", 4: "Y"}.get(len(part), "?")


def _bare(word: str) -> str:
    """Without case, dots and accents, which people often leave off."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", word.lower())))


@cache
def _months() -> dict[str, str]:
    """Each name's month, as a number. Spreadsheets cut names to three letters, and Excel has Mrz for März."""
    names = {name: str(month) for name, month in reversed(_calendar_names("months"))}
    starts = defaultdict(set)
    for name, month in names.items():
        starts[name[:3]].add(month)
    return {start: months.pop() for start, months in starts.items() if len(months) == 1} | names | {"mrz": "3"}


@cache
def _weekdays() -> set[str]:
    return {name for name, _ in _calendar_names("days")} | {"tues", "thur", "thurs"}


def _calendar_names(kind: str) -> list[tuple[str, int]]:
    from babel import Locale

    return [
        (_bare(name), number)
        for language in LANGUAGES.split()
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in getattr(Locale.parse(language), kind)[context][width].items()
    ]
