"""Copies of a table's rows are kept together; equal rows that are different cases are not."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import FAULTS, text_of

from benchmarks.copies import SHAPES, WAYS, copied_noise
from generator import evaluate
from generator.datasets import training
from generator.datasets.copies import find_copies


def table(data, **keys):
    return evaluate(data, kind="table", actual="y", **keys)


@pytest.fixture
def fits(monkeypatch):
    """For every fit, outer or inner: the rows that it was trained on, and those that it then scored."""
    found, scored_by, scores_of = [], {}, training.scores_of

    def watched(asked):
        for each in asked:
            if each.fit not in scored_by:
                found.append((list(each.fit.rows), scored_by.setdefault(each.fit, [])))
            scored_by[each.fit].extend(each.rows)
        return scores_of(asked)

    monkeypatch.setattr(training, "scores_of", watched)
    return found


def assert_no_row_on_both_sides(fits, data, **keys):
    fits.clear()
    report = table(data, models={"m": {"type": "logistic"}}, **keys)
    folds, rows = report.study.folds, list(data.filter(regex=r"^x\d").itertuples(index=False))
    # Five fits leave out one part each, and ten leave out two.
    assert (len(fits), len(folds.rounds), len(folds.named)) in [(15, 5, 1), (1, 0, 3)]
    sides = [*fits, *combinations([part.origin for part in folds.named.values()], 2)]
    sides += [(each.choosing.origin, folds.reported.origin[each.scored]) for each in folds.rounds]
    for one, other in sides:
        assert min(len(one), len(other)) > 0
        assert not {rows[origin] for origin in one} & {rows[origin] for origin in other}
    return report


def passengers(seed, rows=900):
    """Invented: a few related categories that do bear on the outcome."""
    random = np.random.default_rng(seed)
    deck = random.choice(3, rows, p=[0.25, 0.2, 0.55])
    woman = random.random(rows) < 0.45 - 0.08 * deck
    return pd.DataFrame(
        {
            "deck": deck,
            "price": np.array([80, 20, 8])[deck],
            "woman": woman * 1,
            "man": ~woman * 1,
            "siblings": random.poisson(0.5, rows),
            "y": random.random(rows) < 1 / (1 + np.exp(0.3 + deck - 2.6 * woman)),
        }
    )


def copies_in(data):
    return find_copies([data[name].to_numpy(float) for name in data if name != "y"], data.y.to_numpy())


def test_noise_written_three_times_is_not_better():
    report = evaluate(FAULTS / "noise_three_times.csv", kind="table", actual="defaulted")
    assert report.results["verdict"]["outcome"] != "better"
    assert "300 of 450 were taken as copies" in text_of(report.html)
    assert "fall into 150 groups" in text_of(report.html)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("shape", list(SHAPES)[:3])
def test_copies_with_their_own_ids_stay_together(fits, shape, way):
    data = copied_noise(shape, way, 0).assign(line=lambda data: np.arange(len(data)))
    assert_no_row_on_both_sides(fits, data)
    assert_no_row_on_both_sides(fits, data, features=list(data.drop(columns="y")))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "keys", [{"time": "day"}, {"group": "branch"}, {"count": "n"}, {"group": "branch", "count": "n"}], ids=str
)
def test_copies_stay_together_under_any_cut(fits, keys, way):
    data = copied_noise("4 measurements", way, 1)
    row = np.arange(len(data))
    columns = {"day": np.datetime64("2024-01-01") + row, "branch": row % 37, "n": 1 + row % 2}
    data = data.assign(**{name: columns[name] for name in keys.values()})
    report = assert_no_row_on_both_sides(fits, data, **keys)
    used = np.concatenate([part.origin for part in report.study.folds.named.values()])
    assert report.study.dataset.account.usable == len(set(used))


def test_the_order_of_copied_rows_changes_nothing():
    data = copied_noise("12 yes/no columns", "oversampled", 2)
    assert table(data).results == table(data[::-1]).results


def test_a_few_categories_are_different_cases():
    assert all(copies_in(passengers(seed)) is None for seed in range(30))
    assert table(passengers(0)).results["verdict"]["outcome"] == "better"


def test_a_file_of_categories_appended_twice_counts_each_case_once():
    data = pd.concat([passengers(0)] * 2)
    assert np.bincount(copies_in(data)).tolist() == [2] * 900
    assert table(data).results["verdict"]["outcome"] == "better"


def test_a_crowd_of_idle_customers_is_no_set_of_copies():
    random = np.random.default_rng(0)
    use = random.poisson(3, (1000, 6)) * (random.random((1000, 1)) < 0.6)
    assert copies_in(pd.DataFrame(use).assign(y=random.random(1000) < 0.3)) is None


def test_the_order_of_the_rows_does_not_pick_the_group_that_keeps_a_copy():
    data = copied_noise("4 measurements", "three times", 1).assign(branch=np.arange(450) % 37)
    keys = {"group": "branch", "models": {"m": {"type": "logistic"}}}
    assert table(data, **keys).results == table(data[::-1], **keys).results
