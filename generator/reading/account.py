"""Where every row of a file went, and what was assumed on the way."""

from collections import Counter
from dataclasses import dataclass, field, replace


@dataclass
class Ledger:
    """A sheet shares one with its columns while the file is being read."""

    read: int = 0
    pending: int = 0
    # By reason, in the order in which the rows were dropped.
    left_out: Counter[str] = field(default_factory=Counter)
    assumed: list[str] = field(default_factory=list)

    @property
    def usable(self) -> int:
        return self.read - self.pending - self.left_out.total()

    def without(self, rows: int, reason: str) -> "Ledger":
        return replace(self, left_out=self.left_out + Counter({reason: int(rows)}))

    def leave_out(self, rows: int, reason: str) -> None:
        self.left_out += Counter({reason: int(rows)})

    def assume(self, note: str) -> None:
        self.assumed.append(note)

    def account(self) -> "Ledger":
        """A copy that later reading does not change, with each note once."""
        return Ledger(self.read, self.pending, self.left_out.copy(), list(dict.fromkeys(self.assumed)))
