"""What a table's chosen model would lose without each feature."""

from generator.evaluation.estimate import Estimate
from generator.evaluation.scoring import Answers, Pair
from generator.pipeline.study import BinaryStudy

_SHUFFLES, _SMALL = 5, 2_000


def feature_worth(study: BinaryStudy) -> dict[str, Estimate]:
    from generator.datasets.models import training
    from generator.datasets.table import TableDataset

    assert isinstance(study.dataset, TableDataset)
    own, cases, prices = study.judged.best, study.cases, study.prices
    trained = study.dataset.trained[study.judged.chosen]
    # On few cases one shuffle can be lucky, so the middle one of several is taken.
    shuffles = _SHUFFLES if len(cases) < _SMALL else 1
    worth = {}
    with training():
        for feature in trained.features:
            tries = [
                Answers(own.counter, own.rule, own.rule.apply(scores, cases, prices))
                for scores in trained.scrambled(cases, feature, shuffles)
            ]
            worth[feature] = Pair(own, sorted(tries, key=lambda answers: answers.bill(prices))[shuffles // 2]).saving(
                prices
            )
    return worth
