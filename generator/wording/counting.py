"""What is exact in a log that an engine counted, and what was binned."""

from generator.datasets.dataset import Dataset
from generator.wording.formats import counted, exact, joined, named


def how_counted(dataset: Dataset) -> list[str]:
    found, pooled = dataset.counted, dataset.cases.pooled
    if found is None or pooled is None:
        return []
    lines = [
        f"{found.engine} counted every row, and only totals and a few rows were loaded. "
        "Every matrix and bill at the stated prices and the reported threshold is exact."
    ]
    binned = {name: bins for name, bins in pooled.bins.items() if bins.is_wide.any()}
    if binned:
        sizes = joined([f"{named(name)} into {counted(len(bins.means), 'bin')}" for name, bins in binned.items()])
        lines.append(
            f"The scores were binned: {sizes}, with round edges. No bin of probabilities is wider than "
            f"{exact(1 / found.fineness)}. A threshold that is learned lies on an edge. Counts at other thresholds, "
            "the curves and calibration take each bin as a whole. The ranges of the ROC area and the average "
            "precision allow for that."
        )
    if pooled.per_row:
        lines.append("At other prices, a threshold per row is approximate: it goes by bins of scores and amounts.")
    if dataset.cases.time is not None:
        lines.append("Times were cut to whole days.")
    if pooled.groups and dataset.cases.groups is not None:
        lines.append(
            f"For the ranges, the groups were dealt into {counted(int(dataset.cases.groups.max()) + 1, 'bundle')}."
        )
    return lines
