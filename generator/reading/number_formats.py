"""The ways to write a number: its sign, its unit, and the marks between its digits."""

import re
from typing import NamedTuple

_OUTLINE = re.compile(
    r"'?(?P<before>\D{0,12}?)"
    r"(?P<digits>[0-9]{1,3}(?:[\s.,'’][0-9]{2,3})+(?:[.,][0-9]+)?"
    r"|(?:[0-9]+(?:[.,][0-9]*)??|(?<![^\W\d])[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"(?P<after>\D{0,12})"
)
# A code needs a space beside it, unless it is a very common one: TOP10 is not ten Tongan pa'anga.
_UNIT = re.compile(
    r"%|[A-Z]{0,2}\$|[£¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|(?:kr|руб|грн|Rs)\.?|zł|Kč|[A-Z]{3}(?=\s)|(?<=\s)[A-Z]{3}"
)
# What is left around the digits once the unit is gone. Accounts write a negative as (5) or 5-; 5,- is a round price.
_SIGNS = {"5": 1, "+5": 1, "5.": 1, "5,-": 1, "5.-": 1, "-5": -1, "-5.": -1, "(5)": -1, "5-": -1}


class NumberFormat(NamedTuple):
    sign: int
    # %, a currency's symbol, or nothing.
    unit: str
    # Where the digits stand in the text.
    start: int
    stop: int
    # Each decimal mark with which the digits are a proper number, and what then parts the thousands.
    thousands: dict[str, str]

    @property
    def currency(self) -> str:
        return "" if self.unit == "%" else self.unit

    @property
    def is_doubtful(self) -> bool:
        """As 1,250 is, where 1 250 and 1250 are not."""
        return len(self.thousands) == 2 and len(set(self.thousands.values())) == 2


def number_format(text: str) -> NumberFormat | None:
    """None if the text is no number."""
    parts = _OUTLINE.fullmatch(text)
    if parts is None:
        return None
    around = f"{parts['before']}5{parts['after']}".replace("−", "-")
    units = _UNIT.findall(around)
    sign = _SIGNS.get("".join(_UNIT.sub("", around).split()))
    if sign is None:
        return None
    symbols = {_symbol(unit) for unit in units} or {""}
    thousands = {mark: between for mark in ".," if (between := _thousands(parts["digits"], mark)) is not None}
    if len(symbols) > 1 or (unit := symbols.pop()) is None or not thousands:
        return None
    return NumberFormat(sign, unit, *parts.span("digits"), thousands)


def _symbol(unit: str) -> str | None:
    """USD and $ are one currency. None for three letters that name none."""
    if not re.fullmatch("[A-Z]{3}", unit):
        return unit.removeprefix("US").rstrip(".")
    from babel.numbers import get_currency_symbol, is_currency

    return get_currency_symbol(unit, "en_US") if is_currency(unit) else None


def _thousands(digits: str, decimal: str) -> str | None:
    """What parts the thousands, given this decimal mark: "" if nothing does, None if they are not properly parted."""
    whole, _, fraction = re.sub("[eE].*", "", digits).partition(decimal)
    marks = set(re.findall(r"\D", whole))
    if len(marks) > 1 or re.search(r"\D", fraction):
        return None
    if not marks:
        return ""
    mark = marks.pop()
    return mark if _is_grouped(whole.replace(mark, ",")) else None


def _is_grouped(whole: str) -> bool:
    # With one mark it could be a plain decimal, which must not wait for Babel.
    if whole.count(",") == 1:
        return bool(re.fullmatch(r"[1-9]\d{0,2},\d{3}", whole))
    from babel.numbers import NumberFormatError, parse_decimal

    # India writes 12,34,567.
    for locale in ("en_US", "en_IN"):
        try:
            parse_decimal(whole, locale, strict=True)
        except (NumberFormatError, ArithmeticError):
            continue
        return True
    return False
