"""Whole rows from all over a log, through the usual readers. They settle each score's scale and direction, find a
group, and show files that overlap. The first rows would not do: a log may be sorted by its score."""

from dataclasses import replace

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from generator.config.schema import LogConfig
from generator.counting.cut import by_lot, with_lots
from generator.counting.frames import ROW, Frame
from generator.counting.needs import Config, Needs
from generator.counting.progress import show_progress
from generator.counting.survey import Survey, load_with_roles
from generator.datasets.dataset import Dataset
from generator.reading import arrays

# About this many rows of the usual outcome are drawn, and as many of the others.
_OF_EACH, _MOST_SHARING_AN_ID = 3_000, 30_000


def sample_of(survey: Survey, needs: Needs, config: Config) -> Dataset:
    frame = survey.frame
    show_progress(f"{frame.name}: drawing a sample")
    drawn = _drawn(survey)
    # Asked for its first rows with no order, DuckDB would read on one core.
    rows = frame.fetch(drawn.rows.sort(ROW), 4 * _OF_EACH)
    parts = [rows, *(frame.where(odd).first(10) for odd in _odd_rows(survey, rows, needs, config))]
    parts += [_sharing_an_id(frame, drawn, name) for name in needs.ids]
    rows = pa.concat_tables(part.select(rows.column_names) for part in parts)
    once = np.unique(arrays.to_numpy(rows[ROW].cast(pa.int64()), np.int64), return_index=True)[1]
    sheet = frame.as_sheet(arrays.take(rows, once))
    sheet.ledger.is_sample = True
    return load_with_roles(sheet, needs, config, {"test_from": None, "limit": None})


def _drawn(survey: Survey) -> Frame:
    cases = survey.dataset.cases
    sizes = np.bincount(cases.actual, cases.count)
    is_usual, usual = survey.outcome_is(sizes.argmax().item()), float(sizes.max())
    share = nw.when(is_usual).then(_OF_EACH / usual).otherwise(_OF_EACH / max(cases.size - usual, 1))
    lots = with_lots(survey.frame).where(by_lot(share))
    return replace(lots, rows=lots.rows.select(survey.frame.rows.collect_schema().names()))


def _sharing_an_id(frame: Frame, drawn: Frame, name: str) -> pa.Table:
    """Whether ids repeat shows only among all the rows that have them. If these are too many, whole ids are dropped."""
    column = frame.id_of(name)
    sharing = replace(frame, rows=frame.rows.join(drawn.rows.select(column), on=column, how="semi"))
    return sharing.with_hash("place", nw.col(column)).first(_MOST_SHARING_AN_ID, [nw.col("place")])


def _odd_rows(survey: Survey, sample: pa.Table, needs: Needs, config: Config) -> list[nw.Expr]:
    """Conditions for rows that the survey met, and that would change how a column is read or be refused."""
    frame, odd = survey.frame, []
    for name in (*needs.scores, *needs.amounts):
        (low, high), values = survey.extent(name), frame.number(name)
        seen = pc.min_max(sample[frame.id_of(name)].cast(pa.float64())).as_py()
        odd += [values < end for end in (0, -1e15) if low < end <= (seen["min"] or 0)]
        odd += [values > end for end in (1, 10, 100, 1e15) if high > end >= (seen["max"] or 0)]
    for mistake, outcome in (("miss", True), ("false_yes", False)) if isinstance(config, LogConfig) else ():
        assert isinstance(config, LogConfig)
        for name in config.cost.side(mistake).columns:
            if survey.blanks(name)[survey.dataset.cases.actual == outcome].any():
                odd.append(frame.column(name).is_null() & survey.outcome_is(outcome))
    return odd
