"""The keys of `cost`."""

from typing import NamedTuple, Self

from pydantic import (
    ValidationInfo,
    field_validator,
    model_validator,
)

from generator.config.values import (
    AsText,
    Keys,
    Price,
    PriceOrColumn,
    PriceOrGain,
)

RIGHT_ANSWER = {"miss": "caught", "false_yes": "true_no"}


class PricePair(NamedTuple):
    """The prices of the wrong and of the right answer to one outcome."""

    wrong: float | str
    wrong_times: float
    right: float | str
    right_times: float

    @property
    def columns(self) -> list[str]:
        return [price for price in (self.wrong, self.right) if isinstance(price, str)]

    @property
    def has_right_price(self) -> bool:
        return bool(self.right and self.right_times)

    @property
    def right_number(self) -> float:
        return 0.0 if isinstance(self.right, str) else self.right * self.right_times

    @property
    def is_right_a_gain(self) -> bool:
        return self.right_times < 0 if isinstance(self.right, str) else self.right_number < 0

    @property
    def error_price(self) -> float:
        """What the mistake costs beyond the right answer. With a column, what multiplies each row's amount."""
        if isinstance(self.wrong, str) or isinstance(self.right, str):
            return 1.0 if self.has_right_price else self.wrong_times
        return float(f"{self.wrong * self.wrong_times - self.right_number:.15g}")


class Cost(Keys):
    caught: PriceOrColumn = 0.0
    true_no: PriceOrColumn = 0.0
    miss: PriceOrColumn = 1.0
    false_yes: PriceOrColumn = 1.0
    miss_times: Price = 1.0
    false_yes_times: Price = 1.0
    # Below 0, these turn a column of gains into prices.
    caught_times: PriceOrGain = 1.0
    true_no_times: PriceOrGain = 1.0
    unit: str = ""

    def side(self, mistake: str) -> PricePair:
        """For a "miss" or a "false_yes"."""
        right = RIGHT_ANSWER[mistake]
        return PricePair(*(getattr(self, key) for key in (mistake, f"{mistake}_times", right, f"{right}_times")))

    @field_validator(*RIGHT_ANSWER)
    @classmethod
    def _is_no_gain(cls, price: float | str, given: ValidationInfo) -> float | str:
        if isinstance(price, float) and price < 0 and not given.data.get(RIGHT_ANSWER[str(given.field_name)]):
            raise ValueError("a mistake can be a gain only where the right answer is a larger one")
        return price

    @model_validator(mode="after")
    def _mistakes_cost(self) -> Self:
        for mistake, right in RIGHT_ANSWER.items():
            side = self.side(mistake)
            if side.has_right_price and mistake not in self.model_fields_set:
                raise ValueError(f"{right} has a price, so give {mistake} one too, even if it is 0")
            if side.error_price < 0:
                raise ValueError(f"{mistake} is cheaper than {right}, so that mistake would pay; write a gain below 0")
            if isinstance(side.right, str) and not side.right_times:
                raise ValueError(f"{right}_times is 0; remove {right} instead")
        if not any(self.side(mistake).error_price for mistake in RIGHT_ANSWER):
            raise ValueError("both prices are 0, so no mistake would cost anything; give miss or false_yes a price")
        return self


class PairPrice(Keys):
    actual: AsText
    said: AsText
    price: Price


class ClassCost(Keys):
    default: Price = 1.0
    pairs: list[PairPrice] = []
    unit: str = ""

    @model_validator(mode="after")
    def _something_costs(self) -> Self:
        if not self.default and not any(pair.price for pair in self.pairs):
            raise ValueError("every price is 0, so no mistake would cost anything; give default or a pair a price")
        return self
