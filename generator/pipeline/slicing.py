"""The bill by each column to slice by."""

import numpy as np

from generator.datasets.dataset import Dataset
from generator.evaluation.analyses.bands import band_edges
from generator.evaluation.analyses.slices import Slices, by_slice
from generator.evaluation.losses import Losses
from generator.evaluation.privacy import steps_for
from generator.evaluation.uncertainty.tally import sums
from generator.wording.bands import band_names


def sliced(dataset: Dataset, losses: Losses, name: str) -> Slices:
    cases, column = losses.tallier.cases, dataset.slice_columns[name]
    codes, numbers = cases.slices[name], column.numbers
    if not len(numbers):
        return by_slice(losses, codes, column.names, len(dataset.slice_columns))
    sizes = sums(codes, cases.count, len(numbers))[: len(numbers)]
    edges = band_edges(numbers, sizes, _grain(dataset, name))
    bands = band_names(edges, numbers, column.unit)
    part_of = np.r_[np.searchsorted(edges, numbers, "right"), len(bands) + np.arange(len(column.names))]
    return by_slice(losses, part_of[codes], [*bands, *column.names], len(dataset.slice_columns), edges=edges)


def _grain(dataset: Dataset, name: str) -> float:
    """Bands of hidden amounts are no finer than the step to which their sums are rounded."""
    false_yes, miss = (name in dataset.hidden_prices(mistake) for mistake in ("false_yes", "miss"))
    return max(steps_for(dataset.cases, (false_yes, miss)))
