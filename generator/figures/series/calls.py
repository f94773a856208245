"""The calls for the next period: all of them, and one entity's."""

from dataclasses import replace

import numpy as np

from generator.evaluation.analyses.calls import Call, NextCall
from generator.figures.chart import Axis, Chart, Dot, Line
from generator.figures.figure import Block, Cell, Figure, Folded, Row, Table, Text
from generator.figures.series import call_wording as wording
from generator.figures.series.entity_links import linked
from generator.figures.series.history import value_axis
from generator.pipeline.series import SeriesStudy
from generator.wording.formats import counted, exact, fixed, joined, named, number, plural, sentence
from generator.wording.words import Words

_MOST_UNFOLDED, _FEWEST_DRAWN, _MOST_LABELLED = 15, 3, 10


def next_call(study: SeriesStudy, words: Words) -> Figure | None:
    if (found := study.next_call) is None:
        return None
    if found.lacks:
        return _no_calls(study, found)
    rows = [_row(study, found, call) for call in found.calls]
    rule = wording.rule(study, found)
    if found.threshold < 0.5:
        rule += f" “{sentence(words.yes)}” means worth preparing for, even where unlikely."
    body: list[Block] = [*wording.caution(study), Text(rule)]
    if len(rows) >= _FEWEST_DRAWN:
        body.append(_chart(study, found))
    body.append(_table(study, found, rows[:_MOST_UNFOLDED]))
    if rest := rows[_MOST_UNFOLDED:]:
        body.append(Folded(f"The other {number(len(rest))}", [_table(study, found, rest)]))
    body += [*_stale(study, found), Text(_origin(study, found), "note")]
    expected = words.money.rough(sum(each.expected_cost for each in found.calls))
    which = "this call" if len(rows) == 1 else f"all {number(len(rows))} calls"
    cost = f"If the chances are right, acting on {which} is expected to cost {expected}."
    return Figure(
        "next-call", wording.headline(study, found), body, f"{cost} {wording.usual_cost(study, found, [True, False])}"
    )


def focus(study: SeriesStudy, words: Words) -> Figure | None:
    names, found = study.dataset.focus, study.next_call
    if not names or found is None or found.lacks:
        return None
    if len(names) == 1:
        figure = one_call(study, found, names[0])
        return replace(figure, id="focus", title=linked(study, names[0], figure.title))
    calls = [call for name in names for call in found.calls if call.entity == name]
    body: list[Block] = [*wording.caution(study), Text(wording.rule(study, found))]
    if calls:
        body.append(_table(study, found, [_row(study, found, call) for call in calls]))
    if absent := [name for name in names if all(call.entity != name for call in calls)]:
        body.append(Text(f"No call for {joined(absent)}, for want of a value for {_now(study)}.", "note"))
    called = number(sum(call.call for call in calls))
    title = f"The model calls {called} of your {counted(len(names), words.entity)} {words.yes}"
    expected = words.money.rough(sum(call.expected_cost for call in calls))
    return Figure(
        "focus", title, body, f"If the chances are right, acting on these calls is expected to cost {expected}."
    )


def one_call(study: SeriesStudy, found: NextCall, name: str) -> Figure:
    words = study.words
    if found.lacks:
        return _no_calls(study, found)
    if (call := next((each for each in found.calls if each.entity == name), None)) is None:
        text = f"A call needs its value for {_now(study)}. Its latest is for {_latest(study, name)}."
        cost = f"What a call would cost cannot be counted until the value for {_now(study)} is in."
        return Figure("next-call", f"No call for {name} for {found.period}", [Text(text)], cost)
    chance = f"The chance of {words.yes} is {wording.chance(study, found, call)}. {wording.rule(study, found)}"
    mistake, price = ("false alarm", study.costs.false_yes) if call.call else ("miss", study.costs.miss)
    cost = (
        f"Acting on this call is expected to cost {words.money.rough(call.expected_cost)}: the chance of a {mistake}, "
        f"times its price of {words.money(price, exact(price))}."
    )
    body = [Text(chance, meter=call.chance), *wording.caution(study)]
    return Figure("next-call", wording.one_headline(study, call), body, cost)


