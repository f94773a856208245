"""The verdict as plain text, for a terminal."""

from generator.figures.binary.matrix import matrix
from generator.figures.binary.other_rules import limit
from generator.figures.classes.matrix import heatmap
from generator.figures.common import decision, lately, verdict
from generator.figures.facts import stated_prices
from generator.figures.figure import Figure, Text, WordedMatrix
from generator.figures.rows import rows_line
from generator.figures.series import calls
from generator.pipeline.series import SeriesStudy
from generator.pipeline.study import Scored, Study
from generator.wording.advice import odds
from generator.wording.formats import sentence
from generator.wording.words import Words


def one_line(study: Study, words: Words) -> str:
    if not isinstance(study, Scored):
        return "nothing to score yet."
    evaluation = study.evaluation
    verdicts: str = evaluation.verdict.outcome
    if in_use := evaluation.verdict_in_use:
        verdicts = f"{in_use.outcome} against the one in use, {verdicts} against using no model"
    over = ", over the whole period" if study.has_stopped_paying else ""
    # The advice may be to keep or take another predictor than the one that the verdict is on.
    whose = f" on {study.names.who(study.chosen)}" if len(evaluation.predictors) > 1 else ""
    return f"{advice(study, words)} Verdict at 95%{whose}{over}: {verdicts}."


def advice(study: Study, words: Words) -> str:
    if not isinstance(study, Scored):
        return "There is nothing to score yet."
    if study.has_stopped_paying:
        return f"{lately.alarm(study)}. {lately.for_now(study)}"
    evaluation = study.evaluation
    chance = odds(evaluation.decision.chance)
    return f"{decision.headline(study, evaluation)} ({chance}). {decision.risk(words, evaluation)}"


def in_full(study: Study, words: Words) -> list[str]:
    if not isinstance(study, Scored):
        return [rows_line(study), *_lines(verdict.nothing_yet(study))]
    counts = matrix(study, words) if study.cases.is_yes_no else heatmap(study, words)
    figures = [lately.stopped_paying(study, words), decision.decision(study, words), counts, limit(study, words)]
    figures += [verdict.against(study, words), verdict.verdict(study, words)]
    if isinstance(study, SeriesStudy):
        figures += [calls.next_call(study, words), calls.focus(study, words)]
    return [
        rows_line(study),
        sentence(stated_prices(study)) + ".",
        *(line for figure in figures if figure for line in ("", *_lines(figure))),
    ]


def _lines(figure: Figure) -> list[str]:
    lines = [f"{figure.title}." + (f" [{figure.outcome}]" if figure.outcome else "")]
    for block in figure.body:
        if isinstance(block, Text):
            lines.append(block.text)
        elif isinstance(block, WordedMatrix):
            lines += ["", *_grid(block), ""]
    return [*lines, figure.cost]


def _grid(block: WordedMatrix) -> list[str]:
    cells = [f"{cell.count} {cell.words} {cell.price}".strip() for cell in block.cells]
    rows = [
        ["", *block.said, "total"],
        [block.happened[0], *cells[:2], block.row_totals[0]],
        [block.happened[1], *cells[2:], block.row_totals[1]],
        ["total", *block.column_totals, block.total],
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    ]
