"""A figure and the blocks of its body. Every string here is plain text; the templates escape it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from generator.figures.chart import Chart

# With fewer cases of either outcome, curves and tests of them would show mostly chance.
ENOUGH_FOR_DETAIL = 15


@dataclass(frozen=True)
class Text:
    kind: ClassVar = "text"
    text: str
    style: str = ""
    # A chance, to draw beside the text.
    meter: float | None = None


class Bar(NamedTuple):
    """Shares of the cell's width."""

    value: float
    low: float | None = None
    high: float | None = None
    tone: str = "bill"
    start: float = 0


class Cell(NamedTuple):
    text: str
    note: str = ""
    tone: str = ""
    bar: Bar | None = None
    shade: float | None = None
    hint: str = ""


Row = list[str | Cell]
_LETTERS_ACROSS_A_PHONE = 36


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. The styles are "numbers", "bars", "wordy", "duel" and "heat"."""

    kind: ClassVar = "table"
    headers: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    style: str = "numbers"
    marked: Sequence[int] = ()
    caption: str = ""

    @property
    def on_a_phone(self) -> str:
        """It "fits", it fits with "turned" headers, or each row "stacks" as a block of labelled values."""
        if self.style.startswith(("duel", "heat")):
            return "fits"
        is_wordy = self.style != "numbers" and len(self.headers) + (self.style == "wordy") > 3
        if not is_wordy and _letters_across([self.headers, *self.rows]) <= _LETTERS_ACROSS_A_PHONE:
            return "fits"
        is_narrow = _letters_across(self.rows) + len(self.headers) <= _LETTERS_ACROSS_A_PHONE
        return "turned" if not is_wordy and is_narrow and max(map(len, self.headers)) <= 20 else "stacks"


def _letters_across(rows: Sequence[Sequence[str | Cell]]) -> int:
    columns = ([cell if isinstance(cell, str) else cell.text for cell in column] for column in zip(*rows, strict=True))
    return sum(max(map(len, " ".join(column).split()), default=0) for column in columns)


@dataclass(frozen=True)
class MatrixCell:
    key: str
    count: str
    words: str
    price: str = ""


@dataclass(frozen=True)
class WordedMatrix:
    """Rows are what happened and columns what was said, no before yes."""

    kind: ClassVar = "matrix"
    happened: tuple[str, str]
    said: tuple[str, str]
    cells: tuple[MatrixCell, ...]
    row_totals: tuple[str, str]
    column_totals: tuple[str, str]
    total: str


@dataclass(frozen=True)
class Icons:
    kind: ClassVar = "icons"
    groups: Sequence[tuple[str, int, str]]


@dataclass(frozen=True)
class Folded:
    kind: ClassVar = "folded"
    summary: str
    body: Sequence["Block"]


@dataclass(frozen=True)
class Grid:
    kind: ClassVar = "grid"
    panels: Sequence[Sequence["Block"]]


Block = Text | Table | WordedMatrix | Icons | Folded | Grid | Chart


@dataclass(frozen=True)
class Figure:
    """The title states a finding. The cost line says what this figure's mistakes cost, and cannot be left out."""

    id: str
    title: str
    body: Sequence[Block]
    cost: str
    outcome: str = ""
    # It changes or qualifies the advice, and so may stand on the brief.
    stands_out: bool = False

    def __post_init__(self) -> None:
        if not self.cost.strip():
            raise ValueError(f"figure {self.id!r} has no cost line")


class Missing(NamedTuple):
    """Stands in for a figure that the data cannot support, and says what would bring it."""

    line: str
    # A figure that says too little for the page, which an author may still quote.
    quotable: Figure | None = None


class Stop(NamedTuple):
    """One position of a control: its label, its value in the URL, and the figures as they look there."""

    label: str
    value: str
    figures: Sequence[Figure]


class PriceField(NamedTuple):
    """`name` is its key in the address. `before` and `after` stand around the number."""

    name: str
    label: str
    value: float
    before: str
    after: str


class TypedPrices(NamedTuple):
    """Figures with blanks such as ⟦fn⟧, and the table from which the page's script fills them at any price."""

    fields: Sequence[PriceField]
    views: Sequence[Sequence[Figure]]
    table: dict[str, object]


class Control(NamedTuple):
    name: str
    prompt: str
    stops: Sequence[Stop]
    start: int
    typed: TypedPrices | None = None
