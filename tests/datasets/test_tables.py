"""kind = "table": the cut, the features and leaks."""

import numpy as np
import pandas as pd
import pytest
from helpers import FAULTS, ROOT, text_of

from generator import InputError, evaluate
from generator.config.schema import Model
from generator.datasets import models
from generator.pipeline.requirements import check


def loans(rows=1500):
    random = np.random.default_rng(0)
    income, region = random.normal(50, 10, rows), random.choice(["north", "south", ""], rows)
    risk = (50 - income) / 4 + (region == "south") - 1
    return pd.DataFrame(
        {
            "loan_id": np.arange(rows),
            "income": np.where(random.random(rows) < 0.05, np.nan, income),
            "region": region,
            "noise": random.random(rows),
            "defaulted": random.random(rows) < 1 / (1 + np.exp(-risk)),
        }
    )


def test_two_models_stratified_parts_and_what_features_are_worth():
    report = evaluate(loans(), kind="table", actual="defaulted", miss=3)
    results = report.results
    assert list(results["predictors"]) == ["logistic", "boosting"]
    assert results["scored"]["rows"] == 1500
    parts = [report.study.cases.actual[each.scored] for each in report.study.folds.rounds]
    assert [len(part) for part in parts] == [300] * 5
    assert np.ptp([part.sum() for part in parts]) <= 1
    assert results["verdict"]["outcome"] == "better"
    assert "“income” is worth the most" in text_of(report.html, "features")
    assert "loan_id" not in report.html
    assert 'data-figure="leak"' not in report.html


def test_the_order_of_the_rows_changes_nothing():
    keys = {"kind": "table", "actual": "defaulted", "models": {"f": {"type": "forest", "params": {"n_estimators": 5}}}}
    assert evaluate(loans(), **keys).results == evaluate(loans()[::-1], **keys).results


def test_the_order_of_the_columns_and_a_full_stop_change_nothing():
    typed = loans().iloc[:, ::-1]
    typed.loc[::5, "region"] = typed.region.replace("south", "South.")
    assert table(typed).results["predictors"] == table(loans()).results["predictors"]


def test_a_counted_table_equals_its_rows():
    rows = loans().assign(income=lambda data: data.income.round(-1).fillna(0))[["income", "region", "defaulted"]]
    keys = {"kind": "table", "actual": "defaulted"}
    assert (
        evaluate(rows.value_counts().reset_index(name="n"), count="n", **keys).results["predictors"]
        == evaluate(rows, **keys).results["predictors"]
    )


