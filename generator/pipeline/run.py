"""From a dataset's config to its study."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from generator.cases import Cases
from generator.config.schema import BASELINE_NAMES, AnyConfig, ClassesConfig, LogConfig
from generator.counting.sizes import fit_in_memory, large_files
from generator.datasets import kinds
from generator.datasets.classes import class_key
from generator.datasets.dataset import Dataset
from generator.errors import InputError, listed, quoted, setting, suggestion
from generator.evaluation.costs import Costs
from generator.evaluation.evaluator import Evaluator, retuned
from generator.evaluation.limits import Limit, Limited
from generator.evaluation.planning import RuleSettings, amounts_known_beforehand, plan, plan_log
from generator.evaluation.policies import rounded
from generator.pipeline.log import LogStudy
from generator.pipeline.series import SeriesStudy
from generator.pipeline.study import Scored, Study
from generator.pipeline.table import TableStudy
from generator.reading.vocabulary import fold

T = TypeVar("T")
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
    costs, settings = _costs(config, dataset.classes), _settings(dataset)
    _check_thresholds(dataset, settings)
    if getattr(config, "recent", None) and dataset.cases.time is None:
        raise InputError(f"`recent` needs a date on each row. Name the column with {setting('time', 'COLUMN')}.")
    dataset = _with_retuned(dataset, settings)
    evaluator = _evaluator(dataset, settings)
    _check_limit(dataset, evaluator, settings.candidates)
    lost = "lay across the cut, being undated or in a group that continues after it"
    account, hints = dataset.account.without(evaluator.folds.lost, lost), dataset.hints + _hints(dataset, settings)
    dataset = replace(dataset, account=account, hints=hints)
    return _STUDIES.get(config.kind, Scored)(dataset, evaluator, costs, settings)


def _settings(dataset: Dataset) -> RuleSettings:
    config, predictors = dataset.config, list(dataset.scales)
    if config.kind == "classes":
        return RuleSettings(in_use=_in_use(config, predictors))
    given = config.threshold
    own: dict[str, float | str] = (
        {_named("threshold", name, predictors): each for name, each in given.items()} if isinstance(given, dict) else {}
    )
    threshold = None if isinstance(given, dict) else given
    # A series' pairs are too few and too alike for a test of calibration to be trusted.
    threshold = "tuned" if threshold is None and config.kind == "series" else threshold
    candidates = tuple(sorted(set(map(rounded, config.thresholds))))
    if dataset.log and dataset.log.expected and getattr(config, "below", None) is not None:
        # Under `below`, expected numbers are scores with their sign turned, and a threshold is given in their unit.
        own = {name: each for name in dataset.log.expected if (each := own.get(name, threshold)) is not None}
        own = {name: -each if isinstance(each, float) else each for name, each in own.items()}
        candidates = tuple(-each for each in reversed(candidates))
    return RuleSettings(threshold, candidates, _in_use(config, predictors), own, _limit(dataset))


def _with_retuned(dataset: Dataset, settings: RuleSettings) -> Dataset:
    """Where the predictor in use has its own threshold and others get their best, it competes at its best too."""
    name, log = settings.in_use, dataset.log
    if not (name and log and isinstance(settings.own.get(name), float) and dataset.scales[name] != "answers"):
        return dataset
    if all(isinstance(settings.threshold_of(each), float) for each in dataset.scales) or dataset.cases.pooled:
        return dataset

    def doubled(by_name: dict[str, T]) -> dict[str, T]:
        return by_name | {retuned(name): by_name[name]}

    def with_twin(cases: Cases) -> Cases:
        return replace(cases, predictions=doubled(cases.predictions))

    if folds := dataset.folds:
        folds = replace(folds, validation=with_twin(folds.choosing), test=with_twin(folds.reported))
    log = replace(log, notations=doubled(log.notations))
    return replace(dataset, cases=with_twin(dataset.cases), folds=folds, scales=doubled(dataset.scales), log=log)


def _limit(dataset: Dataset) -> Limit | None:
    if (given := getattr(dataset.config, "limit", None)) is None:
        return None
    ((name, wanted),) = given.model_dump(exclude_none=True).items()
    if name != "max_alarms_per_day":
        return Limit(name, wanted)
    if not (dataset.log and dataset.log.cases_a_day):
        raise InputError(
            f"limit.max_alarms_per_day needs a log with dates. Name them with {setting('time', 'COLUMN')}, "
            "or use max_alarm_share."
        )
    return Limit(name, wanted, dataset.log.cases_a_day)


def _check_limit(dataset: Dataset, evaluator: Evaluator, candidates: tuple[float, ...]) -> None:
    limit, cases = evaluator.limit, evaluator.folds.choosing
    limited = [policy for policy in evaluator.policies.values() if isinstance(policy, Limited)]
    if limit is None or not limited:
        return
    if any(limit.safe(policy.ranking) for policy in limited):
        if candidates and not all(policy.safe_among(candidates) for policy in limited):
            raise InputError(f"limit.{limit.name}: none of the `thresholds` would keep it. List others, or none.")
        return
    needed, (has, what) = limit.needed(cases), (cases.yeses, "yeses") if limit.is_floor else (cases.size, "cases")
    opening = f"limit.{limit.name}: to keep {limit.wanted:g} on new cases, 19 times in 20,"
    if has >= needed:
        raise InputError(f"{opening} no threshold is precise enough on these scores. Lower the limit.")
    where = "the log has" if cases.size == dataset.cases.size else "the rows for choosing have"
    grouped = "" if cases.groups is None else " in groups of this size"
    raise InputError(f"{opening} takes {needed:,} {what}{grouped}, and {where} {has:,}. Add rows, or loosen the limit.")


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


def _costs(config: AnyConfig, classes: list[str]) -> Costs:
    if config.kind == "classes":
        return _class_costs(config, classes)
    return Costs.yes_no(config.cost.side("miss").error_price, config.cost.side("false_yes").error_price)


def _class_costs(config: ClassesConfig, classes: list[str]) -> Costs:
    key_of = class_key(config)
    code_of = {key_of(name): code for code, name in enumerate(classes)}
    prices = (1 - np.eye(len(classes))) * config.cost.default
    for pair in config.cost.pairs:
        for name in (pair.actual, pair.said):
            if key_of(name) not in code_of:
                raise InputError(
                    f"cost.pairs: no row has the class {quoted(name)}.{suggestion(name, classes)} "
                    f"If it is a class that has not occurred yet, declare it with {setting('labels', [name])}."
                )
        if key_of(pair.actual) == key_of(pair.said):
            raise InputError(f"cost.pairs: {quoted(pair.actual)} said as itself is no mistake. Remove that pair.")
        prices[code_of[key_of(pair.actual)], code_of[key_of(pair.said)]] = pair.price
    return Costs(prices)


def _in_use(config: AnyConfig, predictors: list[str]) -> str | None:
    if clash := [name for name in predictors if name in BASELINE_NAMES]:
        raise InputError(f"{quoted(clash[0])} is the name of a built-in baseline. Rename that column or model.")
    if config.against is None:
        return None
    name = _named("against", config.against, predictors)
    if len(predictors) == 1:
        raise InputError(f"against: {quoted(name)} is the only predictor. Add the new one to `predicted` or `models`.")
    return name


def _named(key: str, written: str, predictors: list[str]) -> str:
    for name in (written, *predictors):
        if name in predictors and fold(name) == fold(written):
            return name
    raise InputError(
        f"{key}: {quoted(written)} is not among the predictors {listed(predictors)}.{suggestion(written, predictors)}"
    )


def _given_thresholds(settings: RuleSettings) -> list[float]:
    return [value for value in (*settings.candidates, settings.threshold) if isinstance(value, float)]


def _hints(dataset: Dataset, settings: RuleSettings) -> list[str]:
    scales, in_use = dataset.scales, settings.in_use
    hints = [
        f"The threshold of {quoted(name)} was not used: it holds yes/no answers."
        for name in settings.own
        if scales[name] == "answers"
    ]
    if _given_thresholds(settings) and set(scales.values()) == {"answers"}:
        hints.append("The threshold was not used: the predictions are yes/no answers.")
    if (
        in_use
        and scales[in_use] != "answers"
        and not dataset.models
        and settings.threshold_of(in_use) in (None, "tuned")
    ):
        hints.append(
            f"{quoted(in_use)} was given the best threshold that could be found for it. To score it as it really runs, "
            f"give its own, as in threshold = {{ {quoted(in_use)} = 0.5 }} (--threshold {quoted(f'{in_use}=0.5')})."
        )
    return hints


def _check_thresholds(dataset: Dataset, settings: RuleSettings) -> None:
    scales = set(dataset.scales.values())
    on_chances = _given_thresholds(settings) if "probability" in scales and "score" not in scales else []
    own = [each for name, each in settings.own.items() if dataset.scales[name] == "probability"]
    if outside := [value for value in (*on_chances, *own) if isinstance(value, float) and not 0 <= value <= 1]:
        raise InputError(
            f"threshold: {outside[0]:g} is not between 0 and 1. For probabilities and percentages, write 70% as 0.7."
        )
    scored = dataset.folds.reported if dataset.folds else dataset.cases
    if "break-even" in map(settings.threshold_of, dataset.scales) and not amounts_known_beforehand(scored):
        raise InputError(
            "threshold: break-even needs each row's price before the outcome is known, but the price column is blank "
            'or 0 wherever that mistake could not happen. Fill it on every row, or use threshold = "tuned".'
        )
