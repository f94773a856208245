"""Series: their shapes, their features, and that nothing is decided with hindsight."""

import numpy as np
import pandas as pd
import pytest
from helpers import assert_same, chosen, invented_panel, text_of, write
from scipy.stats import spearmanr

from benchmarks.panels import outcomes
from generator import InputError, evaluate

ONE_MODEL = {"m": {"type": "logistic", "features": ["value", "change", "lag2", "mean3", "spread4"]}}
KEYS = {"kind": "series", "at_least": 10, "train_until": 2000, "validate_until": 2010, "miss": 3, "models": ONE_MODEL}
PANEL = invented_panel(0)


@pytest.mark.parametrize(
    "reshape",
    [
        lambda data: data.sample(frac=1, random_state=0),
        lambda data: data.pivot(index="country", columns="date", values="value").reset_index(),
        lambda data: data.assign(date=data.date.astype(str) + "-01-01T00:00:00+01:00"),
        lambda data: data.assign(date=[f"{year}/{(year + 1) % 100:02}" for year in data.date]),
        lambda data: data.assign(date=[f"Jan-{year % 100:02}" for year in data.date]),
        lambda data: data.assign(date=data.date.astype(str) + "-12-31"),
        lambda data: data.rename(columns={"country": "Shop", "date": "Year", "value": "Growth"}),
        lambda data: pd.concat([data, data[data.country == "land 0"].assign(country="World")]),
    ],
)
def test_any_shape_gives_the_same_result(tmp_path, reshape):
    found = evaluate(write(tmp_path / "series.csv", reshape(PANEL).to_csv(index=False)), **KEYS).results
    assert_same(found | {"rows": None}, evaluate(PANEL, **KEYS).results | {"rows": None})


def test_columns_become_entities_only_when_named():
    wide = PANEL.pivot(index="date", columns="country", values="value").reset_index().assign(salary=41_258)
    with pytest.raises(InputError, match="include"):
        evaluate(wide, **KEYS)
    assert_same(
        evaluate(wide, include=list(PANEL.country.unique()), **KEYS).results["predictors"],
        evaluate(PANEL, **KEYS).results["predictors"],
    )


def test_months_in_a_column_of_their_own_or_as_periods(tmp_path):
    data, keys = invented_panel(0, periods=60, monthly=True), {"kind": "series", "at_least": 9, "models": ONE_MODEL}
    dates = pd.to_datetime(data.date)
    data.assign(date=dates.dt.to_period("M")).to_parquet(tmp_path / "periods")
    for variant in (
        data.drop(columns="date").assign(year=dates.dt.year, month=dates.dt.month),
        data.drop(columns="date").assign(year=dates.dt.year, month=dates.dt.month_name()),
        data.assign(date=dates.dt.to_period("M")),
        data.assign(date=dates.dt.tz_localize("Europe/Berlin")),
        tmp_path / "periods",
    ):
        assert evaluate(variant, train_until=1982, **keys).results == evaluate(data, train_until=1982, **keys).results


def test_features_agree_with_pandas():
    questions = evaluate(PANEL, **KEYS).study.dataset.questions
    values = PANEL.groupby("country").value
    expected = pd.concat(
        [
            PANEL.value,
            values.diff(),
            values.shift(2),
            values.transform(lambda own: own.rolling(3).mean()),
            values.transform(lambda own: own.rolling(4).std(ddof=0)),
        ],
        axis=1,
    ).dropna()
    np.testing.assert_allclose(questions.features(ONE_MODEL["m"]["features"])[expected.index], expected)


def test_features_across_gaps_and_after_a_hyperinflation():
    random = np.random.default_rng(0)
    data = PANEL.assign(value=PANEL.value.mask(PANEL.date.between(1985, 1989), 10 ** random.uniform(3, 23, len(PANEL))))
    data = data[random.random(len(data)) > 0.2]
    questions = evaluate(data, **KEYS).study.dataset.questions
    expected = []
    for name, year, _ in data.itertuples(index=False):
        past = data.value[(data.country == name) & data.date.between(year - 2, year)].to_numpy()
        expected.append([past[0], past.mean(), past.std()])
    np.testing.assert_allclose(questions.features(["lag2", "mean3", "spread3"]), expected)


def test_a_gap_makes_no_pair_and_a_duplicate_is_named():
    gap = (PANEL.country == "land 3") & (PANEL.date == 1990)
    assert evaluate(PANEL[~gap], **KEYS).results["periods"]["train"]["rows"] == 8 * 21 - 2
    with pytest.raises(InputError, match='"land 3" has two values for 1990'):
        evaluate(pd.concat([PANEL, PANEL[gap]]), **KEYS)


