"""The cases on which two predictors differ."""

from typing import NamedTuple

import numpy as np

from generator.cases import Flags, Scale
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.ranking_metrics import auc_p_value


class OnlyRight(NamedTuple):
    name: str
    cases: int
    cost_to_the_other: float


class Disagreement(NamedTuple):
    own: OnlyRight
    other: OnlyRight
    both_wrong: int
    # DeLong's test that the two rank the cases equally well.
    p_value: float | None


def only_right(evaluation: Evaluation, name: str, other: str) -> Flags:
    return np.asarray(
        (evaluation[name].said == evaluation.cases.actual) & (evaluation[other].said != evaluation.cases.actual)
    )


def disagreement(evaluator: Evaluator, evaluation: Evaluation, scales: dict[str, Scale]) -> Disagreement | None:
    others = sorted((name for name in evaluation.predictors if name != evaluation.chosen), key=evaluation.bill)
    if not others:
        return None
    own, other, cases = evaluation.chosen, evaluation.in_use or others[0], evaluation.cases

    def side(right: str, wrong: str) -> OnlyRight:
        which = only_right(evaluation, right, wrong)
        return OnlyRight(right, cases.size_of(which), evaluation.losses(wrong).bill_of(which))

    first, second = side(own, other), side(other, own)
    both_wrong = cases.size_of(evaluation[own].said != evaluation[other].said) - first.cases - second.cases
    p_value = None
    if "answers" not in (scales[own], scales[other]):
        p_value = auc_p_value(evaluator.ranking(own), evaluator.ranking(other), evaluator.tallier.grouping)
    return Disagreement(first, second, both_wrong, p_value)
