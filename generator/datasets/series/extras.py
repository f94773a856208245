"""Further series, laid over the grid of the main one."""

from pathlib import Path

import numpy as np
import pandas as pd

from generator.cases import Codes, Floats
from generator.config.schema import Model, SeriesConfig
from generator.datasets.kinds import sheet_of
from generator.datasets.series.entities import entity_key
from generator.datasets.series.panel import Panel, make_panel
from generator.datasets.series.shapes import read_observations
from generator.errors import Ambiguous, InputError, Problems, listed, quoted
from generator.reading.account import Ledger


def read_extras(config: SeriesConfig, folder: Path, panel: Panel, ledger: Ledger) -> dict[str, Floats]:
    """Each has the shape of the panel's values."""
    problems, extras = Problems(), {}
    for name in config.extra:
        with problems.gather(f"extra.{name}: "):
            extras[name] = _read(
                name, config.of_extra(name).model_copy(update={"keep_aggregates": True}), folder, panel, ledger
            )
    problems.raise_any()
    return extras


def with_extras(models: dict[str, Model], extras: list[str]) -> dict[str, Model]:
    """An extra series that no model names is given to all of them."""
    named = {extra_of(feature) for model in models.values() for feature in model.features}
    unnamed = [extra for extra in extras if extra not in named]
    return {name: _on(model, [*(model.features or ["value"]), *unnamed]) for name, model in models.items()}


def without_extra(models: dict[str, Model], extra: str) -> dict[str, Model]:
    return {
        name: _on(model, [each for each in model.features if extra_of(each) != extra] or ["value"])
        for name, model in models.items()
    }


def extra_of(feature: str) -> str:
    """The "money" of "money.change"."""
    return feature.partition(".")[0]


def _on(model: Model, features: list[str]) -> Model:
    return model.model_copy(update={"features": features})


def _read(name: str, config: SeriesConfig, folder: Path, panel: Panel, ledger: Ledger) -> Floats:
    try:
        found = read_observations(sheet_of(config, folder), config)
    except Ambiguous as question:
        raise question.to_paste("Add what fits.", lambda keys: _spelled(name, keys)) from None
    own, file = make_panel(found, config), found.sheet.file
    if not own.names:
        raise InputError(f"{file} holds no values.")
    is_shared = len(own.names) == 1 and "entity" not in found.columns
    rows = np.zeros(len(panel.names), np.intp) if is_shared else _rows_of(own, panel)
    if (rows < 0).all():
        raise InputError(
            f"{file} shares no entity with the series, by code or by name. It has {listed(own.names, 3)}, "
            f"and the series has {listed(panel.names, 3)}."
        )
    values = np.where(rows[:, None] < 0, np.nan, _as_of(own, panel)[rows])
    is_asked = ~np.isnan(panel.values)
    if not (covered := np.count_nonzero(is_asked & ~np.isnan(values))):
        first, last = map(own.calendar.label, (own.first, own.last))
        raise InputError(f"{file} has no value for a period of the series. It runs from {first} to {last}.")
    what = f"the yearly change in {quoted(found.measure)}" if config.yearly_rate else quoted(found.measure)
    note = f"The extra series {quoted(name)} is {what}. It is known beside {covered:,} of {is_asked.sum():,} values."
    if absent := [panel.names[place] for place in np.flatnonzero(rows < 0)]:
        note += f" It lacks {listed(absent, 5)}."
    ledger.assume(note)
    return values


def _spelled(name: str, keys: dict[str, object]) -> list[str]:
    lines = []
    for key, value in keys.items():
        values = value if isinstance(value, list) else [value]
        written = f"[{listed(values, len(values))}]" if isinstance(value, list) else quoted(value)
        options = " ".join(f"--extra {quoted(f'{name}.{key}={each}')}" for each in values)
        lines.append(f"extra.{name}.{key} = {written} ({options})")
    return lines


def _rows_of(own: Panel, panel: Panel) -> Codes:
    """For each entity of the panel, its row in the extra series, or -1. Publishers differ in names, so codes lead."""
    row_of = {entity_key(key): row for keys in (own.names, own.codes) for row, key in enumerate(keys) if key}
    pairs = zip(panel.codes, panel.names, strict=True)
    return np.array([row_of.get(entity_key(code), row_of.get(entity_key(name), -1)) for code, name in pairs], np.intp)


def _as_of(own: Panel, panel: Panel) -> Floats:
    """At the end of each of the panel's periods, the latest value whose own period was over.

    A yearly value serves a monthly series until the next is due. None is carried over a gap for longer than that.
    """
    own_months, months = (12 // each.calendar.per_year for each in (own, panel))
    own_ends = (np.arange(own.first, own.last + 1) + 1) * own_months
    ends = (np.arange(panel.first, panel.last + 1) + 1) * months
    monthly = pd.DataFrame(own.values.T, own_ends).reindex(range(own_ends[0], ends[-1] + 1))
    if lasts := max(own_months, months) - 1:
        monthly = monthly.ffill(limit=lasts)
    return monthly.reindex(ends).to_numpy().T
