"""What every figure and chart must be."""

import altair as alt
import pytest

from generator.figures.figure import Figure
from generator.figures.shapes import shape


def test_a_figure_cannot_be_made_without_its_cost():
    with pytest.raises(ValueError, match="no cost line"):
        Figure("x", "A finding", [], " ")


@pytest.mark.parametrize("scales", [("linear", "linear"), ("log", "linear"), ("symlog", "symlog")])
def test_charts_are_valid_vega_lite(scales):
    assert len(alt.LayerChart.from_dict(shape(*scales), validate=True).layer[0].layer) >= 3
