"""The one chart style, as Altair. Colours are the theme's variables, so a chart follows light, dark and print."""

from typing import Any

import altair as alt

from generator.figures.drawing import COMPRESSED_TICKS, MARGIN, PLOT_WIDTH

_STYLE = {
    "view": {"stroke": None},
    "axis": {"title": None, "domain": False, "labelColor": "var(--soft)", "labelFontSize": 12, "labelPadding": 5}
    | {"labelOverlap": True, "labelSeparation": 10, "tickCount": 5},
    "axisX": {"grid": False, "labelFlush": 15, "labelPadding": 7, "tickColor": "var(--soft)", "tickSize": 4},
    "axisY": {"ticks": False, "gridColor": "var(--line)"},
}


def shape(x_scale: str, y_scale: str) -> dict[str, Any]:
    """Every chart on these scales. Its data and axes come as named datasets and signals."""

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
    frame = {
        "width": PLOT_WIDTH,
        "height": 1,
        "padding": MARGIN,
        "autosize": "none",
        "background": "transparent",
        "config": _STYLE,
    }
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
