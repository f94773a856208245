"""From a dataset's config to its study."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.config.schema import AnyConfig, ClassesConfig, LogConfig
from generator.counting.sizes import fit_in_memory, large_files
from generator.datasets import kinds
from generator.datasets.dataset import Dataset
from generator.errors import InputError, setting
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.planning import RuleSettings, plan, plan_log
from generator.pipeline.log import LogStudy
from generator.pipeline.prices import costs_of
from generator.pipeline.series import SeriesStudy
from generator.pipeline.settings import check_limit, check_thresholds, settings_of, threshold_hints, with_retuned
from generator.pipeline.study import Scored, Study
from generator.pipeline.table import TableStudy

_STUDIES: dict[str, type[Scored]] = {"log": LogStudy, "series": SeriesStudy, "table": TableStudy}


def run(
    config: AnyConfig, folder: Path, columns: Mapping[Any, Any] | None = None, outcomes: Mapping[Any, Any] | None = None
) -> Study:
    """The config's files are looked for from `folder`, unless their data is given as `columns` or `outcomes`."""
    if columns is None and isinstance(config, LogConfig | ClassesConfig) and (files := large_files(config, folder)):
        from generator.pipeline.counted import in_files

        try:
            return in_files(files, config, _study)
        except InputError:
            # The reader that holds every row can do more, and says more exactly what is wrong.
            if not fit_in_memory(files):
                raise
    return _study(kinds.load(config, folder, columns, outcomes))


def run_in_engine(config: AnyConfig, frame: Any, outcomes: Mapping[Any, Any] | None = None) -> Study:
    """`frame` is a Spark DataFrame, a DuckDB relation or a Polars lazy frame."""
    from generator.pipeline.counted import in_engine

    return in_engine(frame, config, outcomes, _study)


def _study(dataset: Dataset) -> Study:
    config = dataset.config
    if not len(dataset.cases):
        return Study(dataset)
    costs, settings = costs_of(config, dataset.classes), settings_of(dataset)
    check_thresholds(dataset, settings)
    if getattr(config, "recent", None) and dataset.cases.time is None:
        raise InputError(f"`recent` needs a date on each row. Name the column with {setting('time', 'COLUMN')}.")
    dataset = with_retuned(dataset, settings)
    evaluator = _evaluator(dataset, settings)
    check_limit(dataset, evaluator, settings)
    lost = "lay across the cut, being undated or in a group that continues after it"
    hints = dataset.hints + threshold_hints(dataset, settings)
    dataset = replace(dataset, account=dataset.account.without(evaluator.folds.lost, lost), hints=hints)
    return _STUDIES.get(config.kind, Scored)(dataset, evaluator, costs, settings)


def _evaluator(dataset: Dataset, settings: RuleSettings) -> Evaluator:
    folds = dataset.folds
    if folds is None:
        return plan_log(dataset.cases, dataset.scales, settings)
    if len(folds.choosing):
        return _STUDIES.get(dataset.config.kind, Scored).plan(folds, dataset.scales, settings)
    if settings.may_learn(dataset.scales):
        raise InputError(
            "test_from leaves no earlier rows to choose the threshold on (rows whose group continues after that date "
            f"do not count). Move it later, or fix the threshold, as in {setting('threshold', '0.5')}."
        )
    return plan(replace(folds, validation=None), dataset.scales, settings)
