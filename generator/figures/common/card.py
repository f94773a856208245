"""A dataset on the front page: the advice, how sure it is, and one small picture."""

from generator.figures.common.decision import cautions, compared, headline, how_sure, risk
from generator.figures.common.scope import scope
from generator.figures.common.two_bills import bill_bars
from generator.figures.figure import Block, Figure, Icons, Table, Text
from generator.pipeline.series import SeriesStudy
from generator.pipeline.study import Scored
from generator.wording.formats import counted, joined, number
from generator.wording.words import Words

_MOST_NAMED, _MOST_ICONS = 5, 100


def card(study: Scored, words: Words) -> Figure:
    evaluation = study.evaluation
    rows = bill_bars(study, {name: evaluation.bill(name) for name in compared(evaluation)})
    body: list[Block] = [how_sure(evaluation), Table(["Course", "Bill"], rows, "duel", caption=f"{scope(study)}:")]
    if study.dataset.leaks:
        body += cautions(study, evaluation)[-1:]
    if study.is_worsening:
        body.append(Text("Its cost has been rising.", "strong"))
    title = headline(study, evaluation)
    if isinstance(study, SeriesStudy) and (calls := _calls(study, words)):
        title, body = calls[0], [*calls[1], Text(f"{title}.", "advice"), *body]
    return Figure("card", title, body, risk(words, evaluation))


def _calls(study: SeriesStudy, words: Words) -> tuple[str, list[Block]] | None:
    if study.next_call is None or not (calls := study.next_call.calls):
        return None
    questions, called = study.dataset.questions, [each.entity for each in calls if each.call]
    target = questions.panel.calendar.label(questions.panel.last + questions.horizon)
    if len(calls) == 1:
        return f"{target} is called {words.yes if called else words.no}", []
    more = [f"{len(called) - _MOST_NAMED} more"] if len(called) > _MOST_NAMED else []
    body: list[Block] = [Text(f"{joined(called[:_MOST_NAMED] + more)}.")] if 0 < len(called) < len(calls) else []
    if len(calls) <= _MOST_ICONS:
        groups = [("called", len(called), words.yes), ("tn", len(calls) - len(called), words.no)]
        body.insert(0, Icons([group for group in groups if group[1]]))
    return f"{number(len(called))} of {counted(len(calls), words.entity)} called {words.yes} for {target}", body
