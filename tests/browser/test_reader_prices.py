"""The reader's own prices: by slider, typed, and in the address."""

import pandas as pd
import pytest
from helpers import ROOT, text_of
from pages import figure, troubled_log

from generator import evaluate


def test_the_slider_by_keyboard_address_and_reset(visit):
    page = visit("inflation-lesson/index.html")
    at_five = figure(page, "matrix")
    assert "is 0.2 or more" in figure(page, "decision")
    assert "14 false alarms × 1 = 14" in at_five
    assert "4 missed × 5 = 20" in at_five
    while not page.url.endswith("?miss=0.2"):
        assert page.input_value("#miss") != "0"
        page.press("#miss", "ArrowLeft")
    page.reload()
    assert "0 false alarms × 1 = 0" in figure(page, "matrix")
    assert "20 missed × 0.2 = 4" in figure(page, "matrix")
    assert page.get_by_text("stays at the author’s prices").count() == page.locator("figure").count() - 2
    page.press("[data-control=miss] button", "Enter")
    assert (figure(page, "matrix"), page.locator(".repriced").count(), "?" in page.url) == (at_five, 0, False)


def test_each_stop_agrees_with_a_rebuild_at_that_price(visit, shipped):
    page = visit((shipped / "inflation-lesson/index.html").as_uri())
    keys = {"kind": "series", "at_least": 10, "train_until": 2015, "replay": 0, "words": {"yes": "high", "no": "low"}}
    keys |= {"thresholds": [step / 10 for step in range(1, 8)], "models": {"logistic": {"type": "logistic"}}}
    for stop in range(int(page.get_attribute("#miss", "max")) + 1):
        page.fill("#miss", str(stop))
        rebuilt = evaluate(ROOT / "data" / "inflation.csv", miss=float(page.input_value("#typed-miss")), **keys).html
        for name in ("decision", "matrix"):
            assert figure(page, name) == text_of(rebuilt, name)


@pytest.mark.parametrize("how", ["typed", "in the address"])
def test_four_hours(visit, how):
    """The parcels hold 5 misses, 2 false alarms and 10 on time."""
    page = visit("parcels/index.html" + ("" if how == "typed" else "?miss=4"))
    if how == "typed":
        page.fill("#typed-miss", "4")
    assert "5 missed × 4 = 20 hours" in figure(page, "matrix")
    assert "22 hours in all" in figure(page, "matrix")
    assert "would have cost 10 hours" in figure(page, "decision")
    assert "nearest computed price" in figure(page, "decision")
    assert "a miss costs 4 hours, a false alarm 1 hour" in page.inner_text(".prices")
    assert (page.input_value("#typed-miss"), page.url[-7:]) == ("4", "?miss=4")


@pytest.mark.parametrize("price", [7, 23.5, 40.01, 130, 1234])
def test_a_typed_price_is_in_the_unit_and_its_counts_are_those_of_the_stated_rule(visit, price):
    page = visit(f"troubled.html?miss={price}")
    assert f"a miss costs £{price:,}" in page.inner_text(".prices")
    counts = page.locator("[data-figure=matrix] .matrix td b:first-child").all_inner_texts()
    tn, fp, fn, tp = (int(count.replace(",", "")) for count in counts)
    bill = float(figure(page, "matrix").split(" in all")[0].rsplit("£", 1)[1].replace(",", ""))
    assert bill == pytest.approx(15 * fp + price * fn, abs=0.5)
    rebuilt = evaluate(troubled_log(), miss=price, false_yes=15).results
    expected = next(iter(rebuilt["predictors"].values()))["matrix"]
    if "The threshold is the one for" not in figure(page, "matrix"):
        assert (tn, fp, fn, tp) == tuple(expected[key] for key in ("tn", "fp", "fn", "tp"))
    assert (tn + fp, fn + tp) == (expected["tn"] + expected["fp"], expected["fn"] + expected["tp"])


@pytest.mark.parametrize("asked", ["", "-1", "many", "1e999", "<b>"])
def test_an_address_with_no_price_shows_the_authors(visit, asked):
    page = visit(f"parcels/index.html?miss={asked}")
    assert "5 missed × 3 = 15 hours" in figure(page, "matrix")
    assert page.input_value("#typed-miss") == "3"


def test_a_confusion_can_be_priced(visit):
    log = pd.read_csv(ROOT / "data" / "digits.csv")
    counts = [((log.digit == 8) & (log[name] == 1)).sum() for name in ("nearest neighbours", "naive Bayes")]
    page = visit("digits/index.html")
    assert "cost 108" in figure(page, "decision")
    page.get_by_label("“8” taken for “1” costs").fill("17")
    for bill, count in zip((108, 225), counts, strict=True):
        assert f" {bill + 10 * count}" in figure(page, "decision")
    shown = figure(page, "decision")
    page.reload()
    assert figure(page, "decision") == shown


def test_back_and_forward_keep_the_address_and_the_page_together(visit):
    page = visit("answers.html")
    stated = figure(page, "matrix")
    page.click("#workings > summary")
    page.click(".contents a >> nth=0")
    page.fill("#typed-miss", "7")
    repriced = figure(page, "matrix")
    assert "× 7 =" in repriced
    page.go_back()
    page.wait_for_function("document.querySelector('#typed-miss').value === '3'")
    assert ("miss" in page.url, figure(page, "matrix")) == (False, stated)
    page.go_forward()
    page.wait_for_function("document.querySelector('#typed-miss').value === '7'")
    assert ("miss=7" in page.url, figure(page, "matrix")) == (True, repriced)


def test_the_threshold_control_and_values_on_focus(visit):
    page = visit("inflation-lesson/workings.html")
    page.press("#threshold", "ArrowRight")
    assert "At 0.3, it found 16 of the 26 that turned out high, with 10 false alarms" in figure(page, "try-threshold")
    page = visit("inflation-lesson/index.html")
    page.focus("[data-figure=thresholds] svg")
    assert page.inner_text("[data-figure=thresholds] .readout") == "0.1: 38"
