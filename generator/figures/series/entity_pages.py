"""A page for each entity: its call, its history, and its record beside everyone's."""

from collections.abc import Iterator
from typing import NamedTuple

from generator.evaluation.analyses.series import Entity
from generator.figures.figure import Block, Figure, Folded, Row, Table, Text
from generator.figures.series.calls import one_call
from generator.figures.series.history import MARKS, history_chart, marked
from generator.pipeline.series import SeriesStudy
from generator.pipeline.study import Study
from generator.wording.formats import counted, exact, number, sentence
from generator.wording.words import Words


class EntityPage(NamedTuple):
    name: str
    slug: str
    figures: list[Figure]


def entity_pages(study: Study, words: Words) -> Iterator[EntityPage]:
    if not isinstance(study, SeriesStudy) or not study.slugs:
        return
    for entity in study.entities:
        call = [one_call(study, study.next_call, entity.name)] if study.next_call else []
        record = [_record(study, words, entity)] if entity.matrix.size else []
        yield EntityPage(entity.name, study.slugs[entity.name], [*call, _history(study, words, entity), *record])


def _history(study: SeriesStudy, words: Words, entity: Entity) -> Figure:
    counts, dates = entity.matrix, words.dates(study.cases)
    text = (
        f"The dashed line is the level of {exact(study.dataset.level.value)}. Marks stand at the {words.period} that "
        f"was forecast, for the forecasts made in {dates}. One that was rightly {words.no} has no mark."
    )
    body: list[Block] = [history_chart(study, entity, height=170), Text(text, "note")]
    if not counts.size:
        cost = f"No bill can be counted: it has no forecast with an answer in {dates}."
        return Figure("history", "None of its forecasts has been scored", body, cost)
    rows = [[each.period, number(each.value), MARKS[each.cell][1]] for each in marked(study, entity)]
    if rows:
        body.append(Folded("The numbers", [Table([sentence(words.period), "Value", "The forecast"], rows)]))
    yeses = counted(counts.yeses, f"{words.yes} {words.period}")
    caught = {0: "none", counts.yeses: "it" if counts.yeses == 1 else "them all"}.get(counts.tp, number(counts.tp))
    title = f"{entity.name} had {yeses} to forecast, and the model caught {caught}"
    if not counts.yeses:
        title = f"{entity.name} had no {words.yes} {words.period} to forecast"
    cost = (
        f"With {words.misses(counts.fn)} and {words.false_alarms(counts.fp)}, "
        f"its {words.cases(counts.size)} cost {words.money(entity.bill)}."
    )
    return Figure("history", title, body, cost)


def _record(study: SeriesStudy, words: Words, entity: Entity) -> Figure:
    evaluation, rival = study.evaluation, study.evaluation.verdict.against
    own, every, who = entity.matrix, evaluation.best.matrix, study.names.who(rival)
    each, everyones = entity.bill / own.size, evaluation.bill() / every.size
    by_rival = entity.baseline_bill / own.size, evaluation.bill(rival) / every.size
    rows: list[Row] = [
        [sentence(words.rows), number(own.size), number(every.size)],
        ["Caught", number(own.tp), number(every.tp)],
        ["Missed", number(own.fn), number(every.fn)],
        ["False alarms", number(own.fp), number(every.fp)],
        [f"Cost per {words.row}", words.money(each), words.money(everyones)],
        ["With no model", *map(words.money, by_rival)],
    ]
    note = f"“No model” is {who}. One {words.entity}’s record is short, and owes much to chance."
    table = Table([f"In {words.dates(study.cases)}", entity.name, "Everyone"], rows)
    title = f"Its {words.rows} cost {words.money(each)} each, against {words.money(everyones)} for everyone’s"
    cost = (
        f"Its bill is {words.money(entity.bill)}. {sentence(who)} would have cost {words.money(entity.baseline_bill)}."
    )
    return Figure("record", title, [table, Text(note, "note")], cost)
