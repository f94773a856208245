"""A series replayed period by period, and the call for the next one."""

import numpy as np

from generator.figures.chart import Chart, Line, axis, labelled_axis
from generator.figures.common.comparison import bills_table
from generator.figures.figure import Block, Cell, Figure, Folded, Missing, Row, Table, Text
from generator.pipeline.series import SeriesStudy
from generator.wording.formats import counted, fixed, joined, number, percent, sentence, times
from generator.wording.words import Words

_MOST_UNFOLDED = 15
_MODEL_TONES = ("bill", "second", "third")


def replay(study: SeriesStudy, words: Words) -> Figure | Missing:
    if study.replay is None:
        return Missing("The replay and the next call are turned off. Remove replay = 0 from the config to see them.")
    (labels, every, winner), evaluation, who = study.replay, study.replayed, study.names.who
    models = sorted(evaluation.predictors, key=evaluation.bill)[: len(_MODEL_TONES)]
    short = {"always_no": f"always {words.no}", "always_yes": f"always {words.yes}", "same_as_last": "same as last"}
    running = {name: every[name] for name in (*models, *evaluation.baselines)}
    tones = dict(zip(models, _MODEL_TONES, strict=False)) | {"same_as_last": "ink"}
    lines = []
    for name, bills in running.items():
        points = [(step - 0.5, bill) for step, bill in enumerate([0.0, *bills])]
        lines.append(Line(points, tones.get(name, "quiet"), short.get(name, name), dashed=name in short))
    x = labelled_axis(f"{sentence(words.period)} asked", labels)
    y = axis("Running bill", [bills[-1] for bills in running.values()])
    steps = reversed(range(len(labels) - 1, -1, -(len(labels) // 25 + 1)))
    rows = [[labels[step], *(number(bills[step]) for bills in running.values())] for step in steps]
    text = (
        f"Each {words.period}, every model was trained again and its threshold chosen from what was known by then. "
        "This is the bill that following it would have run up."
    )
    body: list[Block] = [
        Text(text),
        Chart("The running bill of each rule", x, y, lines, labels_at_ends=True),
        bills_table(study, evaluation, winner),
        Folded("The running bills", [Table(["Asked", *(short.get(name, name) for name in running)], rows)]),
    ]
    cost = (
        f"Over {words.cases(evaluation.cases.size)}, {who(evaluation.chosen)} cost {words.money(evaluation.bill())}. "
        f"Against {who(evaluation.verdict.against)} it {words.money.saved(evaluation.verdict.saving)}."
    )
    if evaluation.verdict.outcome == "unclear":
        cost += " Allowing for chance, and for picking the best model with hindsight, that settles nothing."
    return Figure("replay", f"Replayed over {words.dates(evaluation.cases)}, {who(winner)} was cheapest", body, cost)


def next_call(study: SeriesStudy, words: Words) -> Figure | None:
    found, questions = study.next_call, study.dataset.questions
    if found is None or study.replay is None:
        return None
    now, target = (questions.panel.calendar.label(questions.panel.last + ahead) for ahead in (0, questions.horizon))
    if found.lacks:
        return _too_short(found.lacks, target, questions.horizon, words)
    rows: list[Row] = []
    for entity, value, chance, call in found.calls:
        said = Cell(words.yes, tone="strong") if call else Cell(words.no)
        rows.append([entity, fixed(value, 2), *([] if chance is None else [percent(chance)]), said])
    chances = [f"Chance of {words.yes}"] if found.follows in study.dataset.models else []
    headers = [sentence(words.entity), f"In {now}", *chances, f"Call for {target}"]
    text = f"These calls follow the advice. “{sentence(words.yes)}” means worth preparing for, even where unlikely."
    if (winner := study.replay.cheapest) != found.follows:
        bills = [words.money(study.replayed.bill(name)) for name in (winner, found.follows)]
        text += (
            f" The longer record of {words.dates(study.replayed.cases)} favours {study.names.who(winner)} instead:"
            f" it cost {bills[0]}, against {bills[1]} for the advice."
        )
    body: list[Block] = [Text(text), Table(headers, rows[:_MOST_UNFOLDED])]
    if rest := rows[_MOST_UNFOLDED:]:
        body.append(Folded(f"The other {len(rest)}", [Table(headers, rest)]))
    alarms = sum(each.call for each in found.calls)
    which = f"{words.yes} for {number(alarms) if alarms else 'none'} of {counted(len(rows), words.entity)}"
    if len(rows) == 1:
        which = words.yes if alarms else words.no
    counts, priced, record = study.replayed[found.follows].matrix, [], []
    for word, cost, wrong, right in (
        (words.yes, found.cost_of_a_yes, counts.fp, counts.tp),
        (words.no, found.cost_of_a_no, counts.fn, counts.tn),
    ):
        if wrong + right:
            priced.append(f"Expect each call of {word} to cost {words.money.ranged(cost)}.")
            record.append(f"calls of {word} were wrong {times(wrong)} in {number(wrong + right)}")
    line = f"In {words.dates(study.replayed.cases)}, {joined(record)}. {' '.join(priced)}"
    return Figure("next-call", f"For {target}, the call is {which}", [*body, *_stale(study, now)], line)


def _too_short(lacks: dict[str, int], target: str, horizon: int, words: Words) -> Figure:
    needs = [f"about {counted(lacks['blocks'] * horizon, 'more ' + words.period)}"] if "blocks" in lacks else []
    needs += [f"{lacks[key]} more that turned out {getattr(words, key)}" for key in ("yes", "no") if key in lacks]
    text = "A call is only worth making with a record to judge it by. A shorter training period lengthens the record."
    cost = f"What a call would cost cannot be counted yet. The record needs {joined(needs)}."
    return Figure("next-call", f"No call for {target}: the record is too short", [Text(text)], cost)


def _stale(study: SeriesStudy, now: str) -> list[Block]:
    panel, stale = study.dataset.questions.panel, []
    for name, values in zip(panel.names, panel.values, strict=True):
        if np.isnan(values[-1]):
            known = np.flatnonzero(~np.isnan(values))
            stale.append(f"{name} ({panel.calendar.label(panel.first + known[-1]) if len(known) else 'none'})")
    note = Text(f"No call, since a value for {now} is missing (latest value in brackets): {joined(stale)}.", "note")
    if len(stale) > 5:
        return [Folded(f"No call for {len(stale)} with stale data", [note])]
    return [note] if stale else []
