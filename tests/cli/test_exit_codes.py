"""The exit code says what happened, whatever becomes of the output, the disk or the chart engine."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, tree, write

from generator.pipeline import run
from generator.publishing import engine
from generator.publishing.server import Preview

LOG = "actual,probability\n" + "yes,0.9\nno,0.6\nyes,0.3\nno,0.1\n" * 5
CONFIG = '[datasets.log]\nfile = "log.csv"\nrequire = { max_cost_per_row = 0 }\n'


@pytest.fixture(autouse=True)
def digest(cli, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write("log.csv", LOG)
    write("digest.toml", CONFIG)


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("command", "code", "written"),
    [
        ("check", 1, "log.csv"),
        ("report log.csv --json --max-cost-per-row 0", 1, "log.csv"),
        ("report log.csv --max-cost-per-row 0", 1, "log.html"),
        ("build", 0, "site/log/index.html"),
        ("build --config gone.toml", 2, "log.csv"),
        ("build --no-such-option", 2, "log.csv"),
        ("--help", 0, "log.csv"),
    ],
)
def test_a_closed_pipe_changes_neither_the_work_nor_the_code(command, code, written):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "generator", *command.split()], stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, Path(written).exists()) == (code, True)


def test_without_any_output_stream(cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert cli("check").code == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_results_sent_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "generator", "report", "log.csv", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "No space left" in done.stderr, "Traceback" in done.stderr) == (3, True, False)


@pytest.mark.parametrize("command", ["build", "report log.csv", "add log.csv", "init new"])
def test_a_full_disk_is_not_bad_input(cli, monkeypatch, command):
    before = tree(".")
    for method in ("write_bytes", "write_text"):
        monkeypatch.setattr(Path, method, raising(OSError(errno.ENOSPC, "No space left on device", "a-file")))
    ran = cli(*command.split())
    assert (ran.code, "No space left" in ran.err, tree(".")) == (3, True, before)


@pytest.mark.parametrize("worker", ["pass", "input()", 'input(); print(\'{"svg": "<sv\')'])
@pytest.mark.parametrize("command", ["build", "report log.csv"])
def test_a_dead_chart_engine(cli, monkeypatch, worker, command):
    start = subprocess.Popen
    monkeypatch.setattr(engine, "_engine", None)
    monkeypatch.setattr(subprocess, "Popen", lambda _, **pipes: start([sys.executable, "-c", worker], **pipes))
    ran = cli(*command.split())
    assert (ran.code, "chart engine stopped" in ran.err, list(Path().rglob("*.html"))) == (3, True, [])


@pytest.mark.parametrize(
    ("error", "phrase"),
    [
        (MemoryError(), "out of memory"),
        (KeyError("x"), "itself failed"),
        (BaseException("a panic"), "itself failed"),
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), "machine failed"),
    ],
)
def test_any_other_death_is_one_line_and_code_3(cli, monkeypatch, error, phrase):
    monkeypatch.delenv("ERROR_DIGEST_TRACEBACK", raising=False)
    monkeypatch.setattr(run, "run", raising(error))
    ran = cli("check")
    assert (ran.code, phrase in ran.err, ran.err.count("\n")) == (3, True, 1)
    monkeypatch.setenv("ERROR_DIGEST_TRACEBACK", "1")
    assert "Traceback" in cli("check").err


@pytest.mark.parametrize(
    "config",
    [
        '[datasets.log]\nfile = "~data/x.csv"',
        '[datasets.log]\nfile = "~a\\u0000/x.csv"',
        f'[datasets.log]\nfile = "{"x" * 5000}"',
        '[datasets.log]\nfile = ""',
        "[datasets.log]\nfile = 3",
        "datasets = [1]",
        "title = " + "[" * 2000,
        "title = " + "9" * 5000,
    ],
    ids=range(8),
)
def test_no_config_kills_the_preview(cli, config):
    write("digest.toml", config)
    said = []
    preview = Preview(Path("digest.toml"), said.append)
    preview.refresh()
    assert said[0].startswith("error: digest.toml")
    assert cli("build").code == 2
    write("digest.toml", CONFIG)
    preview.refresh()
    assert "log/index.html" in preview.state[1]


def test_a_tilde_is_home_or_else_part_of_a_name(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("~data/x.csv", LOG)
    write("digest.toml", '[datasets.a]\nfile = "~data/x.csv"\n[datasets.b]\nfile = "~/log.csv"')
    assert cli("build").code == 0
