"""Numbers and lists as an editor would print them."""

import math
from collections.abc import Sequence

MINUS = "−"


def number(value: float) -> str:
    """Whole numbers in full; others to the cent, or to two digits when small."""
    size = abs(value)
    if size >= 1e16 or 0 < size < 1e-9:
        return f"{value:.3g}".replace("-", MINUS)
    places = 0 if size >= 1000 or not size else 2 if size >= 0.1 else 1 - math.floor(math.log10(size))
    return fixed(value, places, trim=True)


def fixed(value: float, places: int, trim: bool = False) -> str:
    # The nudge rounds a half upwards, as people do, whichever side of it the float fell.
    text = f"{round(float(value) * (1 + 1e-15), places) + 0.0:,.{max(places, 0)}f}"
    if trim and "." in text:
        text = text.rstrip("0").rstrip(".")
    return text.replace("-", MINUS)


def exact(value: float) -> str:
    """A price or threshold, with every digit it was given."""
    return (
        fixed(value, 11 - math.floor(math.log10(abs(value))), trim=True)
        if 1e-7 < abs(value) < 1e15
        else f"{value:.12g}"
    )


def compact(value: float) -> str:
    if abs(value) >= 1e15 or 0 < abs(value) < 1e-3:
        return f"{value:.0e}".replace("e-0", "e-").replace("e+", "e")
    sizes = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
    size, suffix = next((pair for pair in sizes if abs(value) >= pair[0]), (1, ""))
    return exact(float(f"{value / size:.4g}")) + suffix


def ends(low: float, high: float) -> tuple[float, float]:
    """The ends of a range, rounded outwards to the digits that its width supports."""
    width = high - low
    if width < 1e-9:
        return low, high

    def outwards(end: float, direction: int) -> float:
        step = 10.0 ** (math.floor(math.log10(min(width, max(abs(end), width / 10)))) - 1)
        step = max(step, 1) if width >= 5 else step
        return direction * math.ceil(direction * end / step - 1e-9) * step

    return outwards(low, -1), outwards(high, 1)


def percent(share: float, cases: float = 0) -> str:
    """Whole per cent, with a decimal from 1,000 cases on, and never a rounded 0% or 100%."""
    places = 1 if cases >= 1000 else 0
    while places < 4 and 0 < share < 1 and not 0 < float(fixed(share * 100, places)) < 100:
        places += 1
    return fixed(share * 100, places, trim=share in (0, 1)) + "%"


def ratio(value: float, cases: float) -> str:
    if abs(value) >= 10:
        return number(float(f"{value:.3g}"))
    return fixed(value, 2 if cases < 100 else 5 if cases >= 10_000 and 0 < abs(value) < 0.02 else 3)


def counted(count: float, one: str, many: str | None = None) -> str:
    return f"{number(count)} {one if number(count) == '1' else many or plural(one)}"


def plural(word: str) -> str:
    """English rules only; `words.rows` gives any other plural."""
    irregular = {"person": "people", "child": "children", "woman": "women", "man": "men", "series": "series"}
    if word in irregular or not word.isascii():
        return irregular.get(word, word)
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else word + "s"


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count)) or counted(count, "time")


def lowered(text: str) -> str:
    return text[:1].lower() + text[1:]


def named(text: str) -> str:
    return f"“{text}”"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
