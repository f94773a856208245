"""Every figure, in the order of the page. To add one, write a function of (study, words) and list it here."""

from collections.abc import Callable, Iterator
from typing import Any

from generator.figures.binary import calibration, curves, features, matrix, metrics, price_map, scores, thresholds
from generator.figures.classes import matrix as classes
from generator.figures.common import comparison, decision, mistakes, over_time, slices, verdict
from generator.figures.figure import Control, Figure, Missing
from generator.figures.series import history, replay
from generator.pipeline.study import Scored, Study
from generator.wording.words import Words

Item = Figure | Control | Missing
# None where a figure has no meaning for this dataset, Missing where other data would bring it.
Maker = Callable[[Any, Words], Item | list[Figure | Missing] | None]
Layout = dict[str, list[Maker]]


def _on_every_row(make: Maker) -> Maker:
    return lambda study, words: make(study.whole, words)


ANSWER = "The answer"
_COMPARED: list[Maker] = [comparison.comparison, comparison.disagreement]
_WHERE: list[Maker] = [slices.slices, over_time.cost_over_time, _on_every_row(mistakes.mistakes)]
_CURVES: list[Maker] = [curves.roc, curves.precision_recall, curves.decision_curve]
_LOG: Layout = {
    ANSWER: [price_map.price_control],
    "Compared": [*_COMPARED, metrics.accuracy],
    "Threshold and price": [
        thresholds.cost_by_threshold,
        matrix.all_rows,
        thresholds.threshold_control,
        price_map.price_map,
    ],
    "Where it goes wrong": _WHERE,
    "The scores": [_on_every_row(make) for make in (scores.scores_by_outcome, calibration.calibration, *_CURVES)],
    "Metrics": [metrics.metric_table, metrics.per_class],
}
_CLASSES: Layout = {
    ANSWER: [decision.decision, verdict.against, verdict.verdict, classes.heatmap],
    "Compared": _COMPARED,
    "Where it goes wrong": [classes.confusions, *_WHERE],
    "Metrics": [classes.per_class],
}
_TABLE: Layout = _LOG | {
    ANSWER: [features.leak, price_map.price_control],
    "Compared": [*_LOG["Compared"], features.features],
}
_SERIES: Layout = {
    ANSWER: [],
    "What comes next": [replay.next_call, replay.replay],
    "The series": [history.history, history.period_link, history.definitions],
    **_LOG,
    "Where it goes wrong": [history.by_entity, *_WHERE],
}
_LAYOUTS = {"log": _LOG, "classes": _CLASSES, "table": _TABLE, "series": _SERIES}


def items(study: Study, words: Words) -> Iterator[tuple[str, Item]]:
    """Each item with the name of its section. The answer comes last: it has no chart to hand to the engine."""
    if not isinstance(study, Scored):
        yield ANSWER, verdict.nothing_yet(study)
        return
    for section, makers in sorted(layout(study).items(), key=lambda entry: entry[0] == ANSWER):
        for make in makers:
            made = make(study, words)
            yield from ((section, item) for item in (made if isinstance(made, list) else [made]) if item)


def layout(study: Study) -> Layout:
    return _LAYOUTS[study.dataset.config.kind] if isinstance(study, Scored) else {ANSWER: []}
