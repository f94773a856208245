"""The one error that users see, and the phrases its messages share."""

import difflib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class InputError(Exception):
    """Something the user can mend. Each problem names its place and its fix."""

    def __init__(self, *problems: str, choices: dict[str, list[str]] | None = None) -> None:
        """`choices` holds, by problem, the lines to show under it: commands or keys to paste."""
        super().__init__("\n".join(problems))
        self.problems, self.choices = problems, choices or {}

    def lines(self, label: str = "error: ") -> list[str]:
        return [line for problem in self.problems for line in (label + problem, *self.choices.get(problem, ()))]


class Reading(NamedTuple):
    """One way to read a file, and the config keys that choose it."""

    meaning: str
    keys: dict[str, Any]
    # How to choose it, where spelling out the keys would not be plain.
    fix: str = ""

    @property
    def how(self) -> str:
        return self.fix or " and ".join(setting(*pair) for pair in self.keys.items())


class Ambiguous(InputError):
    """The file can be read in several ways. The command line prints each as a command, or lets the user pick."""

    def __init__(self, cause: str, *readings: Reading) -> None:
        fixes = (f"If {reading.meaning}, use {reading.how}." for reading in readings)
        super().__init__(" ".join([cause, *fixes]))
        self.cause, self.readings = cause, readings

    def to_paste(self, advice: str, spelled: Callable[[dict[str, Any]], list[str]]) -> InputError:
        """The question with each reading set out below it. `spelled` gives the lines that choose a reading's keys."""
        problem, lines = f"{self.cause} {advice}", []
        for reading in self.readings:
            lines += [f"If {reading.meaning}:", *(f"  {line}" for line in spelled(reading.keys))]
        return InputError(problem, choices={problem: lines})


class Problems:
    """Gathers the problems of independent steps, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[str] = []
        self._choices: dict[str, list[str]] = {}
        self._ambiguities: list[Ambiguous] = []

    @contextmanager
    def gather(self, prefix: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.found.extend(prefix + problem for problem in error.problems)
            self._choices |= {prefix + problem: lines for problem, lines in error.choices.items()}
            if isinstance(error, Ambiguous) and not prefix:
                self._ambiguities.append(error)

    def attempt(self, step: Callable[[], T]) -> T | None:
        with self.gather():
            return step()
        return None

    def raise_any(self) -> None:
        # Questions are put one at a time, since one answer often settles the next.
        if self.found and len(self._ambiguities) == len(self.found):
            raise self._ambiguities[0]
        if self.found:
            raise InputError(*dict.fromkeys(self.found), choices=self._choices)


def quoted(text: object) -> str:
    text = str(text)
    return json.dumps(text if len(text) <= 60 else text[:57] + "...", ensure_ascii=False)


def listed(values: Iterable[object], most: int = 30) -> str:
    items = list(values)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(quoted(item) for item in items[:most]) + more


def setting(key: str, value: bool | str | Sequence[str] | dict[str, str]) -> str:
    """A fix, spelled both for digest.toml and for the command line."""
    option = "--" + {"slices": "slice", "features": "feature"}.get(key, key).replace("_", "-")
    if isinstance(value, bool):
        return f"{key} = true ({option})" if value else f"{key} = false (--no-{option[2:]})"
    if isinstance(value, dict):
        values = [f"{name}={each}" for name, each in value.items()]
        written = "{ " + ", ".join(f"{quoted(name)} = {quoted(each)}" for name, each in value.items()) + " }"
    elif isinstance(value, str):
        values, written = [value], quoted(value)
    else:
        values, written = list(value), f"[{listed(value)}]"
    return f"{key} = {written} ({' '.join(f'{option} {quoted(item)}' for item in values)})"


def suggestion(name: str, known: Iterable[str]) -> str:
    by_folded = {item.casefold(): item for item in known}
    close = difflib.get_close_matches(name.casefold()[:100], by_folded, n=1)
    return f" Did you mean {quoted(by_folded[close[0]])}?" if close else ""
