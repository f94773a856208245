"""Logs that people keep by hand: answers that become chances, and numbers against numbers."""

import numpy as np
import pandas as pd
import pytest
from helpers import cells, chosen, offered, text_of, write
from scipy.stats import binomtest
from seen import assert_column, assert_says, headings, on_page, prose, tables
from sklearn.metrics import brier_score_loss, confusion_matrix

from generator import evaluate
from generator.errors import InputError

LATE = {"yes": "no", "scores_mean": "opposite", "personal": True, "words": {"yes": "late", "no": "on time"}, "miss": 3}


def diary(rows=60, plain=15, seed=0, honesty=1.0):
    """Chances of being on time, after some plain answers."""
    random = np.random.default_rng(seed)
    chance = random.choice([0.2, 0.6, 0.8, 0.8, 0.9], rows)
    on_time = random.random(rows) < chance * honesty
    typed = [("yes" if each > 0.5 else "no") if row < plain else f"{each:.0%}" for row, each in enumerate(chance)]
    return pd.DataFrame({"guess": typed, "happened": np.where(on_time, "yes", "no")}), chance, on_time


@pytest.mark.parametrize("plain", [0, 1, 15, 59, 60])
def test_a_log_may_begin_with_answers_and_go_on_in_percentages(plain):
    log, chance, on_time = diary(plain=plain)
    said_late = np.where(np.arange(60) < plain, chance < 0.5, chance <= 0.75)
    assert cells(chosen(evaluate(log, **LATE).results)) == tuple(confusion_matrix(~on_time, said_late).ravel())


def test_a_mixed_column_is_found_without_being_named_and_a_plain_answer_claims_no_certainty():
    log, chance, on_time = diary()
    metrics = chosen(evaluate(log).results)["metrics"]
    assert metrics["brier"]["value"] == pytest.approx(brier_score_loss(on_time[15:], chance[15:]))
    assert metrics["log_loss"]["value"] is not None


def test_wrong_plain_answers_do_not_make_honest_chances_look_miscalibrated():
    log, _, _ = diary(rows=1500, plain=700)
    assert "not calibrated" not in on_page("calibration", evaluate(log)).title


@pytest.mark.parametrize(("stray", "message"), [("2", "neither yes nor no"), ("perhaps", "neither")])
def test_a_slip_among_answers_is_not_taken_for_a_chance(stray, message):
    with pytest.raises(InputError, match=message):
        evaluate({"guess": ["yes", "no", "yes", stray], "happened": ["yes", "no", "no", "no"]})


def test_what_a_chance_has_meant_is_told_in_the_terms_in_which_it_was_typed():
    log, chance, on_time = diary(rows=200, honesty=0.6)
    figure = on_page("chances", evaluate(log, **LATE))
    chance, on_time, table = chance[15:], on_time[15:], tables(figure)[0]
    assert headings(table) == ["20%", "60%", "80%", "90%"]
    groups = [on_time[chance == each] for each in (0.2, 0.6, 0.8, 0.9)]
    assert_column(table, "came true", [(each.sum(), len(each)) for each in groups])
    assert figure.title == f"Your “80%” has really meant {groups[2].mean():.0%}"
    assert "the real chance of “late” is 25%, but yours have been off. If you do go by your chances" in prose(figure)
    figure = on_page("chances", evaluate(log, threshold="break-even", **LATE))
    bills = [groups[0].sum(), groups[1].sum(), 3 * (~groups[2]).sum(), 3 * (~groups[3]).sum()]
    assert_column(tables(figure)[0], "Bill", bills)
    assert "prepare for “late” when you give “on time” 75% or less." in prose(figure)


def test_honest_chances_get_the_break_even_chance_alone():
    log, _, _ = diary(rows=200)
    figure = on_page("chances", evaluate(log, personal=True, miss=4))
    assert (
        prose(figure)
        == "If you do go by your chances, then at your prices, prepare for “yes” when you give it 20% or more."
    )
    assert "so far" in figure.title


def halves(first, second):
    actual, said = (np.repeat(side * 2, [*first, *second]) for side in ([0, 0, 1, 1], [0, 1, 0, 1]))
    return evaluate({"guess": said, "happened": actual}, miss=3)


