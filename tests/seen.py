"""Reads a figure as its reader does: the numbers in its sentences, its tables by header, its charts by axis."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from generator.figures.catalogue import items
from generator.figures.chart import Chart
from generator.figures.figure import Cell, Figure, Folded, Grid, Table, Text

_NUMBER = re.compile(r"(?<![\w.])(−?\d+(?:,\d{3})*(?:\.(\d+))?)(%?)")


def draw(maker, report):
    return maker(report.study, report.study.words)


@cache
def _page(report):
    return [item for _, item in items(report.study, report.study.words)]


def on_page(figure_id, report):
    """The figure as the page gets it, from whichever rows the catalogue gives it; None if it is not there."""
    return next((item for item in _page(report) if isinstance(item, Figure) and item.id == figure_id), None)


def only_quotable(report):
    """The figures that the page leaves out, by id."""
    return {item.quotable.id: item.quotable for item in _page(report) if getattr(item, "quotable", None)}


@dataclass(eq=False)
class Printed:
    """Equals every number that would be printed this way."""

    value: float
    rounding: float

    def __eq__(self, other):
        return abs(self.value - other) <= self.rounding * (1 + 1e-6)


def numbers(shown):
    """Those in a sentence, or in a cell and then its note. A percentage comes back as a share."""
    found = []
    for digits, decimals, percent in _NUMBER.findall(words_of(shown).replace("95% range", "range")):
        value, places = float(digits.replace(",", "").replace("−", "-")), len(decimals)
        if percent:
            found.append(Printed(value / 100, 0.005 / 10**places))
        else:
            # Trailing zeros are dropped, so a printed 5 stands for 5.00.
            dropped = 3 - len(str(int(abs(value))))
            found.append(Printed(value, 0.5 / 10 ** max(places, dropped)))
    return found


def words_of(shown):
    return f"{shown.text} {shown.note}".strip() if isinstance(shown, Cell) else shown


@dataclass(eq=False)
class _End:
    """An end of a range, which is printed rounded outwards."""

    value: float
    slack: float

    def __eq__(self, printed):
        return -1e-9 <= (printed.value - self.value) / self.slack <= 1


def ranged(estimate, sign=1):
    """The three numbers with which an amount from results.json is printed."""
    low, high = sorted((sign * estimate["low"], sign * estimate["high"]))
    slack = max((high - low) / 10, 1 if high - low >= 5 else 1e-9)
    return [sign * estimate["value"], _End(low, -slack), _End(high, slack)]


def triple(estimate):
    return [estimate["value"], estimate["low"], estimate["high"]]


def _matches(printed, expected):
    return expected == printed if isinstance(expected, _End) else printed == expected


def assert_says(shown, *expected):
    """These numbers come in this order, whatever else is said between them."""
    rest = iter(numbers(shown))
    for value in expected:
        assert any(_matches(printed, value) for printed in rest), f"{value} of {expected} is not in: {words_of(shown)}"


def assert_column(table, header, expected):
    """Each cell under the header starts with its expected number, or list of numbers."""
    for cell, values in zip(column(table, header), expected, strict=True):
        values = list(values) if isinstance(values, list | tuple) else [values]
        found = numbers(cell)[: len(values)]
        assert len(found) == len(values), (header, cell, values)
        assert all(map(_matches, found, values)), (header, cell, values)


def column(table, header):
    """The cells under the first header that holds these words."""
    place = next(place for place, name in enumerate(table.headers) if header.lower() in name.lower())
    return [row[place] for row in table.rows]


def headings(table):
    return [row[0].text if isinstance(row[0], Cell) else row[0] for row in table.rows]


def blocks(body, kind):
    found = []
    for block in body:
        if isinstance(block, kind):
            found.append(block)
        if isinstance(block, Folded):
            found += blocks(block.body, kind)
        if isinstance(block, Grid):
            found += [each for panel in block.panels for each in blocks(panel, kind)]
    return found


def tables(figure):
    return blocks(figure.body, Table)


def prose(figure):
    return " ".join(block.text for block in blocks(figure.body, Text))


def charts(figure):
    """Fails if a dot or a box lies outside the axes, where no reader would see it."""
    found = blocks(figure.body, Chart)
    for chart in found:
        corners = [corner for box in chart.boxes for corner in ((box.left, box.bottom), (box.right, box.top))]
        assert_within_axes(chart, [*corners, *((dot.x, dot.y) for dot in chart.dots)])
    return found


def assert_within_axes(chart, points):
    for x, y in points:
        assert chart.x.low <= x <= chart.x.high, (chart.description, x)
        assert chart.y.low <= y <= chart.y.high, (chart.description, y)


def line(chart, label):
    """The points of the first line whose label holds these words, as a column of x beside a column of y."""
    return np.array(next(each.points for each in chart.lines if label in each.label))


def assert_bars(cells, estimates):
    """Each bar runs from 0 to its value and marks its range, on one scale that the longest fills."""
    bottom = min(0, *(each["low"] for each in estimates))
    width = max(0, *(each["high"] for each in estimates)) - bottom
    for cell, each in zip(cells, estimates, strict=True):
        drawn = np.array([cell.bar.start, cell.bar.start + cell.bar.value, cell.bar.low, cell.bar.high])
        expected = [*sorted([0, each["value"]]), each["low"], each["high"]]
        np.testing.assert_allclose(bottom + width * drawn, expected, atol=1e-9)
