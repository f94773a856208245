"""The pages in real browsers. These tests skip where one is missing, unless REQUIRE_BROWSER is set."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from helpers import invented_log, invented_panel
from pages import BESIDE, needed, write_briefs
from playwright.sync_api import sync_playwright

from generator import evaluate


@pytest.fixture(scope="session")
def browser():
    path = needed(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture(scope="session")
def host(shipped):
    """The shipped digest under /repo/, beside pages with long and non-Latin labels, large numbers and many findings."""
    long = {"yes": "Zahlungsverzugsrisikoüberschreitung", "no": "支払いは期日どおりに行われました", "row": "перевод"}
    log = invented_log(300).assign(region=lambda log: log.region + " Донаудампфшиффартсгезельшафт" * 2, n=123_456)
    log = log.assign(**{"a_very_long_name_of_a_second_predictor_without_spaces": log.probability**2})
    keys = {
        "slices": "region",
        "show": "region",
        "count": "n",
        "miss": "amount",
        "false_yes": 20,
        "unit": "Schweizer Franken",
    }
    evaluate(log, words=long, **keys).save(shipped.parent / "log.html")
    names = np.array([f"{index} 非常に長いクラス名 Lieblingsgeschmacksrichtung" for index in range(100)])
    actual, said = names[np.random.default_rng(0).integers(0, 100, (2, 50_000))]
    evaluate(actual, said, kind="classes").save(shipped.parent / "classes.html")
    panel = invented_panel(0, 3, 60, monthly=True).assign(
        country=lambda data: data.country + " Соединённое Королевство Великобритании"
    )
    models = {
        "非常に長いモデルの名前はここにあります": {"type": "logistic"},
        "second": {"type": "logistic", "features": ["mean3"]},
    }
    evaluate(panel, kind="series", at_least=9, words=long, models=models).save(shipped.parent / "series.html")

    write_briefs(shipped.parent)

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=shipped.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(browser, host):
    """Every visit also checks for console errors and requests to other hosts."""
    troubles, pages = [], []

    def open_page(path, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("request", lambda request: request.url.startswith((host, "file:")) or troubles.append(request.url))
        page.goto(
            path if path.startswith("file:") else host + ("" if path.startswith(tuple(BESIDE)) else "repo/") + path
        )
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert troubles == []
