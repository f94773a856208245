"""Where every row of a file went, and what was assumed on the way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

# Where several files are read as one, a row's number is its own plus this many for each file before it.
ROWS_PER_FILE = 2**32


def rows_by_file(numbers: Iterable[int], files: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Each file's name, with the numbers that these rows have in it. The name is empty if there is only one file."""
    places = (divmod(int(number), ROWS_PER_FILE) for number in numbers)
    return [
        (files[index] if files else "", [row for _, row in rows])
        for index, rows in groupby(places, lambda place: place[0])
    ]


class Unsettled(NamedTuple):
    """The newest stretch of a log, in which the known outcomes are no fair sample. They were left out."""

    since: str
    known: int
    pending: int


class Account(NamedTuple):
    read: int
    pending: int
    # By reason, in the order in which the rows were dropped.
    left_out: Counter[str]
    assumed: list[str]
    # The names of the files that a folder, pattern or list gave.
    files: Sequence[str] = ()
    # Of the file that the outcomes were joined from.
    outcomes: "Account | None" = None
    unsettled: Unsettled | None = None
    is_four_counts: bool = False
    # Spark's rows come in no order, and so have no numbers.
    is_numbered: bool = True

    def name_rows(self, numbers: Iterable[int]) -> str:
        """As in "2, 7", or in "2, 7 of may.csv; 3 of june.csv"."""
        found = ((file, ", ".join(map(str, rows))) for file, rows in rows_by_file(numbers, self.files))
        return "; ".join(f"{rows} of {file}" if file else rows for file, rows in found)

    @property
    def usable(self) -> int:
        return self.read - self.pending - self.left_out.total()

    def without(self, rows: int, reason: str) -> "Account":
        return self._replace(left_out=self.left_out + Counter({reason: int(rows)}))


@dataclass
class Ledger:
    """The account while a file is still being read. A sheet shares one with its columns."""

    read: int = 0
    pending: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    assumed: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    outcomes: Account | None = None
    unsettled: Unsettled | None = None
    is_four_counts: bool = False
    is_numbered: bool = True
    # Of a sample, a message cannot say how many rows have a fault.
    is_sample: bool = False
    # By header, the files that have no such column.
    lacking: dict[str, list[str]] = field(default_factory=dict)
    # By column and config key, what its cells showed the key's value to be.
    inferred: dict[tuple[str, str], str] = field(default_factory=dict)
    # For the terminal only.
    hints: list[str] = field(default_factory=list)

    def leave_out(self, rows: int, reason: str) -> None:
        self.left_out += Counter({reason: int(rows)})

    def assume(self, note: str) -> None:
        self.assumed.append(note)

    def account(self) -> Account:
        rows = (self.read, self.pending, self.left_out.copy(), list(dict.fromkeys(self.assumed)))
        return Account(*rows, self.files, self.outcomes, self.unsettled, self.is_four_counts, self.is_numbered)
