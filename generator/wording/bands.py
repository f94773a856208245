"""What to call the bands of a measure."""

from itertools import pairwise

from generator.cases import Floats
from generator.wording.amounts import Amounts
from generator.wording.formats import exact

_EARLIEST_YEAR, _LATEST_YEAR = 1800, 2200


def band_names(edges: list[float], values: Floats, unit: str) -> list[str]:
    """One more than there are edges. `values` rise, and only decide how the numbers are written."""
    if not edges:
        return ["any number"]
    is_whole = not (values % 1).any() and not any(edge % 1 for edge in edges)
    is_years = is_whole and not unit and values[0] >= _EARLIEST_YEAR and values[-1] <= _LATEST_YEAR

    def written(value: float) -> str:
        if is_years:
            return f"{value:.0f}"
        return f"{exact(value)}%" if unit == "%" else Amounts(unit)(value, exact(abs(value)))

    def between(low: float, high: float) -> str:
        if not is_whole:
            return f"{written(low)} to under {written(high)}"
        return written(low) if high - low == 1 else f"{written(low)} to {written(high - 1)}"

    first, last = ("before {}", "{} or later") if is_years else ("under {}", "{} or more")
    inner = [between(low, high) for low, high in pairwise(edges)]
    return [first.format(written(edges[0])), *inner, last.format(written(edges[-1]))]