def test_getting_better_is_judged_at_the_same_mix_of_outcomes():
    better = on_page("progress", halves((10, 10, 15, 5), (18, 2, 2, 18)))
    assert better.title == "You are getting better"
    assert_column(tables(better)[0], "Bill", [10 + 45, 2 + 6])
    assert_says(better.cost, (55 - 8) / 40)
    assert on_page("progress", halves((18, 2, 2, 18), (10, 10, 15, 5))).title == "You are getting worse"
    # The same share of each outcome is got wrong, but the dear one has become rare.
    easier = halves((18, 2, 90, 90), (171, 19, 5, 5))
    assert "no clear sign" in on_page("progress", easier).title
    assert easier.results["analyses"]["progress"]["gain"]["value"] == pytest.approx(0)


def test_the_first_row_brings_the_matrix_and_says_what_is_to_come():
    page = evaluate({"guess": ["yes"], "happened": ["no"]}, **LATE).html
    assert "You missed the one that turned out late" in text_of(page, "matrix")
    assert "you said on time" in text_of(page, "matrix")
    assert "After 19 more cases" in text_of(page, "progress")
    assert "About 7 chances in 10" in text_of(page, "decision")


def test_a_model_is_not_spoken_to():
    report = evaluate({"predicted": [1, 0, 1], "actual": [1, 0, 0]})
    assert on_page("progress", report) is None
    assert on_page("progress", evaluate({"guess": [1, 0, 1], "actual": [1, 0, 0]}, personal=False)) is None


def commute(rows=20, seed=0):
    random = np.random.default_rng(seed)
    expected = random.integers(22, 48, rows)
    return pd.DataFrame({"expected": expected, "taken": expected + random.integers(-2, 18, rows)})


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("key", ["at_least", "below"])
def test_a_level_makes_yes_and_no_of_numbers(key, seed):
    log = commute(seed=seed)
    is_yes = log >= 40 if key == "at_least" else log < 40
    results = evaluate(log, **{key: 40}).results
    assert cells(chosen(results)) == tuple(confusion_matrix(is_yes.taken, is_yes.expected).ravel())


def test_how_far_off_the_guesses_are_and_what_that_costs():
    log = commute()
    report, errors = evaluate(log, at_least=40, miss=3), log.taken - log.expected

    def bill(guesses):
        return 3 * ((log.taken >= 40) & (guesses < 40)).sum() + ((log.taken < 40) & (guesses >= 40)).sum()

    figure = on_page("misjudged", report)
    assert figure.title == f"Your guesses tend to be {errors.median():g} too low"
    # Of twenty values, the 6th and the 15th hold the median between them 95.9% of the time.
    assert 1 - binomtest(5, 20).pvalue > 0.95
    assert_says(prose(figure), (errors > 0).sum(), (errors < 0).sum(), errors.median(), *np.sort(errors)[[5, 14]])
    assert_says(figure.cost, bill(log.expected), bill(log.expected + errors.expanding(5).median().shift().fillna(0)))


def test_guesses_that_are_too_high_or_have_no_lean_say_so():
    log = commute(rows=100)
    high = evaluate({"expected": log.taken, "taken": log.expected}, at_least=40)
    assert on_page("misjudged", high).title.endswith("too high")
    even = evaluate({"expected": log.expected, "taken": log.expected + np.tile([3, -3], 50)}, at_least=40)
    assert on_page("misjudged", even).title == "Your guesses are typically off by 3, with no clear lean either way"


def test_numbers_without_a_level_ask_for_one(cli):
    write("commute.csv", "date,expected,taken\n2026-01-05,30,45\n2026-01-06,35,28\n2026-01-07,42,41\n2026-01-08,30,\n")
    for named in ([], ["--actual", "taken", "--predicted", "expected"]):
        ran = cli("report", "commute.csv", "--json", *named)
        assert (ran.code, "--at-least" in ran.err, '"28"' in ran.err) == (2, True, False)
    results = cli("report", "commute.csv", "--json", "--at-least", 40).json
    assert (cells(chosen(results)), results["rows"]["pending"]) == ((1, 0, 1, 1), 1)


def test_a_dash_is_an_outcome_to_come_and_no_zero():
    results = evaluate({"expected": ["30", "50", "50"], "taken": ["45", "-", "55"]}, at_least=40).results
    assert (cells(chosen(results)), results["rows"]["pending"]) == ((0, 0, 1, 1), 1)


