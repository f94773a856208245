"""Works in a process of its own. Each line in is a Vega spec to draw, or a Vega-Lite spec to compile to Vega."""

import json
import re
import sys
from typing import Any
from xml.etree import ElementTree

import vl_convert
from markupsafe import escape

_WARM_UP = {
    "scales": [{"name": "x", "domain": [0, 1], "range": [0, 100]}],
    "axes": [{"scale": "x", "orient": "bottom"}],
}
_KEPT = {
    *("transform", "d", "x", "y", "x2", "y2", "width", "height", "viewBox", "text-anchor"),
    *("fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin"),
}
_DEFAULTS = {"transform": "translate(0,0)", "stroke-width": "1", "text-anchor": "start"}
_LONG_DECIMAL = re.compile(r"-?\d+\.\d{2,}(e-?\d+)?")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def main() -> None:
    vl_convert.configure(allowed_base_urls=[])
    vl_convert.vega_to_svg(_WARM_UP)
    for line in sys.stdin:
        try:
            spec = _without_control_characters(json.loads(line))
            reply = vl_convert.vegalite_to_vega(spec) if "layer" in spec else _for_a_page(vl_convert.vega_to_svg(spec))
        except ValueError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


def _without_control_characters(part: Any) -> Any:
    """A user's text may hold some, and an SVG cannot."""
    if isinstance(part, dict):
        return {key: _without_control_characters(value) for key, value in part.items()}
    if isinstance(part, list):
        return [_without_control_characters(value) for value in part]
    return _NOT_XML.sub("", part) if isinstance(part, str) else part


def _for_a_page(drawn: str) -> dict[str, str]:
    """Trims the SVG to about a quarter of its size, and leaves its text to the theme."""
    root = ElementTree.fromstring(drawn)
    # Vega names a clip by an id, which two charts on a page would share. An inner <svg> clips by itself.
    for frame in root.findall(".//{*}clipPath/{*}rect")[:1]:
        # A pixel wider on every side, so that a line along the edge keeps its width.
        box = {"x": "-1", "y": "-1"} | {side: str(float(frame.attrib[side]) + 2) for side in ("width", "height")}
        for group in root.iterfind(".//*[@clip-path]"):
            group.tag, group.attrib = "svg", box | {"viewBox": " ".join(box.values())}
    marks = "".join(_trimmed(child) for child in root if child.tag.endswith("}g"))
    return {"view_box": root.attrib["viewBox"], "marks": marks}


def _trimmed(element: ElementTree.Element) -> str:
    tag = element.tag.rpartition("}")[2]
    if element.get("class") in ("background", "foreground") or element.get("opacity") == "0":
        return ""
    inner = str(escape(element.text or "")) + "".join(map(_trimmed, element))
    if tag != "g" and (hint := element.get("aria-label")):
        inner += f"<title>{escape(hint)}</title>"
    values = {name: _LONG_DECIMAL.sub(_rounded, value) for name, value in element.items() if name in _KEPT}
    if "stroke" not in values:
        values.pop("stroke-width", None)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value != _DEFAULTS.get(name))
    if tag == "g" and not (attributes and inner):
        return inner
    return f"<{tag}{attributes}>{inner}</{tag}>" if inner else f"<{tag}{attributes}/>"


def _rounded(number: re.Match[str]) -> str:
    return f"{round(float(number[0]), 1) + 0.0:g}"


if __name__ == "__main__":
    main()
