"""Estimates as the cells of a table."""

from generator.evaluation.uncertainty.estimate import Estimate
from generator.figures.figure import Bar, Cell
from generator.wording.formats import percent, ratio
from generator.wording.words import Words


def metric_cell(estimate: Estimate | None, is_share: bool, cases: int) -> Cell:
    if estimate is None or estimate.value is None:
        return Cell("undefined" if estimate else "–")
    show = percent if is_share else ratio
    if estimate.low is None or estimate.high is None:
        return Cell(show(estimate.value, cases), "no range")
    # Many rows in few groups support no more digits than a small log does.
    cases = cases if estimate.high - estimate.low < 0.1 else 0
    return Cell(show(estimate.value, cases), f"{show(estimate.low, cases)} to {show(estimate.high, cases)}")


def ranged_bar(estimate: Estimate, top: float, words: Words, tone: str = "bill", bottom: float = 0) -> Cell:
    """On a scale from `bottom`, which is 0 or less, to `top`."""

    def place(value: float) -> float:
        return (value - bottom) / (top - bottom or 1)

    start, end = sorted((place(0), place(estimate.number)))
    low, high = (None if each is None else place(each) for each in (estimate.low, estimate.high))
    return Cell(words.money(estimate.number), words.money.span(estimate), bar=Bar(end - start, low, high, tone, start))