def _table(study: SeriesStudy, found: NextCall, rows: list[Row]) -> Table:
    words = study.words
    return Table(
        [sentence(words.entity), f"In {_now(study)}", f"Chance of {words.yes}", f"Call for {found.period}"], rows
    )


def _row(study: SeriesStudy, found: NextCall, call: Call) -> Row:
    is_early = call.period != found.period
    value = Cell(fixed(call.value, 2), "a later value" if is_early else "")
    said = Cell(
        wording.said(call, study.words), f"for {call.period}" if is_early else "", "strong" if call.call else ""
    )
    return [linked(study, call.entity), value, wording.chance(study, found, call), said]


def _chart(study: SeriesStudy, found: NextCall) -> Chart:
    words, calls = study.words, found.calls
    x = value_axis(f"The value in {_now(study)}", [each.value for each in calls])
    is_few = len(calls) <= _MOST_LABELLED
    dots = []
    # Those in focus are drawn last, on top of the others.
    for call in sorted(calls, key=lambda each: each.entity in study.dataset.focus):
        hint = f"{call.entity}: {wording.chance(study, found, call)}, {wording.said(call, words)}"
        if call.entity in study.dataset.focus:
            dots.append(Dot(call.value, call.chance, "ink", hint, call.entity))
        else:
            dots.append(Dot(call.value, call.chance, "bill" if call.call else "quiet", hint, small=not is_few))
    height = min(found.threshold, 1)
    line = Line([(x.low, height), (x.high, height)], "ink", f"{words.yes} from here", dashed=True)
    y = Axis(f"Chance of {words.yes} in {found.period}; each mark is one {words.entity}", 0, 1.04, is_share=True)
    return Chart(f"The chance of {words.yes} for each {words.entity}, against its latest value", x, y, [line], dots)


def _origin(study: SeriesStudy, found: NextCall) -> str:
    words, model = study.words, named(study.model_behind(study.dataset.forecasts.still_open.origin[0]))
    if study.folds.train is None or study.dataset.cut is None:
        return f"This is one more step of the replay. The chances come from the {model} model."
    return f"This is the model and threshold of the verdict: {model}, as trained on {words.dates(study.folds.train)}."


def _no_calls(study: SeriesStudy, found: NextCall) -> Figure:
    words, lacks, config = study.words, found.lacks, study.dataset.config
    rare = [getattr(words, key) for key in ("yes", "no") if key in lacks]
    needs = [f"{lacks[key]} more that turned out {getattr(words, key)}" for key in ("yes", "no") if key in lacks]
    why = f"too few {plural(words.period)} turned out {joined(rare)}"
    if "blocks" in lacks:
        needs.insert(0, f"about {counted(lacks['blocks'] * config.horizon, 'more ' + words.period)}")
        why = "the record is too short"
    advice = ["A call is only worth making with a record to judge it by."]
    if config.include:
        advice.append(f"With focus in place of include, the models learn from every {words.entity}, and yours leads.")
    if config.replay:
        advice.append("A larger number for replay lengthens the record.")
    elif study.dataset.cut:
        advice.append("A shorter training period lengthens the record.")
    cost = f"What a call would cost cannot be counted yet. The record needs {joined(needs)}."
    return Figure("next-call", f"No call for {found.period}: {why}", [Text(" ".join(advice))], cost)


def _stale(study: SeriesStudy, found: NextCall) -> list[Block]:
    called = {call.entity for call in found.calls}
    names = study.dataset.questions.panel.names
    rows = [[linked(study, name), _latest(study, name)] for name in names if name not in called]
    summary = f"No call for {counted(len(rows), study.words.entity)} with no value for {_now(study)}"
    return [Folded(summary, [Table([sentence(study.words.entity), "Latest value"], rows)])] if rows else []


def _latest(study: SeriesStudy, name: str) -> str:
    """The period of an entity's latest value."""
    panel = study.dataset.questions.panel
    known = np.flatnonzero(~np.isnan(panel.values[panel.names.index(name)]))
    return panel.labels[known[-1]] if len(known) else "none"


def _now(study: SeriesStudy) -> str:
    questions = study.dataset.questions
    return questions.panel.calendar.label(questions.now)
