"""With no cut, the replay is the evaluation. Expected values come from a plain loop over scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, invented_panel, text_of, write
from sklearn.linear_model import LogisticRegression

from generator import InputError, evaluate

MISS, LEVEL = 4, 9
PANEL = invented_panel(3, entities=9, periods=30, persistence=0.6)
MODELS = {name: {"type": "logistic", "features": [name], "rescale": False} for name in ("lag1", "value")}
KEYS = {"kind": "series", "at_least": LEVEL, "miss": MISS, "models": MODELS}
WITH_TREES = MODELS | {"trees": {"type": "boosting", "features": ["value", "mean3"], "params": {"max_iter": 4}}}


def bill(rows, threshold):
    said = rows.chance >= threshold
    return MISS * (rows.actual & ~said).sum() + (~rows.actual & said).sum()


def by_hand(horizon):
    """Every question with its model, chance and the band in which its threshold must lie."""
    own = PANEL.groupby("country").value
    asked = PANEL.assign(lag1=own.shift(1).fillna(PANEL.value), later=own.shift(-horizon))
    asked["actual"], made = asked.later >= LEVEL, []
    for year in range(1980 + horizon, 2010):
        seen, now = asked[asked.date + horizon <= year], asked[asked.date == year].copy()
        for name in MODELS:
            now[f"by {name}"] = float(seen.actual.any())
            if seen.actual.nunique() == 2:
                now[f"by {name}"] = LogisticRegression().fit(seen[[name]], seen.actual).predict_proba(now[[name]])[:, 1]
        past = pd.concat([now, *made]).query("date + @horizon <= @year")
        model = min(MODELS, key=lambda name: ((past[f"by {name}"] - past.actual) ** 2).sum())
        now = now.assign(model=model, chance=now[f"by {model}"], above=0.2, at_most=0.2)
        if min(past.actual.sum(), (~past.actual).sum()) >= 5:
            best = min([np.inf, *sorted(past.chance[past.actual], reverse=True)], key=lambda at: bill(past, at))
            now = now.assign(above=np.nan_to_num(past.chance[past.chance < best].max()), at_most=best)
        made.append(now)
    return pd.concat(made)


@pytest.mark.parametrize("horizon", [1, 3])
def test_the_verdict_and_the_calls_are_those_of_the_procedure(horizon):
    results, every = evaluate(PANEL, **KEYS, horizon=horizon).results, by_hand(horizon)
    replay, rows = results["analyses"]["replay"], every.dropna().query("date >= 1980 + (30 - @horizon) // 3")
    steps = rows.groupby("date").first()
    assert results["verdict"]["predictor"] == "best so far"
    assert results["decision"]["use"] in ("best so far", *results["baselines"])
    assert (replay["periods"], replay["models"]) == (list(map(str, steps.index)), list(steps.model))
    assert all((steps.above - 1e-9 <= replay["thresholds"]) & (replay["thresholds"] <= steps.at_most + 1e-9))
    said = rows.chance >= rows.date.map(dict(zip(steps.index, replay["thresholds"], strict=True)))
    assert cells(chosen(results)) == tuple(np.bincount(rows.actual * 2 + said))
    assert (
        sum(each["bills"]["best so far"] for each in results["analyses"]["decades"]) == chosen(results)["cost"]["value"]
    )

    now = every[every.date == 2009].sort_values("chance", ascending=False)
    assert [(each["entity"], each["period"]) for each in results["calls"]] == [
        (name, str(2009 + horizon)) for name in now.country
    ]
    assert [each["chance"] for each in results["calls"]] == pytest.approx(list(now.chance))
    assert now.above.iloc[0] <= results["call_threshold"] == chosen(results)["threshold"] <= now.at_most.iloc[0]


def calls_made(study):
    """By entity and period called: the chance, the threshold and the call."""
    questions, cases = study.dataset.questions, study.cases
    made = zip(cases.predictions[study.chosen], study.thresholds_used, study.evaluation.best.said, strict=True)
    keys = [(questions.entity_name(origin), questions.target(questions.period[origin])) for origin in cases.origin]
    return dict(zip(keys, made, strict=True))


@pytest.mark.parametrize(("seed", "horizon", "monthly"), [(0, 1, False), (1, 2, False), (2, 1, True), (3, 3, True)])
def test_no_later_value_changes_an_earlier_call_and_the_next_call_is_one_more_step(tmp_path, seed, horizon, monthly):
    random = np.random.default_rng(seed)
    data, extra = (invented_panel(seed + offset, 6, 44, monthly=monthly) for offset in (0, 50))
    extra, now = extra[random.random(len(extra)) > 0.3], data.date.unique()[random.integers(32, 37)]
    wider = {"type": "logistic", "features": ["value", "x", "x.change", "x.lag2", "x.mean3", "x.spread3"]}
    keys = KEYS | {"horizon": horizon, "models": WITH_TREES | {"wider": wider}}

    def study(change):
        file = write(tmp_path / "x.csv", change(extra).to_csv(index=False))
        return evaluate(change(data), **keys, extra={"x": {"file": file}}).study

    def scrambled(frame):
        return frame.assign(value=frame.value.where(frame.date <= now, random.normal(9, 30, len(frame))))

    whole, altered, cut_short = (
        study(lambda frame: frame),
        study(scrambled),
        study(lambda frame: frame[frame.date <= now]),
    )
    before, after, target = calls_made(whole), calls_made(altered), cut_short.next_call.period
    earlier = [key for key in before if key[1] <= target]
    assert [before[key] for key in earlier] == [after[key] for key in earlier]
    assert len(earlier) > 50
    assert before != after
    for name, scores in whole.cases.predictions.items():
        assert (scores[: len(earlier)] == altered.cases.predictions[name][: len(earlier)]).all()
    found = cut_short.next_call
    assert len(found.calls) == 6
    for each in found.calls:
        assert (each.chance, found.threshold, each.call) == before[each.entity, target]


@pytest.mark.parametrize("cut", [{}, {"train_until": 1995}, {"train_until": 1995, "validate_until": 2002}])
@pytest.mark.parametrize(
    "rule", [{"miss": 0.01}, {"miss": 2}, {"miss": 1000}, {"miss": 0}, {"threshold": "break-even"}]
)
def test_every_call_agrees_with_the_stated_threshold(cut, rule):
    results = evaluate(PANEL, **KEYS | cut | rule).results
    assert len(results["calls"]) == 9
    assert all(each["call"] == (each["chance"] >= results["call_threshold"]) for each in results["calls"])
    assert results["analyses"]["next_call"]["follows"] == results["verdict"]["predictor"]
    assert results["decision"]["use"] in (results["verdict"]["predictor"], *results["baselines"])


def test_a_chance_beside_the_threshold_is_printed_on_its_own_side():
    chances = [each["chance"] for each in evaluate(PANEL, **KEYS).results["calls"]]
    for threshold in (round(chances[2] + 1e-5, 6), round(chances[2] - 1e-5, 6)):
        words = (
            text_of(evaluate(PANEL, **KEYS, threshold=threshold).html, "next-call").split("Call for 2010")[1].split()
        )
        rows = np.reshape(words[:45], (9, 5))
        assert [float(row[3].strip("<>%")) / 100 >= threshold for row in rows] == [row[4] == "high" for row in rows]


@pytest.mark.parametrize("cut", [{}, {"train_until": 1995, "threshold": 0.3}])
def test_one_early_value_leaves_the_other_calls_as_they_were(cut):
    early = pd.concat([PANEL, pd.DataFrame({"country": ["land 4"], "date": [2010], "value": [12.0]})])
    before, after = (evaluate(frame, **KEYS | cut).results for frame in (PANEL, early))
    others = [[each for each in found["calls"] if each["entity"] != "land 4"] for found in (before, after)]
    assert (others[0], len(others[0])) == (others[1], 8)
    assert [each["period"] for each in after["calls"] if each["entity"] == "land 4"] == ["2011"]
    assert after["rows"]["pending"] == before["rows"]["pending"] == 9


def test_the_cause_of_no_call_is_the_real_one():
    calm = PANEL.assign(value=PANEL.value.where(PANEL.date < 1985, 2.0))
    call = text_of(evaluate(calm, **KEYS, include=["land 1", "land 2"]).html, "next-call")
    assert "No call for 2010: too few years turned out high" in call
    assert ("too short" in call, "focus in place of include" in call) == (False, True)


def test_the_model_in_use_is_no_contender_and_one_model_needs_no_choice():
    results = evaluate(PANEL, **KEYS, against="LAG1").results
    assert (list(results["predictors"]), results["verdict_in_use"]["predictor"]) == (["lag1", "value"], "value")
    found = evaluate(PANEL, **KEYS | {"models": WITH_TREES}, against="value").results
    assert set(found["analyses"]["replay"]["models"]) <= {"lag1", "trees"}


@pytest.mark.parametrize("periods", range(2, 8))
def test_a_very_short_series_gives_a_page_or_says_why_not(periods):
    data = PANEL[PANEL.date < 1980 + periods]
    if periods < 3:
        with pytest.raises(InputError, match="takes at least 3 periods"):
            evaluate(data, **KEYS)
    else:
        assert 'data-figure="next-call"' in evaluate(data, **KEYS).html


def test_a_series_that_ends_before_any_step_has_a_record_is_too_short():
    with pytest.raises(InputError, match="too short to score a forecast"):
        evaluate(invented_panel(0, 3, 38, monthly=True), **KEYS, horizon=18)


def test_a_trend_through_a_hyperinflation_stays_within_reason():
    rates = [1877, 176, 39, 17, 7, 8, 13, 8, 6, 6, 7, 8, 9, 11, 17, 7, 7, 8, 5, 6, 7, 7, 14, 7, 6, 5, 7, 8, 15, 15]
    data = PANEL.assign(value=PANEL.value.mask(PANEL.country == "land 0", np.repeat(rates, 9)))
    for cut in ({}, {"train_until": 1990}, {"train_until": 1997}):
        (trend,) = (each.trend for each in evaluate(data, **KEYS | cut).study.entities if each.name == "land 0")
        assert -5 < trend.at(trend.last) < 20
        assert trend.error == pytest.approx(abs(rates[trend.worst] - trend.at(trend.worst)))


def test_a_lone_series_under_the_header_value_is_named_after_its_file(tmp_path):
    data = invented_panel(0, 1, 80, monthly=True).drop(columns="country")
    report = evaluate(write(tmp_path / "CPIAUCSL.csv", data.to_csv(index=False)), **KEYS)
    assert [each["entity"] for each in report.results["calls"]] == ["CPIAUCSL"]
    assert "Will “CPIAUCSL” be 9 or more" in report.html
    assert [each["entity"] for each in evaluate(data, **KEYS).results["calls"]] == ["The series"]
