"""The kinds of dataset. Each is imported when it is met: two of them need scikit-learn, which is slow to load."""

from collections.abc import Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow

from generator.config.data_files import locate
from generator.config.schema import AnyConfig, ClassesConfig, LogConfig, SeriesConfig
from generator.datasets import headers
from generator.datasets.dataset import Dataset
from generator.datasets.exports import sample_sheet
from generator.datasets.packed import unpacked
from generator.datasets.roles import find_roles, named_columns
from generator.errors import Ambiguous, InputError
from generator.reading.files import Source, read_sheet
from generator.reading.filters import filtered
from generator.reading.sheet import Sheet
from generator.reading.typed import from_columns
from generator.reading.vocabulary import fold

# Each module has load(sheet, config).
_MODULES = {"log": "log", "classes": "classes", "table": "table", "series": "series.loading"}


def load(
    config: AnyConfig, folder: Path, columns: Mapping[Any, Any] | None = None, outcomes: Mapping[Any, Any] | None = None
) -> Dataset:
    kind = import_module(f"generator.datasets.{_MODULES[config.kind]}")
    # A series reads its extra series itself.
    loader = partial(kind.load, folder=folder) if isinstance(config, SeriesConfig) else kind.load
    dataset: Dataset = loader(sheet_of(config, folder, columns), config)
    # The raw cells are gone now, but Arrow would keep their memory for itself.
    pyarrow.default_memory_pool().release_unused()
    return dataset


def sheet_of(config: AnyConfig, folder: Path, columns: Mapping[Any, Any] | None = None) -> Sheet:
    if columns is None:
        fits, expected = partial(_fits, config=config), partial(_is_expected, config=config)
        sheet = read_sheet(
            Source(locate(folder, str(config.file)), str(config.file), config.sheet, config.encoding, fits, expected)
        )
    else:
        sheet = from_columns(columns, str(config.file))
    # A series is filtered later, once its publisher's dimensions have columns of their own.
    if isinstance(config, SeriesConfig):
        return sheet
    return filtered(_unpacked(sheet, config), config.where, config.decimal, config.date_order)


def _unpacked(sheet: Sheet, config: AnyConfig) -> Sheet:
    return unpacked(sheet, config.predicted) if isinstance(config, LogConfig | ClassesConfig) else sheet


def _is_expected(header: str, config: AnyConfig) -> bool:
    if isinstance(config, SeriesConfig):
        from generator.datasets.series.shapes import names_a_series_column

        return names_a_series_column(header, config)
    return headers.names_a_role(header) or any(fold(header) == fold(name) for _, name in named_columns(config))


def _fits(sheet: Sheet, config: AnyConfig) -> bool:
    """Whether this sheet of a workbook could be the one that is meant."""
    if isinstance(config, SeriesConfig):
        from generator.datasets.series.shapes import holds_a_series

        return holds_a_series(sheet, config)
    try:
        find_roles(sample_sheet(_unpacked(sheet, config)), config)
    except InputError as error:
        return isinstance(error, Ambiguous)
    return True
