"""The line that turns stated probabilities into the chances that they really stood for."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from generator.cases import Cases, Floats
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.tally import Tallier

# Two tests, of the line and of the bends around it, may each wrongly find a fault this often.
_FALSE_FAULTS = 0.005
# A stretch of stated chances is judged only if it expects this many of each outcome, and is off only by this much.
_FEWEST_EXPECTED, _MOST_STRETCHES, _SMALLEST_BEND = 4, 10, 0.03
_HONEST = np.array([0.0, 1.0])
# A weak pull towards honest probabilities keeps the fit finite on a handful of rows.
_PULL = np.diag([1 / 3.0**2, 1 / 1.0**2])
_STEPS_PER_LOGIT = 50


class Correction(NamedTuple):
    """The line that maps stated log-odds to observed ones (Cox, 1958)."""

    level: float
    slope: float
    is_tilted: bool
    # The chances go up and down in a way that no line can follow.
    is_bent: bool
    clump: float
    mean_stated: float

    @property
    def is_needed(self) -> bool:
        return self.is_tilted or self.is_bent

    def stated_for(self, chance: float) -> float:
        """The stated probability at which the real chance reaches `chance`."""
        return float(_logistic((np.log(chance / (1 - chance)) - self.level) / self.slope))


def fit_correction(cases: Cases, predictor: str) -> Correction:
    stated = cases.predictions[predictor]
    # "Certain" is taken as one chance in twice the log: no log of this size could show more.
    sure = min(0.01, 0.5 / cases.size)
    inner = np.clip(stated, 1e-13, 1 - 1e-13)
    inner[stated == 0], inner[stated == 1] = sure, 1 - sure
    logits = np.log(inner / (1 - inner))
    steps = np.rint((logits + 31) * _STEPS_PER_LOGIT).astype(np.intp)
    sizes, yeses = np.bincount(steps, cases.count), np.bincount(steps, cases.times_count(cases.actual))
    used = sizes > 0
    means = np.bincount(steps, cases.times_count(logits))[used] / sizes[used]
    design, sizes, yeses = np.c_[np.ones(len(means)), means], sizes[used], yeses[used]

    def misfit(line: Floats) -> float:
        fitted, gap = design @ line, line - _HONEST
        return float(sizes @ np.logaddexp(0, fitted) - yeses @ fitted + gap @ _PULL @ gap / 2)

    line = _HONEST
    for _ in range(100):
        chance = _logistic(design @ line)
        curvature = design.T @ (design * (sizes * chance * (1 - chance))[:, None]) + _PULL
        step = np.linalg.solve(curvature, design.T @ (yeses - sizes * chance) - _PULL @ (line - _HONEST))
        while misfit(line + step) > misfit(line) and np.abs(step).max() > 1e-9:
            step /= 2
        line = line + step
        if np.abs(step).max() < 1e-7:
            break
    clump = 1.0
    if (grouping := Tallier(cases).grouping) is not None:
        residuals = (cases.actual - _logistic(line[0] + line[1] * logits)) * cases.counts
        totals = np.array([np.bincount(grouping.bundles, part) for part in (residuals, residuals * logits)])
        clump = max(float(np.linalg.eigvals(np.linalg.solve(curvature, totals @ totals.T)).real.max()), 1.0)
        clump *= ranges.widening(grouping)
    is_tilted = _is_clear(2 * (misfit(_HONEST) - misfit(line)) / clump, 2)
    is_bent = _is_bent(sizes.astype(float), yeses.astype(float), _logistic(design @ line), clump)
    mean_stated = float(cases.times_count(stated).sum()) / cases.size
    return Correction(float(line[0]), float(line[1]), is_tilted, is_bent, clump, mean_stated)


def _is_bent(sizes: Floats, yeses: Floats, chances: Floats, clump: float) -> bool:
    """Hosmer and Lemeshow's (1980) test of what the line leaves, on stretches of about equal variance."""
    variances = sizes * chances * (1 - chances)
    count = int(min(variances.sum() / _FEWEST_EXPECTED / clump, _MOST_STRETCHES))
    if count < 2:
        return False
    middles = (np.cumsum(variances) - variances / 2) / variances.sum()
    stretches = np.unique(np.minimum((middles * count).astype(int), count - 1), return_inverse=True)[1]
    gaps, spreads, cases = (np.bincount(stretches, each) for each in (yeses - sizes * chances, variances, sizes))
    statistic = float((gaps**2 / np.maximum(spreads, _FEWEST_EXPECTED)).sum()) / clump
    return _is_clear(statistic, max(len(gaps) - 1, 1)) and bool((np.abs(gaps) > _SMALLEST_BEND * cases).any())


def _is_clear(chi_squared: float, freedom: int) -> bool:
    """By Wilson and Hilferty's approximation, which saves loading SciPy."""
    ninth = 2 / (9 * freedom)
    return bool(chi_squared > freedom * (1 - ninth + NormalDist().inv_cdf(1 - _FALSE_FAULTS) * ninth**0.5) ** 3)


def _logistic(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))
