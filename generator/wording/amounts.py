"""Bills and their ranges, in a dataset's unit."""

import re
import unicodedata
from dataclasses import dataclass

from generator.evaluation.uncertainty.estimate import Estimate
from generator.wording.formats import MINUS, ends, number
from generator.wording.reasons import reason


@dataclass(frozen=True)
class Amounts:
    unit: str

    def __call__(self, amount: float, digits: str | None = None) -> str:
        unit, text = self.unit, digits or number(abs(amount))
        sign = MINUS if amount < 0 and text != "0" else ""
        if self._is_currency_sign:
            return f"{sign}{unit}{text}{'0' if text[-2:-1] == '.' else ''}"
        return f"{sign}{text} {self._singular if text == '1' else unit}".strip()

    @property
    def around(self) -> tuple[str, str]:
        """What stands before and after a number."""
        return (self.unit, "") if self._is_currency_sign else ("", self.unit)

    @property
    def for_the_script(self) -> dict[str, object]:
        return {"unit": [*self.around, self._singular]}

    @property
    def _singular(self) -> str:
        if not re.fullmatch(r"[a-z]{2,}[^s]s", self.unit):
            return self.unit
        return self.unit[:-3] + "y" if self.unit.endswith("ies") else self.unit[:-1]

    def rough(self, amount: float) -> str:
        return self(float(f"{amount:.2g}" if amount >= 1 else f"{amount:.1g}"))

    def span(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return "no range"
        low, high = ends(estimate.low, estimate.high)
        return f"{self(low) if self._is_currency_sign else number(low)} to {self(high)}"

    def ranged(self, estimate: Estimate, then: str = "") -> str:
        extra = f"95% range {self.span(estimate)}" if estimate.low is not None else f"no range: {reason(estimate)}"
        return f"{self(estimate.number)}{then} ({extra})"

    def saved(self, saving: Estimate) -> str:
        if saving.number < 0:
            return f"costs {self.ranged(saving.negated(), ' more')}"
        return f"saves {self.ranged(saving)}"

    @property
    def _is_currency_sign(self) -> bool:
        return bool(self.unit) and unicodedata.category(self.unit[-1]) == "Sc"
