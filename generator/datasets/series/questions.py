"""One question per entity and period, with features that use only what was known when it was asked."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from generator.cases import Cases, Codes, Flags, Floats, Level
from generator.datasets.series.panel import Panel

# A shock lasts for several periods. Few blocks are long ones, so that most of a shock falls within one of them.
_MOST_BLOCKS = 10
# The latest periods among which the present is looked for.
_RECENT = 5


@dataclass(frozen=True, eq=False)
class Questions:
    """Every observation asks one, in order of time. It is a pair once the later value is known."""

    panel: Panel
    horizon: int
    # Further series by name, each with the shape of the panel's values.
    extras: dict[str, Floats] = field(default_factory=dict)
    _features: dict[str, Floats] = field(default_factory=dict)

    @cached_property
    def _places(self) -> tuple[Codes, Codes]:
        columns, entities = np.nonzero(~np.isnan(self.panel.values.T))
        return entities, columns

    @cached_property
    def _history(self) -> pd.DataFrame:
        """A column for each entity, down which time runs."""
        return pd.DataFrame(self.panel.values.T)

    def _asked(self, history: pd.DataFrame) -> Floats:
        return history.to_numpy().T[self._places]

    @property
    def entity(self) -> Codes:
        return self._places[0]

    @cached_property
    def period(self) -> Codes:
        return self._places[1] + self.panel.first

    @cached_property
    def value(self) -> Floats:
        return self.panel.values[self._places]

    @cached_property
    def later(self) -> Floats:
        return self._asked(self._history.shift(-self.horizon))

    @cached_property
    def answered(self) -> Flags:
        return ~np.isnan(self.later)

    @cached_property
    def origins(self) -> pd.DataFrame:
        """Each `question` with the `row` of the sheet that asked it, or with each row of its month."""
        asked = pd.DataFrame({"entity": self.entity, "period": self.period}).reset_index(names="question")
        return asked.merge(self.panel.origins, on=["entity", "period"])

    @cached_property
    def now(self) -> int:
        """The latest period that most entities have reached. A few values that came early do not move it."""
        periods, counts = (each[-_RECENT:] for each in np.unique(self.period, return_counts=True))
        return int(periods[counts > counts.max() / 2][-1]) if len(periods) else self.panel.last

    @cached_property
    def still_open(self) -> Flags:
        """Each entity's latest question, unless its values stop before now."""
        return ~pd.Series(self.entity).duplicated(keep="last").to_numpy() & (self.period >= self.now)

    @cached_property
    def first_forecast(self) -> int:
        """The first period with an answer to learn from."""
        return int(self.period[self.answered].min()) + self.horizon

    def entity_name(self, origin: int) -> str:
        return self.panel.names[int(self.entity[origin])]

    def target(self, period: int) -> str:
        """The period that a question asked in this one is about."""
        return self.panel.calendar.label(period + self.horizon)

    def settled_by(self, period: int) -> Flags:
        """The pairs whose answer was known in this period."""
        return self.answered & (self.period + self.horizon <= period)

    def features(self, names: list[str]) -> Floats:
        for name in names:
            if name not in self._features:
                self._features[name] = self._asked(self._feature(name))
        return np.column_stack([self._features[name] for name in names])

    def _feature(self, name: str) -> pd.DataFrame:
        extra, _, derived = name.partition(".")
        if extra not in self.extras:
            return _feature(self._history, name)
        history = pd.DataFrame(self.extras[extra].T)
        # Within a gap, the value that stands in for a missing one would come from after the period asked.
        return _feature(history, derived or "value").where(history.notna())

    def cases(self, which: Flags, level: Level, predictions: dict[str, Floats]) -> Cases:
        period = self.period[which]
        return Cases(
            level.is_met(self.later[which]),
            predictions,
            np.flatnonzero(which),
            group=self.blocks(period),
            time=self.panel.calendar.times(period),
            baselines={"same_as_last": level.is_met(self.value[which])},
        )

    def blocks(self, period: Codes) -> Codes:
        """One shock hits every entity, and overlapping horizons share an answer, so runs of periods are the groups."""
        if not len(period):
            return period
        since = period - period.min()
        span = int(since.max()) + 1
        count = int(np.clip(span // self.horizon, 1, _MOST_BLOCKS))
        return np.asarray(since * count // span)


def _feature(history: pd.DataFrame, name: str) -> pd.DataFrame:
    """Where the past has a gap, the nearest later value stands in, so that every model answers the same questions."""
    if name == "value":
        return history
    if name == "change":
        return history - _feature(history, "lag1")
    kind = name.rstrip("0123456789")
    length = int(name.removeprefix(kind))
    if kind == "lag":
        filled = history.bfill()
        return filled.shift(length).fillna(filled.iloc[0])
    # Not `rolling`: its running sums stay wrong long after a hyperinflation has left the window.
    seen, gaps, squares = history.notna().astype(int), history * 0, history * 0
    for back in range(1, length):
        gap = history.shift(back) - history
        seen, gaps, squares = seen + gap.notna(), gaps + gap.fillna(0), squares + gap.fillna(0) ** 2
    if kind == "mean":
        return history + gaps / seen
    return (squares / seen - (gaps / seen) ** 2).clip(lower=0) ** 0.5
