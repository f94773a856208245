"""The matrix, the metrics, quoted numbers and downloads of a yes/no log."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from helpers import chosen, from_cells
from seen import assert_column, assert_says, blocks, column, draw, headings, numbers, prose, ranged, tables, triple
from sklearn import metrics as sk
from worked import (
    CHOOSING,
    FALSE_YES,
    LOG,
    MISS,
    SCORED,
    THRESHOLD,
    bill,
    by_amount,
    compared,
    counts,
    doubt,
    losses,
    report,
    says,
)

from generator import evaluate
from generator.figures import facts, summary
from generator.figures.binary import matrix, metrics
from generator.figures.downloads import downloads
from generator.figures.figure import Icons, WordedMatrix
from generator.figures.quotes import quotes

TN, FP, FN, TP = counts(SCORED)
SIZE, BILL = len(SCORED), bill(SCORED)
MISSES, ALARMS = MISS * FN, FALSE_YES * FP


def small(cells, **keys):
    return evaluate(*from_cells(*cells), **{"miss": MISS, "false_yes": FALSE_YES} | keys)


def expected_metrics(name="new"):
    actual, said, scores = SCORED.actual, says(SCORED, name), SCORED[name]
    (npv, precision), (specificity, recall), (_, f1), _ = sk.precision_recall_fscore_support(actual, said)
    positive, negative = sk.class_likelihood_ratios(actual, said)
    return {
        "recall": recall,
        "precision": precision,
        "specificity": specificity,
        "accuracy": sk.accuracy_score(actual, said),
        "f1": f1,
        "balanced_accuracy": sk.balanced_accuracy_score(actual, said),
        "npv": npv,
        "fnr": 1 - recall,
        "fpr": 1 - specificity,
        "fdr": 1 - precision,
        "for": 1 - npv,
        "mcc": sk.matthews_corrcoef(actual, said),
        "kappa": sk.cohen_kappa_score(actual, said),
        "informedness": sk.balanced_accuracy_score(actual, said, adjusted=True),
        "markedness": precision + npv - 1,
        "prevalence": actual.mean(),
        "lr_positive": positive,
        "lr_negative": negative,
        "dor": positive / negative,
        "roc_auc": sk.roc_auc_score(actual, scores),
        "average_precision": sk.average_precision_score(actual, scores),
        "brier": sk.brier_score_loss(actual, scores),
        "log_loss": sk.log_loss(actual, scores),
    }


def bills_seen_by(key):
    if key in ("recall", "npv", "fnr", "for"):
        return [MISSES, ALARMS]
    return [ALARMS, MISSES] if key in ("precision", "specificity", "fpr", "fdr") else [BILL]


def test_matrix():
    figure = draw(matrix.matrix, compared())
    (grid,) = blocks(figure.body, WordedMatrix)
    assert [numbers(f"{cell.count} {cell.price}") for cell in grid.cells] == [
        [TN],
        [FP, FALSE_YES, ALARMS],
        [FN, MISS, MISSES],
        [TP],
    ]
    assert ("false alarm" in grid.cells[1].words, "miss" in grid.cells[2].words) == (True, True)
    totals = " ".join([*grid.row_totals, *grid.column_totals, grid.total])
    assert numbers(totals) == [TN + FP, FN + TP, TN + FN, FP + TP, SIZE]
    assert_says(figure.title, TP, TP + FN, FP)
    assert_says(figure.cost, FN, MISSES, FP, ALARMS, BILL)


def test_matrix_priced_by_columns():
    figure = draw(matrix.matrix, by_amount())
    misses, alarms = bill(SCORED, miss=2 * SCORED.amount, false_yes=0), bill(SCORED, miss=0, false_yes=3 * SCORED.fee)
    assert [numbers(cell.price) for cell in figure.body[0].cells] == [[], [alarms], [misses], []]
    assert_says(figure.cost, FN, misses, FP, alarms, misses + alarms)


@pytest.mark.parametrize("threshold", [THRESHOLD, "tuned"])
def test_the_whole_file_at_the_printed_threshold(threshold):
    figure = draw(matrix.all_rows, report(threshold=threshold))
    (printed,), (grid,) = numbers(prose(figure)), blocks(figure.body, WordedMatrix)
    tn, fp, fn, tp = counts(LOG, printed.value)
    cells = [[tn], [fp, FALSE_YES, FALSE_YES * fp], [fn, MISS, MISS * fn], [tp]]
    assert [numbers(f"{cell.count} {cell.price}") for cell in grid.cells] == cells
    assert numbers(figure.title) == [len(LOG), tp, tp + fn, fp]
    assert numbers(figure.cost) == [fn, MISS * fn, fp, FALSE_YES * fp, bill(LOG, printed.value)]
    assert ("flatter" in prose(figure)) == (threshold == "tuned")


def test_the_whole_file_is_not_repeated_where_every_row_was_scored():
    assert draw(matrix.all_rows, report(test_from=None)) is None


def test_a_small_log_gets_an_icon_for_each_case():
    (icons,) = blocks(draw(matrix.matrix, small((17, 5, 3, 15))).body, Icons)
    assert {key: count for key, count, _ in icons.groups} == {"tn": 17, "fp": 5, "fn": 3, "tp": 15}


@pytest.mark.parametrize(
    ("cells", "title", "cost", "dearer"),
    [
        ((9, 4, 0, 6), [6, 4], [4, 12, 12], []),
        ((9, 0, 4, 6), [6, 10], [4, 28, 28], []),
        ((9, 5, 3, 6), [6, 9, 5], [3, 21, 5, 15, 36], ["Misses"]),
        ((9, 2, 2, 6), [6, 8, 2], [2, 14, 2, 6, 20], ["Misses"]),
        ((9, 5, 2, 6), [6, 8, 5], [2, 14, 5, 15, 29], ["False alarms"]),
        ((9, 7, 3, 6), [6, 9, 7], [3, 21, 7, 21, 42], []),
        ((9, 0, 0, 6), [6], [0], []),
    ],
)
def test_which_mistake_makes_most_of_the_bill(cells, title, cost, dearer):
    figure = draw(matrix.matrix, small(cells))
    assert (numbers(figure.title), numbers(figure.cost)) == (title, cost)
    assert re.findall(r"(Misses|False alarms) make most", figure.cost) == dearer


def test_every_metric_in_the_results():
    found = {key: each["value"] for key, each in chosen(compared().results)["metrics"].items()}
    assert found == pytest.approx(expected_metrics())


def test_metric_table():
    figure, found = draw(metrics.metric_table, compared()), chosen(compared().results)["metrics"]
    main, rest, by_predictor = tables(figure)
    rows = {row[0].text: row for row in (*main.rows, *rest.rows)}
    spelled_out = {
        "recall": [TP, TP + FN],
        "precision": [TP, TP + FP],
        "specificity": [TN, TN + FP],
        "accuracy": [TP + TN, SIZE],
        "npv": [TN, TN + FN],
        "fnr": [FN, TP + FN],
        "fpr": [FP, TN + FP],
        "fdr": [FP, TP + FP],
        "for": [FN, TN + FN],
        "prevalence": [TP + FN, SIZE],
    }
    for key in expected_metrics():
        meaning, value, sees = rows[metrics.WORDING[key].name]
        assert_says(meaning, *spelled_out.get(key, []))
        assert (numbers(value), numbers(sees)) == (triple(found[key]), bills_seen_by(key)), key
    each = [expected_metrics(name) for name in headings(by_predictor)]
    for key in ("recall", "precision", "specificity", "accuracy", "f1", "roc_auc"):
        assert_column(by_predictor, metrics.WORDING[key].name, [own[key] for own in each])
    assert_says(figure.cost, BILL, FN, MISSES, FP, ALARMS)


@pytest.mark.parametrize(
    ("miss", "false_yes", "watch"),
    [
        (7, 3, "recall"),
        (3, 7, "precision"),
        (3, 3, "accuracy"),
        (np.full(40, 3.2), 3, "recall"),
        (3.2, np.full(40, 3.4), "precision"),
        (3.2, np.full(40, 3.0), "recall"),
        (np.full(40, 2.9), 3, "precision"),
    ],
)
def test_the_metric_to_watch_counts_the_dearer_mistake(miss, false_yes, watch):
    found = small((20, 5, 3, 12), miss=miss, false_yes=false_yes)
    figure = draw(metrics.metric_table, found)
    table = tables(figure)[0]
    assert found.results["analyses"]["price_map"]["metric_to_watch"] == watch
    assert watch in figure.title
    assert [headings(table)[place].lower() for place in table.marked] == [watch]


@pytest.mark.parametrize(
    ("cells", "side"), [((50, 14, 6, 30), "above"), ((40, 35, 6, 19), "below"), ((20, 9, 5, 66), "above")]
)
def test_accuracy(cells, side):
    (tn, fp, fn, tp), figure = cells, draw(metrics.accuracy, small(cells))
    own, always_no = (tn + tp) / 100, (tn + fp) / 100
    lazy, lazy_bill, answer = max((always_no, MISS * (fn + tp), "no"), (1 - always_no, FALSE_YES * (tn + fp), "yes"))
    assert_says(figure.title, own, 100 * abs(own - lazy))
    assert figure.title.endswith(answer)
    assert side in figure.title
    (table,) = tables(figure)
    assert_column(table, "Accuracy", [own, always_no, 1 - always_no])
    assert [cell.bar.value for cell in column(table, "Accuracy")] == pytest.approx([own, always_no, 1 - always_no])
    assert_says(prose(figure), fn + tp, 100, lazy)
    assert_says(figure.cost, own, tp, fn + tp, MISS * fn + FALSE_YES * fp, lazy, lazy_bill)


def test_each_outcome_in_turn():
    figure, actual, said = draw(metrics.per_class, compared()), SCORED.actual, says(SCORED)
    (table,) = tables(figure)
    expected = np.column_stack(
        [
            sk.precision_recall_fscore_support(actual, said)[:3],
            *(sk.precision_recall_fscore_support(actual, said, average=a)[:3] for a in ("micro", "macro", "weighted")),
        ]
    )
    assert [name.split()[0].lower() for name in headings(table)] == ["no", "yes", "micro", "macro", "weighted"]
    for header, values in zip(("Precision", "Recall", "F1"), expected, strict=True):
        assert_column(table, header, values)
    for row, own in zip(table.rows, expected.T, strict=True):
        for cell, value in zip(row[1:4], own, strict=True):
            _, low, high = (each.value for each in numbers(cell))
            assert value - 0.06 < low < value < high < value + 0.06
    assert_column(table, "Cases", [TN + FP, FN + TP, SIZE, SIZE, SIZE])
    assert_column(table, "Bill", [ALARMS, MISSES, BILL, BILL, BILL])
    assert_says(figure.title, TP / (TP + FN), TN / (TN + FP))
    assert_says(figure.cost, MISSES, ALARMS)
    found = compared().results["analyses"]["by_class"]
    assert [row["ratios"] for row in (*found["classes"], *found["averages"].values())] == pytest.approx(expected.T)


def test_every_quoted_number():
    quoted, score = draw(quotes, compared()), chosen(compared().results)
    baseline = bill(SCORED, "always_yes")
    assert baseline < bill(SCORED, "always_no")
    advice = compared().results["decision"]
    chance, regret = doubt(*(losses(SCORED, name) for name in ("new", "old", "always_no", "always_yes")))
    assert (advice["chance"], advice["regret"]) == (pytest.approx(chance, abs=0.01), pytest.approx(regret, abs=0.25))
    regret = round(advice["regret"], 1)
    expected = {key: [value, *bills_seen_by(key)] for key, value in expected_metrics().items()} | {
        "bill": [BILL, *ranged(score["cost"])[1:]],
        "saving": [baseline - BILL, *ranged(score["savings"]["always_yes"])[1:]],
        "baseline_bill": [baseline],
        "verdict": [BILL, baseline],
        "predictor": [BILL],
        "advice": [regret],
        "chance": [advice["chance"], regret],
        "regret": [regret, BILL],
        "rows": [SIZE, BILL],
        "misses": [FN, MISSES],
        "false_alarms": [FP, ALARMS],
        "caught": [TP, MISSES],
        "yeses": [FN + TP, MISS * (FN + TP)],
        "threshold": [THRESHOLD, BILL],
    }
    assert quoted.keys() == expected.keys()
    for key, values in expected.items():
        assert_says(" ".join(quoted[key]), *values)


def test_downloads():
    files = {name: pd.read_csv(io.StringIO(text)) for name, text in downloads(compared().study).items()}
    keys = ["tn", "fp", "fn", "tp", "cost"]
    expected = [[*counts(SCORED, name), bill(SCORED, name)] for name in ("new", "old", "always_no", "always_yes")]
    assert files["bills.csv"][keys].to_numpy().tolist() == expected
    for name in ("new", "old"):
        sweep, rows = files["thresholds.csv"].query("predictor == @name")[::9], CHOOSING.assign(new=CHOOSING[name])
        assert len(sweep) > 10
        assert sweep[keys].to_numpy().tolist() == [[*counts(rows, at), bill(rows, at)] for at in sweep.threshold]


def test_the_facts_give_the_prices_and_the_rows_of_each_period():
    assert_says(draw(facts.extent, compared()), SIZE, len(LOG))
    assert numbers(facts.stated_prices(compared().study)) == [MISS, FALSE_YES]
    assert numbers(facts.stated_prices(by_amount().study)) == [2, 3]
    periods = " ".join(dict(draw(facts.data_facts, compared()))["Periods"])
    assert_says(periods, len(CHOOSING), CHOOSING.actual.sum(), SIZE, FN + TP)
    assert "no date lies in two periods" in periods


def test_the_terminal_gets_the_same_numbers():
    assert_says(draw(summary.one_line, report()), 99, 100, SIZE)
    assert_says(repr(report()), SIZE, BILL, bill(SCORED, "always_yes"), TN)
    assert_says(repr(report()), len(LOG), TN, FP, ALARMS, TN + FP, FN, MISSES, TP, FN + TP, TN + FN, FP + TP, SIZE)
