"""A log kept through the form alone."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from helpers import ROOT, write
from keeper import LOG, rows_in_file, serving
from pages import needed
from playwright.sync_api import expect

PRICES = ["--miss", 3, "--false-yes", 1, "--unit", "hours"]


@pytest.fixture
def kept(cli, browser):
    """The page of a new log, and the server's preview."""

    def start(*options, **view):
        cli("init", ".", "--question", "Will I finish on time?", *PRICES, *options)
        address, preview = stack.enter_context(serving())
        page = stack.enter_context(browser.new_page(viewport={"width": 360, "height": 740}, **view))
        page.on("pageerror", errors.append)
        page.goto(f"{address}/log/")
        return page, preview

    errors = []
    with ExitStack() as stack:
        yield start
    assert errors == []


def type_guess(page, what, answer):
    page.keyboard.type(what)
    page.keyboard.press("Tab")
    page.keyboard.type(answer)
    page.keyboard.press("Enter")


def shows(page, text):
    expect(page.locator("#logbook-done")).to_contain_text(text, timeout=120_000)


def test_from_empty_to_thirty_rows(kept):
    page, _ = kept("--hurts", "no", "--word-yes", "late")
    pairs = [("yes", "yes")] * 13 + [("yes", "no")] * 4 + [("no", "yes")] * 5 + [("no", "no")] * 8
    page.get_by_label("What is it about?").focus()
    # Each is typed without waiting for the one before.
    for number, (answer, _) in enumerate(pairs):
        type_guess(page, f"task {number}", answer)
    shows(page, "Row 31 is open")
    for number, (_, outcome) in reversed(list(enumerate(pairs))):
        page.locator(f'[data-row="{number + 2}"]').get_by_role("button", name=outcome).click()
        shows(page, f"Row {number + 2}:")
    rows = rows_in_file()
    assert [row["what"] for row in rows] == [f"task {number}" for number in range(30)]
    assert Counter((row["expected"], row["happened"]) for row in rows) == Counter(pairs)
    expect(page.locator('[data-figure="matrix"]')).to_contain_text(f"{4 * 3 + 5 * 1} hours")
    expect(page.get_by_label("What is it about?")).to_be_focused()


def test_double_clicks_undo_and_a_refusal(kept):
    page, _ = kept()
    for row, what in ((2, "first"), (3, "second")):
        page.get_by_label("What is it about?").fill(what)
        page.get_by_label("Your guess").fill("80")
        page.get_by_role("button", name="Add").dblclick()
        shows(page, f"Row {row} is open")
    before = LOG.read_bytes()
    page.get_by_role("button", name="Yes").first.dblclick()
    shows(page, "Row 3:")
    assert [(row["expected"], row["happened"]) for row in rows_in_file()] == [("80%", ""), ("80%", "yes")]
    page.get_by_role("button", name="Undo").press("Enter")
    shows(page, "Undone")
    type_guess(page, "third", "perhaps")
    expect(page.get_by_role("alert")).to_contain_text("is not a guess")
    expect(page.get_by_label("What is it about?")).to_have_value("third")
    assert LOG.read_bytes() == before


def test_typing_outlives_a_reload_and_a_broken_config(kept):
    page, preview = kept()
    page.get_by_label("What is it about?").press_sequentially("half a ")
    config = Path("digest.toml").read_text()
    for text, heading in (("[", "cannot be built"), (config.replace("finish", "arrive"), "arrive")):
        write("digest.toml", text)
        preview.refresh()
        expect(page.locator("h1")).to_contain_text(heading)
    page.keyboard.type("thought")
    expect(page.get_by_label("What is it about?")).to_have_value("half a thought")


@pytest.mark.parametrize(
    ("scheme", "options"), [("light", ["--at-least", 40]), ("dark", ["--word-yes", "überfällig" * 3])]
)
def test_it_fits_a_phone_and_axe_finds_no_violation(kept, scheme, options):
    page, _ = kept(*options, color_scheme=scheme)
    page.get_by_label("What is it about?").focus()
    for number in range(7):
        type_guess(page, "unbroken" * number, "30")
    shows(page, "Row 8 is open")
    if "--at-least" in options:
        page.get_by_label("What happened").first.fill("45")
        page.keyboard.press("Enter")
        shows(page, "happened: 45")
    page.get_by_text("Older open rows").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    page.add_script_tag(path=needed(axe.exists() and axe, "axe-core"))
    assert [each["id"] for each in page.evaluate("axe.run('#logbook')")["violations"]] == []
