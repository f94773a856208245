"""report, init, add, publish, serve, the API, and the installed package."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from helpers import ROOT, assert_same, chosen, invented_log, results_of, text_of, write

from generator import evaluate


def git(*arguments):
    return subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def identity(monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")


def test_report_prints_the_verdict_and_writes_one_page(cli):
    ran = cli("report", ROOT / "data" / "parcels.csv", "--miss", 3)
    assert 'Took "happened" as what happened' in ran.out
    assert "5 missed × 3 = 15" in ran.out
    assert os.listdir() == ["parcels.html"]  # noqa: PTH208
    assert not re.search(r'(src|href)="(?!#|data:)', Path("parcels.html").read_text())


def test_report_never_overwrites_another_file(cli):
    write("log.csv", "actual,predicted\n1,1\n")
    assert [cli("report", "log.csv").code for _ in range(2)] == [0, 0]
    assert cli("report", "log.csv", "--out", "log.csv").code == 2
    assert Path("log.csv").read_text() == "actual,predicted\n1,1\n"


def test_report_add_and_the_api_agree_and_comments_survive(cli):
    invented_log().to_csv("My Log (1).csv", index=False)
    before = write("digest.toml", 'title = "Mine"  # keep me').read_text()
    options = ["--miss", "amount", "--false-yes", "7.5", "--slice", "region", "--word-yes", 'a "yes"\x1b']
    assert cli("add", "My Log (1).csv", *options).code == cli("add", "My Log (1).csv").code == cli("build").code == 0
    config = Path("digest.toml").read_text()
    assert config.startswith(before)
    assert 'actual = "actual"' in config
    assert "[datasets.my-log-1-2]" in config
    assert "show" not in config
    expected = evaluate(invented_log(), miss="amount", false_yes=7.5, slices=["region"]).results
    assert_same(cli("report", "My Log (1).csv", "--json", *options).json, expected)
    published = results_of("site", "my-log-1")
    # A site rounds these sums, which would give single amounts away.
    for key in ("regret", "at_stake"):
        for decision in (expected["decision"], expected["lately"]["decision"]):
            decision[key] = float(f"{decision[key]:.1g}")
    for results in (published, expected):
        del results["analyses"], results["lately"]["verdict"]["saving"]
        for row in chosen(results)["thresholds"]:
            del row["cost"]
    assert_same(published, expected)


def test_add_changes_nothing_when_the_file_is_bad(cli):
    write("log.csv", "a,b\n1,2\n")
    assert cli("add", "log.csv").code == 2
    assert not Path("digest.toml").exists()


def test_a_report_shows_in_a_notebook_and_saves(tmp_path):
    report = evaluate([1, 0, 1], [0.9, 0.2, 0.4], miss=2)
    assert report._repr_html_().startswith("<iframe")
    assert "turned out yes" in repr(report)
    assert "a miss costs 2" in text_of(report.save(tmp_path / "page.html").read_text())


def test_init_keeps_data_out_of_git_and_publish_sends_only_the_site(cli, identity, tmp_path):
    assert cli("init", ".").code == 0
    assert cli("init", ".").code == 2
    assert "git remote add" in cli("publish").err
    remote = tmp_path.with_name(tmp_path.name + ".git")
    git("init", "--bare", remote)
    git("init")
    git("remote", "add", "origin", remote)
    for path in ("data/secret.csv", "beside.csv"):
        invented_log(30).to_csv(path, index=False)
    assert cli("add", "data/secret.csv").code == cli("build").code == 0
    git("add", "--all")
    assert sorted(git("ls-files").split()) == [
        ".github/digest-constraints.txt",
        ".github/workflows/pages.yml",
        ".gitignore",
        "content/index.md",
        "data/sample.csv",
        "digest.toml",
    ]
    status = git("status", "--porcelain")

    write("site/stray.txt", "not built")
    assert "Pushed" in cli("publish").out
    published = git("-C", remote, "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert {"index.html", ".nojekyll", "secret/index.html", "secret/results.json"} <= set(published)
    assert not {"digest.toml", "data/secret.csv", "stray.txt"} & set(published)
    assert "No change" in cli("publish").out
    write("content/index.md", "New words")
    assert "Pushed" in cli("publish").out
    assert git("-C", remote, "rev-list", "--count", "--all") == "2\n"
    assert git("status", "--porcelain") == status.replace("A  content", "AM content")

    git("commit", "-m", "Start")
    git("push", "origin", "HEAD:refs/heads/main")
    assert "left untouched" in cli("publish", "--branch", "main").err


def test_serve_rebuilds_and_outlives_a_broken_config(cli):
    cli("init", ".")
    good = Path("digest.toml").read_text()
    command = [sys.executable, "-m", "generator", "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONPATH": str(ROOT)}, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(re.search(r"http\S+", line)[0] for line in server.stdout if "Serving" in line)
            client = httpx.Client(base_url=address, trust_env=False, follow_redirects=True)

            def comes_to_show(phrase):
                return any(phrase in client.get("sample").text or time.sleep(0.1) for _ in range(300))

            assert address.startswith("http://127.0.0.1:")
            assert comes_to_show("Will the parcel be late?")
            assert client.get("data/sample.csv").status_code == 404
            assert client.get("/", headers={"Host": "example.org"}).status_code == 403
            version = client.get("__version").text
            write("digest.toml", good.replace("question", "qestion"))
            assert comes_to_show("Did you mean")
            write("digest.toml", good.replace("the parcel", "the train"))
            assert comes_to_show("Will the train be late?")
            assert client.get("__version").text != version
        finally:
            server.terminate()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_outside_the_checkout(tmp_path, identity, source):
    copy = tmp_path / "source"
    for name in ("generator", "templates"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, copy], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        for arguments in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
            git("-C", copy, *arguments)
        package = f"git+{copy.as_uri()}"
    subprocess.run([*pip, "install", *offline, "--target", tmp_path / "installed", package], check=True)
    shutil.rmtree(copy)
    for arguments in (["init", "mine"], ["build", "--config", "mine/digest.toml"]):
        subprocess.run(
            [sys.executable, "-m", "generator", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": "installed"},
            check=True,
        )
    assert "<svg" in (tmp_path / "mine/site/sample/workings.html").read_text()
    assert str(tmp_path) not in (tmp_path / "mine/.github/workflows/pages.yml").read_text()
