"""A series on the front page leads with its calls."""

from generator.figures.figure import Block, Icons, Text
from generator.pipeline.series import SeriesStudy
from generator.wording.formats import counted, joined, number
from generator.wording.words import Words

_MOST_NAMED, _MOST_ICONS = 5, 100


def calls_on_the_card(study: SeriesStudy, words: Words) -> tuple[str, list[Block]] | None:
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
