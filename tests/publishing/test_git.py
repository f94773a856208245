"""`publish`, against bare repositories in a temporary folder."""

import json
import shutil
from pathlib import Path

import pytest
from digests import configure, git, isolate_git
from helpers import write

from generator.publishing.git import without_credentials
from generator.publishing.marker import MARKER


@pytest.fixture
def remote(cli, tmp_path, monkeypatch):
    isolate_git(monkeypatch)
    remote = tmp_path / "remote.git"
    git("init", "--bare", remote)
    git("init", "digest")
    monkeypatch.chdir("digest")
    git("remote", "add", "origin", remote)
    configure("one", "two")
    return remote


def published(remote):
    return set(git("-C", remote, "ls-tree", "-r", "-z", "--name-only", "gh-pages").split("\0")[:-1])


def edit_branch(remote, files):
    clone = remote.with_name("clone")
    git("clone", "--branch", "gh-pages", remote, clone)
    for name, text in files.items():
        write(clone / name, text)
    for arguments in (["add", "."], ["commit", "-m", "By hand"], ["push"]):
        git("-C", clone, *arguments)
    shutil.rmtree(clone)


def test_an_enclosing_repository_is_used_only_when_named(cli, remote, monkeypatch):
    assert cli("init", "reports").code == 0
    outside = cli("publish", "--config", "reports/digest.toml")
    monkeypatch.chdir("reports")
    for ran in (outside, cli("publish")):
        assert (ran.code, str(remote) in ran.err, "--remote origin" in ran.err) == (2, True, True)
    assert git("-C", remote, "for-each-ref") == ""
    for phrase in ("Pushed", "No change"):
        ran = cli("publish", "--remote", "origin")
        assert (phrase in ran.out, str(remote) in ran.out, "Rows: " in ran.out) == (True, True, True)
    assert "sample/index.html" in published(remote)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:p@ss@example.org/a@b.git", "https://example.org/a@b.git"),
        ("to 'https://token@example.org/a.git': no", "to 'https://example.org/a.git': no"),
        ("https://example.org/a.git?token=x", "https://example.org/a.git"),
        ("git@example.org:me/a.git", "git@example.org:me/a.git"),
    ],
)
def test_credentials_are_cut_from_a_url(url, shown):
    assert without_credentials(url) == shown


def test_credentials_are_not_printed(cli, remote):
    git("remote", "set-url", "origin", f"file://me:hunter2@{remote}")
    ran = cli("publish")
    assert (ran.code, f"file://{remote}" in ran.out, "hunter2" in ran.out + ran.err) == (0, True, False)


def test_git_settings_change_nothing(cli, remote):
    git("add", ".")
    git("commit", "-m", "Start")
    git("push", "origin", "HEAD:refs/heads/main")
    git("tag", "--annotate", "-m", "Private", "private")
    for setting in ("push.followTags", "core.safecrlf", "core.autocrlf", "remote.origin.mirror"):
        git("config", setting, "true")
    write("content/index.md", "[Mixed](mixed.txt)")
    write("content/mixed.txt", b"a\r\nb\n")
    assert cli("publish").code == 0
    assert git("-C", remote, "for-each-ref", "--format=%(refname:short)").split() == ["gh-pages", "main"]
    assert git("-C", remote, "cat-file", "-s", "gh-pages:mixed.txt") == "5\n"


def test_separate_push_urls(cli, remote):
    targets = [remote.with_name(name) for name in ("first.git", "second.git")]
    for target in targets:
        git("init", "--bare", target)
        git("remote", "set-url", "--add", "--push", "origin", target)
    assert cli("publish").code == 0
    configure("one")
    ran = cli("publish")
    for target in targets:
        assert (str(target) in ran.out, git("-C", target, "rev-list", "--count", "gh-pages")) == (True, "2\n")
    assert git("-C", remote, "for-each-ref") == ""


@pytest.mark.parametrize("marker", ["sound", "damaged", "as 0.1 wrote it"])
def test_other_files_on_the_branch_stay_and_withdrawn_pages_go(cli, remote, marker):
    cli("publish")
    built = published(remote)
    others = {"CNAME": "example.org", "talks/доклад 1.html": "by hand", "two/mine.txt": "mine"}
    markers = {"sound": {}, "damaged": {MARKER: "["}, "as 0.1 wrote it": {MARKER: json.dumps([*built, "CNAME"])}}
    edit_branch(remote, others | markers[marker])
    configure("one")
    assert cli("publish").code == 0
    assert published(remote) == {name for name in built if not name.startswith("two/")} | set(others)


@pytest.mark.parametrize("mine", ["about.html", "about.html/a", "new"])
def test_a_hand_made_file_on_the_branch_is_not_overwritten(cli, remote, mine):
    cli("publish")
    edit_branch(remote, {mine: "by hand"})
    write("content/about.md", "# About")
    configure("one", "new")
    ran = cli("publish")
    assert (ran.code, f'"{mine}"' in ran.err, git("-C", remote, "show", f"gh-pages:{mine}")) == (2, True, "by hand")


def test_the_domain_in_site_is_published_and_then_kept(cli, remote):
    for domain in ("example.org", "www.example.org"):
        write("site/CNAME", domain)
        assert cli("publish").code == 0
    shutil.rmtree("site")
    assert cli("publish").code == 0
    assert git("-C", remote, "show", "gh-pages:CNAME") == "www.example.org"


def test_a_refusal_gives_safe_advice(cli, remote):
    git("add", ".")
    git("commit", "-m", "Start")
    git("push", "origin", "HEAD:refs/heads/main")
    for branch in ("main", "*"):
        ran = cli("publish", "--branch", branch)
        assert (ran.code, "--branch" in ran.err, "delete" in ran.err.lower()) == (2, True, False)


def test_the_branch_shows_whose_notes_a_file_was(cli, remote):
    write("content/two.md", "# Private words")
    cli("publish")
    configure("one")
    ran = cli("publish")
    assert (ran.code, "content/two.md" in ran.err, "two.html" in published(remote)) == (2, True, False)
    Path("content/two.md").rename("content/_two.md")
    assert cli("publish").code == 0
