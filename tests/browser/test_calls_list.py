"""The list of calls on the shipped world page."""

import pytest
from helpers import results_of

ROWS = "[data-figure=next-call] table:has(th:text('Call for'), button:text('Call for')) tbody tr"


@pytest.fixture
def calls(shipped):
    return results_of(shipped, "world")["analyses"]["next_call"]["calls"]


def names(page, only=""):
    return [name.strip() for name in page.locator(f"{ROWS}{only} th").all_text_contents()]


@pytest.mark.parametrize("has_script", [True, False])
def test_it_is_whole_with_or_without_the_script(visit, calls, has_script):
    page = visit("world/index.html", 390, java_script_enabled=has_script)
    page.click("text=The other 1")
    assert names(page, ":visible") == [call["entity"] for call in calls]
    assert page.locator("[type=search]").count() == has_script


def test_it_can_be_sorted_and_searched_and_leads_to_a_country(visit, calls):
    page = visit("world/index.html", 390)
    page.click("button:text('In 20')")
    values = {call["entity"]: round(call["value"], 2) for call in calls}
    assert [values[name] for name in names(page)] == sorted(values.values(), reverse=True)
    page.click("button:text('In 20')")
    assert [values[name] for name in names(page)] == sorted(values.values())
    page.click("button:text('Country')")
    assert names(page)[0] == min(values)
    page.fill("[type=search]", "côte")
    assert names(page) == ["Cote d'Ivoire"]
    page.fill("[type=search]", "")
    assert len(names(page)) == len(calls)
    page.fill("[type=search]", "NORW")
    page.click(f"{ROWS} a")
    assert (page.url.endswith("/repo/world/norway/index.html"), page.inner_text("h1")) == (True, "Norway")
