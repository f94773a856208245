"""Today's date, spelled as the dates above it are."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone

import numpy as np

from generator.errors import InputError
from generator.logbook.typed_text import column_of, in_the_case_of
from generator.reading.date_formats import LANGUAGES, PARTS, zone_offset
from generator.reading.dates import read_dates
from generator.reading.sheet import Column

_EXAMPLES = 30
_PIECES = re.compile(r"\d+|[^\W\d]+|\W+")
_PARTS = re.compile(PARTS, re.IGNORECASE)


def date_cell(column: Column, order: str | None, now: datetime) -> str:
    """Where the column's own spelling would be misread, such as 02/01 after 01/01 alone, it is 2024-07-31."""
    times = read_dates(column, order)
    dated = np.flatnonzero(~np.isnat(times))
    examples = [(column.text_at(position), times[position].item().date()) for position in dated[-_EXAMPLES:]]
    if examples and (last := _PARTS.match(examples[-1][0])):
        if not math.isnan(offset := zone_offset((last["zone"] or "").lower())):
            now = now.astimezone(timezone(timedelta(seconds=offset)))
        own = _day_like(last["day"], examples, now.date()) + _clock_like(last, now)
        with suppress(InputError):
            if read_dates(column_of([*column.texts, own]), order)[-1].item().date() == now.date():
                return own
    return now.date().isoformat()


def _day_like(model: str, examples: list[tuple[str, date]], today: date) -> str:
    """Each piece of the model is taken for the part of a date that stands there in most of the examples."""
    seen = [(_PIECES.findall(text.lower()), day) for text, day in examples]
    pieces = _PIECES.findall(model)
    for place, piece in enumerate(pieces):
        ways = _words if piece.isalpha() else _numbers
        fits = [[[way.lower()] == found[place : place + 1] for way in ways(day)] for found, day in seen]
        if any(fits[-1]):
            best = np.argmax(np.sum(fits, axis=0) * fits[-1])
            pieces[place] = in_the_case_of(piece, list(ways(today))[best])
    return "".join(pieces)


def _numbers(day: date) -> Iterator[str]:
    yield from (f"{day:%Y}", f"{day:%d}", f"{day:%m}", str(day.day), str(day.month), f"{day:%y}", f"{day:%Y%m%d}")


def _words(day: date) -> Iterator[str]:
    from babel.dates import format_date

    yield {1: "st", 21: "st", 31: "st", 2: "nd", 22: "nd", 3: "rd", 23: "rd"}.get(day.day, "th")
    for language in LANGUAGES.split():
        for pattern in ("MMM", "MMMM", "EEE", "EEEE"):
            yield format_date(day, pattern, language).rstrip(".")


def _clock_like(model: re.Match[str], now: datetime) -> str:
    """All that follows the day in the model, set to this time."""
    if not model["clock"]:
        return ""
    hours = "%I" if model["half"] else "%H"
    clock = now.strftime(f"{hours}:%M:%S" if model["clock"].count(":") == 2 else f"{hours}:%M")
    rest = model.string[model.end("clock") :]
    if model["half"]:
        rest = rest.replace(model["half"], in_the_case_of(model["half"], "a" if now.hour < 12 else "p"), 1)
    return model.string[model.end("day") : model.start("clock")] + clock + rest
