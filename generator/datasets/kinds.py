"""The kinds of dataset. Each is imported when it is met: two of them need scikit-learn, which is slow to load."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow

from generator.config.data_files import list_files
from generator.config.schema import AnyConfig, ClassesConfig, LogConfig, RowsConfig, SeriesConfig
from generator.datasets import headers
from generator.datasets.dataset import Dataset
from generator.datasets.exports import sample_sheet
from generator.datasets.four_counts import as_log
from generator.datasets.outcomes import id_names, with_outcomes
from generator.datasets.packed import unpacked
from generator.datasets.roles import find_roles, named_columns
from generator.datasets.sources import read_files
from generator.errors import Ambiguous, InputError
from generator.reading.files import Source
from generator.reading.filters import filtered
from generator.reading.sheet import Sheet
from generator.reading.two_by_two import of_counts
from generator.reading.typed import from_columns
from generator.reading.vocabulary import fold

Columns = Mapping[Any, Any]
# Each module has load(sheet, config).
_MODULES = {"log": "log", "classes": "classes", "table": "table", "series": "series.loading"}


def load(config: AnyConfig, folder: Path, columns: Columns | None = None, outcomes: Columns | None = None) -> Dataset:
    """`columns` and `outcomes` hold data in memory, in place of the files that the config names for them."""
    kind = import_module(f"generator.datasets.{_MODULES[config.kind]}")
    # A series reads its extra series itself.
    loader = partial(kind.load, folder=folder) if isinstance(config, SeriesConfig) else kind.load
    sheet, config = _read(config, folder, columns, outcomes)
    dataset: Dataset = loader(sheet, config)
    hints = [*sheet.ledger.hints, *dataset.hints]
    del sheet
    # The raw cells are gone now, but Arrow would keep their memory for itself.
    pyarrow.default_memory_pool().release_unused()
    return replace(dataset, hints=hints)


def sheet_of(config: AnyConfig, folder: Path) -> Sheet:
    return _read(config, folder, None, None)[0]


def how_to_read(config: AnyConfig, folder: Path) -> Source:
    fits, expected = partial(_fits, config=config), partial(_is_expected, config=config)
    return Source(folder, "", config.sheet, config.encoding, fits, expected)


def _read(
    config: AnyConfig, folder: Path, columns: Columns | None, outcomes: Columns | None
) -> tuple[Sheet, AnyConfig]:
    """The one sheet that the sources give, and the config with the columns that they settle."""
    if isinstance(config, LogConfig) and config.counts:
        return as_log(of_counts(**dict(config.counts)), "counts", config)
    how = how_to_read(config, folder)
    keys = None if isinstance(config, SeriesConfig) else config.outcomes
    if columns is None:
        sheet = read_files(folder, config.file, how, but=list_files(folder, keys.file if keys else []).files)
    else:
        sheet = from_columns(columns, str(config.file))
    if sheet.two_by_two:
        return as_log(sheet.two_by_two, sheet.file, config)
    # A series is filtered later, once its publisher's dimensions have columns of their own.
    if isinstance(config, SeriesConfig):
        sheet.refuse_lacking(sheet.ledger.lacking)
        return sheet, config
    sheet = _unpacked(sheet, config)
    if keys:
        how = replace(how, sheet=keys.sheet, fits=partial(_has_the_ids, config=config))
        other = read_files(folder, keys.file, how) if outcomes is None else from_columns(outcomes, str(keys.file))
        sheet, config = with_outcomes(sheet, other, config)
    return filtered(sheet, config.where, config.decimal, config.date_order), config


def _unpacked(sheet: Sheet, config: AnyConfig) -> Sheet:
    return unpacked(sheet, config.predicted) if isinstance(config, LogConfig | ClassesConfig) else sheet


def _is_expected(header: str, config: AnyConfig) -> bool:
    if isinstance(config, SeriesConfig):
        from generator.datasets.series.shapes import names_a_series_column

        return names_a_series_column(header, config)
    named = [*(name for _, name in named_columns(config)), *(name for pair in id_names(config) for name in pair)]
    return headers.names_a_role(header) or fold(header) in map(fold, named)


def _has_the_ids(sheet: Sheet, config: RowsConfig) -> bool:
    return all(sheet.matches(name) for _, name in id_names(config))


def _fits(sheet: Sheet, config: AnyConfig) -> bool:
    """Whether this sheet of a workbook could be the one that is meant."""
    if isinstance(config, SeriesConfig):
        from generator.datasets.series.shapes import holds_a_series

        return holds_a_series(sheet, config)
    if sheet.two_by_two or config.outcomes:
        return bool(sheet.two_by_two) or all(sheet.matches(name) for name, _ in id_names(config))
    try:
        find_roles(sample_sheet(_unpacked(sheet, config)), config)
    except InputError as error:
        return isinstance(error, Ambiguous)
    return True
