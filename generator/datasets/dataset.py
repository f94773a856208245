"""What a kind of dataset hands to the pipeline."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from generator.cases import Cases, Codes, Flags, Folds, Scale
from generator.config.prices import RIGHT_ANSWER
from generator.config.schema import AnyConfig
from generator.datasets.notation import LogFacts
from generator.datasets.slice_columns import SliceColumn
from generator.reading.account import Account, Unsettled
from generator.reading.guarded_text import as_typed
from generator.reading.sheet import Column


class SeriesFacts(NamedTuple):
    measure: str
    period: str
    first: str
    last: str
    entity: str
    entities: int
    vintage: str | None
    is_world_bank: bool


class Recount(NamedTuple):
    """The scored cases in other cells, and by name what each predictor and baseline says of them."""

    cases: Cases
    said: dict[str, NDArray[Any]]


class Counted(NamedTuple):
    """What came back beside the cells, where an engine counted the log."""

    engine: str
    # How many bins the scores have to a power of ten.
    fineness: int
    # By each slice, and under None by day.
    recounts: dict[str | None, Recount]
    # The dearest mistakes, a row each.
    examples: "Dataset"


@dataclass(frozen=True, kw_only=True)
class Dataset:
    config: AnyConfig
    account: Account
    cases: Cases
    # None where the cut depends on whether a threshold has to be learned.
    folds: Folds | None = None
    scales: dict[str, Scale] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)
    slice_columns: dict[str, SliceColumn] = field(default_factory=dict)
    # The labels that the column of outcomes uses, folded.
    outcome_labels: frozenset[str] = frozenset()
    # The config keys that name columns, as they were given or found.
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    # Features that give the outcome away.
    leaks: list[str] = field(default_factory=list)
    series: SeriesFacts | None = None
    log: LogFacts | None = None
    counted: Counted | None = None
    # The next four are indexed by a case's origin.
    row_numbers: Codes
    shown: list[Column] = field(default_factory=list)
    inputs: list[NDArray[Any]] = field(default_factory=list)
    gaps: Flags | None = None
    # For the terminal only: these may name columns that the site must not.
    hints: list[str] = field(default_factory=list)

    @property
    def unsettled(self) -> Unsettled | None:
        return self.account.unsettled

    def price_columns(self, mistake: str) -> list[str]:
        """The columns that a "miss" or a "false_yes" takes its amount from."""
        keys = (f"cost.{mistake}", f"cost.{RIGHT_ANSWER[mistake]}")
        return [str(self.columns[key]) for key in keys if key in self.columns]

    def hidden_prices(self, mistake: str) -> list[str]:
        """Those of them whose values may not be published."""
        return [name for name in self.price_columns(mistake) if name not in self.columns.get("show", [])]

    def describe(self, origin: int) -> list[str]:
        """All that may be published about one row."""
        return [f"{column.name}: {as_typed(text)}" for column in self.shown if (text := column.text_at(origin))]
