"""Puts a file's several readings to the user: as a choice on a terminal, and otherwise as commands to paste."""

import shlex
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from generator.cli import dataset_options
from generator.cli.terminal import warn
from generator.errors import Ambiguous, Reading

T = TypeVar("T")
_OWN_OPTIONS = ("out", "name", "config", "theme")


def until_settled(options: Namespace, attempt: Callable[[dict[str, Any]], T]) -> tuple[T, dict[str, Any]]:
    """The result of `attempt`, and the keys that it took: those of the options, and those that the user picked."""
    keys = dataset_options.as_table(options)
    while True:
        try:
            return attempt(keys), keys
        except Ambiguous as question:
            picked = _picked(question) if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() else None
            if picked is None:
                advice = "Run the command that fits."
                raise question.to_paste(advice, partial(_offer, options, keys)) from None
            keys = _merged(keys, picked.keys)
            warn("To go straight there next time:")
            warn(f"  {_command(options, keys)}")


def _offer(options: Namespace, keys: dict[str, Any], added: dict[str, Any]) -> list[str]:
    return [_command(options, _merged(keys, added))]


def _merged(keys: dict[str, Any], added: dict[str, Any]) -> dict[str, Any]:
    """The outcomes' files stay as they were typed: a reading gives them from the config's folder."""
    if "outcomes" in added:
        added = added | {"outcomes": added["outcomes"] | {"file": keys["outcomes"]["file"]}}
    return keys | added


def _picked(question: Ambiguous) -> Reading | None:
    choices = {str(number): reading for number, reading in enumerate(question.readings, 1)}
    warn(question.cause)
    for number, reading in choices.items():
        warn(f"  {number}. {reading.meaning}")
    while True:
        warn("Which is it? Type its number, or press Enter to stop.")
        answer = sys.stdin.readline().strip().rstrip(".")
        if not answer or answer in choices:
            return choices.get(answer)


def _command(options: Namespace, keys: dict[str, Any]) -> str:
    words = ["python", "-m", "generator", options.command.__name__, *map(str, options.files)]
    words += dataset_options.as_words(keys)
    for name in _OWN_OPTIONS:
        if (value := getattr(options, name, None)) and (name, str(value)) != ("config", "digest.toml"):
            words += [f"--{name}", str(value)]
    if getattr(options, "json", False):
        words.append("--json")
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
