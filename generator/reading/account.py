"""Where every row of a file went, and what was assumed on the way."""

from collections import Counter
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Account:
    read: int
    pending: int
    # By reason, in the order in which the rows were dropped.
    left_out: Counter[str]
    assumed: list[str]

    @property
    def usable(self) -> int:
        return self.read - self.pending - self.left_out.total()

    def without(self, rows: int, reason: str) -> "Account":
        return replace(self, left_out=self.left_out + Counter({reason: int(rows)}))


@dataclass
class Ledger:
    """The account while a file is still being read. A sheet shares one with its columns."""

    read: int = 0
    pending: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    assumed: list[str] = field(default_factory=list)

    def leave_out(self, rows: int, reason: str) -> None:
        self.left_out += Counter({reason: int(rows)})

    def assume(self, note: str) -> None:
        self.assumed.append(note)

    def account(self) -> Account:
        return Account(self.read, self.pending, self.left_out.copy(), list(dict.fromkeys(self.assumed)))
