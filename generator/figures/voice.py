"""One dataset's own words, units and prices."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.cases import Cases
from generator.config.schema import Classes, Series
from generator.evaluation.estimate import Estimate
from generator.evaluation.prices import Prices
from generator.evaluation.rules import Rule
from generator.figures import formats
from generator.figures.formats import counted, exact, named, number
from generator.pipeline.study import BinaryStudy, ClassStudy, Study

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Voice:
    study: Study

    @property
    def yes(self) -> str:
        return self._word("yes")

    @property
    def no(self) -> str:
        return self._word("no")

    def _word(self, key: str) -> str:
        config = self.study.dataset.config
        if isinstance(config, Series) and not config.words.model_fields_set & {"yes", "no"}:
            return "high" if (key == "yes") == (config.below is None) else "low"
        given = getattr(config, key, None)
        if key not in config.words.model_fields_set and given and any(map(str.isalpha, given[0])):
            return str(given[0])
        if key == "no" and key not in config.words.model_fields_set and self.yes != "yes":
            return "yes" if self.yes.lower() == "no" else f"not {self.yes}"
        return str(getattr(config.words, key))

    @property
    def row(self) -> str:
        config = self.study.dataset.config
        return config.words.row or ("forecast" if isinstance(config, Series) else "case")

    @property
    def rows(self) -> str:
        return self.study.dataset.config.words.rows or formats.plural(self.row)

    @property
    def period(self) -> str:
        """A series' unit of time."""
        return series.period if (series := self.study.dataset.series) else "period"

    @property
    def entity(self) -> str:
        return series.entity if (series := self.study.dataset.series) else "series"

    @property
    def is_series(self) -> bool:
        return isinstance(self.study.dataset.config, Series)

    def cases(self, count: float) -> str:
        return counted(count, self.row, self.rows)

    def misses(self, count: float) -> str:
        return counted(count, "miss") if count else "no misses"

    def false_alarms(self, count: float) -> str:
        return counted(count, "false alarm") if count else "no false alarms"

    def money(self, amount: float, digits: str | None = None) -> str:
        unit, text = self._unit, digits or number(abs(amount))
        sign = formats.MINUS if amount < 0 and text != "0" else ""
        if self._unit_leads:
            return f"{sign}{unit}{text}{'0' if text[-2:-1] == '.' else ''}"
        if text == "1" and re.fullmatch(r"[a-z]{2,}[^s]s", unit):
            unit = unit[:-3] + "y" if unit.endswith("ies") else unit[:-1]
        return f"{sign}{text} {unit}".strip()

    def span(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return "no range"
        low, high = formats.ends(estimate.low, estimate.high)
        return f"{self.money(low) if self._unit_leads else number(low)} to {self.money(high)}"

    def ranged(self, estimate: Estimate, then: str = "") -> str:
        extra = f"95% range {self.span(estimate)}" if estimate.low is not None else f"no range: {self.why(estimate)}"
        return f"{self.money(estimate.number)}{then} ({extra})"

    def saved(self, saving: Estimate) -> str:
        return (
            f"costs {self.ranged(saving.negated(), ' more')}" if saving.number < 0 else f"saves {self.ranged(saving)}"
        )

    @property
    def _unit(self) -> str:
        return self.study.dataset.config.cost.unit.strip()

    @property
    def _unit_leads(self) -> bool:
        return bool(self._unit) and unicodedata.category(self._unit[-1]) == "Sc"

    def why(self, estimate: Estimate) -> str:
        own = {
            "no case turned out yes": f"no {self.row} turned out {self.yes}",
            "no case turned out no": f"every {self.row} turned out {self.yes}",
            "it never said yes": f"it never said {self.yes}",
            "it never said no": f"it never said {self.no}",
        }
        return own.get(estimate.why or "", estimate.why or "")

    def price(self, key: str, prices: Prices) -> str:
        """The price of a "miss" or of a "false_yes"."""
        amount, column = getattr(prices, key), self.study.dataset.columns.get(f"cost.{key}")
        if column is None:
            return self.money(amount, exact(amount))
        return f"its {named(str(column))}" if amount == 1 else f"{exact(amount)} × its {named(str(column))}"

    def prices(self, prices: Prices) -> str:
        return f"a miss costs {self.price('miss', prices)}, a false alarm {self.price('false_yes', prices)}"

    @cached_property
    def stated_prices(self) -> str:
        cost = self.study.dataset.config.cost
        if isinstance(self.study, BinaryStudy):
            given = cost.model_fields_set - {"unit"}
            return (
                self.prices(self.study.prices) + self._rounding(self.study)
                if given
                else "no prices were given, so a miss and a false alarm each cost 1"
            )
        if isinstance(config := self.study.dataset.config, Classes):
            base = f"a mistake costs {self.money(config.cost.default)}"
            if config.cost.pairs:
                return (
                    f"{base}, apart from {counted(len(config.cost.pairs), 'confusion')} with a price of "
                    f"{'its' if len(config.cost.pairs) == 1 else 'their'} own"
                )
            return base if "default" in cost.model_fields_set else "no prices were given, so every mistake costs 1"
        return ""

    def _rounding(self, study: BinaryStudy) -> str:
        steps = sorted({step for step in study.contest.steps if step})
        if not steps:
            return ""
        which = "every sum" if study.judged.exact else "every sum but the bills at these prices"
        return f" · to keep single amounts private, {which} is rounded to {' or '.join(map(self.money, steps))}"

    def who(self, name: str) -> str:
        """A predictor or baseline, as the subject of a sentence."""
        dataset = self.study.dataset
        if name in dataset.scales or name in dataset.cases.predictions:
            if len(dataset.scales or dataset.cases.predictions) == 1:
                return "the model" if dataset.models else "the prediction"
            return f"the {named(name)} model" if dataset.models else named(name)
        if isinstance(self.study, ClassStudy):
            code = int(name.split()[1]) if " " in name else self.study.judged.constants[0].said[0]
            return f"always saying {named(dataset.classes[code])}"
        return {
            "always_no": f"always saying {self.no}",
            "always_yes": f"always saying {self.yes}",
            "same_as_last": f"saying “same as this {self.period}”",
            "amount_alone": "going by the amount alone",
        }[name]

    def label(self, name: str) -> str:
        """The same, as the heading of a row."""
        dataset = self.study.dataset
        predictors = dataset.scales or dataset.cases.predictions
        return (
            name if name in predictors and (dataset.models or len(predictors) > 1) else formats.sentence(self.who(name))
        )

    def threshold(self, value: float, name: str | None = None) -> str:
        """With a predictor's name: as few digits as still give the same counts."""
        if math.isinf(value):
            return "never" if value > 0 else "always"
        if name and isinstance(self.study, BinaryStudy) and len(exact(value)) > 8:
            shorter = [float(f"{value:.{digits}g}") for digits in range(3, 13)]
            sweep = self.study.contest.ranking(name).at([*shorter, value])
            value = shorter[int(np.argmax((sweep.tp + sweep.fp) == (sweep.tp + sweep.fp)[-1]) % len(shorter))]
        return exact(value)

    def rule(self, rule: Rule, name: str, prices: Prices) -> str:
        measure = "probability" if self.study.dataset.scales.get(name) == "probability" else "score"
        if rule.threshold is not None:
            return f"say {self.yes} when the {measure} is {self.threshold(rule.threshold, name)} or more"
        if rule.kind == "per_row":
            miss, false_yes = (self.price(key, prices) for key in ("miss", "false_yes"))
            return f"say {self.yes} when the probability is at least {false_yes} ÷ ({false_yes} + {miss})"
        return {
            "answers": "take its answers as given",
            "always": f"always say {self.yes}",
            "never": f"never say {self.yes}",
        }[rule.kind]

    def dates(self, cases: Cases) -> str:
        """No finer than the month: the first and last day would be single rows' values."""
        if cases.time is None or np.isnat(cases.time).all():
            return ""
        first, last = (
            self.moment(end, self.period if self.is_series else "month")
            for end in (np.nanmin(cases.time), np.nanmax(cases.time))
        )
        return first if first == last else f"{first}–{last}" if self.period == "year" else f"{first} to {last}"

    def moment(self, time: np.datetime64, unit: str) -> str:
        day = time.astype("datetime64[D]").item()
        month = f"{_MONTHS[day.month - 1]} {day.year}"
        return {"year": str(day.year), "quarter": f"{day.year} Q{(day.month + 2) // 3}", "month": month}.get(
            unit, f"{day.day} {month}"
        )

    @cached_property
    def scope(self) -> str:
        """Which cases the reported numbers come from, as the opening of a sentence."""
        assert isinstance(self.study, BinaryStudy | ClassStudy)
        folds, cases = self.study.folds, self.study.cases
        if self.is_series:
            return f"In {self.dates(cases)}" + (", which it had never seen," if folds.test is not None else "")
        if not folds.is_held_out:
            return f"On {self.cases(cases.size)}"
        kept = "it had never seen" if folds.train is not None else "that had no part in choosing it"
        if isinstance(self.study, BinaryStudy) and folds.train is None:
            kept = (
                "that had no part in choosing the threshold" if self.study.chooser.learns else "set aside for testing"
            )
        later = "later " if folds.cut_by == "time" else ""
        return f"On {counted(cases.size, later + self.row, later + self.rows)} {kept},"
