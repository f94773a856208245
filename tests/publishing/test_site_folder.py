"""A build replaces its own files in site/, and nothing else."""

import json
import os
import stat
from pathlib import Path

import pytest
from digests import configure, git, isolate_git
from helpers import needs_posix, tree, write

from generator.publishing.marker import MARKER


@pytest.fixture
def site(cli, monkeypatch):
    isolate_git(monkeypatch)
    configure("one", "two")
    write("content/story.md", "# Story\n\n![A dot](<pictures/a dot.png>)")
    write("content/pictures/a dot.png", b"picture")
    assert cli("build").code == 0
    return Path("site")


def withdraw():
    configure("one")
    Path("content/story.md").unlink()


def no_links(*_, **__):
    raise PermissionError


@pytest.mark.parametrize("link", [os.link, no_links])
@needs_posix
def test_a_repository_modes_and_links_stay(cli, site, monkeypatch, link):
    monkeypatch.setattr(os, "link", link)
    git("init", site)
    (site / "empty/inside").mkdir(parents=True)
    (site / "shortcut").symlink_to("one")
    write(site / "two/mine.txt", "mine")
    modes = {site: 0o2750, site / "one": 0o700, site / "empty": 0o770, site / "two/mine.txt": 0o600}
    for path, mode in modes.items():
        path.chmod(mode)
    repository = sorted((site / ".git").rglob("*"))
    withdraw()
    assert cli("build").code == 0
    assert sorted((site / ".git").rglob("*")) == repository
    assert git("-C", site, "rev-parse", "--git-dir") == ".git\n"
    assert {path: stat.S_IMODE(path.stat().st_mode) for path in modes} == modes
    assert ((site / "empty/inside").is_dir(), (site / "shortcut").readlink()) == (True, Path("one"))
    assert (tree(site / "two"), (site / "pictures").exists()) == ({"mine.txt": b"mine"}, False)


def test_the_first_build_may_find_a_repository_and_a_domain(cli, monkeypatch):
    isolate_git(monkeypatch)
    configure("one")
    git("init", "site")
    write("site/CNAME", "example.org")
    assert cli("build").code == 0
    assert {".git/HEAD", "CNAME", "index.html"} <= set(tree("site"))


@pytest.mark.parametrize(
    ("mine", "named"),
    [
        ("about.html", "about.html"),
        ("about.html/a", "about.html"),
        ("new", "new"),
        ("new/index.html", "new/index.html"),
    ],
)
def test_a_hand_made_file_is_not_overwritten(cli, site, mine, named):
    write(site / mine, "by hand")
    before = tree(site)
    write("content/about.md", "# About")
    configure("one", "new")
    ran = cli("build")
    assert (ran.code, f'"{named}"' in ran.err, tree(site), list(Path().glob(".site-*"))) == (2, True, before, [])


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda _: b"",
        lambda _: b"\xff\x00",
        lambda _: b"[]",
        lambda _: b"{}",
        lambda _: b"null",
        lambda _: b"[[1]]",
        lambda marker: marker[: len(marker) // 2],
        lambda marker: marker.replace(b'"two/results.json",\n', b""),
        lambda marker: b"<<<<<<< HEAD\n" + marker,
        pytest.param(lambda marker: json.dumps(json.loads(marker)[:-1], indent=0).encode(), id="as 0.1 wrote it"),
    ],
)
def test_withdrawn_pages_go_whatever_became_of_the_marker(cli, site, rewrite):
    write(site / "mine.html", "by hand")
    assert cli("report", "log.csv", "--out", site / "report.html").code == 0
    mine = {name: (site / name).read_bytes() for name in ("mine.html", "report.html")}
    write(site / MARKER, rewrite((site / MARKER).read_bytes()))
    withdraw()
    assert cli("build").code == cli("build", "--out", "fresh").code == 0
    assert tree(site) == tree("fresh") | mine
