"""What a column to slice by holds: names, or a measure that is to be cut into bands."""

import re
from dataclasses import dataclass, field

import numpy as np

from generator.cases import Codes, Flags, Floats
from generator.datasets.headers import names_an_id
from generator.errors import quoted
from generator.reading import arrays
from generator.reading.labels import read_labels
from generator.reading.numbers import try_numbers
from generator.reading.sheet import Column
from generator.reading.vocabulary import header_words

# Up to this many numbers are codes if they repeat, as a class of 1, 2 or 3 does; a handful always are.
_MOST_CODES, _HANDFUL = 20, 5
# Among numbers there may be a few other texts, such as a blank or "unknown".
_MOST_STRAYS = 4
_CODE_HEADER = re.compile(
    r"(.* )?(no|nr|key|ref|code|zip|zipcode|postcode|plz|fips|sku|version|label|class|category|cluster|segment|type"
    r"|store|shop|branch|site|region|district|ward|department|dept|team|agent|clinic|hospital|school|station|route"
    r"|product|item|vendor|supplier|merchant|customer|user|machine|batch)( number| num)?"
)


@dataclass(frozen=True)
class SliceColumn:
    """Each row's code counts through `numbers`, which rise, and then on through `names`."""

    codes: Codes
    names: list[str]
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    # A currency's sign, % or nothing.
    unit: str = ""

    @property
    def blank(self) -> Flags:
        is_blank = np.array([not name for name in self.names], bool)
        return np.concatenate([np.zeros(len(self.numbers), bool), is_blank])[self.codes]


def read_slice(column: Column, decimal: str | None, separator: str | None, is_hidden: bool) -> SliceColumn:
    """A column of hidden amounts is a measure however few its values, since their names would publish them."""
    if (is_hidden or not _holds_names(column)) and (measure := _as_measure(column, decimal, separator)):
        if not is_hidden:
            column.ledger.assume(f"{quoted(column.name)} was cut into bands. For codes, end the header in “id”.")
        return measure
    labels = read_labels(column)
    return SliceColumn(labels.codes, labels.names)


def _holds_names(column: Column) -> bool:
    codes, texts = column.distinct
    return bool(
        len(texts) <= min(_MOST_CODES, max(_HANDFUL, len(codes) / 2))
        or names_an_id(column.name)
        or _CODE_HEADER.fullmatch(" ".join(header_words(column.name)))
        or arrays.matching(texts, r"^0\d+$").any()
        or np.count_nonzero(arrays.matching(texts, r"^\D+$")) > _MOST_STRAYS
    )


def _as_measure(column: Column, decimal: str | None, separator: str | None) -> SliceColumn | None:
    found = try_numbers(column, decimal, separator)
    is_stray = np.isnan(found.values)
    strays = np.unique(column.distinct[0][is_stray])
    if is_stray.all() or len(np.unique(column.distinct[0][found.unreadable])) > _MOST_STRAYS:
        return None
    texts = arrays.take(column.distinct[1], strays).to_pylist()
    names = sorted(set(texts))
    codes = np.empty(len(is_stray), np.int32)
    numbers, codes[~is_stray] = np.unique(found.values[~is_stray], return_inverse=True)
    stray_codes = np.array([len(numbers) + names.index(text) for text in texts], np.int32)
    codes[is_stray] = stray_codes[np.searchsorted(strays, column.distinct[0][is_stray])]
    return SliceColumn(codes, names, numbers, "%" if found.percent.any() else "".join(found.currencies[:1]))
