"""The passes that need the chosen rules: their answers by day and by slice, and the dearest mistakes."""

import math
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa

from generator.cases import SCORED, Cases
from generator.counting.bins import Ruler
from generator.counting.cells import PLANNED_CELLS, Counter, floats
from generator.counting.cut import BUNDLES
from generator.counting.frames import Frame, among
from generator.counting.progress import show_progress
from generator.counting.survey import changed
from generator.datasets.dataset import Dataset, Recount
from generator.datasets.slice_columns import SliceColumn, read_slice
from generator.evaluation.analyses.mistakes import DEAREST
from generator.evaluation.evaluation import AMOUNT_ALONE, AT_RANDOM, Evaluation, retuned

# The edges of bands have at most three digits.
_FINENESS_OF_MEASURES = 1000


def by_day_and_slice(
    counter: Counter, evaluation: Evaluation
) -> tuple[dict[str | None, Recount], dict[str, SliceColumn]]:
    """The scored cases again: under None by day, and under each slice's name by its values."""
    roles, frame = counter.needs.roles, counter.frame
    keys: dict[str | None, nw.Expr] = {name: frame.column(name) for name in roles.slices}
    for place, measure in enumerate(counter.needs.measures):
        ruler = Ruler.spanning(*counter.survey.extent(measure), counter.sample.slice_columns[measure].numbers)
        keys[measure] = nw.col(f"measure{place}")
        frame = ruler.with_bins(frame, f"measure{place}", frame.number(measure), _FINENESS_OF_MEASURES)
    if evaluation.cases.size < counter.survey.dataset.cases.size:
        frame = frame.where(counter.cut.half == SCORED)
    sizes = [_values_in(counter, name) for name in roles.slices]
    if roles.time:
        keys[None] = frame.day(roles.time)
        sizes.append(len(counter.survey.meanings(roles.time)))
    others = 2 ** (1 + len(evaluation.predictors)) * (1 if counter.cut.group is None else BUNDLES)
    fit_in_one = min(math.prod(sizes) * others, evaluation.cases.size) <= PLANNED_CELLS
    recounts: dict[str | None, Recount] = {}
    columns: dict[str, SliceColumn] = {}
    for together in [keys] if fit_in_one and keys else ({name: key} for name, key in keys.items()):
        values, cases, said = _recount(counter, frame, evaluation, together)
        for name, cells in values.items():
            if name is None:
                recounts[name] = Recount(replace(cases, time=counter.survey.read(roles.time, cells)), said)
            else:
                column = frame.sheet_of_cells({name: cells}, cases.counts).column(name)
                columns[name] = read_slice(column, counter.config.decimal, None, name in counter.needs.measures)
                recounts[name] = Recount(replace(cases, slices={name: columns[name].codes}), said)
    return recounts, columns


def _values_in(counter: Counter, name: str) -> float:
    """About how many. Where a sample keeps meeting new ones, there is no telling."""
    seen = len(np.unique(counter.sample.cases.slices[name]))
    return math.inf if seen > len(counter.sample.cases) / 20 else seen


def _recount(
    counter: Counter, frame: Frame, evaluation: Evaluation, keys: dict[str | None, nw.Expr]
) -> tuple[dict[str | None, Any], Cases, dict[str, Any]]:
    sources = {name: evaluation.in_use if name == retuned(evaluation.in_use) else name for name in evaluation.everyone}
    ruled = {name: str(source) for name, source in sources.items() if source in (*counter.needs.scores, AMOUNT_ALONE)}
    says = {f"says{place}": counter.says_yes(ruled[name], evaluation[name].rule) for place, name in enumerate(ruled)}
    places = {f"place{place}": key for place, key in enumerate(keys.values())}
    table, cases = counter.count(" and ".join(name or "days" for name in keys), frame, says | places, {})
    said = {name: floats(table[key]) > 0 for name, key in zip(ruled, says, strict=True)}
    if cases.pooled and cases.pooled.lottery is not None:
        said[AT_RANDOM] = cases.pooled.lottery
    for name, answers in evaluation.everyone.items():
        if name not in said:
            given = cases.predictions.get(name, cases.actual)
            said[name] = answers.rule.apply(given, cases, evaluation.costs)
    found = {name: table[key] for name, key in zip(keys, places, strict=True)}
    again = evaluation.recounted(cases, said, evaluation.chosen)
    if not all(np.array_equal(again[name].counts, evaluation[name].counts) for name in evaluation.predictors):
        raise changed(frame)
    return found, cases, said


def dearest_mistakes(counter: Counter, evaluation: Evaluation, dataset: Dataset) -> Dataset:
    """A dataset of only these rows."""
    frame = counter.frame
    show_progress(f"{frame.name}: looking for the dearest mistakes")
    wanted = _yes_no_mistakes(counter, evaluation) if dataset.cases.is_yes_no else _class_mistakes(counter, evaluation)
    table = pa.concat_tables(frame.where(wrong).first(DEAREST, order) for wrong, order in wanted)
    sheet = frame.as_sheet(table)
    shown = [sheet.column(name) for name in counter.needs.roles.show]
    cases, in_use = counter.of_rows(table), evaluation.in_use
    if in_use and retuned(in_use) in evaluation.predictors:
        cases = cases.with_twin(in_use, retuned(in_use))
    return replace(dataset, cases=cases, row_numbers=sheet.rows, shown=shown, folds=None)


def _answer_is(counter: Counter, name: str, answer: Any) -> nw.Expr:
    raw = (raw for raw, read in counter.survey.meanings(name).items() if read == answer)
    return among(counter.frame.column(name), raw)


def _yes_no_mistakes(counter: Counter, evaluation: Evaluation) -> list[tuple[nw.Expr, list[nw.Expr]]]:
    """Each kind, and the order that puts the dearest first, and the surest among equals."""
    name, order = evaluation.chosen, [0 - counter.stake] if counter.amounts else []
    if name not in counter.needs.scores:
        says_yes = _answer_is(counter, name, 1)
        return [(counter.is_yes & ~says_yes, order), (~counter.is_yes & says_yes, order)]
    says_yes, score = counter.says_yes(name, evaluation.best.rule), counter.score(name)
    return [(counter.is_yes & ~says_yes, [*order, score]), (~counter.is_yes & says_yes, [*order, 0 - score])]


def _class_mistakes(counter: Counter, evaluation: Evaluation) -> list[tuple[nw.Expr, list[nw.Expr]]]:
    dearest = int(np.argmax(evaluation.losses(evaluation.chosen).each))
    is_said = _answer_is(counter, evaluation.chosen, evaluation.best.said[dearest])
    return [(counter.survey.outcome_is(evaluation.cases.actual[dearest]) & is_said, [])]
