"""Which parts of the cases make the bill."""

from dataclasses import replace

from generator.evaluation.analyses.slices import FEWEST_CASES, Part, Slices
from generator.evaluation.privacy import EXACT
from generator.figures.cells import metric_cell, ranged_bar
from generator.figures.figure import Block, Cell, Figure, Folded, Missing, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, joined, named, number, percent, sentence, shortened
from generator.wording.words import Words

_MOST_CALLED_OUT = 3


def slices(study: Scored, words: Words) -> list[Figure | Missing]:
    if not study.slices and not study.dataset.series:
        return [
            Missing("Naming a column to slice by, such as a region or a channel, would show which parts make the bill.")
        ]
    return [
        slice_figure(study, words, "slices" if place == 1 else f"slices-{place}", column, found)
        for place, (column, found) in enumerate(study.slices.items(), 1)
    ]


def slice_figure(study: Scored, words: Words, figure_id: str, column: str, found: Slices) -> Figure | Missing:
    if len(found.parts) < 2:
        enough = words.cases(FEWEST_CASES)
        if found.edges is not None:
            private = " Private amounts get only wide bands." if study.evaluator.steps != EXACT else ""
            return Missing(f"Cost by {named(column)} needs two bands of {enough} or more.{private}")
        return Missing(f"Cost by {named(column)} needs at least two values, one of them with {enough} or more.")

    def label(part: Part) -> str:
        return "other" if part.name is None else shortened(part.name, 80) or "(blank)"

    size, top = study.cases.size, max(part.per_case.high or part.per_case.number for part in found.parts)
    rows: list[Row] = []
    for part in found.parts:
        note = counted(found.folded, "value") if part.name is None else ""
        name, share = Cell(label(part), "stands out" if part.stands_out else note), percent(part.cases / size, size)
        bar = ranged_bar(part.per_case, top, words)
        rows.append([name, bar, metric_cell(part.share, True, size), Cell(share, number(part.cases))])
    named_parts = [index for index, part in enumerate(found.parts) if part.name is not None]
    dearest = sorted(named_parts, key=lambda index: -round(found.parts[index].per_case.number, 9))
    marked = [index for index in dearest if found.parts[index].stands_out]
    outliers = [named(label(found.parts[index])) for index in marked]
    title = f"By {column}, " + (
        f"{joined(outliers)} {'costs' if len(outliers) == 1 else 'cost'} clearly more than the rest"
        if outliers
        else "no part stands out from the rest"
    )
    note = (
        "Some part always looks worst. "
        "One is called out only if it is over 5% dearer, "
        f"and that lead survives allowing for the {number(found.looked_at)} that were looked at."
    )
    table = Table(
        [sentence(column), f"Cost per {words.row}", "Share of the bill", f"Share of {words.rows}"], rows, "bars", marked
    )
    lead = found.parts[(marked or dearest)[0]]
    cost = f"No part adds to the bill, which is {words.money(0)}."
    if lead.share.value is not None:
        cell = metric_cell(lead.share, True, size)
        cost = (
            f"{named(label(lead))} makes {cell.text} of the bill ({cell.note}), or {words.money(lead.bill)}, "
            f"from {percent(lead.cases / size, size)} of the {words.rows}."
        )
    body: list[Block] = [Folded("Every part", [table, Text(note, "note")])]
    if marked:
        body.insert(0, replace(table, rows=[rows[index] for index in marked[:_MOST_CALLED_OUT]], marked=()))
    return Figure(figure_id, title, body, cost, stands_out=bool(marked))
