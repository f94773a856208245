"""A slice of numbers, against pandas."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from helpers import text_of
from seen import assert_column, assert_says, draw, headings, tables

from generator import evaluate
from generator.evaluation.analyses.bands import band_edges
from generator.figures.common.slices import slices


def log_of(values, header="size", wrong=None):
    random = np.random.default_rng(1)
    actual = random.random(len(values)) < 0.4
    wrong = random.random(len(values)) < 0.2 if wrong is None else wrong
    return pd.DataFrame({"actual": actual, "predicted": actual ^ wrong, header: values})


def found_in(log, header="size", **keys):
    report = evaluate(log, actual="actual", predicted="predicted", slices=header, **keys)
    return report.results["analyses"]["slices"][header]


def names(values, header="size"):
    return [part["name"] for part in found_in(log_of(values, header), header)["parts"]]


def test_bands_keep_their_order_and_the_dearest_is_called_out():
    age = np.tile(np.arange(20, 80), 20)
    log = log_of(age, "age", wrong=(np.arange(1200) % 7 == 0) | (age // 10 == 4))
    (figure,) = draw(slices, evaluate(log, slices="age", miss=3))
    lost = (log.actual != log.predicted) * np.where(log.actual, 3, 1)
    callout, table = tables(figure)
    assert headings(table) == ["under 30", "30 to 39", "40 to 49", "50 to 59", "60 to 69", "70 or more"]
    assert_column(table, "Cost per", lost.groupby(age // 10).mean())
    assert (headings(callout), list(table.marked)) == (["40 to 49"], [2])
    assert_says(figure.cost, lost[age // 10 == 4].sum() / lost.sum(), lost[age // 10 == 4].sum(), 1 / 6)


def test_where_no_band_stands_out_the_cost_line_is_about_the_dearest():
    age = np.tile(np.arange(20, 80), 5)
    (figure,) = draw(slices, evaluate(log_of(age, wrong=(age % 10 == 0) | (age == 55)), slices="size"))
    assert not figure.stands_out
    assert figure.cost.startswith("“50 to 59”")


def test_a_million_distinct_values():
    log = log_of(np.random.default_rng(0).lognormal(3, 1, 1_000_000))
    found = found_in(log)
    wrong = (log.actual != log.predicted).groupby(
        pd.cut(log["size"], [0, *found["edges"], np.inf], right=False), observed=True
    )
    assert [(part["cases"], part["bill"]) for part in found["parts"]] == list(
        zip(wrong.size(), wrong.sum(), strict=True)
    )
    assert len(found["edges"]) == 5
    assert all(re.fullmatch(r"[1-9]5?0*", f"{edge:g}") for edge in found["edges"])


@pytest.mark.parametrize("seed", range(40))
def test_edges_rise_and_leave_no_band_under_five_cases(seed):
    random = np.random.default_rng(seed)
    drawn = random.normal(random.choice([0, 3]), 1, random.integers(30, 400)) * 10.0 ** random.integers(-6, 9)
    drawn[random.random(len(drawn)) < random.choice([0, 0.6])] = 0
    edges = band_edges(*np.unique(drawn, return_counts=True))
    assert edges
    assert all(((drawn >= low) & (drawn < high)).sum() >= 5 for low, high in pairwise([-np.inf, *edges, np.inf]))
    assert all(edge == float(f"{edge:.3g}") for edge in edges)


def test_counted_rows_give_the_bands_of_the_rows_written_out():
    log = log_of(np.arange(200.0)).assign(n=np.arange(200) // 20 + 1)
    assert found_in(log, count="n") == found_in(log.loc[log.index.repeat(log.n)].drop(columns="n"))


@pytest.mark.parametrize(
    ("values", "header"),
    [
        ([1, 2, 3], "pclass"),
        (range(2015, 2025), "year"),
        ([0.5, 1.5], "dose"),
        (range(30), "store_id"),
        (range(30), "Zip"),
    ],
)
def test_codes_stay_as_they_are(values, header):
    assert set(names(list(values) * 30, header)) - {None} <= set(map(str, values))


@pytest.mark.parametrize(
    ("written", "first", "second", "last"),
    [
        (lambda n: 1960 + n, "before 1970", "1970 to 1979", "2010 or later"),
        (lambda n: n / 100, "under 0.1", "0.1 to under 0.2", "0.5 or more"),
        (lambda n: f"{n}.5%", "under 10%", "10% to under 20%", "50% or more"),
        (lambda n: f"£{n * 100:,}.50", "under £1,000", "£1,000 to under £2,000", "£5,000 or more"),
        (lambda n: n - 30, "under −20", "−20 to −11", "20 or more"),
    ],
)
def test_bands_are_written_in_the_unit_of_the_column(written, first, second, last):
    found = names([written(n) for n in range(60)] * 5)
    assert (found[0], found[1], found[-1]) == (first, second, last)


def test_blanks_and_words_among_numbers_are_parts_of_their_own():
    parts = found_in(log_of([*map(str, range(60)), *[""] * 6, *["unknown"] * 7, "rare"]))["parts"]
    assert [(part["name"], part["cases"]) for part in parts[-3:]] == [("", 6), ("unknown", 7), (None, 1)]


@pytest.mark.parametrize("amounts", [np.repeat([12.34, 17.89, 56.78, 123.45], [90, 60, 30, 20]), np.arange(200) * 0.37])
def test_bands_of_hidden_amounts_are_no_finer_than_their_rounded_sums(amounts):
    """Both sets have a mean between 20 and 50, so their sums are rounded to 50."""
    log = log_of(amounts, "amount")
    edges = found_in(log, "amount", miss="amount")["edges"]
    assert edges
    assert not any(edge % 50 for edge in edges)
    page = evaluate(log, slices="amount", miss="amount").html
    assert "under 50" in text_of(page, "slices")
    assert not re.search(r"12\.34|17\.89|56\.78|123\.45", page)
    assert len(found_in(log, "amount", miss="amount", show="amount")["parts"]) > len(edges) + 1


def test_a_doubtful_number_among_names_is_a_name():
    assert "1,250" in names([*"abcdefghijklmnopqrstuvwxyz", *["1,250"] * 3] * 10)
