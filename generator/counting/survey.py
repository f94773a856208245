"""The first pass: which rows count, and what their cells mean.

The engine only groups by the raw values. The usual readers then take each combination as a row with a count, so
spellings, pending rows and filters are understood exactly as in a small file.
"""

import re
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from generator.config.prices import Cost
from generator.config.schema import LogConfig
from generator.counting.frames import CASES, Frame, Uncountable, among
from generator.counting.needs import Config, Kind, Needs
from generator.datasets import classes, log
from generator.datasets.dataset import Dataset
from generator.errors import InputError, quoted
from generator.reading import arrays
from generator.reading.filters import Condition, filtered
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import NO_NUMBER, fold

_COUNT = "rows in the cell"
_ISO_DAY = re.compile(r"\d{4}(-\d\d){0,2}")
# The years 1 and 9999, in days since 1970.
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896


@dataclass(frozen=True)
class Survey:
    # Only the rows that count.
    frame: Frame
    # Their cells, and the dataset that has a case for each. Its scores are stand-ins.
    cells: pa.Table
    dataset: Dataset

    def meanings(self, name: str) -> dict[Any, Any]:
        """What each raw value of the outcome, of an answer or of the day was read as."""
        cases, columns = self.dataset.cases, self.dataset.columns
        read = cases.time if name == columns.get("time") else cases.predictions.get(name, cases.actual)
        assert read is not None
        raw = self.cells[_key(self.frame, name)]
        firsts = np.unique(arrays.encoded(raw)[0], return_index=True)[1]
        return dict(zip(arrays.take(raw, firsts).to_pylist(), read[firsts], strict=True))

    def read(self, name: str, raw: Any) -> NDArray[Any]:
        meanings = self.meanings(name)
        places = pc.index_in(raw, pa.array(meanings, raw.type))
        if places.null_count:
            raise changed(self.frame)
        return np.array(list(meanings.values())).take(arrays.to_numpy(places, np.int32))

    def extent(self, name: str) -> tuple[float, float]:
        key = _key(self.frame, name)
        return pc.min(self.cells[f"min_{key}"]).as_py() or 0.0, pc.max(self.cells[f"max_{key}"]).as_py() or 0.0

    def blanks(self, name: str) -> NDArray[np.bool_]:
        """Of each cell, whether this amount is blank in it."""
        return arrays.to_numpy(self.cells[f"blank_{_key(self.frame, name)}"], np.bool_)

    def outcome_is(self, value: Any) -> nw.Expr:
        name = str(self.dataset.columns["actual"])
        return among(self.frame.column(name), (raw for raw, read in self.meanings(name).items() if read == value))


def changed(frame: Frame) -> InputError:
    return InputError(
        f"{frame.name}: the rows, or their order, changed while they were being counted. "
        "Save them to files first, or wait until the files are written."
    )


def _key(frame: Frame, name: str) -> str:
    return f"of_{frame.id_of(name)}"


def survey_of(frame: Frame, needs: Needs, config: Config) -> Survey:
    roles, numbers = needs.roles, [*needs.scores, *needs.amounts]
    for name in (name for name, kind in needs.kinds.items() if kind == "number"):
        if not frame.kind(name).is_numeric():
            raise Uncountable(frame.name, f"reading numbers from the text in {quoted(name)}", "Cast it to a number.")
    keys = {_key(frame, name): frame.column(name) for name in needs.labels}
    keys |= {f"blank_{_key(frame, name)}": frame.column(name).is_null() for name in numbers}
    keys |= {f"where_{place}": _filter_key(frame, *each) for place, each in enumerate(needs.conditions)}
    days = [f"where_{place}" for place, (_, kind) in enumerate(needs.conditions) if kind == "day"]
    if roles.time:
        keys[_key(frame, roles.time)] = frame.day(roles.time)
        days.append(_key(frame, roles.time))
    extents = {
        f"{how}_{_key(frame, name)}": (how, frame.number(name))
        for name in (*numbers, *needs.measures)
        for how in ("min", "max")
    }
    for place, (condition, kind) in enumerate(needs.conditions):
        if kind == "number":
            # The value that comes nearest to meeting the condition stands for its cell.
            extents[f"value_{place}"] = ("max" if ">" in condition.sign else "min", frame.number(condition.name))
    cells = frame.count("outcomes and days", keys, **extents)
    for key in days:
        _refuse_other_dates(frame, cells[key])
    dataset = _read(frame, cells, needs, config)
    kept = arrays.take(cells, dataset.row_numbers - 1)
    # Every reason to leave a row out lies in one column, so the rows that count are told column by column.
    conditions = [_only(keys[key], kept[key], cells[key], key in days) for key in keys]
    if wanted := [each for each in conditions if each is not None]:
        frame = frame.where(reduce(and_, wanted))
    return Survey(frame, kept, dataset)


