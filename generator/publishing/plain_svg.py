"""A chart of lines and dots over labelled periods, drawn here. The engine is too slow for one on each entity's page."""

import math

import numpy as np
from markupsafe import Markup

from generator.figures.chart import Axis, Chart, Point
from generator.figures.drawing import COMPRESSED_TICKS, MARGIN, PLOT_WIDTH, WIDTH
from generator.figures.labelling import along
from generator.publishing.theme import Theme
from generator.wording.formats import MINUS, compact

_MOST_TICKS, _LINE_HEIGHT = 5, 18


def plain_svg(chart: Chart, theme: Theme) -> Markup:
    def pixels(points: list[Point]) -> list[list[float]]:
        xs, ys = np.array(points, float).reshape(-1, 2).T
        placed = np.column_stack([along(chart.x, xs) * PLOT_WIDTH, (1 - along(chart.y, ys)) * chart.height])
        return [*placed.round(1).tolist()]

    levels = _ticks(chart.y, chart.height)
    places = np.unique(
        np.linspace(0, len(chart.x.labels) - 1, _MOST_TICKS if len(chart.x.labels[0]) < 5 else 3).round()
    )
    heights, lefts = pixels([(0, level) for level in levels]), pixels([(place, 0) for place in places])
    drawn = theme.render(
        "plain-chart.svg",
        chart=chart,
        margin=MARGIN,
        width=WIDTH,
        plot_width=PLOT_WIDTH,
        grid=[(y, compact(level).replace("-", MINUS)) for level, (_, y) in zip(levels, heights, strict=True)],
        periods=[(x, chart.x.labels[int(place)]) for place, (x, _) in zip(places, lefts, strict=True)],
        lines=[(line, " ".join(f"{x},{y}" for x, y in pixels(list(line.points)))) for line in chart.lines],
        dots=zip(chart.dots, pixels([(dot.x, dot.y) for dot in chart.dots]), strict=True),
    )
    return Markup(drawn)


def _ticks(axis: Axis, height: int) -> list[float]:
    if axis.scale == "symlog":
        kept = [0.0]
        for tick in sorted((each for each in COMPRESSED_TICKS if axis.low <= each <= axis.high), key=abs):
            if np.abs(along(axis, np.array(kept)) - along(axis, np.array([tick]))).min() * height >= _LINE_HEIGHT:
                kept.append(tick)
        return kept
    least = (axis.high - axis.low) / _MOST_TICKS
    step = next(each for digit in (1, 2, 5, 10) if (each := digit * 10.0 ** math.floor(math.log10(least))) >= least)
    return [count * step for count in range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)]
