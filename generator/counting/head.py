"""The rows that the columns' roles are told from: the first ones, and later ones for a column that starts late."""

import narwhals as nw
import pyarrow as pa

from generator.counting.frames import Frame, among
from generator.counting.needs import Config
from generator.counting.progress import show_progress
from generator.datasets import headers
from generator.datasets.roles import named_columns
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import PENDING, fold

LATER_ROWS = 1_000
_MOST_BLANK_SPELLINGS = 5


def untold(head: Sheet, config: Config) -> list[str]:
    """The columns that may have a role, but do not show what they hold in these rows."""
    named = {place: role for role, name in named_columns(config) for place in head.matches(name)}
    if config.against:
        named |= dict.fromkeys(head.matches(config.against), "predicted")

    def may_predict(place: int, column: Column) -> bool:
        if config.predicted or place in named:
            return named.get(place) == "predicted"
        is_called_so = headers.has(column.name, headers.PREDICTION, headers.MAYBE_PREDICTION)
        return is_called_so or pa.types.is_floating(column.cells.type)

    def is_untold(place: int, column: Column) -> bool:
        if column.cells.type.num_fields or len(column.distinct[1]) > _MOST_BLANK_SPELLINGS:
            return False
        values = set(map(fold, column.texts)) - PENDING
        if may_predict(place, column):
            # Scores that are sorted may start with a long run of 0 or 1, like answers.
            return values in (set(), {"0"}, {"1"})
        return not values and (place in named or headers.has(column.name, headers.TIME, headers.OUTCOME))

    return [column.name for place, column in enumerate(head.columns) if column.name and is_untold(place, column)]


def with_later_rows(frame: Frame, first: pa.Table, config: Config) -> Sheet:
    """`first` holds the frame's first rows."""
    while names := untold(frame.as_sheet(first), config):
        show_progress(f"{frame.name}: looking for the values of {names[0]}")
        seen = {name: first[frame.id_of(name)].unique().to_pylist() for name in names}
        # NaN is null in a frame's columns, and is not equal to itself.
        known = (among(frame.column(name), [None, *(each for each in seen[name] if each == each)]) for name in names)
        later = frame.where(~nw.all_horizontal(*known, ignore_nulls=True)).first(LATER_ROWS)
        if not len(later):
            break
        first = pa.concat_tables([first, later])
    return frame.as_sheet(first)
