"""A probability for each class, and the answer with the lowest expected cost."""

import numpy as np
import pandas as pd
import pytest
from helpers import REAL, needs_real_files, text_of
from seen import assert_column, on_page, tables
from sklearn.metrics import confusion_matrix

from generator import evaluate
from generator.errors import InputError

CLASSES = ["VF", "F", "M", "L"]
# Taking a long job for a short one is dear, and the dearer the further apart they are.
PRICES = np.array([[0, 1, 1, 1], [1, 0, 1, 1], [5, 5, 0, 1], [10, 10, 5, 0]])
COST = {
    "pairs": [
        {"actual": CLASSES[a], "said": CLASSES[s], "price": int(PRICES[a, s])} for a, s in np.argwhere(PRICES > 1)
    ]
}


def invented(rows=800):
    random = np.random.default_rng(0)
    chances = random.dirichlet([1.2, 0.8, 0.4, 0.3], rows).round(4)
    actual = [random.choice(CLASSES, p=row / row.sum()) for row in chances]
    return pd.DataFrame(chances, columns=CLASSES).assign(obs=actual)


def by_brute_force(log):
    """The answers with the lowest expected cost and the likeliest ones, each with its matrix."""
    rows = log[CLASSES].to_numpy()
    cheapest = [CLASSES[min(range(4), key=lambda said: sum(row * PRICES[:, said]))] for row in rows]
    return [(said, confusion_matrix(log.obs, said, labels=CLASSES)) for said in (cheapest, log[CLASSES].idxmax(axis=1))]


def assert_right(report, log):
    predictors, bills = report.results["predictors"], []
    for name, (_, counts) in zip(["lowest expected cost", "likeliest class"], by_brute_force(log), strict=True):
        order = [predictors[name]["matrix"]["labels"].index(label) for label in CLASSES]
        assert np.array(predictors[name]["matrix"]["counts"])[np.ix_(order, order)].tolist() == counts.tolist()
        assert predictors[name]["cost"]["value"] == (counts * PRICES).sum()
        bills.append((counts * PRICES).sum())
    return bills


def test_the_answer_with_the_lowest_expected_cost_is_advised_and_can_be_taken_away():
    log = invented()
    report = evaluate(log, kind="classes", probabilities=CLASSES, cost=COST)
    own, likeliest = assert_right(report, log)
    figure = on_page("expected-cost", report)
    assert f"saves {likeliest - own:,} over" in figure.title
    assert_column(tables(figure)[0], "Bill", [own, likeliest])
    assert "give the answer with the lowest expected cost" in text_of(report.html, "decision")
    expected = by_brute_force(log)[0][0]
    assert report.decide(log[CLASSES[::-1]]).tolist() == report.decide(log[CLASSES].to_numpy()).tolist() == expected
    assert (report.results["rule"]["labels"], report.results["rule"]["prices"]) == (CLASSES, PRICES.tolist())


@pytest.mark.parametrize("header", ["{}", ".pred_{}", "P({})", "{} probability"])
@pytest.mark.parametrize("key", ["probabilities", "predicted", None])
def test_the_columns_are_matched_to_classes_by_name(header, key):
    log, names = invented(), {label: header.format(label) for label in CLASSES[::-1]}
    keys = {key: list(names.values())} if key else {}
    assert_right(evaluate(log.rename(columns=names), kind="classes", cost=COST, **keys), log)


def test_percentages_blanks_and_a_class_that_never_occurred():
    log = invented()
    log = log[log.obs != "L"]
    written = log.assign(**{label: (100 * log[label]).map("{:.2f}%".format) for label in CLASSES})
    written.loc[written.index[0], "M"] = ""
    assert_right(evaluate(written, kind="classes", probabilities=CLASSES, cost=COST), log[1:])


def test_a_class_without_a_column_and_logits_are_refused():
    with pytest.raises(InputError, match='named after the class "L"'):
        evaluate(invented(), kind="classes", probabilities=CLASSES[:3])
    with pytest.raises(InputError, match="softmax"):
        evaluate(invented().assign(F=-1.5), kind="classes", probabilities=CLASSES)


@needs_real_files
def test_the_job_queue_of_kuhn_and_johnson():
    file = REAL / "logs" / "yardstick_hpc_cv.csv"
    own, likeliest = assert_right(evaluate(file, kind="classes", probabilities=CLASSES, cost=COST), pd.read_csv(file))
    print(own, likeliest)
    assert own < likeliest
    assert "--probabilities" in evaluate(file, kind="classes").study.dataset.hints[0]
