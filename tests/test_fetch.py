"""`fetch`, against a stand-in for the World Bank on loopback."""

import csv
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from helpers import invented_panel, results_of, text_of, write

from generator import fetching

CONFIG = """[datasets.prices]
kind = "series"
file = "data/prices.csv"
indicator = "FP.CPI.TOTL.ZG"
at_least = 10
replay = 0
models.m = { type = "logistic" }
"""
ROWS = [
    {
        "indicator": {"id": "FP.CPI.TOTL.ZG", "value": "Inflation"},
        "country": {"id": "NA", "value": {"land 0": "World", "land 1": "Namibia"}.get(name, name)},
        "countryiso3code": "",
        "date": str(year),
        "value": None if year == 1980 else value,
    }
    for name, year, value in invented_panel(0).itertuples(index=False)
]
HEADER = "country,countryiso3code,date,value,indicator code,indicator name,last updated"
OLD = f"{HEADER}\nNamibia,,1981,99,FP.CPI.TOTL.ZG,Inflation,2020-01-01\n"
XML_ERROR = """\ufeff<?xml version="1.0" encoding="utf-8"?>
<wb:error xmlns:wb="http://www.worldbank.org">
  <wb:message id="175" key="Invalid format">It may have been deleted or archived.</wb:message>
</wb:error>"""
FILE = Path("data/prices.csv")


def stored():
    return list(csv.DictReader(FILE.read_text("utf-8-sig").splitlines()))


def page(number, rows=ROWS):
    header = {"page": number, "pages": "4", "per_page": "100", "total": str(len(ROWS)), "lastupdated": "2025-07-01"}
    return 200, json.dumps([header, rows[(number - 1) * 100 : number * 100] or None])


@pytest.fixture
def bank(cli, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(urlsplit(self.path).path)
            server.query = parse_qs(urlsplit(self.path).query)
            status, body = server.answer(int(server.query["page"][0]))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setattr(fetching, "FIRST_WAIT", 0)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    write("digest.toml", CONFIG)
    write(FILE, OLD)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answer = [], page
        server.fetch = lambda: cli("fetch", "--api", f"http://127.0.0.1:{server.server_port}/v2")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_pages_and_retries_then_the_vintage_on_the_page(cli, bank):
    troubles = [(502, "Bad gateway"), (200, "<?xml version='1.0'?><error/>")]
    bank.answer = lambda number: troubles.pop() if number == 2 and troubles else page(number)
    assert bank.fetch().code == 0
    assert bank.asked == ["/v2/country/all/indicator/FP.CPI.TOTL.ZG"] * 6
    assert cli("build").code == 0
    assert len(bank.asked) == 6
    assert results_of("site", "prices")["rows"] == {"read": 8 * 39, "usable": 7 * 38, "pending": 7, "left_out": 39}
    shown = text_of(Path("site/prices/index.html").read_text())
    assert all(phrase in shown for phrase in ("2025-07-01", "World Bank"))
    assert "Namibia" in text_of(Path("site/prices/workings.html").read_text())


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda _: (200, '[{"message": [{"id": "175", "value": "The indicator was not found."}]}]'), "not found"),
        (lambda _: (200, XML_ERROR), "It may have been deleted or archived"),
        (lambda _: (400, XML_ERROR), "It may have been deleted or archived"),
        (lambda number: page(number) if number < 3 else (502, ""), "HTTP 502"),
        (lambda number: page(number, ROWS[:250]), "sent 250"),
        (lambda _: (200, '[{"page": 0, "pages": 0, "total": 0}, null]'), "no values"),
        (lambda _: (200, '[{"pages": 1, "total": 1}, [{"value": 3}]]'), "not in the form"),
    ],
)
def test_any_failure_keeps_the_old_file(bank, answer, message):
    bank.answer = answer
    ran = bank.fetch()
    assert (ran.code, FILE.read_text()) == (2, OLD)
    assert message in ran.err


def test_offline(bank):
    bank.shutdown()
    bank.server_close()
    assert "offline" in bank.fetch().err
    assert FILE.read_text() == OLD


def test_a_refreshed_file_holds_what_a_new_one_would(bank):
    assert bank.fetch().code == 0
    refreshed = FILE.read_text()
    assert bank.fetch().code == 0
    assert FILE.read_text() == refreshed
    FILE.unlink()
    assert bank.fetch().code == 0
    assert sorted(FILE.read_text().splitlines()) == sorted(refreshed.splitlines())
    assert len(stored()) == 8 * 39


