"""The ROC, precision-recall and decision curves, on the reported cases."""

from typing import NamedTuple

import numpy as np

from generator.cases import Floats
from generator.evaluation.analyses.scores import round_span
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.metrics import Matrix
from generator.evaluation.policies import rounded
from generator.evaluation.ranking import Ranking, Sweep


class Rates(NamedTuple):
    threshold: float | None
    false_alarm_rate: float
    recall: float
    precision: float | None
    bill: float


class Curves(NamedTuple):
    line: list[Rates]
    marks: list[Rates]
    chosen: Rates


class NetBenefit(NamedTuple):
    """For someone who acts at this chance: that of the probabilities, and of always saying yes."""

    chance: float
    own: float
    always_yes: float


class DecisionCurve(NamedTuple):
    top: float
    points: list[NetBenefit]
    at_these_prices: NetBenefit | None
    # The longest run of chances over which the probabilities beat both constant answers.
    pays_at: list[float]


def curves(ranking: Ranking, evaluation: Evaluation, marked: list[float]) -> Curves:
    def rates(threshold: float | None, counts: Matrix, bill: float) -> Rates:
        precision = counts.tp / counts.alarms if counts.alarms else None
        return Rates(threshold, counts.fp / counts.noes, counts.tp / counts.yeses, precision, bill)

    def at(thresholds: Floats | list[float]) -> list[Rates]:
        return [rates(row.threshold, row.matrix, row.bill) for row in ranking.at(thresholds).priced(evaluation.costs)]

    # The false alarms that matter are often the top thousandth of the noes.
    top = ranking.no.quantiles(1 - np.geomspace(1e-5, 0.05, 12))
    # Without its thresholds, which are single rows' scores.
    line = [point._replace(threshold=None) for point in at(np.unique([*ranking.quantiles(45), *top, np.inf]))]
    chosen = rates(evaluation.best.rule.threshold, evaluation.best.matrix, evaluation.bill())
    return Curves(line, at(marked[:: len(marked) // 25 + 1]), chosen)


def net_benefit(sweep: Sweep) -> Floats:
    """Finds less false alarms, weighed by the odds of the threshold, per case (Vickers and Elkin, 2006)."""
    odds = sweep.thresholds / (1 - sweep.thresholds)
    return np.asarray((sweep.tp - sweep.fp * odds) / (sweep.tn + sweep.fp + sweep.fn + sweep.tp))


def decision_curve(ranking: Ranking, evaluation: Evaluation) -> DecisionCurve:
    share, even = evaluation.cases.yeses / evaluation.cases.size, rounded(evaluation.costs.break_even)
    has_one_price = evaluation.cases.stake is None and 0 < even < 0.99

    def at(chances: Floats) -> list[NetBenefit]:
        always = share - (1 - share) * chances / (1 - chances)
        return [NetBenefit(*row) for row in np.c_[chances, net_benefit(ranking.at(chances)), always].tolist()]

    top = round_span(0, min(max(0.2, 3 * share, 1.5 * even if has_one_price else 0), 1))[1]
    points = at(np.round(np.arange(1, 50) / 50 * top, 12))
    wins = np.flatnonzero([point.own > max(point.always_yes, 0) + 1e-12 for point in points])
    longest = max(np.split(wins, np.flatnonzero(np.diff(wins) > 1) + 1), key=len)
    here = at(np.array([even]))[0] if has_one_price else None
    return DecisionCurve(top, points, here, [points[place].chance for place in longest])
