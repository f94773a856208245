"""Measures as people type them, such as "45 min" and 1:15, turned into plain numbers."""

import re

from generator.errors import InputError, listed, quoted
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import NO_NUMBER, PENDING, fold

_MEASURE = re.compile(r"(?P<number>-?\d+(?:[.,]\d+)?) ?(?P<unit>[^\W\d_]*)\.?|(?P<whole>\d+):(?P<sixtieths>[0-5]\d)")
_CLOCK = "h:mm"


def without_units(sheet: Sheet) -> tuple[Sheet, dict[str, set[str]]]:
    """Also gives the units that each changed column had."""
    units = {}
    for column in sheet.other_than([]):
        if _units_in(column.head()) and (found := _units_in(column)):
            sheet = sheet.with_column(column.name, column.recoded([_plain(text) for text in column.texts]))
            units[column.name] = found
    return sheet, units


def check_one_unit(sheet: Sheet, units: dict[str, set[str]], names: list[str]) -> None:
    """A word and its short forms, such as minutes, mins and min, are one unit."""
    found = sorted({unit for name in names for unit in units.get(sheet.column(name).name, ())}, key=len)
    words = [unit for unit in found if unit != _CLOCK]
    fits_a_clock = _CLOCK not in found or all("minutes".startswith(unit.removesuffix("s") or "s") for unit in words)
    if not fits_a_clock or not all(unit.startswith(words[0].removesuffix("s") or "s") for unit in words):
        raise InputError(f"{sheet.file}: {listed(names)} mix the units {listed(found)}. Write every number in one.")
    if _CLOCK in found:
        sheet.ledger.assume(f"A value such as {quoted('1:15')} was read as 75.")


def _units_in(column: Column) -> set[str]:
    """Empty unless every cell is a measure or a blank."""
    parts = [_MEASURE.fullmatch(text) for text in column.texts if fold(text) not in PENDING | NO_NUMBER]
    if not all(parts):
        return set()
    return {_CLOCK if part["whole"] else part["unit"].lower() for part in parts if part} - {""}


def _plain(text: str) -> str:
    if (part := _MEASURE.fullmatch(text)) is None:
        return text
    return part["number"] or str(60 * int(part["whole"]) + int(part["sixtieths"]))
