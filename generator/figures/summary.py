"""The verdict as plain text, for a terminal."""

from generator.figures import classes, matrix, verdict
from generator.figures.figure import Figure, Text, WordedMatrix
from generator.figures.formats import number, sentence
from generator.figures.voice import Voice
from generator.pipeline.study import BinaryStudy, Scored, Study


def one_line(study: Study, voice: Voice) -> str:
    if not isinstance(study, Scored):
        return "nothing to score yet."
    judged = study.judged
    found = judged.verdict
    bills = " against ".join(voice.money(judged.bill(name)) for name in (found.predictor, found.against))
    outcome, line = found.outcome, f"{verdict.finding(found, voice)} ({bills})."
    if in_use := judged.verdict_in_use:
        line += f" {verdict.against_finding(in_use, voice)} ({voice.money(judged.bill(in_use.against))})."
        return f"{in_use.outcome} against the one in use, {outcome} against no model. {line}"
    return f"{outcome}. {line}"


def rows_line(study: Study) -> str:
    account = study.dataset.account
    reasons = "; ".join(f"{number(count)} {reason}" for reason, count in account.left_out.items())
    return (
        f"Rows: {number(account.usable)} used, {number(account.pending)} pending and "
        f"{number(account.left_out.total())} left out{f' ({reasons})' if reasons else ''}."
    )


def in_full(study: Study, voice: Voice) -> list[str]:
    if not isinstance(study, Scored):
        return [rows_line(study), *_lines(verdict.nothing_yet(study))]
    counts = matrix.matrix(study, voice) if isinstance(study, BinaryStudy) else classes.heatmap(study, voice)
    figures = [verdict.against(study, voice), verdict.verdict(study, voice), counts]
    return [
        rows_line(study),
        sentence(voice.stated_prices) + ".",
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
