"""Every key of digest.toml, with its type and default."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

FEATURE = re.compile(r"value|change|lag[1-9]\d{0,2}|(mean|spread)([2-9]|[1-9]\d{1,2})")
RIGHT_ANSWER = {"miss": "caught", "false_yes": "true_no"}
BASELINE_NAMES = ("always_no", "always_yes", "same_as_last", "amount_alone", "at_random", "always")


def _as_text(value: Any) -> Any:
    """TOML lets people write labels and dates bare: yes = 1, test_from = 2024-07-01."""
    return value if isinstance(value, list | dict) else str(value)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _number_if_numeric(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("write a number here, not true or false")
    try:
        return float(value)
    except (TypeError, ValueError):
        return value


def _as_share(value: Any) -> float:
    is_percent = isinstance(value, str) and value.strip().endswith("%")
    share = _number_if_numeric(value.strip()[:-1] if is_percent else value)
    if isinstance(share, float) and 0 < share < (100 if is_percent else 1):
        return share / 100 if is_percent else share
    raise ValueError('write a share above 0 and below 1, such as 0.9 or "90%"')


AsText = Annotated[str, BeforeValidator(_as_text)]
AsTexts = Annotated[list[AsText], BeforeValidator(_as_list)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number_if_numeric)]
Numbers = Annotated[list[Number], BeforeValidator(_as_list)]
Price = Annotated[float, Field(ge=0, le=1e15, allow_inf_nan=False), BeforeValidator(_number_if_numeric)]
PriceOrGain = Annotated[float, Field(ge=-1e15, le=1e15, allow_inf_nan=False), BeforeValidator(_number_if_numeric)]
Share = Annotated[float, BeforeValidator(_as_share)]
PriceOrColumn = Annotated[PriceOrGain | str, BeforeValidator(_number_if_numeric)]
Threshold = Annotated[Number | Literal["break-even", "tuned"], BeforeValidator(_number_if_numeric)]
Indicator = Annotated[str, Field(pattern=r"^\w[\w.\-]*$")]
Name = Annotated[str, Field(min_length=1)]
# A file, a folder, a pattern, or a list of them.
Files = Name | Annotated[list[Name], Field(min_length=1)]
Count = Annotated[int, Field(ge=0, le=10**15), BeforeValidator(_number_if_numeric)]
ScoresMean = Literal["event", "opposite", "answer"]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


@dataclass(frozen=True)
class PricePair:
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


class Limit(Keys):
    min_recall: Share | None = None
    min_precision: Share | None = None
    max_alarm_share: Share | None = None
    max_alarms_per_day: Annotated[Number, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _is_one_limit(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError(f"give exactly one of {', '.join(type(self).model_fields)}")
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


class WordsConfig(Keys):
    yes: AsText = "yes"
    no: AsText = "no"
    row: AsText | None = None
    rows: AsText | None = None


class Require(Keys):
    max_cost_per_row: Price | None = None
    beats_baseline: bool = False
    beats_against: bool = False
    pays_lately: bool = True


class Model(Keys):
    type: Literal["logistic", "forest", "boosting"]
    features: AsTexts = []
    params: dict[str, Any] = {}
    rescale: bool | None = None


class Outcomes(Keys):
    file: Files
    on: AsTexts = []
    sheet: AsText | None = None
    keep: Literal["first", "last"] | None = None


class Counts(Keys):
    tn: Count
    fp: Count
    fn: Count
    tp: Count


class DatasetConfig(Keys):
    file: Files
    question: str | None = None
    source: str | None = None
    sheet: AsText | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    where: AsTexts = []
    time: AsText | None = None
    against: AsText | None = None
    words: WordsConfig = Field(default_factory=WordsConfig)
    require: Require = Field(default_factory=Require)

    @model_validator(mode="after")
    def _has_a_rival(self) -> Self:
        if self.require.beats_against and self.against is None:
            raise ValueError("require.beats_against needs `against`, the name of the predictor in use today")
        return self


class RowsConfig(DatasetConfig):
    """The kinds whose file has one row per case."""

    actual: AsText | None = None
    outcomes: Outcomes | None = None
    keep_newest: bool = False
    ignore: AsTexts = []
    slices: AsTexts = []
    group: AsText | None = None
    count: AsText | None = None
    latest: AsTexts = []
    show: AsTexts = []
    test_from: AsText | None = None
    recent: Annotated[int, Field(ge=1, le=36_500)] | None = None


class PricedConfig(Keys):
    """The kinds that answer yes or no."""

    cost: Cost = Field(default_factory=Cost)
    threshold: Threshold | dict[str, Threshold] | None = None
    thresholds: Annotated[Numbers, Field(max_length=1001)] = []


class OutcomesConfig(RowsConfig, PricedConfig):
    yes: AsTexts = []
    no: AsTexts = []
    blank_means: Literal["no", "pending"] | None = None
    limit: Limit | None = None


class TrainedConfig(Keys):
    models: dict[str, Model] = {}
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class LogConfig(OutcomesConfig):
    kind: Literal["log"] = "log"
    file: Files | Literal[""]
    counts: Counts | None = None
    predicted: AsTexts = []
    scale: Literal["probability", "percent", "score", "value"] | None = None
    scores_mean: ScoresMean | dict[str, ScoresMean] | None = None
    at_least: Number | None = None
    below: Number | None = None
    personal: bool | None = None

    @property
    def level(self) -> float | None:
        return self.at_least if self.below is None else self.below

    @model_validator(mode="after")
    def _has_one_meaning_of_yes(self) -> Self:
        if self.level is not None and (None not in (self.at_least, self.below) or self.yes or self.no):
            raise ValueError("say what counts as yes in one way only: with at_least, with below, or with yes and no")
        if self.scale == "value" and self.level is None:
            raise ValueError('scale = "value" needs at_least or below, to say which values are a yes')
        return self

    @model_validator(mode="before")
    @classmethod
    def _counts_need_no_file(cls, keys: dict[str, Any]) -> dict[str, Any]:
        return {"file": ""} | keys if "counts" in keys else keys

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if not self.file and not self.counts:
            raise ValueError("`file` is required. Add it, or give the four `counts` in its place")
        if self.counts and (self.file or self.outcomes):
            raise ValueError("`counts` stands in place of `file` and `outcomes`; give one or the other")
        return self


class ClassesConfig(RowsConfig):
    kind: Literal["classes"]
    predicted: AsTexts = []
    probabilities: AsTexts = []
    labels: AsTexts = []
    match_case: bool | None = None
    cost: ClassCost = Field(default_factory=ClassCost)


class TableConfig(OutcomesConfig, TrainedConfig):
    kind: Literal["table"]
    features: AsTexts = []
    known_beforehand: AsTexts = []


class Extra(Keys):
    """A further series, which the models learn from. Its keys mean what they mean for the series itself."""

    file: Annotated[str, BeforeValidator(lambda file: str(file) if isinstance(file, PurePath) else file)]
    indicator: Indicator | None = None
    indicator_source: Annotated[int, Field(ge=1)] | None = None
    yearly_rate: bool = False
    entity: AsText | None = None
    time: AsText | None = None
    value: AsText | None = None
    where: AsTexts = []
    include: AsTexts = []
    sheet: AsText | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["day-first", "month-first"] | None = None


class SeriesConfig(DatasetConfig, PricedConfig, TrainedConfig):
    kind: Literal["series"]
    entity: AsText | None = None
    value: AsText | None = None
    at_least: Number | None = None
    below: Number | None = None
    horizon: Annotated[int, Field(ge=1, le=600)] = 1
    also_try: Annotated[Numbers, Field(max_length=20)] = []
    yearly_rate: bool = False
    indicator: Indicator | None = None
    indicator_source: Annotated[int, Field(ge=1)] | None = None
    include: AsTexts = []
    exclude: AsTexts = []
    keep_aggregates: bool = False
    train_until: AsText | None = None
    validate_until: AsText | None = None
    replay: Annotated[int, Field(ge=0)] | None = None
    focus: AsTexts = []
    extra: dict[str, Extra] = {}

    def of_extra(self, name: str) -> "SeriesConfig":
        """The keys with which to read or fetch that series."""
        return SeriesConfig(kind="series", at_least=0, **self.extra[name].model_dump())

    def _knows(self, feature: str) -> bool:
        extra, _, derived = feature.partition(".")
        return bool(FEATURE.fullmatch((derived or "value") if extra in self.extra else feature))

    @model_validator(mode="after")
    def _asks_one_question(self) -> Self:
        if (self.at_least is None) == (self.below is None):
            raise ValueError("say what counts as yes with one of at_least and below, such as at_least = 10")
        if any(self.cost.side(mistake).columns for mistake in RIGHT_ANSWER):
            raise ValueError("a series takes numbers as prices, not columns")
        for name in self.extra:
            if FEATURE.fullmatch(name) or not re.fullmatch(r"\w[\w -]*", name):
                raise ValueError(f'the extra series "{name}" needs another name: a plain word that is not a feature')
        for name, model in self.models.items():
            if unknown := [feature for feature in model.features if not self._knows(feature)]:
                raise ValueError(
                    f'model "{name}" has the unknown feature "{unknown[0]}"; '
                    "use value, change, lag1, lag2..., mean2, mean3... or spread2, spread3..., "
                    "or the name of an extra series, alone or as in NAME.change"
                )
        return self


def _as_colour(value: str) -> str:
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", value):
        raise ValueError('write a colour as in "#17607d"')
    return value


def _as_address(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", value):
        raise ValueError('write the address of the front page, as in "https://example.org/digest/"')
    return value.removesuffix("/index.html").rstrip("/") + "/"


Colour = Annotated[str, AfterValidator(_as_colour)]


class Colours(Keys):
    accent: Colour | None = None
    miss: Colour | None = None
    false_alarm: Colour | None = None
    background: Colour | None = None
    text: Colour | None = None


class ThemeConfig(Keys):
    colours: Colours | None = None
    dark_colours: Colours | None = None
    logo: str | None = None
    dark_logo: str | None = None
    icon: str | None = None
    share_image: str | None = None
    static: str | None = None


class SiteConfig(Keys):
    title: AsText = "What our mistakes cost"
    url: Annotated[str, AfterValidator(_as_address)] | None = None
    theme: ThemeConfig | None = None
    datasets: dict[str, dict[str, Any]] = {}


AnyConfig = LogConfig | ClassesConfig | TableConfig | SeriesConfig
KINDS: dict[str, type[AnyConfig]] = {
    "log": LogConfig,
    "classes": ClassesConfig,
    "series": SeriesConfig,
    "table": TableConfig,
}
