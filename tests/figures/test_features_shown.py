"""What each feature of a table is worth, against shuffles made by hand."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen
from seen import assert_bars, assert_column, assert_says, column, draw, headings, prose, ranged, tables
from sklearn.linear_model import LogisticRegression
from worked import FALSE_YES, MISS, TEST_FROM, bill, counts, report_on

from generator.figures.binary import features
from generator.figures.common import comparison

NAMES = ["weak", "strong", "noise"]


def _invented(rows=1500):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 3)), columns=NAMES)
    dates = (np.datetime64("2024-01-01") + np.arange(rows) // 6).astype(str)
    return table.assign(date=dates, actual=1.2 * table.weak + 3 * table.strong + random.logistic(size=rows) > 1)


TABLE = _invented()
SCORED = TABLE[TABLE.date >= TEST_FROM]


def trained_on(table, **models):
    models = {name: {"type": "logistic", "features": used, "rescale": False} for name, used in models.items()}
    return report_on(table, kind="table", predicted=None, models=models)


@cache
def report():
    return trained_on(TABLE, few=["weak"], full=NAMES)


@cache
def fitted(*used):
    seen = TABLE[: report().results["periods"]["train"]["rows"]]
    return LogisticRegression().fit(seen[list(used)], seen.actual)


def scored(rows, used=NAMES):
    return rows.assign(new=fitted(*used).predict_proba(rows[used])[:, 1])


def test_a_feature_is_worth_what_shuffling_it_costs():
    figure, found = draw(features.features, report()), report().results["analyses"]["features"]
    (table,), own, random = tables(figure), bill(scored(SCORED)), np.random.default_rng(1)
    assert cells(chosen(report().results)) == counts(scored(SCORED))
    assert headings(table) == list(found) == ["strong", "weak", "noise"]
    for name, worth in found.items():
        extra = [bill(scored(SCORED.assign(**{name: random.permutation(SCORED[name])}))) - own for _ in range(20)]
        assert worth["value"] == pytest.approx(np.mean(extra), abs=2 * np.std(extra))
    assert_column(table, "Extra cost", map(ranged, found.values()))
    assert_bars(column(table, "Extra cost"), list(found.values()))
    assert "strong" in figure.title
    assert_says(figure.cost, own, *ranged(found["strong"]))


def test_what_a_second_model_does_to_the_mistakes():
    (_, fp, fn, _), (_, new_fp, new_fn, _) = counts(scored(SCORED, ["weak"])), counts(scored(SCORED))
    text = prose(draw(comparison.comparison, report()))
    assert_says(text, fn, fp, fn - new_fn, fp - new_fp)
    assert text.count("fewer") == 2


def test_a_leak_is_shown_beside_the_bill_without_a_model():
    figure = draw(features.leak, trained_on(TABLE.assign(refund=TABLE.actual * 9.0), full=["weak", "refund"]))
    assert "refund" in figure.title
    assert_says(figure.cost, 0, min(MISS * SCORED.actual.sum(), FALSE_YES * (~SCORED.actual).sum()))
