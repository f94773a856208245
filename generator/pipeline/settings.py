"""From a config's thresholds, limit and predictor in use to the settings of the rules, checked against the data."""

from dataclasses import replace
from typing import TypeVar

from generator.cases import Cases, Scale
from generator.config.schema import BASELINE_NAMES, AnyConfig
from generator.datasets.dataset import Dataset
from generator.errors import InputError, listed, quoted, setting, suggestion
from generator.evaluation.evaluation import retuned
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.limits import Limit, Limited
from generator.evaluation.planning import RuleSettings, amounts_known_beforehand
from generator.evaluation.policies import rounded
from generator.reading.vocabulary import fold

T = TypeVar("T")


def settings_of(dataset: Dataset) -> RuleSettings:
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
    settings = RuleSettings(threshold, candidates, _in_use(config, predictors), own, _limit(dataset))
    return _turned_under_below(_apart_from_chances(settings, dataset.scales), dataset)


def _apart_from_chances(settings: RuleSettings, scales: dict[str, Scale]) -> RuleSettings:
    """Beside scores, a threshold that no probability could have, such as 600, is meant for the scores alone."""
    scores = [name for name, scale in scales.items() if scale == "score"]
    chances = [name for name, scale in scales.items() if scale == "probability"]
    if not (scores and chances):
        return settings
    if isinstance(given := settings.threshold, float) and not 0 <= given <= 1:
        settings = replace(settings, threshold=None, own=dict.fromkeys(scores, given))
    if all(0 <= each <= 1 for each in settings.candidates):
        return settings
    within = tuple(each for each in settings.candidates if 0 < each < 1)
    return replace(settings, own_candidates=dict.fromkeys(chances, within))


def _turned_under_below(settings: RuleSettings, dataset: Dataset) -> RuleSettings:
    """Expected numbers are then scores with their sign turned, but their thresholds are given in their own unit."""
    if not (dataset.log and dataset.log.level and dataset.log.level.below):
        return settings
    names, listed_ones = dataset.log.expected, tuple(-each for each in reversed(settings.candidates))
    own = {name: -each for name in names if isinstance(each := settings.threshold_of(name), float)}
    own_candidates = settings.own_candidates | dict.fromkeys(names, listed_ones)
    return replace(settings, own=settings.own | own, own_candidates=own_candidates)


def with_retuned(dataset: Dataset, settings: RuleSettings) -> Dataset:
    """Where the predictor in use has its own threshold and others get their best, it competes at its best too."""
    name, log = settings.in_use, dataset.log
    if not (name and log and isinstance(settings.own.get(name), float) and dataset.scales[name] != "answers"):
        return dataset
    if all(isinstance(settings.threshold_of(each), float) for each in dataset.scales):
        return dataset

    def doubled(by_name: dict[str, T]) -> dict[str, T]:
        return by_name | {retuned(name): by_name[name]}

    def with_twin(cases: Cases) -> Cases:
        return cases.with_twin(name, retuned(name))

    if folds := dataset.folds:
        folds = replace(folds, validation=with_twin(folds.choosing), test=with_twin(folds.reported))
    log = replace(log, notations=doubled(log.notations))
    return replace(dataset, cases=with_twin(dataset.cases), folds=folds, scales=doubled(dataset.scales), log=log)


def check_thresholds(dataset: Dataset, settings: RuleSettings) -> None:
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


def check_limit(dataset: Dataset, evaluator: Evaluator, settings: RuleSettings) -> None:
    limit, cases = evaluator.limit, evaluator.folds.choosing
    limited = {name: policy for name, policy in evaluator.policies.items() if isinstance(policy, Limited)}
    if limit is None or not limited:
        return
    if any(limit.safe(policy.ranking) for policy in limited.values()):
        if any((own := settings.candidates_of(name)) and not each.safe_among(own) for name, each in limited.items()):
            raise InputError(f"limit.{limit.name}: none of the `thresholds` would keep it. List others, or none.")
        return
    needed, (has, what) = limit.needed(cases), (cases.yeses, "yeses") if limit.is_floor else (cases.size, "cases")
    opening = f"limit.{limit.name}: to keep {limit.wanted:g} on new cases, 19 times in 20,"
    if has >= needed:
        raise InputError(f"{opening} no threshold is precise enough on these scores. Lower the limit.")
    where = "the log has" if cases.size == dataset.cases.size else "the rows for choosing have"
    grouped = "" if cases.groups is None else " in groups of this size"
    raise InputError(f"{opening} takes {needed:,} {what}{grouped}, and {where} {has:,}. Add rows, or loosen the limit.")


def threshold_hints(dataset: Dataset, settings: RuleSettings) -> list[str]:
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
