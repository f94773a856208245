"""Templates that were copied from version 0.1, and links that were written for it, lose nothing."""

import re
import shutil
from pathlib import Path

import pytest
from helpers import invented_log, text_of, write

from generator.publishing.build import build

OLDER = Path(__file__).with_name("templates-0.1")
NAMES = sorted(path.name for path in OLDER.iterdir())
ANCHORS = [
    *("main", "the-answer", "from-the-author", "compared", "threshold-and-price", "where-it-goes-wrong"),
    *("the-scores", "metrics", "about-the-data", "miss", "threshold", "metrics-notes", "the-verdict"),
]


def built(folder, overrides=()):
    folder.mkdir(exist_ok=True)
    invented_log(200).to_csv(folder / "log.csv", index=False)
    write(folder / "classes.csv", "actual,predicted\n" + "a,a\nb,b\nc,c\na,b\nc,a\n" * 5)
    config = '[datasets.log]\nfile = "log.csv"\n[datasets.classes]\nkind = "classes"\nfile = "classes.csv"\n'
    write(folder / "digest.toml", config)
    write(folder / "content/log.md", "## Metrics\n\nOurs.\n\n## The verdict\n\n## Limits\n\n{{ number bill }}")
    write(folder / "content/about.md", " ".join(f"[{anchor}](log.md#{anchor})" for anchor in ANCHORS))
    (folder / "templates").mkdir()
    for name in overrides:
        shutil.copy(OLDER / name, folder / "templates")
    return {path: data.decode() for path, data in build(folder / "digest.toml", use_cache=False).files.items()}


def figures(site, *pages):
    """The words and numbers of each, by its id."""
    found = [(page, name) for page in pages for name in re.findall(r'<figure data-figure="([^"]*)"', site[page])]
    return {name: "".join(text_of(site[page], name).split()) for page, name in found}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return built(tmp_path_factory.mktemp("plain"))


def test_links_arrive(plain):
    for link, anchor in re.findall(r'<a href="(log/[^"]*)">([^<]*)</a>', plain["about.html"]):
        page, _, fragment = link.partition("#")
        assert (fragment, f' id="{anchor}"' in plain[page]) == (anchor, True)
    assert "log/workings.html#metrics" in plain["about.html"]
    # The author's own heading keeps its anchor, though the workings have a section of that name.
    assert "log/index.html#the-verdict" in plain["about.html"]


@pytest.mark.parametrize("overrides", [*([name] for name in NAMES), NAMES], ids=[*NAMES, "all"])
def test_no_figure_is_lost(plain, tmp_path, overrides):
    site = built(tmp_path, overrides)
    assert set(site) == set(plain)
    for name in ("log", "classes"):
        brief, workings, card = (f"{name}/{page}.html" for page in ("index", "workings", "model-card"))
        in_reach = [brief, workings] if 'href="workings.html"' in site[brief] else [brief]
        assert figures(site, *in_reach) == figures(plain, brief, workings)
        assert figures(site, card) == figures(plain, card)
        assert "decision" in figures(site, card)
    assert figures(site, "index.html") == figures(plain, "index.html")
