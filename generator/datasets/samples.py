"""A look at a few of a column's cells: enough to tell which roles it could have."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.cases import Flags, Floats
from generator.datasets import headers
from generator.errors import InputError
from generator.reading.labels import Labels, read_labels
from generator.reading.numbers import try_numbers
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import NO, PENDING, YES

_ROWS = 500
_FEW_LABELS = 12


@dataclass(frozen=True, eq=False)
class Sample:
    whole: Column
    part: Column

    @property
    def name(self) -> str:
        return self.whole.name

    @cached_property
    def labels(self) -> Labels:
        return read_labels(self.part)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(self.labels.keys) - PENDING

    @cached_property
    def filled(self) -> Flags:
        return ~self.labels.among(PENDING)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell is no number. Percentages come as shares."""
        try:
            found = try_numbers(self.part, None)
        except InputError:
            return np.full(len(self.filled), np.nan)
        values = np.where(found.percent, found.values / 100, found.values)
        is_in_per_cent = headers.names_a_probability(self.name) and 1 < np.nanmax(values, initial=0) <= 100
        return values / 100 if is_in_per_cent else values

    def mostly(self, keys: frozenset[str]) -> bool:
        """Whether most cells hold one of these labels, and few other labels occur."""
        shared = self.keys & keys
        has_few_others = len(self.keys) - len(shared) <= max(2, len(shared))
        return has_few_others and bool(self.labels.among(shared).sum() > self.filled.sum() / 2)

    @cached_property
    def holds_answers(self) -> bool:
        is_count = {"0", "1", "2"} <= self.keys
        is_marked = self.keys in ({"1", "-1"}, {"x"}) or (len(self.keys) == 2 and bool(self.keys & {"✓", "✔"}))
        return is_marked or (self.mostly(YES | NO) and not is_count)

    @cached_property
    def holds_numbers(self) -> bool:
        if self.holds_answers or not any(character.isdigit() for key in self.keys for character in key):
            return False
        return bool(np.count_nonzero(~np.isnan(self.numbers)) > np.count_nonzero(self.filled) / 2)

    @cached_property
    def holds_chances(self) -> bool:
        return self.holds_numbers and bool(np.nanmin(self.numbers) >= 0 and np.nanmax(self.numbers) <= 1)

    @property
    def holds_few_labels(self) -> bool:
        return len(self.keys) <= min(_FEW_LABELS, max(3, int(self.filled.sum()) // 2))

    @property
    def is_constant(self) -> bool:
        return len(self.part.texts) == 1 and len(self.filled) > 2

    def shares_labels_with(self, other: "Sample") -> bool:
        return self.mostly(other.keys) or (other.mostly(self.keys) and self.holds_few_labels)

    def follows(self, other: "Sample") -> bool:
        """Whether this column's two labels could have been made from the other's, by a threshold or a copy."""
        both = self.filled & other.filled
        codes = self.labels.codes[both]
        values = (other.numbers if other.holds_numbers else other.labels.codes)[both]
        if len(sides := [values[codes == code] for code in np.unique(codes)]) != 2:
            return False
        return bool(sides[0].max() < sides[1].min() or sides[1].max() < sides[0].min())

    def completes(self, other: "Sample") -> bool:
        """Whether the two are the chance of yes and the chance of no."""
        if not (self.holds_chances and other.holds_chances):
            return False
        return bool(np.nanmax(np.abs(self.numbers + other.numbers - 1), initial=0) <= 0.011)


def samples(sheet: Sheet) -> list[Sample]:
    """One for each named column. The rows are spread over the file, which may be sorted by its outcome."""
    picked = np.zeros(len(sheet), bool)
    picked[np.linspace(0, len(sheet) - 1, min(len(sheet), _ROWS)).astype(np.intp)] = True
    named, few = [index for index, header in enumerate(sheet.headers) if header], sheet.keep(picked)
    # A rare label may be in none of those rows, so a column that looks constant adds its first other cell.
    if constant := [index for index in named if len(sheet) > _ROWS and len(few.columns[index].texts) == 1]:
        for codes, _ in (sheet.columns[index].distinct for index in constant):
            picked[np.argmax(codes != codes[0])] = True
        few = sheet.keep(picked)
    return [Sample(sheet.columns[index], few.columns[index].head(len(few))) for index in named]
