"""From a frame to a dataset whose cases are cells."""

from dataclasses import replace

import numpy as np

from generator.counting import details
from generator.counting.cells import Counter
from generator.counting.cut import cut_of
from generator.counting.frames import Frame, Uncountable
from generator.counting.needs import Config, Needs
from generator.counting.sample import sample_of
from generator.counting.survey import changed, survey_of
from generator.datasets.dataset import Counted, Dataset
from generator.errors import quoted
from generator.evaluation.evaluation import AMOUNT_ALONE, Evaluation
from generator.splits import as_counted


def count(frame: Frame, needs: Needs, config: Config) -> tuple[Dataset, Counter | None]:
    """With no counter where no row has both a prediction and an outcome."""
    survey = survey_of(frame, needs, config)
    surveyed = survey.dataset
    if not len(surveyed.cases):
        return replace(surveyed, config=config), None
    sample = sample_of(survey, needs, config)
    _refuse_other_readings(frame, needs, surveyed, sample)
    counter = Counter(config, needs, survey, sample, cut_of(survey, str(sample.columns.get("group", "")), config))
    cases = counter.by_score()
    if cases.size != surveyed.cases.size:
        raise changed(frame)
    assumed = [*needs.assumed, *frame.ledger.assumed, *surveyed.account.assumed, *sample.account.assumed]
    dataset = Dataset(
        config=config,
        account=surveyed.account._replace(assumed=list(dict.fromkeys(assumed)), is_numbered=frame.engine.numbers_rows),
        cases=cases,
        folds=as_counted(cases) if config.test_from else None,
        scales=sample.scales,
        classes=surveyed.classes,
        outcome_labels=surveyed.outcome_labels,
        columns=sample.columns,
        log=sample.log and surveyed.log and replace(surveyed.log, notations=sample.log.notations),
        row_numbers=np.empty(0, np.intp),
        hints=[*frame.ledger.hints, *sample.hints],
    )
    return dataset, counter


def with_details(dataset: Dataset, counter: Counter, evaluation: Evaluation) -> Dataset:
    """Once the rules are chosen."""
    if AMOUNT_ALONE in evaluation.controls and any(counter.survey.blanks(name).any() for name in counter.needs.amounts):
        fix = 'Fill them in, or use threshold = "tuned".'
        raise Uncountable(counter.frame.name, "a threshold per row where some amounts are blank", fix)
    recounts, slice_columns = details.by_day_and_slice(counter, evaluation)
    examples = details.dearest_mistakes(counter, evaluation, dataset)
    counted = Counted(counter.frame.engine.name, counter.fineness, recounts, examples)
    return replace(dataset, counted=counted, slice_columns=slice_columns)


def _refuse_other_readings(frame: Frame, needs: Needs, surveyed: Dataset, sample: Dataset) -> None:
    for name, notation in sample.log.notations.items() if sample.log else ():
        if notation.is_confidence:
            fix = "Add a column with the chance of yes first."
            raise Uncountable(frame.name, f"reading {quoted(name)} as the confidence in an answer", fix)
    for name, scale in (*sample.scales.items(), *surveyed.scales.items()):
        if name not in needs.roles.predicted or (scale != "answers") != (name in needs.scores):
            fix = "Name the answers in `predicted`, or say what the numbers are with `scale`."
            raise Uncountable(frame.name, f"telling what {quoted(name)} holds from its first rows", fix)
