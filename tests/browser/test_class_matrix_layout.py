"""The class matrix on a phone: the brief stays short, and no cell is out of sight without a sign."""

import numpy as np
import pytest

from generator import evaluate

SIZES = "[document.documentElement.scrollHeight, document.body.innerText.split(/\\s+/).length]"
SPILLS = "boxes => boxes.some(box => box.scrollWidth > box.clientWidth + 1)"


def opened(browser, folder, classes, copies=1):
    random = np.random.default_rng(0)
    names = np.array([f"Customer complaint about a late or damaged delivery, type {n}" for n in range(classes)])
    actual, guess = random.integers(0, classes, (2, 20_000))
    said = np.where(random.random(20_000) < 0.8, actual, guess)
    report = evaluate(names[actual], names[said], kind="classes", count=np.full(20_000, copies))
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(report.save(folder / "classes.html").as_uri())
    return page, page.locator(".classes").first


@pytest.mark.parametrize("classes", [3, 10, 20, 100])
def test_long_names_fit_a_phone(browser, tmp_path, classes):
    page, matrix = opened(browser, tmp_path, classes)
    height, words = page.evaluate(SIZES)
    assert (height <= 5000, words <= 700) == (True, True), (height, words)
    assert not page.locator("html").or_(matrix.locator(".table, th, td")).evaluate_all(SPILLS)
    assert not matrix.locator(".sideways").is_visible()


def test_counts_too_long_for_a_phone_scroll_and_say_so(browser, tmp_path):
    page, matrix = opened(browser, tmp_path, 10, copies=1000)
    assert matrix.locator(".table").evaluate_all(SPILLS)
    assert matrix.locator(".sideways").is_visible()
    assert not page.locator("html").or_(matrix.locator("td")).evaluate_all(SPILLS)
    page.set_viewport_size({"width": 1280, "height": 800})
    assert not matrix.locator(".table").evaluate_all(SPILLS)
    assert not matrix.locator(".sideways").is_visible()
