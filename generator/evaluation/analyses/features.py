"""What the chosen model would lose without each feature."""

from dataclasses import replace

from generator.cases import Floats
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.evaluator import Evaluator
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.estimate import Estimate


def worth(evaluator: Evaluator, evaluation: Evaluation, shuffled_scores: Floats) -> Estimate:
    """Each row holds the scores after one shuffle of the feature. One shuffle can be lucky, so the middle counts."""
    own, costs = replace(evaluation.best, tallier=evaluation.tallier), evaluation.costs
    tries = [evaluator.answers(evaluation.chosen, costs, scores) for scores in shuffled_scores]
    middle = sorted(tries, key=lambda answers: answers.bill(costs))[len(tries) // 2]
    return ranges.total(*own.saving_tally(middle, costs))
