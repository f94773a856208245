"""Every row is used, and none is scored by a choice that it helped to make."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, cells, chosen, invented_log, text_of
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score

from generator import evaluate
from generator.cases import Cases
from generator.evaluation.correction import fit_correction

PLAIN = {"m": {"type": "logistic", "rescale": False}}


def scores_log(rows=200, seed=0):
    random = np.random.default_rng(seed)
    actual = random.random(rows) < 0.3
    return pd.DataFrame({"actual": actual, "score": (random.standard_normal(rows) + actual * 1.5).round(3)})


def cheapest_threshold(actual, scores, miss):
    tried = np.r_[np.inf, np.sort(scores)[::-1]]
    return tried[np.argmin([miss * (actual & (scores < t)).sum() + (~actual & (scores >= t)).sum() for t in tried])]


@pytest.mark.parametrize("is_dated", [False, True])
def test_each_round_scores_with_the_cheapest_threshold_of_its_own_cases(is_dated):
    log = scores_log()
    log = log.assign(date=np.datetime64("2024-01-01") + np.arange(200) // 2) if is_dated else log
    study = evaluate(log, miss=3).study
    assert study.cases.size == (160 if is_dated else 200)
    assert sorted(np.concatenate([each.scored for each in study.folds.rounds])) == list(range(study.cases.size))
    for each in study.folds.rounds:
        seen, scored = each.choosing, study.cases.take(each.scored)
        assert not set(seen.origin) & set(scored.origin)
        assert not is_dated or seen.time.max() < scored.time.min()
        edge, own = cheapest_threshold(seen.actual, seen.predictions["score"], 3), scored.predictions["score"]
        below = seen.predictions["score"][seen.predictions["score"] < edge].max(initial=-np.inf)
        said = study.evaluation.best.said[each.scored]
        assert said[own >= edge].all()
        assert not said[own <= below].any()


def test_no_group_chooses_for_itself():
    log = scores_log().assign(shop=np.arange(200) % 25)
    study = evaluate(log, group="shop").study
    for each in study.folds.rounds:
        assert not set(each.choosing.group) & set(study.cases.group[each.scored])


def test_the_whole_files_counts_follow_from_the_printed_threshold():
    log = scores_log().assign(date=np.datetime64("2024-01-01") + np.arange(200) // 2)
    report = evaluate(log, miss=3)
    score = chosen(report.results)
    expected = tuple(confusion_matrix(log.actual, log.score >= score["threshold"]).ravel())
    assert cells(score["all_rows"]) == expected
    assert f"is {score['threshold']:g} or more" in text_of(report.html, "all-rows")
    assert f"{expected[2]} missed" in text_of(report.html, "all-rows")
    assert report.results["scored"] == {"rows": 160, "from": "2024-01-21", "cut_by": "time", "rounds": 8}
    assert "160 cases from 21 Jan 2024 on" in text_of(report.html, "decision")
    assert score["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(log.actual, log.score))


def test_a_table_is_scored_by_fits_that_never_saw_the_row():
    data = scores_log(150).assign(noise=np.random.default_rng(3).random(150))
    study = evaluate(data, kind="table", models=PLAIN, threshold="tuned").study
    features, cases, rounds = data[["noise", "score"]].to_numpy(), study.cases, study.folds.rounds

    def refitted(without, on):
        seen = np.setdiff1d(cases.origin, without)
        return LogisticRegression().fit(features[seen], data.actual[seen]).predict_proba(features[on])[:, 1]

    assert (cases.size, len(rounds)) == (150, 5)
    first, second = (cases.origin[each.scored] for each in rounds[:2])
    assert cases.predictions["m"][rounds[0].scored] == pytest.approx(refitted(first, first), abs=1e-3)
    inner = rounds[0].choosing.take(np.isin(rounds[0].choosing.origin, second))
    assert inner.predictions["m"] == pytest.approx(refitted([*first, *second], inner.origin), abs=1e-3)


def test_the_tumours_are_all_scored_and_the_range_allows_for_shared_folds():
    models = {"logistic": {"type": "logistic"}}
    report = evaluate(
        ROOT / "data" / "tumours.csv", kind="table", actual="diagnosis", yes="malignant", miss=10, models=models
    )
    saving, cases = report.results["verdict"]["saving"], report.study.cases
    alone = evaluate(cases.actual, report.study.evaluation.best.said, miss=10).results["verdict"]["saving"]
    assert (report.results["periods"], report.results["verdict"]["outcome"]) == (
        {"test": {"rows": 569, "yes": 212}},
        "better",
    )
    assert saving["high"] - saving["low"] == pytest.approx(1.5 * (alone["high"] - alone["low"]), rel=0.15)


def test_a_table_of_noise_is_not_better():
    for seed in range(8):
        random = np.random.default_rng(seed)
        data = pd.DataFrame(random.random((80, 12))).add_prefix("x").assign(actual=random.random(80) < 0.5)
        assert evaluate(data, kind="table", models=PLAIN).results["verdict"]["outcome"] != "better"


def test_calibration_and_the_dearest_mistakes_use_every_row():
    log = invented_log(300).sort_values("date", ignore_index=True).assign(probability=lambda log: log.probability**0.4)
    log.loc[0, ["actual", "probability"]] = "yes", 0.01
    report = evaluate(log, predicted="probability")
    assert report.results["scored"]["rows"] < 300
    assert sum(part["cases"] for part in report.results["analyses"]["calibration"]["bins"]) == 300
    assert "not calibrated" in text_of(report.html, "calibration")
    assert "Row 1 no (0.01)" in text_of(report.html, "mistakes")


def test_a_bend_that_no_line_can_see_is_found():
    stated, yeses = np.repeat([0.02, 0.3, 0.7, 0.98], 60), [1, 38, 22, 59]
    actual = np.concatenate([np.arange(60) < count for count in yeses])
    assert "too high in some stretches and too low in others" in text_of(evaluate(actual, stated).html, "calibration")


def test_honest_probabilities_are_seldom_faulted():
    random, faulted = np.random.default_rng(0), 0
    for rows in [60, 300, 2000] * 130:
        stated = random.beta(1, 3, rows)
        faulted += fit_correction(Cases(random.random(rows) < stated, {"p": stated}, np.arange(rows)), "p").is_needed
    assert faulted <= 8


def test_no_round_earns_by_the_amounts_what_one_threshold_cannot():
    for seed in range(8):
        random = np.random.default_rng(seed)
        log = pd.DataFrame({"actual": random.random(400) < 0.25, "probability": random.uniform(0.37, 0.43, 400)})
        log = log.assign(amount=random.lognormal(0, 1.5, 400), date=np.datetime64("2024-01-01") + np.arange(400))
        study = evaluate(log, miss="amount", false_yes=1.3).study
        assert study.evaluation.verdict.outcome != "better"
        assert study.folds.rounds
        for each in study.folds.rounds:
            stated, said = study.cases.predictions["probability"][each.scored], study.evaluation.best.said[each.scored]
            assert stated[said].min(initial=1) > stated[~said].max(initial=0)


@pytest.mark.parametrize("crowded", ["shop", "date"])
def test_a_walk_starts_once_there_is_something_to_choose_on(crowded):
    """Rows 1 to 44 share a group or a day, so that only row 0 could choose their threshold."""
    row = np.arange(100)
    shared = np.where((row > 0) & (row < 45), 1, row)
    columns = {"shop": row, "date": row} | {crowded: shared}
    log = pd.DataFrame({"actual": row % 2, "score": row % 2 * 10 - 5.5, "shop": columns["shop"]})
    results = evaluate(log.assign(date=np.datetime64("2024-01-01") + columns["date"]), group="shop").results
    assert 50 <= results["scored"]["rows"] <= 55
    assert chosen(results)["cost"]["value"] == 0
