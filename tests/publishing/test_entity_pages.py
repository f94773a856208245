"""A series' page for each entity, its downloads, and the scores that a build keeps."""

import csv
import io
import os
import posixpath
import re
import shutil
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from helpers import ROOT, invented_panel, results_of, text_of, tree, write
from hypothesis import given
from hypothesis import strategies as st

from generator import evaluate
from generator.figures.series.entity_links import EntityLink
from generator.publishing.build import build
from generator.publishing.theme import unbroken
from generator.wording.slugs import slugs

NAMES = {
    "Côte d’Ivoire": "cote-d-ivoire",
    "Korea, Rep.": "korea-rep-2",
    "Korea Rep": "korea-rep",
    "Қазақстан": "қазақстан",
    "Index": "index-2",
    "AUX": "aux-2",
    "../..": "unnamed",
    '=1+1 <b>"x"</b>': "1-1-b-x-b",
}
PANEL = invented_panel(2).assign(country=[*NAMES] * 40).drop(index=[319])
CONFIG = """[datasets."my world"]
kind = "series"
file = "a.csv"
at_least = 9
focus = "Қазақстан"
cost.miss = 3
models.m.type = "logistic"
"""


def built(folder):
    write(folder / "a.csv", PANEL.to_csv(index=False))
    write(folder / "digest.toml", CONFIG)
    write(folder / "content/more/about.md", "{{ figure my world.next-call }}\n\n[Korea](../my%20world/korea-rep)")
    return {path: data.decode() for path, data in build(folder / "digest.toml", use_cache=False).files.items()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return built(tmp_path_factory.mktemp("world"))


def rows_of(site, file):
    return list(csv.DictReader(io.StringIO(site[f"my world/{file}"].removeprefix("\ufeff"))))


def targets(site, page):
    links = (unquote(link) for link in re.findall(r'<a href="([^"#]+)', site[page]))
    return {posixpath.normpath(posixpath.join(posixpath.dirname(page), link)) for link in links}


def test_every_entity_has_a_page_and_every_link_arrives(site):
    pages = {f"my world/{slug}/index.html" for slug in NAMES.values()}
    assert {path for path in site if path.count("/") == 2} == pages
    assert pages <= targets(site, "my world/index.html") & targets(site, "more/about.html")
    for page in (path for path in site if path.endswith(".html") and path != "404.html"):
        assert targets(site, page) <= set(site), page
        assert '<b>"x"' not in site[page]
        assert site[page].count("<figure ") == site[page].count('<figcaption class="cost"')
    assert re.search(r'data-figure="([\w-]+)', site["my world/index.html"])[1] == "focus"


@pytest.mark.parametrize("name", list(NAMES)[:4])
def test_an_entitys_page_agrees_with_the_downloads_and_the_file(site, name):
    page = site[f"my world/{NAMES[name]}/index.html"]
    (call,) = (row for row in rows_of(site, "calls.csv") if row["entity"] == name)
    chance, is_high = float(call["chance"]), float(call["chance"]) >= float(call["threshold"])
    shown = text_of(page, "next-call")
    assert (call["call"], call["period"]) == ("yes" if is_high else "no", "2020")
    assert re.search(rf"{name} (is called )?{'high' if is_high else 'low'} for 2020", shown)
    assert float(re.search(r"is ([\d.]+)%", shown)[1]) == pytest.approx(chance * 100, abs=0.5)
    assert float(re.search(r"to cost ([\d.]+):", shown)[1]) == pytest.approx(
        1 - chance if is_high else 3 * chance, abs=0.05
    )

    values, every = PANEL[PANEL.country == name].set_index("date").value, rows_of(site, "past-calls.csv")
    own = [row for row in every if row["entity"] == name]
    assert [row["outcome"] == "yes" for row in own] == [values[int(row["period"])] >= 9 for row in own]
    kinds = {("yes", "yes"): "caught", ("no", "yes"): "missed", ("yes", "no"): "false alarm"}
    marks = [(row["period"], kinds[key]) for row in own if (key := (row["call"], row["outcome"])) in kinds]
    assert re.findall(r"<title>(\d+): [\d.]+, ([a-z ]+)</title>", page) == marks
    for key, label in zip(kinds, ("Caught", "Missed", "False alarms"), strict=True):
        counts = [sum((row["call"], row["outcome"]) == key for row in rows) for rows in (own, every)]
        assert f"{label} {counts[0]} {counts[1]} " in text_of(page, "record")


def test_the_plain_chart_puts_each_value_at_its_height_on_the_axis(site):
    page, values = site["my world/korea-rep/index.html"], PANEL.value[PANEL.country == "Korea Rep"]
    ticks = np.array(re.findall(r'<text x="-5" y="([\d.]+)"[^>]*>(\d+)<', page), float)
    level, line = (
        np.array([each.split(",") for each in found.split()], float) for found in re.findall(r'points="([^"]+)"', page)
    )
    value_at = np.poly1d(np.polyfit(ticks[:, 0], ticks[:, 1], 1))
    assert value_at(line[:, 1]) == pytest.approx(values, abs=0.02)
    assert value_at(level[:, 1]) == pytest.approx([9, 9], abs=0.02)
    for x, year in re.findall(r'<text x="([\d.]+)"[^>]*"middle"[^>]*>(\d+)<', page):
        assert float(x) == line[int(year) - 1980, 0]


def test_a_stale_entity_has_a_page_but_no_call_and_its_name_stays_text(site):
    assert "Its latest is for 2018" in text_of(site["my world/1-1-b-x-b/index.html"], "next-call")
    assert len(rows_of(site, "calls.csv")) == 7
    assert '\'=1+1 <b>"x"</b>' in {row["entity"] for row in rows_of(site, "past-calls.csv")}


def test_a_page_that_stands_alone_links_to_no_entity():
    page = evaluate(PANEL, kind="series", at_least=9, focus=["AUX", "Index"], models={"m": {"type": "logistic"}}).html
    assert {link[0] for link in re.findall(r'<a href="([^"]+)', page)} == {"#"}
    assert re.search(r"of your 2 countries high .* AUX .* Index ", text_of(page, "focus"))


def test_templates_from_the_first_version_lose_no_page_and_no_link(site, tmp_path):
    shutil.copytree(Path(__file__).with_name("templates-0.1"), tmp_path / "templates")
    older = built(tmp_path)
    assert set(older) == set(site)
    assert {path for path in site if path.count("/") == 2} <= targets(older, "my world/index.html")
    for figure in ("next-call", "history", "record"):
        assert text_of(older["my world/aux-2/index.html"], figure) == text_of(site["my world/aux-2/index.html"], figure)


@given(
    st.lists(st.text() | st.sampled_from(["a", "A", "a-2", "a 2", "á", "con", "con 2", "COM1", "ß", "SS"]), unique=True)
)
def test_slugs_are_safe_unique_and_independent_of_order(names):
    found = slugs(names)
    assert found == slugs(reversed(names))
    assert len({slug.casefold() for slug in found.values()}) == len(names)
    for slug in found.values():
        assert not re.search(r'[\s./\\:*?"<>|#%\x00-\x1f]|^(con|com1|index|workings)$', slug)
        assert 0 < len(slug.encode()) <= 255


TRAINED = """[datasets.series]
kind = "series"
file = "a.csv"
at_least = 9
also_try = [8]
extra.b.file = "b.csv"
cost.miss = 3
models.one.type = "logistic"
models.two = { type = "boosting", params = { max_iter = 3 } }

[datasets.table]
kind = "table"
file = "t.csv"
cost.miss = 3
models.one.type = "logistic"
"""


def loads_scikit_learn():
    program = "import sys; from generator.cli import main; assert main(['build']) == 0; print('sklearn' in sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, check=True
    )
    return ran.stdout.split()[-1] == b"True"


