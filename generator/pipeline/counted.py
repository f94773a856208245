"""A log that is too large to load, or that lives in an engine: counted there, and evaluated from the counts."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.config.schema import AnyConfig, ClassesConfig, LogConfig
from generator.counting import log
from generator.counting.frames import Frame, Uncountable, of_engine
from generator.counting.head import with_later_rows
from generator.counting.needs import Config, Needs, needs_of, refuse_keys
from generator.counting.progress import show_progress
from generator.datasets import kinds
from generator.datasets.dataset import Dataset
from generator.datasets.sources import Files
from generator.evaluation.planning import LONG_LOG
from generator.pipeline.study import Scored, Study

Evaluate = Callable[[Dataset], Study]


def in_engine(native: Any, config: AnyConfig, outcomes: Any, evaluate: Evaluate) -> Study:
    frame = of_engine(native, str(config.file))
    first = frame.first(LONG_LOG + 1)
    # A short log is scored in rounds, which takes its single rows.
    if len(first) <= LONG_LOG:
        columns = {column.name: column.cells for column in frame.as_sheet(first).columns}
        return evaluate(kinds.load(config, Path(), columns, outcomes))
    if not isinstance(config, LogConfig | ClassesConfig):
        raise Uncountable(frame.name, f'kind = "{config.kind}"', "Collect the rows first.")
    refuse_keys(frame.name, config)
    return _counted(frame, needs_of(with_later_rows(frame, first, config), config), config, evaluate)


def in_files(files: Files, config: Config, evaluate: Evaluate) -> Study:
    from generator.counting.file_set import FileSet
    from generator.counting.files import LargeFiles

    refuse_keys(files.label, config)
    source = FileSet(files, kinds.how_to_read(config, files.folder))
    head = source.head(config)
    needs = needs_of(head, config)
    with LargeFiles(source, head, config).frame(needs) as frame:
        return _counted(frame, needs, config, evaluate)


def _counted(frame: Frame, needs: Needs, config: Config, evaluate: Evaluate) -> Study:
    try:
        dataset, counter = log.count(frame, needs, config)
        study = evaluate(dataset)
        if counter is None or not isinstance(study, Scored):
            return study
        return replace(study, dataset=log.with_details(study.dataset, counter, study.evaluation))
    finally:
        show_progress("")
