"""The replay: at each step, a model and a threshold are chosen from the past alone."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from generator.cases import Cases, Codes, Folds, Scale
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.planning import RuleSettings, plan
from generator.evaluation.policies import BreakEven, Policy

# The predictor that follows, at each step, the model with the best record so far.
BEST_SO_FAR = "best so far"
# Until the record holds this many of each outcome, break-even stands in for a tuned threshold.
FEWEST_OF_EACH = 5


class Decade(NamedTuple):
    """By when the forecasts were made."""

    first: str
    last: str
    cases: int
    bills: dict[str, float]


class Record(NamedTuple):
    """For each replayed period: every rule's bill up to it, and the model and threshold of the chosen predictor."""

    periods: list[str]
    running_bills: dict[str, list[float]]
    cheapest: str
    models: list[str]
    thresholds: list[float]


def best_so_far(record: Cases, names: list[str], known: Codes) -> Codes:
    """For each count of known cases, the place in `names` of the model with the lowest Brier score on them.

    That score is the bill averaged over all prices. It is steadier than the bill at one price, and needs none.
    """
    errors = np.array([(record.predictions[name] - record.actual) ** 2 for name in names])
    return np.asarray(np.cumulative_sum(errors, axis=1, include_initial=True)[:, known].argmin(axis=0))


def plan_series(folds: Folds, scales: dict[str, Scale], settings: RuleSettings) -> Evaluator:
    """Only the predictor of the verdict is advised, since the calls are its own."""
    if not folds.rounds:
        return replace(plan(folds, scales, settings), advises_chosen_only=True)

    def policies(past: Cases) -> dict[str, Policy]:
        planned = plan(Folds(past, None), scales, settings).policies
        is_short = past.rarer < FEWEST_OF_EACH
        return {name: BreakEven() if is_short and each.picks else each for name, each in planned.items()}

    by_round = tuple(policies(each.choosing) for each in folds.rounds)
    given = BEST_SO_FAR if BEST_SO_FAR in scales else None
    return Evaluator(folds, policies(folds.choosing), settings.in_use, by_round, given=given, advises_chosen_only=True)


def record(
    evaluation: Evaluation, steps: Codes, labels: list[str], models: list[str], thresholds: list[float]
) -> Record:
    """`steps` gives each case's place among the periods."""
    running = {
        name: np.cumsum(np.bincount(steps, evaluation.losses(name).each)).tolist()
        for name in (*evaluation.predictors, *evaluation.baselines)
    }
    # Baselines come first, so that a model has to be cheaper to win.
    cheapest = min([*evaluation.baselines, *evaluation.predictors], key=evaluation.bill)
    return Record(labels, running, cheapest, models, thresholds)


def decades(evaluation: Evaluation) -> list[Decade]:
    assert evaluation.cases.time is not None
    years = evaluation.cases.time.astype("datetime64[Y]").view(np.int64) + 1970
    losses = {name: evaluation.losses(name) for name in (evaluation.chosen, *evaluation.baselines)}
    found = []
    for decade in np.unique(years // 10):
        own = years // 10 == decade
        bills = {name: each.bill_of(own) for name, each in losses.items()}
        found.append(Decade(str(years[own].min()), str(years[own].max()), int(own.sum()), bills))
    return found
