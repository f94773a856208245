"""How the engine tells groups apart, and which rows choose a threshold and which are scored."""

from dataclasses import dataclass, replace

import narwhals as nw
import numpy as np

from generator.cases import CHOOSING, NEITHER, SCORED, CutBy
from generator.counting.frames import CASES, ROW, Frame, among
from generator.counting.needs import Config
from generator.counting.progress import show_progress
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


def with_lots(frame: Frame) -> Frame:
    return frame.with_hash(_DRAW, nw.col(ROW))


def by_lot(share: float | nw.Expr) -> nw.Expr:
    """Of a frame with lots."""
    return nw.col(_DRAW) % _LOTS < share * _LOTS


def cut_of(survey: Survey, group: str, config: Config) -> Cut:
    frame = with_lots(survey.frame)
    if not group:
        return _by_time(frame, survey, config) or Cut(frame, "chance", nw.col(_DRAW) % 2)
    cut = _by_group(_with_groups(frame, group), survey.dataset.cases.size)
    if not config.test_from or (dated := _by_time(cut.frame, survey, config)) is None:
        return cut
    # A group with rows in the test period loses its earlier rows.
    later = cut.frame.where(dated.half == SCORED).rows.select(GROUP).unique().with_columns(goes_on=nw.lit(True))
    frame = replace(cut.frame, rows=cut.frame.rows.join(later, on=GROUP, how="left"))
    half = nw.when((dated.half == CHOOSING) & ~nw.col("goes_on").is_null()).then(NEITHER).otherwise(dated.half)
    return replace(cut, frame=frame, by="time", half=half, start=dated.start)


def _with_groups(frame: Frame, group: str) -> Frame:
    ids = frame.column(group)
    if not frame.kind(group).is_numeric():
        ids = ids.cast(nw.String).str.strip_chars().str.to_lowercase()
        ids = nw.when(ids != "").then(ids)
    frame = frame.with_columns({"id": ids}).with_hash(GROUP, nw.col("id"))
    # A row without an id stands alone.
    return frame.with_columns({GROUP: nw.when(nw.col("id").is_null()).then(nw.col(_DRAW)).otherwise(nw.col(GROUP))})


def _by_group(frame: Frame, size: int) -> Cut:
    show_progress(f"{frame.name}: counting groups")
    code, sizes = nw.col(GROUP), frame.rows.group_by(GROUP).agg(nw.len().cast(nw.Float64).alias(CASES))
    totals = sizes.select(groups=nw.len(), squares=(nw.col(CASES) * nw.col(CASES)).sum())
    (found,) = frame.fetch(totals, 1).to_pylist()
    if found["groups"] > BUNDLES:
        return Cut(frame, "group", code % 2, code % BUNDLES, found["groups"], found["squares"] / size)
    # Chance might put all of a few groups on one side, so they are dealt out in turn.
    largest_first = frame.fetch(sizes.sort(CASES, GROUP, descending=True), BUNDLES)[GROUP].to_pylist()
    return Cut(frame, "group", nw.when(among(code, largest_first[1::2])).then(SCORED).otherwise(CHOOSING), code)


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
