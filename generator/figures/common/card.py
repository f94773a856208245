"""A dataset on the front page: the advice, how sure it is, and one small picture."""

from dataclasses import replace

from generator.figures.common.decision import compared, headline, how_sure, leak_caution, risk
from generator.figures.common.lately import stopped_paying
from generator.figures.common.scope import scope
from generator.figures.common.two_bills import bill_bars
from generator.figures.figure import Block, Figure, Table, Text
from generator.figures.series.card import calls_on_the_card
from generator.pipeline.series import SeriesStudy
from generator.pipeline.study import Scored
from generator.wording.words import Words


def card(study: Scored, words: Words) -> Figure:
    if alarm := stopped_paying(study, words):
        return replace(alarm, id="card")
    evaluation = study.evaluation
    rows = bill_bars(study, {name: evaluation.bill(name) for name in compared(evaluation)})
    body: list[Block] = [how_sure(evaluation), Table(["Course", "Bill"], rows, "duel", caption=f"{scope(study)}:")]
    body += leak_caution(study, evaluation)
    if study.is_worsening:
        body.append(Text("Its cost has been rising.", "strong"))
    title = headline(study, evaluation)
    if isinstance(study, SeriesStudy) and (calls := calls_on_the_card(study, words)):
        title, body = calls[0], [*calls[1], Text(f"{title}.", "advice"), *body]
    return Figure("card", title, body, risk(words, evaluation))
