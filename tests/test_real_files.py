"""Other people's files, and the answers that their authors or others published."""

import numpy as np
import pandas as pd
import pytest
from helpers import REAL, chosen, needs_real_files, text_of

from generator import InputError, evaluate
from generator.datasets.series.aggregates import is_aggregate
from generator.evaluation.analyses.curves import net_benefit
from generator.evaluation.ranking_metrics import auc_p_value

pytestmark = needs_real_files
LOGS, BANK = REAL / "logs", REAL / "worldbank"
QUICK = {"kind": "series", "replay": 4, "models": {"logistic": {"type": "logistic", "features": ["value", "change"]}}}


def values(score, *keys):
    return [score["metrics"][key]["value"] for key in keys]


def test_nfl_ties_stop_the_report_until_ignored():
    keys = {"actual": "prob1_outcome", "predicted": "prob1"}
    with pytest.raises(InputError, match="--ignore"):
        evaluate(LOGS / "538_nfl_games.csv", **keys)
    assert evaluate(LOGS / "538_nfl_games.csv", ignore=0.5, **keys).results["rows"]["left_out"] == 7


def test_metaculus_brier_score():
    report = evaluate(LOGS / "metaculus_forecasts.csv", where="range > 0", threshold=0.5)
    assert values(chosen(report.results), "brier") == pytest.approx([0.170850], abs=1e-6)
    assert report.study.dataset.columns["group"] == "#id"


def test_tampere_brier_parts_from_the_wwrp_verification_pages():
    data = pd.read_csv(LOGS / "tampere_pop_2003.csv").dropna(subset=["obs", "p24_cat1"])
    report = evaluate(data.obs > 0.2, data.p24_cat1 + data.p24_cat2, threshold=0.5)
    parts = report.study.calibration
    assert (len(data), len(parts.bins)) == (346, 11)
    found = [*values(chosen(report.results), "brier"), parts.reliability, parts.resolution, parts.uncertainty]
    assert found == pytest.approx([0.144, 0.025, 0.060, 0.179], abs=5e-4)


def test_asah_areas_and_delong_from_proc():
    report = evaluate(
        LOGS / "proc_aSAH.csv", yes="Poor", predicted=["s100b", "wfns", "ndka"], scale="score", threshold=1
    )
    areas = [score["metrics"]["roc_auc"] for score in report.results["predictors"].values()]
    assert [area["value"] for area in areas] == pytest.approx([0.731369, 0.823679, 0.611958], abs=1e-6)
    assert (areas[0]["low"], areas[0]["high"]) == pytest.approx((0.6301, 0.8326), abs=1e-4)
    evaluator = report.study.evaluator
    assert auc_p_value(evaluator.ranking("wfns"), evaluator.ranking("s100b"), None) == pytest.approx(0.027176, abs=1e-6)


def test_yardstick_examples():
    two = evaluate(
        LOGS / "yardstick_two_class_example.csv", yes="Class1", predicted=["predicted", "Class1"], threshold=0.5
    )
    answers, scores = two.results["predictors"].values()
    assert values(answers, "accuracy", "kappa") + values(scores, "roc_auc") == pytest.approx(
        [0.838, 0.675, 0.939], abs=5e-4
    )
    four = chosen(evaluate(LOGS / "yardstick_hpc_cv.csv", kind="classes").results)
    assert values(four, "precision_macro", "precision_micro") == pytest.approx([0.631, 0.709], abs=5e-4)


def test_net_benefit_from_dcurves():
    published = pd.read_csv(REAL / "answers" / "dcurves_r_case1_results.csv").query("threshold > 0")
    names = sorted(set(published.variable) - {"all", "none"})
    evaluator = evaluate(
        LOGS / "dcurves_df_binary.csv", actual="cancer", predicted=names, threshold=0.5
    ).study.evaluator
    assert names
    for name in names:
        own = published[published.variable == name]
        assert net_benefit(evaluator.ranking(name).at(own.threshold.to_numpy())) == pytest.approx(
            own.net_benefit.to_numpy()
        )


@pytest.mark.parametrize(
    ("file", "keys", "vintage"),
    [
        ("API_FP.CPI.TOTL.ZG_DS2_en_csv_v2_59.csv", {}, "2025-01-28"),
        ("API_FP.CPI.TOTL.ZG_DS2_en_csv_v2_23195.zip", {}, "2025-10"),
        ("api_flattened_inflation_to_2025.csv", {}, ""),
        ("databank_popular_indicators.xlsx", {"indicator": "FP.CPI.TOTL.ZG"}, "06/28/2024"),
    ],
)
def test_world_bank_files(file, keys, vintage):
    report = evaluate(BANK / file, at_least=5, **QUICK, **keys)
    assert not {"World", "High income", "Euro area", "Africa Western and Central"} & set(
        report.study.dataset.questions.panel.names
    )
    for phrase in ("are not countries, and were left out", "World Bank", vintage):
        assert phrase in text_of(report.html)
    assert len(report.html.encode()) < 300_000


def test_aggregates_are_those_without_a_region():
    metadata = pd.read_csv(
        BANK / "Metadata_Country_API_FP.CPI.TOTL.ZG_DS2_en_csv_v2_59.csv", keep_default_na=False
    ).set_index("Country Code")
    data = pd.read_csv(BANK / "API_FP.CPI.TOTL.ZG_DS2_en_csv_v2_59.csv", skiprows=4)
    for name, code in zip(data["Country Name"], data["Country Code"], strict=True):
        assert is_aggregate("", code) == is_aggregate(name, "") == (not metadata.Region.get(code)), name


@pytest.mark.parametrize("file", ["fred_CPIAUCSL_blank_month.csv", "fred_CPIAUCSL_observation_date.csv"])
def test_fred_index_levels(file):
    report = evaluate(REAL / "series" / file, at_least=3, yearly_rate=True, horizon=12, **QUICK)
    levels = pd.read_csv(REAL / "series" / file, na_values=".").iloc[:, 1]
    np.testing.assert_allclose(
        report.study.dataset.questions.panel.values[0], (levels / levels.shift(12) - 1) * 100, atol=1e-8
    )
    assert "in 12 months?" in text_of(report.html)
