"""The config, safe output and the cache."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, needs_posix, results_of, tree, write

from generator.publishing import datasets, output

LOG = "actual,predicted\nyes,yes\nno,yes\nyes,no\nno,no\n"
ONE, TWO = '[datasets.one]\nfile = "log.csv"\n', '[datasets.two]\nfile = "log.csv"\n'


@pytest.fixture
def project(cli):
    write("log.csv", LOG)
    write("digest.toml", ONE + TWO)
    assert cli("build").code == 0
    return tree("site")


def in_a_process(*arguments):
    return subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | {"PYTHONPATH": str(ROOT)}, stdout=subprocess.DEVNULL
    )


def test_every_problem_in_a_config_is_named(cli):
    write(
        "digest.toml",
        'titel = "x"\n[datasets.a]\nfile = "x"\npredicetd = "p"\ncost = { mis = 1, '
        'false_yes = -1 }\n[datasets.b]\nkind = "seris"\n[datasets.c]\nthreshold = "best"',
    )
    ran = cli("build")
    assert ran.code == 2
    for phrase in (
        '"title"',
        'datasets.a.predicetd: unknown key. Did you mean "predicted"',
        '"miss"',
        "a.cost.false_yes",
        '"series"',
        "c.file",
        "c.threshold",
    ):
        assert phrase in ran.err


def test_every_broken_dataset_is_named(cli):
    write("bad.csv", LOG + "maybe,no\n")
    write("digest.toml", '[datasets.a]\nfile = "gone.csv"\n[datasets.b]\nfile = "bad.csv"')
    errors = cli("build").err
    assert "datasets.a: gone.csv: cannot be read" in errors
    assert "datasets.b: bad.csv, row 6" in errors


@pytest.mark.parametrize("name", ["../up", "/root", "a/b", "a\\\\b", ".", "assets", "index.html", ""])
def test_a_name_cannot_steer_a_write(cli, name):
    write("log.csv", LOG)
    write("digest.toml", f'[datasets."{name}"]\nfile = "log.csv"')
    assert cli("build").code == 2
    assert not Path("site").exists()


def test_an_emptied_config_does_not_empty_the_site(cli, project):
    write("digest.toml", "")
    assert (cli("build").code, tree("site")) == (2, project)


def test_a_config_saved_on_windows(cli):
    write("data/log.csv", LOG)
    write("digest.toml", "\ufeff[datasets.one]\r\nfile = 'data\\log.csv'\r\n")
    assert cli("build").code == 0


def test_a_folder_that_is_not_ours_is_refused_untouched(cli, project):
    write("mine/index.html", "precious")
    for folder in ("mine", ".", "log.csv"):
        assert cli("build", "--out", folder).code == 2
    assert tree("mine") == {"index.html": b"precious"}


def test_removed_datasets_go_and_the_users_own_files_stay(cli, project):
    write("site/CNAME", "example.org")
    write("digest.toml", ONE)
    assert cli("build").code == 0
    assert not Path("site/two").exists()
    assert Path("site/CNAME").read_text() == "example.org"


def test_a_failed_build_leaves_the_last_good_site(cli, project):
    write("content/index.md", "{{ figure one.nothing }}")
    assert cli("build").code == 2
    assert tree("site") == project


@needs_posix
def test_a_killed_build_leaves_the_last_good_site(cli, project):
    write("digest.toml", ONE)
    script = (
        "import os; from generator import cli; from generator.publishing import output; output._swap = lambda *_: "
        "os.kill(os.getpid(), 9); cli.main(['build'])"
    )
    assert in_a_process("-c", script).wait() == -signal.SIGKILL
    assert tree("site") == project
    assert cli("build").code == 0


def test_the_swap_works_where_folders_cannot_be_exchanged(cli, project, monkeypatch):
    monkeypatch.setattr(output, "_exchanged", lambda *_: False)
    write("digest.toml", ONE)
    assert cli("build").code == 0
    assert not Path("site/two").exists()
    assert not list(Path().glob(".site-*"))


def test_the_same_inputs_give_the_same_bytes(shipped, tmp_path):
    arguments = [
        "-m",
        "generator",
        "build",
        "--config",
        ROOT / "digest.toml",
        "--out",
        tmp_path / "again",
        "--no-cache",
    ]
    assert in_a_process(*arguments).wait() == 0
    assert tree(tmp_path / "again") == tree(shipped)


def test_only_what_changed_is_evaluated_again(cli, project, monkeypatch):
    rendered, render = [], datasets._render
    monkeypatch.setattr(datasets, "_render", lambda names, *rest: rendered.append([*names]) or render(names, *rest))
    cli("build")
    assert tree("site") == project
    write("content/one.md", "A note.")
    cli("build")
    write("digest.toml", ONE + TWO + "cost = { miss = 3 }")
    cli("build")
    assert rendered == [[], [], ["two"]]
    assert "A note." in Path("site/one/index.html").read_text()


def test_the_cache_follows_content_not_dates(cli, project):
    stamp = Path("log.csv").stat()
    write("log.csv", LOG.replace("no,yes", "yes,no"))
    os.utime("log.csv", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    cli("build")
    assert results_of("site", "one")["periods"]["test"]["yes"] == 3
    write("templates/figure.html", "<p>mine {{ figure.cost }}</p>")
    cli("build")
    assert "<p>mine" in Path("site/one/index.html").read_text()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:80], lambda data: data.replace(b"Unclear", b"Better!"), lambda _: b"\xff"]
)
def test_a_damaged_cache_changes_nothing(cli, project, damage):
    for entry in Path(".digest-cache").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert cli("build").code == 0
    assert tree("site") == project


def test_two_builds_can_share_a_cache_and_a_site(cli, project):
    for entry in Path(".digest-cache").iterdir():
        entry.unlink()
    assert [process.wait() for process in [in_a_process("-m", "generator", "build") for _ in range(2)]] == [0, 0]
    assert tree("site") == project
