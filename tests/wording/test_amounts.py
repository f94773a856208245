"""Bills in a dataset's unit."""

import pytest
from helpers import from_cells, text_of

from generator import evaluate


@pytest.mark.parametrize(
    ("unit", "phrase"),
    [
        ("€", "1 miss costing €2.50 and 1 false alarm costing €1: €3.50"),
        ("hours", "costing 1 hour: 3.5 hours"),
        ("USD", "3.5 USD"),
    ],
)
def test_units(unit, phrase):
    assert phrase in text_of(evaluate(*from_cells(2, 1, 1, 2), miss=2.5, unit=unit).html, "matrix")
