"""The line that corrects probabilities, and the threshold that follows from it."""

import numpy as np
import pandas as pd
import pytest
from helpers import chosen
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.metrics import log_loss
from worked import CHOOSING, FALSE_YES, LOG, MISS, report_on

from generator.cases import Cases
from generator.evaluation.correction import fit_correction


def line_through(actual, stated):
    """Logistic regression on the log-odds, with normal priors of 0 ± 3 for the level and 1 ± 1 for the slope."""

    def misfit(line):
        fitted = expit(line[0] + line[1] * logit(stated))
        return log_loss(actual, fitted, normalize=False) + (line[0] / 3) ** 2 / 2 + (line[1] - 1) ** 2 / 2

    return minimize(misfit, [0, 1]).x


def fitted(rows, **more):
    return fit_correction(Cases(rows.actual.to_numpy(), {"new": rows.new.to_numpy()}, rows.index, **more), "new")


@pytest.mark.parametrize(("rows", "level", "slope"), [(12, 1, 2), (1500, 1, 2), (1500, -2, 0.5), (60, 5, 3)])
def test_the_line_is_that_of_a_general_optimiser(rows, level, slope):
    log = LOG.assign(new=expit(level + slope * logit(LOG.new)))[:rows]
    found = fitted(log)
    # The product pools log-odds in steps of 0.02.
    assert (found.level, found.slope) == pytest.approx(line_through(log.actual, log.new), abs=0.01)


def test_certainty_counts_as_one_chance_in_a_hundred_on_a_small_log():
    log = pd.DataFrame({"actual": [True, False, False, True, True, False], "new": [0, 0, 0.3, 0.6, 1, 0]})
    found = fitted(log)
    assert (found.level, found.slope) == pytest.approx(line_through(log.actual, log.new.clip(0.01, 0.99)), abs=2e-3)


def test_copies_in_a_group_are_no_evidence_of_a_fault():
    copied = pd.concat([LOG.assign(new=LOG.new**0.9)[:300]] * 20)
    assert fitted(copied).is_needed
    grouped = fitted(copied, group=copied.index.to_numpy())
    assert (grouped.is_needed, grouped.clump) == (False, pytest.approx(20, rel=0.2))


@pytest.mark.parametrize("level", [-2, 1, 5])
@pytest.mark.parametrize("by_amount", [False, True])
def test_the_threshold_is_where_the_corrected_chance_breaks_even(level, by_amount):
    log = LOG.assign(new=expit(level + 1.5 * logit(LOG.new)))
    keys, miss, false_yes = {}, MISS, FALSE_YES
    if by_amount:
        keys = {"miss": "amount", "false_yes": "fee"}
        miss, false_yes = CHOOSING.amount[CHOOSING.actual].mean(), CHOOSING.fee[~CHOOSING.actual].mean()
    threshold = chosen(report_on(log, threshold=None, **keys).results)["threshold"]
    start, slope = line_through(CHOOSING.actual, log.new[CHOOSING.index])
    assert start + slope * logit(threshold) == pytest.approx(np.log(false_yes / miss), abs=0.03)


def test_the_tuned_threshold_takes_over_where_no_line_fits():
    """Nearly all above 90% are yes and nearly none below, which the scores far out on either side hide from a line."""
    sizes = [30, 300, 1500, 1500, 300, 30]
    stated, actual = np.repeat([1e-9, 1e-9, 0.89, 0.91, 0.999, 0.999], sizes), np.repeat([1, 0, 0, 1, 1, 0], sizes)
    log = pd.concat(pd.DataFrame({"actual": actual, "new": stated, "date": day}) for day in ("2024-01", "2024-09"))
    assert chosen(report_on(log, threshold=None).results)["threshold"] == 0.9
