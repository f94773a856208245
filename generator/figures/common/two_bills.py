"""Two rules' bills as a pair of bars."""

from generator.figures.figure import Bar, Cell, Row
from generator.pipeline.study import Scored


def bill_bars(study: Scored, bills: dict[str, float]) -> list[Row]:
    """The first is in colour."""
    top, first = max(bills.values()) or 1, next(iter(bills))
    return [
        [
            study.names.label(name),
            Cell(study.words.money(bill), bar=Bar(bill / top, tone="bill" if name == first else "quiet")),
        ]
        for name, bill in bills.items()
    ]
