"""The one chart style, as Altair. Colours are the theme's variables, so a chart follows light, dark and print."""

from functools import cache
from typing import Any

import altair as alt

from generator.figures.chart import Chart
from generator.figures.labelling import place_labels, with_room_for_labels

# Drawn for a phone. On a wider screen the theme scales the picture up and its text back down.
WIDTH = 340
MARGIN = {"left": 42, "right": 14, "top": 10, "bottom": 26}
PLOT_WIDTH = WIDTH - MARGIN["left"] - MARGIN["right"]
# Colour is never the only cue.
_SHAPES = {"miss": "triangle-down", "false-yes": "diamond"}
_STYLE = {
    "view": {"stroke": None},
    "axis": {"title": None, "domain": False, "labelColor": "var(--soft)", "labelFontSize": 12, "labelPadding": 5}
    | {"labelOverlap": True, "labelSeparation": 10, "tickCount": 5},
    "axisX": {"grid": False, "labelFlush": 15, "labelPadding": 7, "tickColor": "var(--soft)", "tickSize": 4},
    "axisY": {"ticks": False, "gridColor": "var(--line)"},
}
# Vega would space a compressed scale's ticks evenly in value, which crowds them at its far end.
COMPRESSED_TICKS = sorted([0, 3, 30, *(sign * 10**power for sign in (1, -1) for power in range(1, 16))])


def specification(chart: Chart) -> dict[str, Any]:
    chart = with_room_for_labels(chart, PLOT_WIDTH)
    # Altair takes longer to build a chart than the engine takes to draw it, so each shape of chart is built once.
    shape = _shape(chart.x.scale, chart.y.scale)
    values = {"x_axis": vars(chart.x), "y_axis": vars(chart.y)}
    parameters = [{"name": name, "value": value} for name, value in values.items()]
    return shape | {"height": chart.height, "params": parameters, "datasets": _rows(chart)}


@cache
def _shape(x_scale: str, y_scale: str) -> dict[str, Any]:
    def marks(name: str) -> alt.Chart:
        return alt.Chart(alt.NamedData(name))

    def raw(field: str) -> dict[str, Any]:
        return {"field": field, "type": "nominal", "scale": None}

    # Given a plain string or dict for a channel, Altair searches its whole schema for the class.
    along = alt.Detail("line:N"), alt.Order("step:Q"), alt.StrokeDash(**raw("dash")), alt.StrokeWidth(**raw("width"))
    hint = alt.Description("hint:N")
    plot = alt.layer(
        marks("boxes").mark_rect().encode(alt.X2("x2"), alt.Y2("y2"), hint),
        marks("lines").mark_line(clip=True, strokeJoin="round", aria=False).encode(*along),
        marks("dots")
        .mark_point(filled=True, opacity=1)
        .encode(alt.Shape(**raw("shape")), alt.Size(**raw("size")), hint),
    ).encode(alt.X(**_channel("x", x_scale)), alt.Y(**_channel("y", y_scale)))
    place: dict[str, Any] = {name: {"expr": f"datum.{name}"} for name in ("x", "y", "align")}
    labels = marks("labels").mark_text(baseline="middle", aria=False, **place).encode(alt.Text("text:N"))
    frame = {"width": PLOT_WIDTH, "padding": MARGIN, "autosize": "none", "background": "transparent", "config": _STYLE}
    return alt.layer(plot, labels, **frame).encode(alt.Color(**raw("tone"))).to_dict(validate=False)


def _channel(name: str, scale: str) -> dict[str, Any]:
    own = f"{name}_axis"
    number = "format(datum.value, abs(datum.value) < 1000 ? '~g' : '~s')"
    number = f"{own}.is_share ? format(abs(datum.value), '~%') : {number}"
    label = f"length({own}.labels) ? {own}.labels[datum.value] || '' : {number}"
    guide: dict[str, Any] = {"labelExpr": label, "tickMinStep": {"expr": f"length({own}.labels) ? 1 : 0"}}
    domain = {"domain": {"expr": f"[{own}.low, {own}.high]"}, "nice": False, "type": scale}
    if scale == "symlog":
        guide, domain = guide | {"values": COMPRESSED_TICKS}, domain | {"constant": 2}
    return {"field": name, "type": "quantitative", "axis": guide, "scale": domain}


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
