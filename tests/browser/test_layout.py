from pathlib import Path

import pytest
from helpers import ROOT
from pages import AWKWARD, SHIPPED, needed

PAGES = ["index.html", "world/kazakhstan/index.html", "guide.html", "404.html", "tumours/model-card.html"]
PAGES += [f"{name}/{page}.html" for name in SHIPPED for page in ("index", "workings")]
LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text()
UNFOLD = "document.querySelector('details#workings')?.toggleAttribute('open')"


@pytest.mark.parametrize("width", [360, 768, 1280])
@pytest.mark.parametrize("path", PAGES + AWKWARD)
def test_nothing_overflows_overlaps_or_is_too_small(visit, path, width):
    page = visit(path, width)
    page.evaluate(UNFOLD)
    assert page.evaluate(LAYOUT_FAULTS) == []


def test_the_layout_check_can_fail(visit):
    page = visit("parcels/workings.html", 360)
    page.add_style_tag(
        content="h1 { width: 500px } .chart text { font-size: 5px !important } td { white-space: nowrap }"
    )
    assert {fault.split(":")[0] for fault in page.evaluate(LAYOUT_FAULTS)} >= {"scrolls sideways", "small", "spills"}


def test_without_javascript_every_figure_is_there(visit):
    paths = ["inflation/index.html", "inflation/workings.html"]
    pages = [visit(path, java_script_enabled=False) for path in paths]
    counts = [page.locator("figure .cost:visible").count() for page in pages]
    assert counts == [visit(path).locator("figure").count() for path in paths]
    assert sum(counts) > 20
    assert [page.locator(".slider:visible").count() for page in pages] == [0, 0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("path", PAGES)
def test_axe_finds_no_violation(visit, path, scheme):
    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    needed(axe.exists(), "axe-core")
    page = visit(path + "?miss=2.7", 390 if scheme == "dark" else 1280, color_scheme=scheme)
    page.add_script_tag(path=axe)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    found = page.evaluate(
        "axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'], resultTypes: ['violations']})"
    )
    assert [(each["id"], each["nodes"][0]["html"]) for each in found["violations"]] == []