def test_include_exclude_and_below():
    assert evaluate(PANEL, **KEYS, include=["LAND 1", "land 2"]).results["periods"]["train"]["rows"] == 2 * 21
    assert evaluate(PANEL, **KEYS, exclude="land 1").results["rows"]["left_out"] == 40
    with pytest.raises(InputError, match="Did you mean"):
        evaluate(PANEL, **KEYS, include="lnd 1")
    below = evaluate(PANEL, **KEYS | {"at_least": None, "below": 6}).results["periods"]["test"]
    assert below["yes"] == (PANEL.value[PANEL.date > 2011] < 6).sum()


def test_a_pair_whose_answer_comes_after_the_cut_is_dropped():
    periods = evaluate(PANEL, **KEYS, horizon=3).results["periods"]
    assert [periods[name]["rows"] / 8 for name in ("train", "validation", "test")] == [21 - 2, 10 - 2, 6]


def test_quarters():
    quarterly = PANEL.assign(date=[f"{2000 + step // 4}Q{step % 4 + 1}" for step in PANEL.date - 1980])
    periods = evaluate(quarterly, **KEYS | {"train_until": 2004, "validate_until": "2007Q2"}).results["periods"]
    assert [part["rows"] / 8 for part in periods.values()] == [20, 10, 9]


@pytest.mark.parametrize("horizon", range(1, 13))
def test_no_later_value_changes_a_fit_threshold_or_call(horizon):
    random = np.random.default_rng(horizon)
    data = invented_panel(horizon, entities=5, periods=66)
    now = int(random.integers(2022, 2030))
    altered = data.assign(value=data.value.where(data.date <= now, random.normal(10, 30, len(data))))
    models = ONE_MODEL | {"f": {"type": "forest", "features": ["value", "mean3"], "params": {"n_estimators": 3}}}
    keys = KEYS | {"horizon": horizon, "train_until": 2005, "validate_until": now - 1, "models": models}

    def as_of_now(frame):
        study = evaluate(frame, **keys).study
        replayed, time = study.replayed, study.replayed.cases.time
        known = time <= np.datetime64(str(now))
        return (
            {name: scores[known].tolist() for name, scores in replayed.cases.predictions.items()},
            {name: answers.said[known].tolist() for name, answers in replayed.predictors.items()},
            {name: answers.rule for name, answers in study.evaluation.predictors.items()},
            study.chosen,
        ), replayed.cases.predictions["m"][~known].tolist()

    (past, future), (altered_past, altered_future) = as_of_now(data), as_of_now(altered)
    assert past == altered_past
    assert future != altered_future


@pytest.mark.parametrize(("horizon", "periods"), [(1, 60), (12, 360)])
def test_on_a_random_walk_no_model_is_called_better(horizon, periods):
    assert outcomes(horizon, periods, shock_memory=0.9, runs=60)["better"] <= 3


def test_a_model_that_knows_better_is_found():
    data = invented_panel(0, entities=30, periods=120, persistence=-0.9, common=0.3)
    assert evaluate(data, kind="series", at_least=8, models=ONE_MODEL).results["verdict"]["outcome"] == "better"


@pytest.mark.parametrize("kind", ["logistic", "forest", "boosting"])
def test_hyperinflation_does_not_flatten_a_model(kind):
    keys = KEYS | {"models": {"m": {"type": kind, "features": ["value", "change", "spread3"]}}}
    data = invented_panel(0, entities=30)
    wild = data.assign(value=data.value.mask((data.country == "land 0") & data.date.isin([1985, 1986]), 8e22))
    calm, found = (chosen(evaluate(frame, **keys).results)["metrics"]["roc_auc"]["value"] for frame in (data, wild))
    assert found == pytest.approx(calm, abs=0.03)


def test_a_wrong_parameter_is_named():
    with pytest.raises(InputError, match='Did you mean "max_depth"'):
        evaluate(PANEL, **KEYS | {"models": {"m": {"type": "forest", "params": {"max_dept": 2}}}})


def test_the_calls_stay_the_models_where_a_baseline_is_advised_and_skip_stale_entities():
    data = PANEL[(PANEL.country != "land 2") | (PANEL.date < 2018)]
    report = evaluate(data, **KEYS | {"miss": 1000, "threshold": 0.5})
    page, call = report.html, text_of(report.html, "next-call")
    high = sum(each["chance"] >= 0.5 for each in report.results["calls"])
    assert high < 7
    assert f"The model calls {high or 'none'} of 7 countries high for 2020, but is not the best bet" in call
    assert "The best bet is still to always forecast high" in call
    assert "always forecast high" in text_of(page, "decision")
    assert "land 2 2017" in call
    later = data.groupby("country").value.shift(-1)
    assert f"rank correlation is {spearmanr(data.value, later, nan_policy='omit').statistic:.2f}" in text_of(
        page, "link"
    )


def test_a_short_record_refuses_the_call():
    call = text_of(evaluate(PANEL, **KEYS | {"train_until": 2016, "validate_until": None}).html, "next-call")
    assert "the record is too short" in call
    assert "2 more years" in call
