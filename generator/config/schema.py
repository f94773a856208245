"""The keys of each kind of dataset, with their types and defaults."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from generator.config.prices import RIGHT_ANSWER, ClassCost, Cost
from generator.config.values import (
    AsText,
    AsTexts,
    Count,
    Files,
    Indicator,
    Keys,
    Number,
    Numbers,
    Price,
    ScoresMean,
    Share,
    Threshold,
)

FEATURE = re.compile(r"value|change|lag[1-9]\d{0,2}|(mean|spread)([2-9]|[1-9]\d{1,2})")
BASELINE_NAMES = ("always_no", "always_yes", "same_as_last", "amount_alone", "at_random", "always")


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


AnyConfig = LogConfig | ClassesConfig | TableConfig | SeriesConfig
KINDS: dict[str, type[AnyConfig]] = {
    "log": LogConfig,
    "classes": ClassesConfig,
    "series": SeriesConfig,
    "table": TableConfig,
}
