"""`init --question`, and the log that it starts."""

import io
import sys
import tomllib
from pathlib import Path

import pytest
from digests import git, isolate_git
from helpers import cells, chosen, tree
from keeper import LOG, results, rows_in_file

KINDS = {"yes hurts": [], "no hurts": ["--hurts", "no"], "numbers": ["--at-least", 40]}


def table():
    return tomllib.loads(Path("digest.toml").read_text())["datasets"]["log"]


def keep(cli, *pairs):
    for answer, outcome in pairs:
        ran = cli("guess", "log", "a secret errand", answer)
        assert ran.code == 0, ran.err
        assert outcome is None or cli("resolve", "log", ran.out.split()[1], outcome).code == 0


@pytest.mark.parametrize("kind", KINDS)
def test_it_builds_at_every_early_stage(cli, kind):
    yes, no = (0.5, 45) if kind == "numbers" else ("yes", "no")
    assert cli("init", ".", "--question", "Will it?", *KINDS[kind]).code == 0
    assert not Path("data/sample.csv").exists()
    for pairs in ([], [(yes, None)], [(yes, no)], [(no, no)] * 9):
        keep(cli, *pairs)
        ran = cli("build")
        assert (ran.code, ran.err) == (0, "")
    assert {key: results()["rows"][key] for key in ("usable", "pending")} == {"usable": 10, "pending": 1}


@pytest.mark.parametrize(("kind", "expected"), [("yes hurts", (0, 12, 15, 0)), ("no hurts", (0, 15, 12, 0))])
@pytest.mark.parametrize(("sure", "doubtful"), [("yes", "no"), ("99%", "1%"), ("yes", "10")])
def test_a_keeper_who_is_always_wrong_is_told_so_and_asked_nothing(cli, kind, expected, sure, doubtful):
    cli("init", ".", "--question", "Will it?", *KINDS[kind])
    keep(cli, *[(doubtful, "yes")] * 15, *[(sure, "no")] * 12)
    assert {row["expected"].rstrip("%") for row in rows_in_file()} == {sure.rstrip("%"), doubtful.rstrip("%")}
    assert cells(chosen(results(threshold=0.5))) == expected
    assert results()["rows"]["usable"] == 27


def test_it_is_private(cli, monkeypatch):
    isolate_git(monkeypatch)
    git("init")
    cli("init", ".", "--question", "Will it?")
    keep(cli, ("yes", "no"), ("no", "yes"), ("80%", "no"), ("no", None))
    assert cli("build").code == 0
    assert [name for name, data in tree("site").items() if b"secret" in data or b"logbook" in data] == []
    assert "data" not in git("ls-files", "--others", "--exclude-standard")


@pytest.fixture
def answering(cli, monkeypatch):
    def run(lines, *options):
        typed = io.StringIO("".join(f"{line}\n" for line in lines))
        typed.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", typed)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        return cli("init", ".", *options)

    return run


def test_the_questions_and_the_options_give_one_config(cli, answering):
    options = ["--hurts", "no", "--miss", 3, "--false-yes", 0.5, "--unit", "hours", "--word-yes", "late"]
    cli("init", "scripted", "--question", "On time?", *options)
    ran = answering(["On time?", "being late", "no", "late", "-3", "3 hours", "30 minutes", "0,5"])
    assert ran.code == 0 and "Type this one in hours too." in ran.err
    assert Path("digest.toml").read_text() == Path("scripted/digest.toml").read_text()
    assert {key: table()[key] for key in ("yes", "scores_mean", "words", "cost", "personal")} == {
        "yes": ["no"],
        "scores_mean": "opposite",
        "words": {"yes": "late"},
        "cost": {"miss": 3, "false_yes": 0.5, "unit": "hours"},
        "personal": True,
    }


def test_a_question_about_a_number(answering):
    assert answering(["below 0", "", "$20", ""], "--question", "How cold?").code == 0
    assert (table()["below"], table()["cost"]) == (0, {"miss": 20, "false_yes": 1, "unit": "$"})


def test_enter_gives_the_sample(answering):
    assert answering([""]).code == 0
    assert Path("data/sample.csv").exists() and not LOG.exists()


@pytest.mark.parametrize(
    "options",
    [
        ["--miss", 3],
        ["--question", " "],
        ["--question", "Q", "--miss", 0, "--false-yes", 0],
        ["--question", "Q", "--word-yes", "late", "--word-no", "Late"],
        ["--question", "Q", "--hurts", "no", "--word-yes", "yes"],
    ],
)
def test_bad_answers_write_nothing(cli, options):
    assert (cli("init", ".", *options).code, tree(".")) == (2, {})
