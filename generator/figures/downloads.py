"""A dataset's tables as CSV."""

import csv
import io
from collections.abc import Iterable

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
    return files


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_inert(cell) for cell in row] for row in rows)
    # The mark tells Excel that the file is UTF-8.
    return "\ufeff" + text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
