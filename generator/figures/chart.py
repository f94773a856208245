"""What a chart shows, in the data's own units. `drawing` turns it into an Altair chart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

Point = tuple[float, float]


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    # "symlog" is straight near zero and logarithmic further out: room for both 2% and 2,000%.
    scale: Literal["linear", "log", "symlog"] = "linear"
    is_share: bool = False
    # Words for the places 0, 1, 2...
    labels: Sequence[str] = ()


class Line(NamedTuple):
    points: Sequence[Point]
    tone: str
    label: str = ""
    dashed: bool = False


class Dot(NamedTuple):
    x: float
    y: float
    tone: str
    hint: str = ""
    label: str = ""
    small: bool = False


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float
    tone: str
    hint: str = ""


@dataclass(frozen=True)
class Chart:
    kind: ClassVar = "chart"
    description: str
    x: Axis
    y: Axis
    lines: Sequence[Line] = ()
    dots: Sequence[Dot] = ()
    boxes: Sequence[Box] = ()
    # Tone and words for marks that cannot carry a label of their own.
    key: Sequence[tuple[str, str]] = ()
    height: int = 170
    # For lines that run too close together to be labelled along the way.
    labels_at_ends: bool = False


def axis(title: str, values: Iterable[float], is_share: bool = False) -> Axis:
    """From zero to a little beyond the values."""
    ends = [0.0, *map(float, values)]
    return Axis(title, min(ends) * 1.08, max(ends) * 1.08 if any(ends) else 1.0, is_share=is_share)


def share_axis(title: str, top: float = 1.0) -> Axis:
    return Axis(title, 0, top, is_share=True)


def labelled_axis(title: str, labels: Sequence[str]) -> Axis:
    return Axis(title, -0.5, len(labels) - 0.5, labels=labels)