def test_added_columns_and_rows_lose_nothing(bank):
    own = [
        "mine,Atlantis,,1981,5,FP.CPI.TOTL.ZG,Inflation,2020-01-01",
        "my estimate,Namibia,,1982,77,FP.CPI.TOTL.ZG,,",
        ",Namibia,,1981,3,MY.OWN,Wages,",
    ]
    fetched = '"drought, Windhoek — check",Namibia,,1981,99,FP.CPI.TOTL.ZG,Inflation,2020-01-01'
    write(FILE, "\r\n".join([f"\ufeffnote,{HEADER}", fetched, *own]))
    assert "were kept: 2 of them" in bank.fetch().out
    assert FILE.read_text("utf-8").startswith("\ufeffnote,")
    assert FILE.read_text("utf-8").splitlines()[2:5] == own
    latest = next(row["value"] for row in ROWS if (row["country"]["value"], row["date"]) == ("Namibia", "1981"))
    assert (stored()[0]["note"], float(stored()[0]["value"])) == ("drought, Windhoek — check", latest)
    assert len(stored()) == 8 * 39 + 2


def test_a_renamed_country_is_not_doubled(bank):
    write(FILE, OLD.replace("Namibia,", "South West Africa,NAM"))
    rows = [row | {"countryiso3code": "NAM"} if row["country"]["value"] == "Namibia" else row for row in ROWS]
    bank.answer = lambda number: page(number, rows)
    assert bank.fetch().code == 0
    assert (stored()[0]["country"], len(stored())) == ("Namibia", 8 * 39)


def test_two_indicators_share_a_file(cli, bank):
    money = [row | {"indicator": {"id": "FM.LBL.BMNY.ZG", "value": "Money"}} for row in ROWS]
    bank.answer = lambda number: page(number, money if "FM." in bank.asked[-1] else ROWS)
    write("digest.toml", CONFIG + CONFIG.replace("s.prices", "s.money").replace("FP.CPI.TOTL", "FM.LBL.BMNY"))
    assert bank.fetch().code == bank.fetch().code == cli("build").code == 0
    for name in ("prices", "money"):
        rows = results_of("site", name)["rows"]
        assert (rows["read"], rows["usable"]) == (2 * 8 * 39, 7 * 38)


def test_the_header_follows_the_config_unless_the_file_is_shared(bank):
    write("digest.toml", CONFIG + 'value = "inflation"')
    shared = write(FILE, OLD + "Namibia,,1981,3,MY.OWN,Wages,\n").read_bytes()
    assert 'has no column "inflation"' in bank.fetch().out
    assert FILE.read_bytes() == shared
    write(FILE, OLD)
    assert bank.fetch().code == 0
    assert len([row["inflation"] for row in stored()]) == 8 * 39


@pytest.mark.parametrize("name", ["own.csv", "legacy.csv", "own.zip", "own.xlsx"])
def test_a_file_that_fetch_did_not_write_is_skipped_and_still_builds(cli, bank, name):
    data, path = invented_panel(0).assign(indicator="FP.CPI.TOTL.ZG", note="vérifié à Genève"), Path("data", name)
    if path.suffix == ".xlsx":
        data.to_excel(path, index=False)
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("API.csv", data.to_csv(index=False))
    else:
        data.to_csv(path, index=False, encoding="cp1252" if name == "legacy.csv" else "utf-8")
    before = path.read_bytes()
    write("digest.toml", CONFIG.replace("prices.csv", name))
    ran = bank.fetch()
    assert (ran.code, bank.asked, path.read_bytes()) == (0, [], before)
    assert f"skipped, because data/{name}" in ran.out
    assert cli("build").code == 0


def test_the_banks_database_is_asked_for_only_when_named(bank):
    bank.fetch()
    assert "source" not in bank.query
    write("digest.toml", CONFIG + "indicator_source = 57")
    assert bank.fetch().code == 0
    assert (bank.query["source"], bank.query["page"]) == (["57"], ["4"])


def test_extra_series_are_refreshed_too(cli, bank):
    extras = 'extra.money = { file = "data/money.csv", indicator = "FM.X" }\nextra.own = { file = "data/own.csv" }\n'
    write("digest.toml", CONFIG + extras)
    own = write("data/own.csv", invented_panel(1).to_csv(index=False))
    before = own.read_bytes()

    def answer(number):
        indicator = {"id": bank.asked[-1].rpartition("/")[2], "value": "A rate"}
        return page(number, [row | {"indicator": indicator} for row in ROWS])

    bank.answer = answer
    assert "prices.extra.money: 312 values of FM.X fetched into data/money.csv" in bank.fetch().out
    assert [path.rpartition("/")[2] for path in bank.asked] == ["FP.CPI.TOTL.ZG"] * 4 + ["FM.X"] * 4
    assert own.read_bytes() == before
    assert cli("build").code == 0
    assert set(results_of("site", "prices")["analyses"]["extras"]) == {"money", "own"}

    write("digest.toml", CONFIG.replace('indicator = "FP.CPI.TOTL.ZG"', "") + extras)
    bank.answer = lambda number: (502, "")
    money, ran = Path("data/money.csv").read_bytes(), bank.fetch()
    assert (ran.code, "datasets.prices.extra.money: nothing was changed" in ran.err) == (2, True)
    assert Path("data/money.csv").read_bytes() == money
