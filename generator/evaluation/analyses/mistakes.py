"""Picks mistakes worth reading, and gathers what the data says about each."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from generator.cases import Flags
from generator.evaluation.evaluation import Evaluation

Cause = Literal["twin", "gap", "near", "only", "all", "confident", "unknown"]
DEAREST, _TYPICAL, _MOST_TWINS = 3, 2, 10


class Evidence(NamedTuple):
    """By a case's origin: its outcome, what the predictor had to go on, and whether some of that was blank."""

    actual: NDArray[Any]
    inputs: Sequence[NDArray[Any]] = ()
    gaps: Flags | None = None

    def twin(self, origin: int) -> int | None:
        """A row that is the same in every input and has another outcome."""
        if not self.inputs:
            return None
        same = np.flatnonzero(self.inputs[0] == self.inputs[0][origin])
        for column in self.inputs[1:]:
            same = same[column[same] == column[origin]]
        differing = same[self.actual[same] != self.actual[origin]]
        # Many lookalikes are a crowd with mixed outcomes, not one case entered twice.
        return int(differing[0]) if len(differing) and len(same) <= _MOST_TWINS else None


class Mistake(NamedTuple):
    position: int
    loss: float
    is_dearest: bool
    cause: Cause
    twin: int | None


def examples(evaluation: Evaluation, wrong: Flags, evidence: Evidence, near: Flags | None) -> list[Mistake]:
    """The dearest of the `wrong` cases, the surest first among equals, and then those in the middle."""
    cases, positions, loss = evaluation.cases, np.flatnonzero(wrong), evaluation.losses(evaluation.chosen).each
    scores = cases.predictions[evaluation.chosen][positions]
    doubt = np.where(cases.actual[positions], scores, -scores) if cases.is_yes_no else np.zeros(len(positions))
    keys, middle = [-loss[positions], doubt, positions], max(len(positions) // 2, DEAREST)
    places = np.r_[_ranked(keys, 0, DEAREST), _ranked(keys, middle, middle + _TYPICAL)]
    mistakes: list[Mistake] = []
    for position in positions[places].tolist():
        origin = int(cases.origin[position])
        twin = evidence.twin(origin)
        has_gap = evidence.gaps is not None and bool(evidence.gaps[origin])
        cause: Cause = "twin" if twin is not None else _cause(evaluation, position, has_gap, near)
        mistakes.append(Mistake(position, float(loss[position]), len(mistakes) < DEAREST, cause, twin))
    return mistakes


def _ranked(keys: Sequence[NDArray[Any]], start: int, stop: int) -> NDArray[np.intp]:
    """The places that would stand from `start` to `stop` if sorted by each key in turn. Only those near are sorted."""
    places, stop = np.arange(len(keys[0])), min(stop, len(keys[0]))
    if start >= stop:
        return places[:0]
    for key in keys:
        values = key[places]
        low, high = (np.partition(values, rank)[rank] for rank in (start, stop - 1))
        before = int(np.count_nonzero(values < low))
        places, start, stop = places[(low <= values) & (values <= high)], start - before, stop - before
        if low < high:
            break
    return places[np.lexsort([key[places] for key in reversed(keys)])][start:stop]


def _cause(evaluation: Evaluation, position: int, has_gap: bool, near: Flags | None) -> Cause:
    if has_gap:
        return "gap"
    if near is not None and near[position]:
        return "near"
    others = (answers for name, answers in evaluation.predictors.items() if name != evaluation.chosen)
    were_right = {bool(answers.said[position] == evaluation.cases.actual[position]) for answers in others}
    if len(were_right) == 1:
        return "only" if were_right.pop() else "all"
    return "unknown" if near is None else "confident"
