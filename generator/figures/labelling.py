"""Where direct labels go, which Vega-Lite leaves to us. Places are in pixels from the bottom left."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from generator.cases import Floats
from generator.evaluation.analyses.series import compressed
from generator.figures.chart import Axis, Chart, Point
from generator.wording.formats import shortened

_LINE_HEIGHT, _GAP, _WIDEST = 15, 4, 130
_SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)])


class Label(NamedTuple):
    """It is anchored at the end nearest its mark, so that it stays there when the theme shrinks the text."""

    x: float
    y: float
    text: str
    tone: str
    align: str


def with_room_for_labels(chart: Chart, width: int) -> Chart:
    if not chart.labels_at_ends:
        return chart
    needed = max(_width(_fitted(line.label)) for line in chart.lines) + _GAP
    span = (chart.x.high - chart.x.low) * width / max(width - needed, width / 3)
    return replace(chart, x=chart.x._replace(high=chart.x.low + span))


def place_labels(chart: Chart, width: int) -> list[Label]:
    room = np.array([width, chart.height], float)

    def pixels(points: Sequence[Point]) -> Floats:
        xs, ys = np.array(points, float).reshape(-1, 2).T
        return np.asarray(np.c_[along(chart.x, xs), along(chart.y, ys)] * room)

    if chart.labels_at_ends:
        return _at_ends(chart, pixels([line.points[-1] for line in chart.lines]))
    if not any(line.label for line in chart.lines) and not any(dot.label for dot in chart.dots):
        return []
    paths = [_traced(pixels(line.points), room) for line in chart.lines]
    return _beside_marks(chart, paths, pixels([(dot.x, dot.y) for dot in chart.dots]), room)


def along(axis: Axis, values: Floats) -> Floats:
    """From 0 at the axis' low end to 1 at its high end."""
    scales: dict[str, Callable[[Floats], Floats]] = {"linear": np.asarray, "log": np.log, "symlog": compressed}
    places = scales[axis.scale](np.concatenate([(axis.low, axis.high), values]))
    return np.asarray((places[2:] - places[0]) / (places[1] - places[0]))


def _at_ends(chart: Chart, ends: Floats) -> list[Label]:
    order = np.argsort(ends[:, 1], kind="stable")
    steps = np.arange(len(order)) * _LINE_HEIGHT
    # Pushed apart upwards and downwards in equal measure, then kept inside.
    wanted = ends[order, 1] - steps
    heights = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    heights = np.clip(heights, _LINE_HEIGHT / 2, chart.height - steps[-1]) + steps
    lines = [chart.lines[index] for index in order]
    return [
        Label(ends[0, 0] + _GAP, height, _fitted(line.label), line.tone, "left")
        for line, height in zip(lines, heights, strict=True)
    ]


def _beside_marks(chart: Chart, paths: list[Floats], dots: Floats, room: Floats) -> list[Label]:
    """Each label goes where it covers least, is far from other lines, and touches no other label."""
    ink = np.vstack([*paths, *[dots] * 4])
    wanted = [(dots[index : index + 1], dot.tone, dot.label, None) for index, dot in enumerate(chart.dots)]
    lines = [
        (path[:: len(path) // 16 + 1], line.tone, line.label, path)
        for path, line in zip(paths, chart.lines, strict=True)
    ]
    labels: list[Label] = []
    taken: list[tuple[Floats, Floats]] = []
    for anchors, tone, full_text, own in (*wanted, *lines):
        if not full_text or not len(anchors):
            continue
        text = _fitted(full_text)
        half = np.array([_width(text), _LINE_HEIGHT - 2]) / 2
        centres = (anchors[:, None] + _SIDES * (half + (_GAP if own is None else 1))).reshape(-1, 2)
        penalty = (
            np.maximum(np.abs(centres[:, :1] - ink[:, 0]) - half[0], np.abs(centres[:, 1:] - ink[:, 1]) - half[1]) < 0
        ).sum(1) * 1.0
        penalty += 1e6 * ((centres < half) | (centres > room - half + [_GAP, _GAP])).any(axis=1)
        if own is not None and (others := [path for path in paths if path is not own and len(path)]):
            apart = np.abs(anchors[:, None] - np.vstack(others)).max(axis=2).min(axis=1)
            penalty += np.repeat(12 / (2 + apart), len(_SIDES))
        for centre, size in taken:
            penalty += 1e6 * (np.abs(centres - centre) < half + size + 2).all(axis=1)
        if penalty[best := int(np.argmin(penalty))] < 1e6:
            side = int(_SIDES[best % len(_SIDES), 0])
            taken.append((centres[best], half))
            x, y = centres[best, 0] - side * half[0], centres[best, 1]
            labels.append(Label(x, y, text, tone, ("center", "left", "right")[side]))
    return labels


def _traced(path: Floats, room: Floats) -> Floats:
    """Points every few pixels along a line, where it lies within the chart."""
    path = np.clip(path, -room, 2 * room)
    travelled = np.cumulative_sum(np.abs(np.diff(path, axis=0)).max(axis=1), include_initial=True)
    steps = np.linspace(0, travelled[-1], 2 + min(int(travelled[-1] / 3), 400))
    points = np.column_stack([np.interp(steps, travelled, path[:, side]) for side in (0, 1)])
    return np.asarray(points[((points > -1) & (points < room + 1)).all(axis=1)])


def _fitted(text: str) -> str:
    # A control character makes the engine's text measurer abort.
    text = "".join(filter(str.isprintable, text[:40]))
    return next(short for most in range(40, 0, -1) if _width(short := shortened(text, most)) <= _WIDEST)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter in "MW" for letter in text)
    return 7 * len(text) + 4 * wide + sum(letter.isupper() or not letter.isascii() for letter in text)
