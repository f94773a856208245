"""The ranges of scores in bins must hold whatever order the bins hide."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from generator.cases import Bins, Cases, Pooled
from generator.evaluation import binned
from generator.evaluation.ranking import Ranking


@pytest.mark.parametrize("seed", range(10))
def test_the_slack_holds_the_best_and_the_worst_order_and_is_not_far_wider(seed):
    random = np.random.default_rng(seed)
    scores = random.integers(0, 20, 2_000) / 20
    actual, means = random.random(2_000) < scores, np.unique(scores)
    pooled = Pooled(bins={"model": Bins(means, means - 0.01, means + 0.01)})
    ranking = Ranking.of(Cases(actual, {"model": scores}, np.arange(2_000), pooled=pooled), "model")
    ties_broken = random.random(2_000) / 1_000
    for metric, slack in ((roc_auc_score, binned.area_slack), (average_precision_score, binned.precision_slack)):
        orders = (metric(actual, scores + sign * actual / 100 + ties_broken) for sign in (1, -1))
        furthest = max(abs(each - metric(actual, scores)) for each in orders)
        assert furthest <= slack(ranking) + 1e-12
        assert slack(ranking) < 0.2
