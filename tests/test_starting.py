"""What the .gitignore of `init` hides, as git sees it."""

import re
import sys
from pathlib import Path

import numpy
import pytest
import sklearn
from digests import LOG, git, isolate_git
from helpers import write


@pytest.fixture(autouse=True)
def repository(cli, monkeypatch):
    isolate_git(monkeypatch)
    git("init")


def put(*names):
    for name in names:
        write(name, LOG)
    return set(names)


def seen_by_git():
    return set(git("ls-files", "-z", "--others", "--exclude-standard").split("\0"))


def test_a_digest_of_its_own_hides_data_but_not_content(cli):
    early = put("early.csv", "data/early.dat")
    put("README.md")
    cli("init", ".")
    hidden = put("data/log", "beside.xlsx", "exports/jan.csv", "log.html", "site/index.html")
    shown = put("content/prices.csv", "content/a/b.zip", "content/c.json", "content/d.txt", "requirements.txt")
    assert seen_by_git() & (early | hidden | shown) == shown


def test_a_project_keeps_its_files(cli):
    write(".gitignore", "*.log")
    own = put("package.json", "index.html", "prices.csv", "tests/case.csv", "data/__init__.py", "site/home.html")
    cli("init", ".")
    hidden, shown = put("data/private.csv", "data/a/private.json", "a.log"), put("content/prices.csv")
    assert seen_by_git() & (own | hidden | shown) == own | shown


@pytest.mark.parametrize("name", ["log.csv", "#a [1]*.txt", "exports/журнал", "content/log.csv", "data/log.dat"])
@pytest.mark.parametrize("project", [[], ["setup.py", "data/__init__.py"]])
def test_a_file_given_to_add_stays_out_of_git(cli, project, name):
    put(*project)
    cli("init", ".")
    put(name)
    assert cli("add", name).code == 0
    rules = Path(".gitignore").read_text()
    assert cli("add", name).code == 0
    assert (name in seen_by_git(), Path(".gitignore").read_text()) == (False, rules)


def test_add_leaves_a_gitignore_of_the_users_own_alone(cli):
    write(".gitignore", "*.log\n")
    assert cli("add", *put("log.csv")).code == 0
    assert Path(".gitignore").read_text() == "*.log\n"


def test_the_workflow_installs_the_versions_that_are_installed_here(cli):
    assert cli("init", "digest").code == 0
    workflow = Path("digest/.github/workflows/pages.yml").read_text()
    pins = Path("digest", re.search(r"--constraint (\S+)", workflow)[1]).read_text().splitlines()
    assert {f"numpy=={numpy.__version__}", f"scikit-learn=={sklearn.__version__}"} <= set(pins)
    assert f'python-version: "{sys.version_info.major}.{sys.version_info.minor}"' in workflow
