"""Works in a process of its own. Each line in is a Vega spec to draw as SVG, or a Vega-Lite spec to compile to Vega."""

import json
import sys

import vl_convert

_WARM_UP = {
    "scales": [{"name": "x", "domain": [0, 1], "range": [0, 100]}],
    "axes": [{"scale": "x", "orient": "bottom"}],
}


def main() -> None:
    vl_convert.configure(allowed_base_urls=[])
    vl_convert.vega_to_svg(_WARM_UP)
    for line in sys.stdin:
        try:
            request = json.loads(line)
            if "layer" in request:
                reply = {"result": json.dumps(vl_convert.vegalite_to_vega(line))}
            else:
                reply = {"result": vl_convert.vega_to_svg(line)}
        except ValueError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
