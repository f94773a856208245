"""A chart's size, and its data and axes as Vega takes them. `shapes` has the rest of it."""

from typing import Any

from generator.figures.chart import Chart
from generator.figures.labelling import place_labels, with_room_for_labels

# Drawn for a phone. On a wider screen the theme scales the picture up and its text back down.
WIDTH = 340
MARGIN = {"left": 42, "right": 14, "top": 10, "bottom": 26}
PLOT_WIDTH = WIDTH - MARGIN["left"] - MARGIN["right"]
# Colour is never the only cue.
_SHAPES = {"miss": "triangle-down", "false-yes": "diamond"}
# Vega would space a compressed scale's ticks evenly in value, which crowds them at its far end.
COMPRESSED_TICKS = sorted([0, 3, 30, *(sign * 10**power for sign in (1, -1) for power in range(1, 16))])


def specification(chart: Chart, shape: dict[str, Any]) -> dict[str, Any]:
    """`shape` is the compiled one for this chart's scales."""
    chart = with_room_for_labels(chart, PLOT_WIDTH)
    rows, values = _rows(chart), {"x_axis": chart.x._asdict(), "y_axis": chart.y._asdict()}
    data = [each | {"values": rows[each["name"]]} if each["name"] in rows else each for each in shape["data"]]
    signals = [{"name": name, "value": value} for name, value in values.items()]
    return shape | {"height": chart.height, "signals": [*shape.get("signals", []), *signals], "data": data}


def _rows(chart: Chart) -> dict[str, list[dict[str, Any]]]:
    def row(x: float, y: float, tone: str, **more: Any) -> dict[str, Any]:
        return {"x": float(x), "y": float(y), "tone": f"var(--{tone})", **more}

    strokes: dict[bool, dict[str, Any]] = {True: {"dash": [4, 3], "width": 1.5}, False: {"dash": [], "width": 2}}
    return {
        "boxes": [row(b.left, b.bottom, b.tone, x2=float(b.right), y2=float(b.top), hint=b.hint) for b in chart.boxes],
        "lines": [
            row(*point, line.tone, line=index, step=step, **strokes[line.dashed])
            for index, line in enumerate(chart.lines)
            for step, point in enumerate(line.points)
        ],
        "dots": [
            row(d.x, d.y, d.tone, hint=d.hint, shape=_SHAPES.get(d.tone, "circle"), size=12 if d.small else 48)
            for d in chart.dots
        ],
        "labels": [
            row(x, chart.height - y, "soft" if tone in ("quiet", "right") else tone, text=text, align=align)
            for x, y, text, tone, align in place_labels(chart, PLOT_WIDTH)
        ],
    }