def test_cuts_by_time_and_by_group():
    data = loans().assign(opened=np.datetime64("2020-01-01") + np.arange(1500) // 3, branch=np.arange(1500) % 25)
    keys = {"kind": "table", "actual": "defaulted", "features": ["income"]}
    train, validation, test = evaluate(data, time="opened", **keys).study.folds.named.values()
    assert train.time.max() < validation.time.min() <= validation.time.max() < test.time.min()
    assert sum(len(set(part.group)) for part in evaluate(data, group="branch", **keys).study.folds.named.values()) == 25


def table(data, **keys):
    return evaluate(data, kind="table", actual="defaulted", **keys)


ROW = np.arange(1500)
DAYS = (np.datetime64("2020-01-01") + ROW % 30).astype(str)
LEAKS = {
    "a number made from it": lambda y: y * 100 + ROW % 7,
    "other words": lambda y: np.where(y, "agency", "none"),
    "several other words": lambda y: np.where(y, np.array(["sold", "sued"])[ROW % 2], np.array(["a", "b"])[ROW % 2]),
    "filled after a yes": lambda y: np.where(y, ROW, np.nan),
    "filled after half the yeses": lambda y: np.where(y & (ROW % 2 == 0), ROW % 90, np.nan),
    "0 unless yes": lambda y: np.where(y & (ROW % 2 == 0), 1 + ROW % 90, 0),
    "filled after a no": lambda y: np.where(~y & (ROW % 2 == 0), "renewed", ""),
    "a date of cancellation": lambda y: np.where(y, DAYS, ""),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_said_on_the_page_and_in_the_terminal_and_fails_the_check(leak):
    data = loans().assign(collected=lambda data: LEAKS[leak](data.defaulted))
    report = table(data, features=["income", "region", "collected"])
    assert "“collected” gives the outcome away" in text_of(report.html, "leak")
    assert any('"collected" is a likely leak' in hint for hint in report.study.dataset.hints)
    assert [(finding.limit, finding.holds) for finding in check(report.study)] == [("leak", False)]


def test_known_beforehand_clears_a_feature_and_must_name_a_column():
    data = loans().assign(collected=lambda data: data.defaulted * 5)
    study = table(data, known_beforehand="Collected").study
    assert check(study) == study.dataset.leaks == []
    with pytest.raises(InputError, match=r'`known_beforehand` names\. Did you mean "collected"'):
        table(data, known_beforehand="colected")


def test_a_leak_is_found_when_the_file_starts_with_thousands_of_blanks():
    data = loans(4000).sort_values("defaulted").assign(why=lambda data: np.where(data.defaulted, "lost job", ""))
    assert table(data).study.dataset.leaks == ["why"]


@pytest.mark.parametrize("seed", range(3))
def test_strong_honest_features_are_not_accused(seed):
    report = evaluate(ROOT / "data" / "tumours.csv", kind="table", actual="diagnosis", yes="malignant", seed=seed)
    assert report.study.dataset.leaks == []


NON_FEATURES = {
    "Unnamed: 0": (ROW, "an id"),
    "X": (ROW[::-1] + 1, "a row counter"),
    "account no": (ROW * 7919 % 100_003, "an id"),
    "Surname": (np.array(["Ames", "Bell", "Cole"])[ROW % 3], "names"),
    "customer": (np.array(["Ann Ames", "Bo Bell"])[ROW % 2], "names"),
    "reach": ([f"p{row % 9}@example.org" for row in ROW], "e-mail addresses"),
    "remark": ([f"rang us about the bill {row % 20} times" for row in ROW], "free text"),
    "ticket": ([f"T-{row // 2}" for row in ROW], "text that seldom repeats"),
    "joined": (DAYS, "dates"),
    "closed": (np.where(ROW > 1400, "31/01/2024", ""), "dates"),
    "signed": (20240101 + ROW % 28, "dates"),
    "opened": (45_000 + ROW**2 % 300, "dates"),
    "checked": ("ok", "the same in every row"),
    "paid": (DAYS.astype("datetime64[s]"), "dates"),
}


@pytest.mark.parametrize("name", NON_FEATURES)
def test_what_is_no_feature_is_passed_over_and_named_in_the_terminal_only(name):
    values, reason = NON_FEATURES[name]
    report = table(loans().assign(**{name: values}))
    assert report.study.dataset.columns["features"] == ["income", "noise", "region"]
    assert f'"{name}" ({reason})' in " ".join(report.study.dataset.hints)
    assert name not in str(report.study.dataset.account.assumed)


def test_ordinary_columns_stay_features():
    random = np.random.default_rng(0)
    columns = {
        "age": random.integers(18, 80, 1500),
        "salary": random.integers(20_000, 70_000, 1500),
        "plan name": random.choice(["Basic", "Gold Plus"], 1500),
        "customer type": random.choice(["Loyal Customer", "New Customer"], 1500),
        "town": random.choice([f"town {letter}{other}" for letter in "abcdefghij" for other in "klmnopq"], 1500),
        "band": random.choice(["18-24", "25-34", "35+"], 1500),
        "season": random.choice(["March", "May"], 1500),
    }
    features = table(loans().assign(**columns)).study.dataset.columns["features"]
    assert features == sorted(["income", "region", "noise", *columns])


def test_a_shown_column_is_a_feature_only_when_named():
    assert table(loans(), show="region").study.dataset.columns["features"] == ["income", "noise"]
    named = table(loans().assign(joined=DAYS), show="region", features=["region", "joined"])
    assert named.study.dataset.models["logistic"].startswith("logistic regression on region, joined")


def test_no_value_of_a_feature_and_no_passed_over_column_is_published():
    report = table(loans().assign(joined=DAYS, fee=np.where(ROW % 2, 7654.25, 1)).replace("south", "Zanzibar"))
    for secret in ("Zanzibar", "joined", "7654.25", "7,654"):
        assert secret not in report.html + str(report.results)


def test_a_table_with_nothing_to_learn_from_says_why():
    with pytest.raises(InputError, match=r'no column is left.*"loan_id" \(an id\)'):
        table(loans()[["loan_id", "defaulted"]])


def test_codes_with_digits_are_categories():
    assert evaluate(FAULTS / "plans.csv", kind="table", actual="left").results["verdict"]["outcome"] == "better"


def test_a_pipeline_prepares_new_rows_by_what_it_learned_in_training():
    train = np.array([[1, 0], [3, 1], [8, 1], [np.nan, 0]])
    fitted = models.pipeline("m", Model(type="forest"), 0, [False, True]).fit(train, [0, 1, 1, 0])
    # The training median with its mark, and a category that training never met.
    assert fitted[:-1].transform(np.array([[np.nan, 2], [900, 1]])).tolist() == [[3, 1, 0, 0], [900, 0, 0, 1]]


def test_too_few_rows_and_a_stray_word_are_refused():
    with pytest.raises(InputError, match="too little to train on"):
        evaluate(loans(4), kind="table", actual="defaulted")
    data = loans().astype({"income": object})
    data.loc[6, "income"] = "lots"
    with pytest.raises(InputError, match='row 7, column "income"'):
        evaluate(data, kind="table", actual="defaulted")


def test_models_that_train_side_by_side_give_the_same_results_and_errors(monkeypatch):
    keys = {"kind": "table", "actual": "defaulted", "miss": 3}
    alone = evaluate(loans(600), **keys).results
    monkeypatch.setattr(models, "_ROWS_WORTH_A_THREAD", 0)
    monkeypatch.setattr(models, "cpu_count", lambda: 4)
    assert evaluate(loans(600), **keys).results == alone
    with pytest.raises(InputError, match=r"models\.m: cannot be trained"):
        evaluate(loans(600), **keys, models={"m": {"type": "boosting", "params": {"max_depth": -1}}})
