"""The theme, the menu, the 404 page and older overrides, in real Chromium."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from digests import configure
from helpers import ROOT, write


@pytest.fixture
def page(browser, cli):
    configure("log")
    opened = browser.new_page(viewport={"width": 390, "height": 800})
    opened.set_default_timeout(10_000)
    yield opened
    opened.close()


def address(path):
    return Path("site", path).resolve().as_uri()


def test_colours_and_logo_follow_light_dark_and_print(cli, page):
    keys = 'logo = "a.svg"\ndark_logo = "b.svg"\ncolours = { accent = "#006400", background = "#ffffe0" }'
    write("digest.toml", f'{Path("digest.toml").read_text()}[theme]\n{keys}\ndark_colours.text = "#0ff"')
    for name in ("a.svg", "b.svg"):
        write(name, '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>')
    assert cli("build").code == 0

    def seen(**media):
        page.emulate_media(**media)
        page.goto(address("log/index.html"))
        return page.evaluate("""() => {
            const [link, body] = ["main a", "body"].map((part) => getComputedStyle(document.querySelector(part)));
            return [link.color, body.color, body.backgroundColor, document.images[0].currentSrc.split("/").pop()];
        }""")

    green, ink = "rgb(0, 100, 0)", "rgb(28, 35, 41)"
    assert seen(color_scheme="light") == [green, ink, "rgb(255, 255, 224)", "logo.svg"]
    lightened, *rest = seen(color_scheme="dark")
    assert lightened.startswith("color(srgb 0.55 0.72")
    assert rest == ["rgb(0, 255, 255)", "rgb(20, 24, 28)", "dark-logo.svg"]
    assert seen(color_scheme="dark", media="print")[:3] == [green, ink, "rgb(255, 255, 255)"]


def test_many_pages_leave_a_phones_screen_to_the_content(cli, page):
    for week in range(1, 15):
        write(f"content/{week}.md", f"# What we learned in week {week}")
    cli("build")
    page.goto(address("index.html"))
    assert page.locator(".masthead").bounding_box()["height"] <= 90
    page.click("text=Pages")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click("text=week 14")
    assert page.url == address("14.html")


def test_a_bookmark_follows_its_section_to_the_workings(cli, page):
    cli("build")
    page.goto(address("log/index.html") + "?miss=2#about-the-data", wait_until="commit")
    page.wait_for_url(lambda url: url == address("log/workings.html") + "?miss=2#about-the-data")
    page.goto(address("log/index.html") + "#the-answer")
    assert page.locator("#the-answer").is_visible()


@pytest.mark.parametrize("top", ["", "repo/", "team/reports/digest/"])
def test_the_404_page_leads_home_from_any_depth(cli, page, top):
    cli("build", "--out", f"host/{top}")

    class Host(SimpleHTTPRequestHandler):
        error_message_format = Path("host", top, "404.html").read_text().replace("%", "%%")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory="host")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/{top}"
        for missing in ("gone", "gone/deeper/", "log/404.html", "404.html"):
            page.goto(home + missing)
            assert page.wait_for_selector("#home[href]").get_attribute("href") == home + "index.html"
        server.shutdown()


@pytest.mark.parametrize("names", [["digest.js"], ["control.html"], ["digest.js", "control.html"]], ids=" ".join)
def test_older_controls_still_work_and_show_no_dead_field(cli, page, names):
    write("classes.csv", "actual,predicted\n" + "a,a\nb,b\nc,c\na,b\nc,a\n" * 5)
    write("digest.toml", Path("digest.toml").read_text() + '[datasets.classes]\nkind = "classes"\nfile = "classes.csv"')
    Path("templates").mkdir()
    for name in names:
        shutil.copy(ROOT / "tests/publishing/templates-0.1" / name, "templates")
    assert cli("build").code == 0
    errors = []
    page.on("pageerror", errors.append)
    for name in ("classes", "log"):
        page.goto(address(f"{name}/index.html"))
        assert page.locator("[type=number]:visible, [max='0']:visible").count() == 0
    before = page.inner_text(".view")
    page.locator("[type=range]").fill("0")
    assert (page.inner_text(".view") != before, "miss=" in page.url, errors) == (True, True, [])
