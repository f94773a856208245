"""A dataset's tables as CSV."""

import csv
import io
from collections.abc import Iterable

import numpy as np

from generator.pipeline.series import SeriesStudy
from generator.pipeline.study import Scored, Study


def downloads(study: Study) -> dict[str, str]:
    if not isinstance(study, Scored):
        return {}
    evaluation, names = study.evaluation, study.dataset.classes
    if names:
        counts = ([name, *row] for name, row in zip(names, evaluation.best.counts.astype(int).tolist(), strict=True))
        return {"matrix.csv": _csv([["happened / said", *names], *counts])}
    cells, rules = ["tn", "fp", "fn", "tp", "cost"], [*evaluation.predictors, *evaluation.baselines]
    bills = [[study.names.label(name), *evaluation[name].matrix, evaluation.bill(name)] for name in rules]
    files = {"bills.csv": _csv([["rule", *cells], *bills])}
    if rows := [[name, at.threshold, *at.matrix, at.bill] for name in rules for at in study.sweep(name)]:
        files["thresholds.csv"] = _csv([["predictor", "threshold", *cells], *rows])
    return files | (_of_a_series(study) if isinstance(study, SeriesStudy) else {})


def _of_a_series(study: SeriesStudy) -> dict[str, str]:
    questions, cases, files = study.dataset.questions, study.cases, {}
    header, answers = ["entity", "period", "chance", "call", "threshold"], ("no", "yes")
    if (found := study.next_call) and found.calls:
        calls = ([each.entity, each.period, each.chance, answers[each.call], found.threshold] for each in found.calls)
        files["calls.csv"] = _csv([header, *calls])
    names = [questions.panel.names[code] for code in study.entity_codes]
    places = questions.period[cases.origin] + questions.horizon - questions.panel.first
    said, actual = (np.take(answers, flags).tolist() for flags in (study.evaluation.best.said, cases.actual))
    periods = [questions.panel.labels[place] for place in places]
    columns = (names, periods, cases.predictions[study.chosen].tolist(), said, study.thresholds_used.tolist(), actual)
    return files | {"past-calls.csv": _csv([[*header, "outcome"], *zip(*columns, strict=True)])}


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_inert(cell) for cell in row] for row in rows)
    # The mark tells Excel that the file is UTF-8.
    return "\ufeff" + text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
