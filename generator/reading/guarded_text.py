"""Text with an apostrophe before it, which keeps a spreadsheet from converting it."""

import re
import unicodedata

from generator.reading.dates import is_date
from generator.reading.number_formats import number_format

# A formula, an error value, the apostrophe itself; anything with no letter, such as 1/2 or 007; a time; a truth value.
_NOT_TEXT = re.compile(r"(?i)[-=+@'].*|#\S+|[\W\d_]+|[\d:. ]+[ap]m?|true|false|wahr|falsch|vrai|faux")


def guarded(text: str) -> str:
    return f"'{text}" if _would_be_converted(text) else text


def as_typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _would_be_converted(cell[1:]) else cell


def _would_be_converted(text: str) -> bool:
    text = unicodedata.normalize("NFKC", text)
    # A spreadsheet adds this year to "3 March".
    return bool(_NOT_TEXT.fullmatch(text) or number_format(text) or is_date(text) or is_date(f"{text} 2024"))
