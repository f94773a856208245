"""Matches the rows of two files by their ids, however each format spells them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.reading import arrays
from generator.reading.sheet import Column
from generator.reading.vocabulary import BLANK

NO_MATCH = -1
_BETWEEN_COLUMNS = "\x1f"
_LOST_DIGITS = r"^\d(?:[.,]\d+)?[eE]\+\d\d$"


class Match(NamedTuple):
    """Rows with the same id have the same code, on both sides."""

    # NO_MATCH where a row has no id.
    own: NDArray[np.int32]
    # NO_MATCH where a row has no id, or one that the first side lacks.
    other: NDArray[np.int32]
    other_has_id: NDArray[np.bool_]
    # How many of the other side's rows matched only once letter case and leading zeros were set aside.
    respelled: int


def match(own: Sequence[Column], other: Sequence[Column]) -> Match:
    """Ids are compared as written. Only those left over on both sides are compared loosely, so 007 can meet 7."""
    own_texts, other_texts = [_ids(column) for column in own], [_ids(column) for column in other]
    own_has_id, other_has_id = _have_ids(own_texts), _have_ids(other_texts)
    # One pass numbers both sides. Codes go by first appearance, so the first side's come first.
    codes = _codes([_joined(own_texts), _joined(other_texts)])
    own_codes = np.where(own_has_id, codes[: len(own_has_id)], NO_MATCH)
    other_codes, known = codes[len(own_has_id) :], int(codes[: len(own_has_id)].max(initial=NO_MATCH)) + 1
    strays = np.flatnonzero(other_has_id & (other_codes >= known))
    other_codes = np.where(other_has_id & (other_codes < known), other_codes, NO_MATCH)
    if len(strays):
        is_met = np.zeros(known + 1, bool)
        is_met[other_codes] = is_met[NO_MATCH] = True
        waiting = np.flatnonzero(~is_met[own_codes])
        loose = _codes([_loose(own_texts, waiting), _loose(other_texts, strays)])
        of_waiting, of_strays = loose[: len(waiting)], loose[len(waiting) :]
        code_of = np.full(len(loose), NO_MATCH, np.int32)
        code_of[of_waiting] = own_codes[waiting]
        if (rivals := np.intersect1d(of_waiting[code_of[of_waiting] != own_codes[waiting]], of_strays)).size:
            doubtful = np.zeros(len(own_codes), bool)
            doubtful[waiting[of_waiting == rivals[0]]] = True
            what = f"are different ids, and one id in {other[0].file} could mean either"
            raise own[0].fault(doubtful, what, "Save the ids as text, spelled the same in both files.")
        other_codes[strays] = code_of[of_strays]
    return Match(own_codes, other_codes, other_has_id, int(np.count_nonzero(other_codes[strays] != NO_MATCH)))


def _ids(column: Column) -> Any:
    """A program that holds ids as numbers writes 7 as 7.0, and rounds the long ones."""
    texts = column.as_texts()
    if _any_holds(texts, "+") and (lost := arrays.matching(texts, _LOST_DIGITS)).any():
        raise column.fault(lost, "is an id that has lost its last digits", "Export the ids again, as text.")
    return pc.replace_substring_regex(texts, r"^(-?\d+)[.,]0{1,2}$", r"\1") if _any_ends_as_a_float(texts) else texts


def _any_holds(texts: Any, part: str) -> bool:
    return bool(pc.any(pc.match_substring(texts, part)).as_py())


def _any_ends_as_a_float(texts: Any) -> bool:
    return any(pc.any(pc.ends_with(texts, end)).as_py() for end in (".0", ",0", ".00", ",00"))


def _have_ids(columns: list[Any]) -> NDArray[np.bool_]:
    return np.asarray(~np.any([arrays.among(texts, BLANK) for texts in columns], axis=0))


def _joined(columns: list[Any]) -> Any:
    return columns[0] if len(columns) == 1 else pc.binary_join_element_wise(*columns, arrays.scalar(_BETWEEN_COLUMNS))


def _loose(columns: list[Any], rows: NDArray[np.intp]) -> Any:
    loose = []
    for texts in (arrays.take(texts, rows) for texts in columns):
        # A day that was stored as a time.
        days = pc.replace_substring_regex(texts, r"[ T]00:00(:00(\.0+)?)?Z?$", "") if _any_holds(texts, ":") else texts
        loose.append(pc.utf8_ltrim(pc.utf8_lower(days), "0"))
    return _joined(loose)


def _codes(sides: list[Any]) -> NDArray[np.int32]:
    texts = pa.chunked_array([chunk for side in sides for chunk in side.chunks], pa.string())
    chunks = pc.dictionary_encode(texts).chunks
    return arrays.to_numpy(pa.chunked_array([chunk.indices for chunk in chunks], pa.int32()), np.int32)
