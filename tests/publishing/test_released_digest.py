"""digest-0.1.zip holds the example digest of version 0.1.0: its config, content, data and built site."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from helpers import results_of, text_of, tree

from generator.cli import main

DATASETS = ("inflation", "inflation-lesson", "parcels", "digits", "tumours")


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """The site as it was stored, and as it is after a build over it."""
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(Path(__file__).with_name("digest-0.1.zip")) as archive:
        archive.extractall(folder)
    (folder / "site" / "CNAME").write_text("example.org")
    stored = tree(folder)
    assert main(["build", "--config", str(folder / "digest.toml"), "--no-cache"]) == 0
    assert all((folder / name).read_bytes() == data for name, data in stored.items() if not name.startswith("site/"))
    return {name[5:]: data for name, data in stored.items() if name.startswith("site/")}, folder / "site"


def keys_of(value, path=""):
    if not isinstance(value, dict):
        return {path}
    return {path}.union(*(keys_of(part, f"{path}/{key}") for key, part in value.items() if key != "why"))


def test_every_page_and_download_is_still_there(sites):
    old, site = sites
    assert set(old) <= set(tree(site))
    assert (site / "CNAME").read_text() == "example.org"


@pytest.mark.parametrize("name", DATASETS)
def test_results_only_gain_keys(sites, name):
    old, new = json.loads(sites[0][f"{name}/results.json"]), results_of(sites[1], name)
    lost = keys_of(old) - keys_of(new)
    # The changelog gives this one: a table with no dates is now cross-validated.
    assert {key for key in lost if not (name == "tumours" and key.startswith("/periods/"))} == set()
    assert (new["format"], new["rows"]) == (old["format"], old["rows"])
    if name != "tumours":
        for predictor, score in old["predictors"].items():
            assert new["predictors"][predictor]["matrix"] == score["matrix"]
            assert new["predictors"][predictor]["cost"]["value"] == score["cost"]["value"]
        assert new["verdict"]["outcome"] == old["verdict"]["outcome"]


@pytest.mark.parametrize("name", ["inflation", "inflation-lesson", "parcels", "tumours"])
def test_the_authors_notes_are_whole(sites, name):
    def words(page):
        notes = re.sub(
            r"(?s)<figure.*?</figure>", "", page.partition('id="from-the-author"')[2].partition("</section>")[0]
        )
        return re.findall(r"<h\d[^>]*>(.*?)</h\d>", notes), len(re.findall("<p>", notes)), bool(text_of(notes))

    old, new = sites[0][f"{name}/index.html"].decode(), (sites[1] / name / "index.html").read_text(encoding="utf-8")
    assert words(new) == words(old)
    assert words(old)[1]
