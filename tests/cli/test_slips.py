"""Ordinary slips at the command line: a wrong ending, a repeated command, the wrong folder."""

import tomllib
from pathlib import Path

import pytest
from digests import LOG
from helpers import write


def datasets(config="digest.toml"):
    return tomllib.loads(Path(config).read_text())["datasets"]


@pytest.mark.parametrize("name", ["x.pdf", "x.PNG", "x.json", "x.docx"])
def test_a_page_is_not_saved_under_another_formats_name(cli, name):
    write("log.csv", LOG)
    ran = cli("report", "log.csv", "--out", name)
    assert (ran.code, "x.html" in ran.err, Path(name).exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["x.HTM", "x", "x-1.2"])
def test_other_names_will_do(cli, name):
    write("log.csv", LOG)
    assert cli("report", "log.csv", "--out", name).code == 0
    assert "<!doctype html>" in Path(name).read_text()


def test_a_file_is_added_again_only_on_purpose(cli):
    write("data/log.csv", LOG)
    cli("add", "data/log.csv", "--miss", 3, "--unit", "hours")
    before = Path("digest.toml").read_text()
    ran = cli("add", Path("data/log.csv").resolve(), "--miss", 3, "--unit", "hours")
    assert (ran.code, "--name" in ran.out, Path("digest.toml").read_text()) == (0, True, before)
    assert '"log" reads the same file' in cli("add", "data/log.csv", "--miss", 5).out
    cli("add", "data/log.csv", "--miss", 5, "--name", "again")
    assert list(datasets()) == ["log", "log-2", "again"]


def test_commands_find_the_digest_from_inside_it(cli, monkeypatch):
    cli("init", "mine")
    write("mine/data/2024/log.csv", LOG)
    monkeypatch.chdir("mine/data/2024")
    ran = cli("add", "log.csv")
    assert (ran.code, "../../digest.toml" in ran.err, Path("digest.toml").exists()) == (0, True, False)
    assert datasets("../../digest.toml")["log"]["file"] == "data/2024/log.csv"
    assert cli("build").code == 0
    assert Path("../../site/log/index.html").is_file()
    assert cli("add", "log.csv", "--config", "digest.toml").code == 0
    assert list(datasets()) == ["log"]


def test_but_not_from_inside_another_repository(cli, monkeypatch):
    cli("init", ".")
    write("other/.git/HEAD", "")
    write("other/log.csv", LOG)
    monkeypatch.chdir("other")
    cli("add", "log.csv")
    assert (list(datasets()), "log" in datasets("../digest.toml")) == (["log"], False)
