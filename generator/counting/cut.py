"""How the engine tells groups apart, and which rows choose a threshold and which are scored."""

from dataclasses import dataclass

import narwhals as nw
import numpy as np

from generator.cases import CHOOSING, NEITHER, SCORED, CutBy
from generator.counting.frames import CASES, ROW, Frame, Uncountable, show_progress
from generator.counting.needs import Config
from generator.counting.survey import Survey
from generator.errors import InputError
from generator.reading.dates import read_date
from generator.splits import moment_at

GROUP, _DRAW = "group", "draw"
# More groups are dealt into this many bundles. The spread among bundles gives the ranges, as that among groups would.
BUNDLES = 40
# Odd, so that a row's lot says nothing of its half.
_LOTS = 999_999_937


@dataclass(frozen=True)
class Cut:
    # With the columns that `half` and `group` need.
    frame: Frame
    by: CutBy
    half: nw.Expr
    group: nw.Expr | None = None
    # Only where they are bundled.
    groups: int | None = None
    group_size: float | None = None
    # Of a cut by time: the first day that is scored.
    start: np.datetime64 | None = None


def by_lot(share: float) -> nw.Expr:
    return nw.col(_DRAW) % _LOTS < share * _LOTS


def cut_of(survey: Survey, group: str, config: Config) -> Cut:
    frame = survey.frame.with_hash(_DRAW, nw.col(ROW))
    if not group and (by_time := _by_time(frame, survey, config)):
        return by_time
    if not group:
        return Cut(frame, "chance", nw.col(_DRAW) % 2)
    if config.test_from:
        fix = "Keep only the rows from that day on with `where`, and fix the threshold."
        raise Uncountable(frame.name, "`test_from` together with a `group`", fix)
    ids = frame.column(group)
    if not frame.kind(group).is_numeric():
        ids = ids.cast(nw.String).str.strip_chars().str.to_lowercase()
        ids = nw.when(ids != "").then(ids)
    frame = frame.with_hash(GROUP, ids)
    # A row without an id stands alone.
    code = nw.when(ids.is_null()).then(nw.col(_DRAW)).otherwise(nw.col(GROUP))
    show_progress(f"{frame.name}: counting groups")
    sizes = frame.rows.select(code.alias(GROUP)).group_by(GROUP).agg(nw.len().cast(nw.Float64).alias(CASES))
    totals = sizes.select(groups=nw.len(), squares=(nw.col(CASES) * nw.col(CASES)).sum())
    ((groups, squares),) = (row.values() for row in frame.fetch(totals, 1).to_pylist())
    if groups <= BUNDLES:
        return Cut(frame, "group", code % 2, code)
    return Cut(frame, "group", code % 2, code % BUNDLES, groups, squares / survey.dataset.cases.size)


def _by_time(frame: Frame, survey: Survey, config: Config) -> Cut | None:
    cases, name = survey.dataset.cases, str(survey.dataset.columns.get("time", ""))
    if config.test_from and not name:
        raise InputError(f"{frame.name}: test_from needs dates. Name their column with `time` (--time).")
    moment = read_date(config.test_from, "test_from", config.date_order) if config.test_from else moment_at(cases, 0.5)
    if moment is None:
        return None
    days = {raw: time for raw, time in survey.meanings(name).items() if not np.isnat(time)}
    if not (later := [raw for raw, time in days.items() if time >= moment]):
        raise InputError(f"test_from: no row with an outcome is dated {config.test_from} or later. Move it earlier.")
    assert cases.time is not None
    if not config.test_from and cases.size_of(cases.time < moment) < cases.size / 4:
        return None
    day = frame.day(name)
    half = nw.when(day >= nw.lit(min(later))).then(SCORED).otherwise(CHOOSING)
    # Text that is no date, such as NA, sorts outside the dates.
    half = nw.when(day.is_between(nw.lit(min(days)), nw.lit(max(days)))).then(half).otherwise(NEITHER)
    return Cut(frame, "time", half, start=moment)
