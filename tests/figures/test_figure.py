"""What every figure and chart must be."""

import altair as alt
import pytest
from helpers import invented_log

from generator import evaluate
from generator.figures.binary.curves import roc
from generator.figures.binary.scores import scores_by_outcome
from generator.figures.drawing import specification
from generator.figures.figure import Figure
from generator.publishing.compiled import chart_shape


def test_a_figure_cannot_be_made_without_its_cost():
    with pytest.raises(ValueError, match="no cost line"):
        Figure("x", "A finding", [], " ")


def test_charts_are_valid_vega_lite():
    study = evaluate(invented_log()).study
    for figure in (roc(study, study.words), scores_by_outcome(study, study.words)):
        chart = figure.body[1]
        whole = specification(chart, chart_shape(chart.x.scale, chart.y.scale))
        assert len(alt.LayerChart.from_dict(whole, validate=True).layer[0].layer) >= 3