def test_changing_a_price_refits_nothing(cli):
    for file, seed in (("a.csv", 0), ("b.csv", 1)):
        write(file, invented_panel(seed, 4, 16).to_csv(index=False))
    values = invented_panel(0, 1, 100).value
    write(
        "t.csv",
        "size,actual\n" + "".join(f"{size},{later > 8}\n" for size, later in pairwise(values)),
    )
    write("digest.toml", TRAINED)
    assert cli("build").code == 0
    before = results_of("site", "series")
    # An unchanged build, long after the first, prunes what it has no use for.
    for entry in Path(".digest-cache").iterdir():
        os.utime(entry, (time.time() - 10**6,) * 2)
    assert cli("build").code == 0

    write("digest.toml", TRAINED.replace("cost.miss = 3", 'cost.miss = 0.5\nwords.yes = "hot"'))
    write("templates/digest.css", "p {}")
    assert not loads_scikit_learn()
    assert results_of("site", "series")["call_threshold"] != before["call_threshold"]
    assert cli("build", "--no-cache", "--out", "cold").code == 0
    assert tree("site") == tree("cold")

    write("b.csv", invented_panel(2, 4, 16).to_csv(index=False))
    assert loads_scikit_learn()
    assert results_of("site", "series")["calls"] != results_of("cold", "series")["calls"]


def test_one_name_links_to_its_own_folder_in_each_series():
    for slug in ("korea-rep", "korea-rep-2"):
        assert f'"entity:{slug}"' in unbroken(EntityLink("Korea, Rep.", slug))
