"""Four counts, given as such or as a 2 x 2 file, and the bill at another share of yes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, from_cells, offered, write
from seen import assert_column, on_page, tables

from generator import evaluate

COUNTS = {"tn": 54, "fp": 3, "fn": 20, "tp": 6}
TRUTH = tuple(COUNTS.values())
ACTUAL, SAID = from_cells(*TRUTH)
TYPED = [
    ",Predicted no,Predicted yes\nActual no,54,3\nActual yes,20,6",
    "Predicted: NO,Predicted: YES\nActual: NO,54,3\nActual: YES,20,6",
    "Table 2\n\n;Disease present;Disease absent;Total\nTest positive;6;3;9\nTest negative;20;54;74\nTotal;26;57;83",
    ",Disease,No disease\nTest +,6 (23%),3 (5%)\nTest -,20 (77%),54 (95%)",
    ",,Predicted,\n,,No,Yes\nActual,No,54,3\n,Yes,20,6",
    "predicted \\ actual,yes,no\nyes,6,3\nno,20,54",
    ",Predicted False,Predicted True\nActual False,54,3\nActual True,20,6",
    ",pred_0,pred_1\ntrue_0,54,3\ntrue_1,20,6",
    "| | said yes | said no |\n|---|---|---|\n| was yes | 6 | 20 |\n| was no | 3 | 54 |",
    "          Reference\nPrediction no yes\n       no  54  20\n       yes  3   6",
    ",yes,no\nyes,TP = 6,FP = 3\nno,FN = 20,TN = 54",
    "tp,fp,fn,tn\n6,3,20,54",
    ",Predicted no,Predicted yes\nActual no,5.400000000000000000e+01,3E+00\nActual yes,2e+01,6",
    "True positives,6\nFalse positives,3\nFalse negatives,20\nTrue negatives,54",
    pd.crosstab(ACTUAL, SAID, rownames=["actual"], colnames=["predicted"], margins=True).to_csv(),
    str(pd.crosstab(ACTUAL, SAID, rownames=["actual"], colnames=["predicted"])),
]


def test_counts_give_the_results_of_their_rows(cli):
    found, rows = (
        cli("report", "--counts", "tn=54,fp=3,fn=20,tp=6", "--miss", 5, "--json").json,
        evaluate(ACTUAL, SAID, miss=5),
    )
    assert (cells(chosen(found)), chosen(found)["cost"]["value"]) == (TRUTH, 103)
    assert (found["predictors"], found["decision"]) == (rows.results["predictors"], rows.results["decision"])


@pytest.mark.parametrize("text", TYPED)
def test_tables_as_people_type_them(cli, text):
    assert cells(chosen(cli("report", write("table.csv", text), "--json").json)) == TRUTH


def test_a_table_that_does_not_say_which_side_is_the_truth(cli):
    commands = offered(cli("report", write("table.csv", ",no,yes\nno,54,3\nyes,20,6"), "--json"))
    assert [cells(chosen(cli(*command).json)) for command in commands] == [TRUTH, (54, 20, 3, 6)]


def test_a_table_that_does_not_say_which_label_is_yes(cli):
    commands = offered(cli("report", write("table.csv", "actual,ham,spam\nham,54,3\nspam,20,6"), "--json"))
    assert [cells(chosen(cli(*command).json)) for command in commands] == [TRUTH[::-1], TRUTH]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("actual,no,yes,total\nno,54,3,58\nyes,20,6,26", "add up to 57"),
        ("actual,no,yes\nno,0.95,0.05\nyes,0.77,0.23", "not their shares"),
        ("actual,no,yes,total\nno,54,,54\nyes,20,6,26", "with 0 for none"),
        ("54,3\n20,6", "have no labels"),
    ],
)
def test_tables_that_cannot_be_right(cli, text, said):
    assert said in cli("report", write("table.csv", text), "--json").err


@pytest.mark.parametrize(
    "text",
    [
        "actual,pred_0,pred_1\n0,1,0\n1,0,1",
        "actual,pred_no,pred_yes\nno,0.9,0.1\nyes,0.2,0.8\nno,0.6,0.4",
        "actual,predicted,n\nyes,1,5\nno,0,7",
    ],
)
def test_a_log_of_two_rows_is_no_such_table(cli, text):
    said = cli("report", write("log.csv", text), "--json").err.lower()
    assert "four counts" not in said
    assert "not a count" not in said


def test_add(cli):
    assert cli("add", "--counts", "tn=54, fp=3, fn=20, tp=6").code == 0
    assert cli("add", write("table.csv", ",no,yes\nno,54,3\nyes,20,6"), "--actual", "rows").code == 0
    assert "counts = { tn = 54, fp = 3, fn = 20, tp = 6 }" in Path("digest.toml").read_text()
    assert cli("build").code == 0
    for name in ("counts", "table"):
        assert 'data-figure="yes-share"' in Path(f"site/{name}/index.html").read_text()


@pytest.mark.parametrize("seed", range(4))
def test_the_bill_at_another_share_is_that_of_reweighted_rows(seed):
    random = np.random.default_rng(seed)
    actual = random.random(300) < 0.3
    said, amount = actual ^ (random.random(300) < 0.2), random.integers(1, 9, 300)
    report = evaluate(
        {"actual": actual, "predicted": said, "amount": amount}, miss="amount", false_yes=2, show="amount"
    )

    def bills(share):
        weights = np.where(actual, share / actual.mean(), (1 - share) / (1 - actual.mean()))
        rules = {"predicted": said, "always_no": False, "always_yes": True}
        return {name: (weights * np.where(actual, amount, 2))[actual != rule].sum() for name, rule in rules.items()}

    found = report.results["analyses"]["yes_share"]
    for stop in found["stops"]:
        expected = bills(stop["share"])
        assert stop["bills"] == pytest.approx(expected)
        alarms = np.where(actual, stop["share"] / actual.mean(), (1 - stop["share"]) / (1 - actual.mean()))[said]
        assert stop["precision"]["value"] == pytest.approx(np.average(actual[said], weights=alarms))
        assert stop["saving"]["value"] == pytest.approx(expected[stop["rival"]] - expected["predicted"])
    for share in np.linspace(0.001, 0.999, 200):
        (inside,) = [each for each in found["stretches"] if each["low"] <= share < each["high"]]
        assert inside["cheapest"] == min(bills(share), key=bills(share).get)
    (table,) = tables(on_page("yes-share", report))
    assert_column(table, "Its bill", [bills(stop["share"])["predicted"] for stop in found["stops"]])