def _filter_key(frame: Frame, condition: Condition, kind: Kind) -> nw.Expr:
    """Rows that share this key are judged alike by the condition."""
    if kind != "number":
        return frame.day(condition.name) if kind == "day" else frame.column(condition.name)
    values, limit = frame.number(condition.name), float(condition.value.rstrip("%"))
    return (values > limit).cast(nw.Int32) - (values < limit).cast(nw.Int32)


def _refuse_other_dates(frame: Frame, days: Any) -> None:
    """Days are compared in the engine, which only works for text that starts with the year."""
    if pa.types.is_date32(days.type):
        ends = pc.min_max(days.cast(pa.int32())).as_py().values()
        if not all(_FIRST_DAY <= (end or 0) <= _LAST_DAY for end in ends):
            raise InputError(f"{frame.name}: a date is infinite, or past the year 9999. Put null in its place.")
    texts = pc.unique(days).drop_null().to_pylist() if pa.types.is_string(days.type) else []
    if other := [text for text in texts if fold(text) not in NO_NUMBER and not _ISO_DAY.fullmatch(text)]:
        raise Uncountable(frame.name, f"reading a date such as {quoted(other[0])}", "Cast its column to a date.")


def _read(frame: Frame, cells: pa.Table, needs: Needs, config: Config) -> Dataset:
    roles, found = needs.roles, frame.ledger
    columns = {name: cells[_key(frame, name)] for name in (*needs.labels, *filter(None, [roles.time]))}
    for name in needs.scores:
        columns[name] = pc.if_else(cells[f"blank_{_key(frame, name)}"], "", "50%")
    weights = arrays.to_numpy(cells[CASES].cast(pa.int64()), np.int64)
    sheet = frame.sheet_of_cells(columns | {_COUNT: cells[CASES]}, weights)
    ledger = replace(found, read=int(weights.sum()) + found.left_out.total(), assumed=[], is_numbered=False)
    sheet = replace(sheet, ledger=ledger)
    for place, (condition, kind) in enumerate(needs.conditions):
        values = cells[f"value_{place}" if kind == "number" else f"where_{place}"]
        alone = replace(sheet, headers=[condition.name], cells=[values])
        sheet = sheet.keep(np.isin(sheet.rows, filtered(alone, [condition.text], None, config.date_order).rows))
    keys: dict[str, Any] = {"count": _COUNT, "group": None, "slices": [], "show": [], "test_from": None}
    if isinstance(config, LogConfig):
        keys |= {"cost": Cost(), "threshold": None, "scores_mean": _directions(needs, config)}
    return load_with_roles(sheet, needs, config, keys)


def _directions(needs: Needs, config: LogConfig) -> Any:
    """A stand-in for a score has no direction to doubt. Answers keep what the config says of them."""
    if not needs.scores:
        return config.scores_mean
    stated = config.scores_mean if isinstance(config.scores_mean, dict) else {}
    return stated | dict.fromkeys(needs.scores, "event")


def load_with_roles(sheet: Sheet, needs: Needs, config: Config, keys: dict[str, Any]) -> Dataset:
    roles = needs.roles
    named = {"actual": roles.actual, "predicted": list(roles.predicted), "time": roles.time or None}
    config = config.model_copy(update=named | keys)
    return log.load(sheet, config) if isinstance(config, LogConfig) else classes.load(sheet, config)


def _only(key: nw.Expr, kept: Any, every: Any, is_day: bool) -> nw.Expr | None:
    wanted, present = (set(pc.unique(each).to_pylist()) for each in (kept, every))
    if wanted == present:
        return None
    if not is_day or not (days := wanted - {None}):
        return among(key, wanted) if len(wanted) < len(present) / 2 else ~among(key, present - wanted)
    first, last = min(days), max(days)
    gaps = [day for day in present - wanted - {None} if first < day < last]
    return key.is_between(nw.lit(first), nw.lit(last)).fill_null(None in wanted) & ~among(key, gaps)
