"""The figures of several classes, against pandas and scikit-learn."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import chosen
from seen import assert_column, assert_says, column, draw, headings, numbers, prose, ranged, tables, triple
from sklearn.metrics import precision_recall_fscore_support
from worked import assert_total

from generator import evaluate
from generator.figures.classes import matrix
from generator.figures.classes.per_class import per_class
from generator.figures.common import comparison, mistakes, slices
from generator.figures.downloads import downloads
from generator.figures.quotes import quotes

NAMES = ["ash", "elm", "fir", "oak"]
PRICES = pd.DataFrame(2 * (1 - np.eye(4)), NAMES, NAMES)
PRICES.loc["elm", "ash"], PRICES.loc["oak", "fir"] = 9, 5


def _invented(rows=900):
    random = np.random.default_rng(0)
    actual = random.choice(NAMES, rows, p=[0.4, 0.3, 0.2, 0.1])
    new, old = (np.where(random.random(rows) < skill, actual, random.choice(NAMES, rows)) for skill in (0.6, 0.3))
    return pd.DataFrame({"actual": actual, "new": new, "old": old, "site": random.choice(["hill", "vale"], rows)})


LOG = _invented()
COUNTS = pd.crosstab(LOG.actual, LOG.new)
BILLS = COUNTS * PRICES
BILL = BILLS.sum().sum()


def losses(said):
    return pd.Series([PRICES.loc[pair] for pair in zip(LOG.actual, said, strict=True)])


@cache
def report():
    pairs = [{"actual": "elm", "said": "ash", "price": 9}, {"actual": "oak", "said": "fir", "price": 5}]
    keys = {"predicted": ["new", "old"], "against": "old", "labels": NAMES, "slices": "site"}
    return evaluate(LOG, kind="classes", cost={"default": 2, "pairs": pairs}, **keys)


def grid(table):
    return np.array([[float(cell.text.replace("·", "0").replace(",", "")) for cell in row[1:]] for row in table.rows])


def test_heatmap():
    figure = draw(matrix.heatmap, report())
    by_row, by_column = (100 * pd.crosstab(LOG.actual, LOG.new, normalize=side) for side in ("index", "columns"))
    for table, expected in zip(tables(figure), (COUNTS, by_row, by_column, BILLS), strict=True):
        assert headings(table) == list(table.headers[1:]) == NAMES
        assert grid(table) == pytest.approx(expected.to_numpy(), abs=0.5)
        wrong = expected.to_numpy() * (1 - np.eye(4))
        assert [[cell.shade or 0 for cell in row[1:]] for row in table.rows] == pytest.approx(wrong / wrong.max())
    right = LOG.actual == LOG.new
    assert_says(figure.title, right.sum(), len(LOG), right.mean())
    assert_says(figure.cost, BILL, *BILLS.stack().nlargest(3))


def test_many_classes_are_folded_around_the_dearest_confusions():
    names = list("abcdefghijklm")
    actual = [*np.repeat(names, np.arange(13) + 2), "a", "a", "a", "b", "b", "c"]
    said = [*actual[:-6], "b", "b", "b", "m", "m", "a"]
    actual, said = [*actual, "d", "e"], [*said, "e", "f"]
    prices = {"default": 2, "pairs": [{"actual": a, "said": b, "price": 0} for a, b in ("de", "ef")]}
    figure = draw(matrix.heatmap, evaluate(actual, said, kind="classes", labels=names, cost=prices))
    table, by_row, by_column, bills = tables(figure)
    assert headings(table)[:-1] == list("abchijklm")
    folded = [pd.Series(side).replace(dict.fromkeys("defg", "z")) for side in (actual, said)]
    expected, right = pd.crosstab(*folded), 5 + 6 + 7 + 8
    assert expected.loc["z", "z"] == right + 2
    expected.loc["z", "z"] = 2
    assert grid(table).tolist() == expected.to_numpy().tolist()
    assert [row[place].tone for place, row in enumerate(table.rows, 1)] == ["right"] * 9 + [""]
    assert table.rows[-1][-1].shade == pytest.approx(2 / 3)
    assert grid(by_row)[-1, -1] == grid(by_column)[-1, -1] == round(100 * 2 / (right + 2))
    assert grid(bills).sum() == 12
    assert numbers(prose(figure)) == [13, 9, 4, 2, right]


def test_counts_are_written_in_full_and_no_share_is_rounded_to_all_or_nothing():
    log = {"actual": list("aabbc"), "predicted": list("abbcc"), "n": [1620, 1, 1_234_567, 45_678, 9]}
    counts, by_row, *_ = tables(draw(matrix.heatmap, evaluate(log, kind="classes", count="n")))
    assert [cell.text for row in counts.rows[:2] for cell in row[1:]] == ["1,620", "1", "·", "·", "1,234,567", "45,678"]
    assert [cell.text for cell in by_row.rows[0][1:]] == [">99", "<1", "·"]


def test_long_names_that_start_alike_can_be_told_apart():
    names = [f"Complaint about a late delivery by {how}" for how in ("air", "road", "sea")]
    table = tables(draw(matrix.heatmap, evaluate(names, names, kind="classes")))[0]
    assert headings(table) == [f"{key}: {name}" for key, name in zip(table.headers[1:], names, strict=True)]
    assert len(set(table.headers)) == 4


@pytest.mark.parametrize(("classes", "unfolded"), [(20, 20), (26, 20)])
def test_the_list_of_classes_says_what_it_folds_away(classes, unfolded):
    """Class n is got wrong n + 1 times."""
    actual = np.repeat(np.arange(classes), np.arange(classes) + 1)
    figure = draw(per_class, evaluate(actual, (actual + 1) % classes, kind="classes", labels=list(range(classes))))
    assert len(tables(figure)[0].rows) == unfolded
    assert sum(len(table.rows) for table in tables(figure)[:-1]) == classes
    if rest := classes - unfolded:
        assert_says(prose(figure), unfolded, classes, rest, sum(range(rest + 1)))


def test_confusions():
    figure, dearest = draw(matrix.confusions, report()), BILLS.stack().nlargest(10)
    (table,) = tables(figure)
    assert headings(table) == [f"“{actual}” taken for “{said}”" for actual, said in dearest.index]
    assert_column(table, "Bill", dearest)
    assert_column(table, "Count", [(COUNTS.loc[pair], PRICES.loc[pair]) for pair in dearest.index])
    assert [cell.bar.value for cell in column(table, "Bill")] == pytest.approx(list(dearest / dearest.max()))
    assert_says(figure.cost, 10, dearest.sum(), BILL, dearest.sum() / BILL, (BILLS > 0).sum().sum() - 10)
    listed = report().results["analyses"]["by_class"]["confusions"][:10]
    assert {(NAMES[each["actual"]], NAMES[each["said"]]): each["bill"] for each in listed} == dearest.to_dict()


def test_each_class_and_the_averages():
    figure, bills = draw(per_class, report()), BILLS.sum(axis=1).sort_values(ascending=False)
    classes, averages = tables(figure)
    assert headings(classes) == list(bills.index)
    expected = precision_recall_fscore_support(LOG.actual, LOG.new, labels=bills.index)
    for header, values in zip(("Precision", "Recall", "F1", "Cases"), expected, strict=True):
        assert_column(classes, header, values)
    rows = dict(zip(NAMES, report().results["analyses"]["by_class"]["classes"], strict=True))
    for place, header in enumerate(("Precision", "Recall", "F1")):
        assert_column(classes, header, [triple(rows[name]["estimates"][place]) for name in bills.index])
    assert_column(classes, "Bill", bills)
    found, quoted = chosen(report().results)["metrics"], draw(quotes, report())
    for row, kind in zip(averages.rows, map(str.lower, headings(averages)), strict=True):
        values = precision_recall_fscore_support(LOG.actual, LOG.new, average=kind)
        for cell, header, value in zip(row[1:], averages.headers[1:], values, strict=False):
            key = f"{header.lower()}_{kind}"
            assert numbers(cell) == [value, *triple(found[key])[1:]]
            assert numbers(" ".join(quoted[key])) == [value, BILL]
    assert bills.index[0] in figure.title
    assert_says(figure.cost, bills.iloc[0], BILL)


def test_classes_that_never_occurred_or_were_never_said_are_named():
    text = prose(draw(per_class, evaluate(list("aabc"), list("abbd"), kind="classes", labels=list("abcd"))))
    assert ("occurred: “d”" in text, "said: “c”" in text) == (True, True)


def test_comparison():
    (table,), results = tables(draw(comparison.comparison, report())), report().results
    constant = min(NAMES, key=lambda name: losses([name] * len(LOG)).sum())
    said = [LOG.new, LOG.old, [constant] * len(LOG)]
    scores = [*results["predictors"].values(), results["baselines"]["always"]]
    for score, answers in zip(scores, said, strict=True):
        assert_total(score["cost"], losses(answers))
    assert_total(scores[0]["savings"]["old"], losses(LOG.old) - losses(LOG.new))
    order = np.argsort([losses(answers).sum() for answers in said])
    assert_column(table, "Bill", [ranged(scores[place]["cost"]) for place in order])
    wrong = [LOG.actual != said[place] for place in order]
    assert_column(table, "Mistakes", [(each.sum(), each.mean()) for each in wrong])
    assert constant in " ".join(headings(table))


def test_disagreement():
    figure, differ = draw(comparison.disagreement, report()), LOG.new != LOG.old
    new, old = (differ & (LOG[name] == LOG.actual) for name in ("new", "old"))
    (table,) = tables(figure)
    assert_column(table, "Cases", [new.sum(), old.sum(), (differ & ~new & ~old).sum()])
    assert_column(table, "Cost", [losses(LOG.old)[new].sum(), losses(LOG.new)[old].sum(), []])
    assert_says(figure.title, differ.sum(), len(LOG))


def test_slices_and_mistakes():
    (table,) = tables(draw(slices.slices, report())[0])
    assert_column(table, "Cost per", losses(LOG.new).groupby(LOG.site).mean()[headings(table)])
    (table,) = tables(draw(mistakes.mistakes, report()))
    assert_column(table, "Price", [9, 9, 9, 2, 2])
    assert column(table, "said")[0].text == "ash"


def test_the_download_has_what_happened_in_its_rows():
    found = pd.read_csv(io.StringIO(downloads(report().study)["matrix.csv"]), index_col=0)
    assert found.to_dict() == COUNTS.to_dict()


def test_the_accuracy_of_only_two_classes():
    found = chosen(evaluate(["ash"] * 5 + ["elm"] * 3, ["ash"] * 4 + ["elm"] * 4, kind="classes").results)
    assert found["metrics"]["accuracy"]["value"] == 7 / 8
