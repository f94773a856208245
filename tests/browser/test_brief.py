"""A brief is read in a minute, on a phone or on paper, and nothing is lost."""

import shutil
import subprocess

import pytest
from pages import figure, needed

SMALL, LARGE, SERIES = (2500, 350), (5000, 700), (6500, 900)
BUDGETS = {
    "parcels/index.html": SMALL,
    "answers.html": SMALL,
    "troubled.html": LARGE,
    "log.html": LARGE,
    "tumours/index.html": LARGE,
    "digits/index.html": LARGE,
    "churn/index.html": LARGE,
    "wide.html": LARGE,
    "twenty.html": LARGE,
    "classes.html": LARGE,
    "inflation/index.html": SERIES,
    "inflation-lesson/index.html": SERIES,
    "world.html": SERIES,
    "world/index.html": SERIES,
}


@pytest.mark.parametrize("path", BUDGETS)
def test_a_brief_keeps_to_its_size(visit, path):
    page = visit(path, 390)
    page.evaluate("document.querySelector('#from-the-author')?.remove()")
    pixels, words = BUDGETS[path]
    assert page.evaluate("document.documentElement.scrollHeight") <= pixels
    assert len(page.inner_text("body").split()) <= words
    # The advice and how sure it is are on the first screen.
    assert page.locator("[data-figure=decision] .sure, [data-figure=lately] .sure").first.bounding_box()["y"] < 700


def test_findings_reach_the_brief_and_the_rest_is_one_click_away(visit):
    page = visit("troubled.html", 390)
    shown = page.locator("figure:visible").evaluate_all("all => all.map((each) => each.dataset.figure)")
    assert shown[:4] == ["lately", "decision", "matrix", "over-time"]
    assert len(shown) <= 5
    page.click("#workings > summary")
    assert page.locator("figure:visible").count() > 15


def test_the_lesson_keeps_its_seven_thresholds_in_view_and_the_bill_both_ways_round(visit):
    page = visit("inflation-lesson/index.html", 390)
    rows = page.locator("[data-figure=thresholds] .table tbody tr:visible").all_inner_texts()
    assert [row.split()[0] for row in rows] == [f"0.{step}" for step in range(1, 8)]
    assert "costs 34" in figure(page, "thresholds")
    assert "0.5 is cheapest, at 20" in figure(page, "thresholds")


def printed(page):
    program = needed(shutil.which("pdftotext"), "pdftotext")
    return subprocess.run([program, "-layout", "-", "-"], input=page.pdf(), capture_output=True).stdout.decode()


@pytest.mark.parametrize("has_script", [True, False])
def test_print_holds_the_folded_rows(visit, has_script):
    page = visit("world.html", java_script_enabled=has_script)
    assert page.locator("[data-figure=next-call] tbody tr:visible").count() < 170
    calls = " ".join(printed(page).split("Call for", 1)[1].split("ERROR COST")[0].split())
    assert [index for index in range(170) if f"land {index} " not in calls] == []


def test_print_holds_every_feature_and_every_class(visit):
    page = visit("wide.html")
    title = page.text_content("[data-figure=features] h3")
    text = " ".join(printed(page).split()).split(title)[1].split("ERROR COST")[0]
    assert [index for index in range(30) if f"gauge {index:02}" not in text] == []
    text = printed(visit("twenty.html"))
    assert [letter for letter in "ABCDEFGHIJKLMNOPQRST" if f"kind{letter}" not in text] == []


def test_a_printed_page_says_the_price_that_it_shows(visit):
    assert "at your price, a miss costs 4 hours" in " ".join(printed(visit("parcels/index.html?miss=4")).split())


def test_an_amount_never_breaks_across_lines(visit):
    page = visit("log.html", 320)
    page.click("#workings > summary")
    broken = page.evaluate(r"""() => {
      const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), found = [];
      while (texts.nextNode()) for (const amount of texts.currentNode.data.matchAll(/−?\d[\d,.]*\d/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, amount.index);
        range.setEnd(texts.currentNode, amount.index + amount[0].length);
        if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) found.push(amount[0]);
      }
      return found;
    }""")
    assert broken == []


def test_a_chart_is_saved_with_its_title_cost_line_and_source(visit):
    page = visit("inflation-lesson/index.html")
    page.evaluate("""() => {
      const write = CanvasRenderingContext2D.prototype.fillText;
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = function (...all) { written.push(all[0]); write.apply(this, all); };
    }""")
    with page.expect_download() as saving:
        page.click("[data-figure=thresholds] .save")
    assert saving.value.suggested_filename == "thresholds.png"
    assert saving.value.path().read_bytes().startswith(b"\x89PNG")
    written = " ".join(page.evaluate("written"))
    for part in ("0.2 is cheapest", "Error cost: The chosen rule costs 34", "Source:", "World Bank"):
        assert part in written
