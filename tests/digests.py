"""A small digest, and git, for the tests of publishing."""

import os
import subprocess

from helpers import write

LOG = "actual,predicted\nyes,yes\nno,yes\nyes,no\nno,no\n"


def configure(*names):
    write("log.csv", LOG)
    write("digest.toml", "".join(f'[datasets.{name}]\nfile = "log.csv"\n' for name in names))


def git(*arguments):
    return subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def isolate_git(monkeypatch):
    """None of the machine's settings, and no remote but a local folder."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
