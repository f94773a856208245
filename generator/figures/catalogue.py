"""Every figure, in the order of the page. To add one, write a function of (study, words) and list it here."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from generator.figures.binary import (
    calibration,
    curves,
    features,
    matrix,
    metrics,
    other_rules,
    price_map,
    scores,
    thresholds,
)
from generator.figures.binary.price_control import price_control
from generator.figures.binary.yes_share import yes_share
from generator.figures.classes import matrix as classes
from generator.figures.classes.expected_cost import expected_cost
from generator.figures.classes.per_class import per_class
from generator.figures.classes.price_control import price_control as class_prices
from generator.figures.common import comparison, lately, mistakes, over_time, slices, verdict
from generator.figures.figure import ENOUGH_FOR_DETAIL, Control, Figure, Missing
from generator.figures.personal.chances import chances
from generator.figures.personal.misjudged import misjudged
from generator.figures.personal.progress import progress
from generator.figures.series import layout as series
from generator.pipeline.study import Scored, Study
from generator.wording.words import Words

Item = Figure | Control | Missing
# None where a figure has no meaning for this dataset, Missing where other data would bring it.
Maker = Callable[[Any, Words], Item | list[Figure | Missing] | None]
Layout = dict[str, list[Maker]]


def _on_every_row(make: Maker, with_chances: bool = False) -> Maker:
    """Its bills are then not the brief's, so it says what they cover."""

    def made(study: Scored, words: Words) -> Item | list[Figure | Missing] | None:
        source = study.with_chances if with_chances else study.whole
        item, cases = make(source, words), words.cases(source.cases.size)
        if source is study or not isinstance(item, Figure):
            return item
        if source is not study.whole:
            return replace(item, cost=f"{item.cost} This counts the {cases} with a chance.")
        if source.cases.size > study.cases.size:
            return replace(item, cost=f"{item.cost} This counts all {cases}, not only those scored.")
        return item

    return made


def _given_enough(make: Maker) -> Maker:
    """Length follows the evidence."""

    def made(study: Scored, words: Words) -> Item | list[Figure | Missing] | None:
        item = make(study, words)
        if study.whole.cases.rarer >= ENOUGH_FOR_DETAIL or not isinstance(item, Figure) or item.stands_out:
            return item
        return Missing(
            f"Curves and finer statistics need at least {words.cases(ENOUGH_FOR_DETAIL)} of each outcome.", item
        )

    return made


ANSWER, NEXT, RECORD, FINDINGS = BRIEF = ("The answer", "What comes next", "Your record", "What stands out")
# Which findings get a place on the brief first.
_WEIGHTIEST = (
    "limit",
    "yes-share",
    "retuning",
    "expected-cost",
    "thresholds",
    "over-time",
    "slices",
    "entities",
    "calibration",
    "price-flip",
)
_MOST_FINDINGS, _SMALL_LOG = 3, 100
_VERDICT: list[Maker] = [verdict.against, verdict.verdict]
_COMPARED: list[Maker] = [comparison.comparison, comparison.disagreement]
_WHERE: list[Maker] = [slices.slices, over_time.cost_over_time, lately.lately, _on_every_row(mistakes.mistakes)]
_SCORES: list[Maker] = [
    scores.scores_by_outcome,
    calibration.calibration,
    curves.roc,
    curves.precision_recall,
    curves.decision_curve,
]
_YES_NO: Layout = {
    ANSWER: [lately.stopped_paying, price_control],
    NEXT: [],
    RECORD: [],
    FINDINGS: [],
    "The verdict": [*_VERDICT, other_rules.limit, matrix.all_rows],
    "Compared": [*_COMPARED, metrics.accuracy],
    "Threshold and price": [
        thresholds.cost_by_threshold,
        thresholds.threshold_control,
        price_map.flip,
        price_map.price_map,
        yes_share,
    ],
    "Where it goes wrong": _WHERE,
    "The scores": [_given_enough(_on_every_row(make, make is calibration.calibration)) for make in _SCORES],
    "Metrics": [metrics.metric_table, _given_enough(metrics.per_class)],
}
_CLASSES: Layout = {
    ANSWER: [lately.stopped_paying, class_prices, classes.heatmap],
    FINDINGS: [],
    "The verdict": _VERDICT,
    "Compared": [expected_cost, *_COMPARED],
    "Where it goes wrong": [classes.confusions, *_WHERE],
    "Metrics": [per_class],
}
_LOG: Layout = _YES_NO | {
    RECORD: [misjudged, chances, progress],
    "Compared": [other_rules.retuning, *_YES_NO["Compared"]],
}
_TABLE: Layout = _YES_NO | {
    ANSWER: [features.leak, *_YES_NO[ANSWER]],
    "Compared": [*_YES_NO["Compared"], features.features],
}
_SERIES: Layout = _YES_NO | {
    ANSWER: [*series.LEAD, price_control],
    NEXT: [*series.NEXT],
    "Where it goes wrong": [*series.WHERE, *_WHERE],
    "The series": [*series.WORKINGS],
}
_WITH_CHARTS = ("The scores", "The series", NEXT, "Where it goes wrong", "Threshold and price")
_LAYOUTS = {"log": _LOG, "classes": _CLASSES, "table": _TABLE, "series": _SERIES}


def items(study: Study, words: Words) -> Iterator[tuple[str, Item]]:
    """Each item with the name of its section. Charts come first, so that the engine draws while the rest is made."""
    if not isinstance(study, Scored):
        yield ANSWER, verdict.nothing_yet(study)
        return
    layout = _LAYOUTS[study.dataset.config.kind]
    for section in dict.fromkeys([*_WITH_CHARTS, *layout]):
        for make in layout.get(section, []):
            made = make(study, words)
            yield from ((section, item) for item in (made if isinstance(made, list) else [made]) if item)


def arranged(study: Study, made: list[tuple[str, Item]]) -> dict[str, list[Item]]:
    """The sections in order, with the weightiest findings moved to the brief."""
    findings = [item for _, item in made if isinstance(item, Figure) and item.stands_out]
    findings.sort(key=lambda figure: _WEIGHTIEST.index(figure.id.rstrip("-0123456789")))
    if isinstance(study, Scored) and study.evaluation.shown != study.chosen:
        # The brief tells one story, and these are about another predictor.
        about_the_advice = ("limit", "yes-share", "retuning", "thresholds", "price-flip")
        findings = [figure for figure in findings if figure.id in about_the_advice]
    is_small = study.dataset.cases.size <= _SMALL_LOG and not study.dataset.series
    room = 1 if is_small else _MOST_FINDINGS
    # That a predictor has stopped paying is the first finding, and stands at the top.
    findings = findings[: room - 1 if isinstance(study, Scored) and study.has_stopped_paying else room]
    sections: dict[str, list[Item]] = {name: [] for name in _LAYOUTS[study.dataset.config.kind]}
    for section, item in made:
        if not any(item is figure for figure in findings):
            sections[section].append(item)
    return sections | {FINDINGS: [*findings]}