def test_chances_and_answers_may_stand_beside_measured_outcomes(cli):
    rain = [0, 0.1, 4.5, 2.0, 0]
    for column, said in (("chance", [0.1, 0.7, 0.9, 0.2, 0]), ("forecast", ["no", "yes", "yes", "no", "no"])):
        assert cells(chosen(evaluate({"observed": rain, column: said}, at_least=0.3).results)) == (2, 1, 1, 1)
    pd.DataFrame({"observed": rain, "forecast": [0.1, 0.4, 0.9, 0.2, 0]}).to_csv("rain.csv", index=False)
    as_chances, as_rain = offered(cli("report", "rain.csv", "--at-least", 0.3, "--json"))
    assert [cells(chosen(cli(*each).json)) for each in (as_chances, as_rain)] == [(3, 0, 1, 1), (2, 1, 1, 1)]


def test_headers_that_do_not_say_which_number_came_true_are_asked_about(cli):
    write("trips.csv", "a,b\n30,45\n50,41\n20,22\n")
    first, second = offered(cli("report", "trips.csv", "--at-least", 40, "--json"))
    assert [cells(chosen(cli(*each).json)) for each in (first, second)] == [(1, 1, 0, 1), (1, 0, 1, 1)]


def test_a_threshold_under_below_is_in_the_unit_of_the_numbers():
    log = commute(rows=200)
    report = evaluate(log, below=40, threshold=33)
    assert cells(chosen(report.results)) == tuple(confusion_matrix(log.taken < 40, log.expected <= 33).ravel())
    assert "Say under 40 when “expected” is 33 or less" in text_of(report.html, "decision")
    assert report.decide([33, 34]).tolist() == [True, False]


@pytest.mark.parametrize("spelled", ["{} min".format, "{}mins".format, lambda each: f"{each // 60}:{each % 60:02}"])
def test_numbers_may_carry_their_unit(spelled):
    log = commute() + 20
    expected = cells(chosen(evaluate(log, at_least=60).results))
    assert cells(chosen(evaluate(log.map(spelled), at_least=60).results)) == expected


def test_two_units_are_refused():
    with pytest.raises(InputError, match='mix the units "h", "min"'):
        evaluate({"expected": ["30 min", "50 min"], "taken": ["45 min", "1 h"]}, at_least=40)


def test_decide_reads_guesses_as_the_log_does():
    report = evaluate(diary(rows=300)[0], **LATE)
    assert report.decide(["yes", "no", "late", "80%", "70%"]).tolist() == [False, True, True, False, True]


@pytest.mark.parametrize("level", ["below", "at_least"])
def test_expected_numbers_and_chances_each_keep_their_own_thresholds(level):
    log = commute(rows=300)
    sign = 1 if level == "at_least" else -1
    log["chance"] = np.clip(0.5 + sign * (log.expected - 36) / 30, 0.02, 0.98).round(2)
    keys = {"actual": "taken", "predicted": ["expected", "chance"], level: 40}
    is_yes = log.taken >= 40 if level == "at_least" else log.taken < 40

    def scored(**more):
        return evaluate(log, **keys | more).results["predictors"]

    own = scored(threshold={"chance": 0.9, "expected": 33})
    assert cells(own["chance"]) == tuple(confusion_matrix(is_yes, log.chance >= 0.9).ravel())
    assert cells(own["expected"]) == tuple(confusion_matrix(is_yes, sign * log.expected >= sign * 33).ravel())
    # No chance is 33 minutes, so the chances are left as if they had been given no threshold.
    left_alone = scored(threshold={"expected": 33})
    assert scored(threshold=33) == left_alone
    listed = scored(thresholds=[30, 33])
    assert listed["chance"]["threshold"] == left_alone["chance"]["threshold"]
    assert {row["threshold"] for row in listed["expected"]["thresholds"]} == {sign * 30, sign * 33}
    assert [row["threshold"] for row in scored(thresholds=[0.3, 0.5])["chance"]["thresholds"]] == [0.3, 0.5]


def test_the_apostrophe_that_guards_a_note_is_not_shown():
    log = {"actual": [1, 1, 0, 0], "predicted": [0, 0, 1, 0], "note": ["'=A1", "'1/2", "'tis so", ""]}
    shown = text_of(evaluate(log, show="note").html, "mistakes")
    assert all(f"note: {note}" in shown for note in ("=A1", "1/2", "'tis so"))
