"""What to call predictors, baselines, rules and prices."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from generator.config.prices import Cost
from generator.datasets.class_chances import CHEAPEST, LIKELIEST
from generator.datasets.dataset import Dataset
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import retuned
from generator.evaluation.policies import Rule
from generator.wording.formats import exact, named, sentence
from generator.wording.words import Words

RIGHT_ANSWERS = {"miss": "a catch", "false_yes": "a correct no"}


@dataclass(frozen=True)
class Names:
    dataset: Dataset
    words: Words
    # For classes, the answer of the baseline "always".
    cheapest_class: int
    # Gives a predictor's threshold with as few digits as change no count.
    shorten: Callable[[float, str], float]
    # The threshold at which the predictor in use really runs.
    running: dict[str, float] = field(default_factory=dict)

    def who(self, name: str, with_threshold: bool = True) -> str:
        """A predictor or baseline, as the subject of a sentence."""
        dataset, words = self.dataset, self.words
        if name in dataset.scales and words.is_personal:
            return "your judgement"
        if name in (CHEAPEST, LIKELIEST) and "probabilities" in dataset.columns:
            return "the cheapest answer" if name == CHEAPEST else "the likeliest class"
        if (old := self.retuned_of(name)) is not None:
            return f"{named(old)} retuned"
        if name in self.running and with_threshold:
            return f"{self.who(name, False)} at {exact(self.running[name])}"
        if name in dataset.scales and len(dataset.scales) == 1:
            return "the model" if dataset.models else "the prediction"
        if name in dataset.scales:
            return f"the {named(name)} model" if dataset.models else named(name)
        if dataset.classes:
            code = int(name.removeprefix("always") or self.cheapest_class)
            return f"always saying {named(dataset.classes[code])}"
        return {
            "always_no": f"always saying {words.no}",
            "always_yes": f"always saying {words.yes}",
            "same_as_last": f"saying “same as this {words.period}”",
            "at_random": "raising alarms at random within the limit",
            "amount_alone": "going by the amount alone",
        }[name]

    def retuned_of(self, name: str) -> str | None:
        return next((old for old in self.running if retuned(old) == name), None)

    def label(self, name: str) -> str:
        """The same, as the heading of a row."""
        has_own_name = name in self.dataset.scales and (self.dataset.models or len(self.dataset.scales) > 1)
        if name in (CHEAPEST, LIKELIEST):
            return sentence(name)
        return name if has_own_name else sentence(self.who(name))

    def threshold(self, value: float, name: str) -> str:
        if math.isinf(value):
            return "never" if value > 0 else "always"
        return exact(self.shorten(value, name) if len(exact(value)) > 8 else value)

    def rule(self, rule: Rule, name: str, costs: Costs) -> str:
        yes, measure = self.words.yes, "probability" if self.dataset.scales.get(name) == "probability" else "score"
        if rule.threshold is not None and self.words.is_personal and measure == "probability":
            chance = self.shorten(rule.threshold, name)
            return self.prepare_at(name, *(f"{exact(100 * each)}%" for each in (chance, 1 - chance)))
        column = named(self.retuned_of(name) or name)
        if rule.threshold is not None and self.is_turned(name):
            # The reader applies it to the column as it stands in the file.
            shortest = self.shorten(rule.threshold, name)
            own = exact(0 - shortest) if measure == "score" else self._as_written(1 - shortest, name)
            return f"say {yes} when {column} is {own} or less"
        if rule.threshold is not None:
            what = column if self.dataset.log and name in self.dataset.log.expected else f"the {measure}"
            return f"say {yes} when {what} is {self.threshold(rule.threshold, name)} or more"
        if rule.kind == "per_row":
            miss, false_yes = self.price("miss", costs), self.price("false_yes", costs)
            score = f"1 − {column}" if self.is_turned(name) else "the probability"
            side = self._cost.side("miss")
            but = ", and a miss costs more than a catch" if side.columns and side.has_right_price and side.wrong else ""
            return f"say {yes} when {score} is at least {false_yes} ÷ ({false_yes} + {miss}){but}"
        sentences = {"answers": "take its answers as given", "always": f"always say {yes}", "never": f"never say {yes}"}
        return sentences[rule.kind]

    def _as_written(self, chance: float, name: str) -> str:
        is_percent = self.dataset.log and self.dataset.log.notations[name].is_percent
        return f"{exact(100 * chance)}%" if is_percent else exact(chance)

    def prepare_at(self, name: str, chance: str, opposite: str) -> str:
        """A threshold, in terms of the chances that the reader types."""
        yes, no = named(self.words.yes), named(self.words.no)
        if self.is_turned(name):
            return f"prepare for {yes} when you give {no} {opposite} or less"
        return f"prepare for {yes} when you give it {chance} or more"

    def is_turned(self, name: str) -> bool:
        return bool(self.dataset.log and self.dataset.log.notations[name].is_turned)

    def price(self, key: str, costs: Costs) -> str:
        """What a "miss" or a "false_yes" costs beyond the right answer."""
        amount, per_row = getattr(costs, key), self.amount(key)
        if not per_row:
            return self.words.money(amount, exact(amount))
        return per_row if amount == 1 else f"{exact(amount)} × {per_row}"

    def amount(self, key: str) -> str:
        """What that price multiplies, where it differs from row to row."""
        side = self._cost.side(key)
        if not side.columns:
            return ""
        if not side.has_right_price:
            return self.stated(side.wrong, 1)
        wrong = self.stated(side.wrong, side.wrong_times)
        is_gain = side.is_right_a_gain
        right = self.stated(side.right, -side.right_times if is_gain else side.right_times)
        return right if is_gain and not side.wrong else f"({wrong} {'+' if is_gain else '−'} {right})"

    def stated(self, price: float | str, times: float) -> str:
        """One of the four prices, as the config gives it."""
        if not isinstance(price, str):
            return self.words.money(price * times, exact(abs(price * times)))
        return f"its {named(price)}" if times == 1 else f"{exact(times)} × its {named(price)}"

    def beyond(self, key: str) -> str:
        """What follows that price, where the right answer is not free."""
        side = self._cost.side(key)
        return f" more than {RIGHT_ANSWERS[key]}" if side.has_right_price and not side.columns else ""

    @property
    def _cost(self) -> Cost:
        assert isinstance(self.dataset.config.cost, Cost)
        return self.dataset.config.cost
