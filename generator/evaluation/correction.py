"""The line that turns stated probabilities into the chances that they really stood for."""

from dataclasses import dataclass

import numpy as np

from generator.cases import Cases, Floats
from generator.evaluation.uncertainty import ranges
from generator.evaluation.uncertainty.tally import Tallier

# Chi-squared on two degrees of freedom at 1%: a wrong "not calibrated" costs a log half of its scored rows.
_CLEARLY_OFF = 9.21
_HONEST = np.array([0.0, 1.0])
# A weak pull towards honest probabilities keeps the fit finite on a handful of rows.
_PULL = np.diag([1 / 3.0**2, 1 / 1.0**2])
_STEPS_PER_LOGIT = 50


@dataclass(frozen=True)
class Correction:
    """The line that maps stated log-odds to observed ones (Cox, 1958)."""

    level: float
    slope: float
    is_needed: bool
    clump: float
    mean_stated: float

    def stated_for(self, chance: float) -> float:
        """The stated probability at which the real chance reaches `chance`."""
        return float(_logistic((np.log(chance / (1 - chance)) - self.level) / self.slope))


def fit_correction(cases: Cases, predictor: str) -> Correction:
    stated = cases.predictions[predictor]
    # "Certain" is taken as one chance in twice the log: no log of this size could show more.
    sure = min(0.01, 0.5 / cases.size)
    inner = np.clip(np.where(stated == 0, sure, np.where(stated == 1, 1 - sure, stated)), 1e-13, 1 - 1e-13)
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
    is_needed = 2 * (misfit(_HONEST) - misfit(line)) / clump > _CLEARLY_OFF
    return Correction(
        float(line[0]), float(line[1]), is_needed, clump, float(cases.times_count(stated).sum()) / cases.size
    )


def _logistic(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))
