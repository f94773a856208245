"""A series replayed period by period, its record by decade, and what its extra series saved."""

from itertools import groupby

from generator.evaluation.analyses.replay import Record
from generator.figures.cells import ranged_bar
from generator.figures.chart import Chart, Line, axis, labelled_axis
from generator.figures.common.comparison import bills_table
from generator.figures.figure import Block, Cell, Figure, Folded, Missing, Row, Table, Text
from generator.pipeline.series import SeriesStudy
from generator.wording.formats import exact, joined, named, number, sentence
from generator.wording.words import Words

_MOST_STEPS_LISTED, _MOST_DECADES = 60, 10


def replay(study: SeriesStudy, words: Words) -> Figure | Missing:
    if (found := study.replay) is None:
        return Missing("The replay and the next call are turned off. Remove replay = 0 from the config to see them.")
    evaluation, who, rival = study.replayed, study.names.who, study.replayed.verdict.against
    text = (
        f"As the {words.period}s passed, the models were trained again and the threshold chosen from what was known by "
        "then. This is the bill that following them would have run up."
    )
    if study.dataset.cut:
        text += " It is a further check: the verdict and the calls rest on the models that were trained once."
    body: list[Block] = [Text(text), _running_bills(study, words, found), _steps(study, words, found)]
    if study.dataset.cut:
        body.insert(2, bills_table(study, evaluation, study.chosen))
    elif len(set(found.models)) > 1:
        body.insert(2, Text(f"It followed {_spells(found)}.", "note"))
    cost = (
        f"Over {words.cases(evaluation.cases.size)}, {who(study.chosen)} cost {words.money(evaluation.bill())}. "
        f"Against {who(rival)} it {words.money.saved(evaluation.verdict.saving)}."
    )
    how = {1: "less than", 0: "as much as", -1: "more than"}[_sign(evaluation.verdict.saving.number)]
    title = f"Replayed over {words.dates(evaluation.cases)}, {who(study.chosen)} cost {how} {who(rival)}"
    return Figure("replay", title, body, cost)


def decades_of_the_replay(study: SeriesStudy, words: Words) -> Figure | None:
    return None if study.dataset.cut else _decades(study, words)


def decades_after_a_cut(study: SeriesStudy, words: Words) -> Figure | None:
    """A test period is mostly too short for this to earn a place on the brief."""
    return _decades(study, words) if study.dataset.cut else None


def _decades(study: SeriesStudy, words: Words) -> Figure | None:
    if len(every := study.decades) < 2:
        return None
    own, rival, found = study.chosen, study.evaluation.verdict.against, every[-_MOST_DECADES:]
    rows: list[Row] = []
    savings = {"–".join(dict.fromkeys([each.first, each.last])): each.bills[rival] - each.bills[own] for each in found}
    for each, (span, saving) in zip(found, savings.items(), strict=True):
        rows.append(
            [Cell(span, words.cases(each.cases)), *map(words.money, (each.bills[own], each.bills[rival], saving))]
        )
    table = Table(["Asked in", "Model", "No model", "Saving"], rows)
    note = f"“No model” is {study.names.who(rival)}. One decade alone is too short to rule out luck."
    ahead = sum(_sign(saving) > 0 for saving in savings.values())
    last = "the last " if len(found) < len(every) else ""
    share = {0: "none", len(found): "each"}.get(ahead, number(ahead))
    # The advice may be to keep another model.
    subject = "The model" if study.evaluation.shown == own else sentence(study.names.who(own))
    title = f"{subject} was ahead in {share} of {last}{len(found)} decades"
    best, latest = max(savings, key=savings.__getitem__), list(savings)[-1]

    def did(span: str) -> str:
        return (
            f"saved {words.money(savings[span])}" if savings[span] >= 0 else f"cost {words.money(-savings[span])} more"
        )

    cost = f"It did best in {best}, when it {did(best)}." + (
        "" if best == latest else f" In {latest} it {did(latest)}."
    )
    return Figure("decades", title, [table, Text(note, "note")], cost)


def extras(study: SeriesStudy, words: Words) -> Figure | None:
    if not (saved := study.extras):
        return None
    top = max(0, *(each.high or each.number for each in saved.values()))
    bottom = min(0, *(each.low or each.number for each in saved.values()))
    rows: list[Row] = [
        [name, ranged_bar(each, top, words, "bill" if each.above_zero else "quiet", bottom)]
        for name, each in saved.items()
    ]
    text = "Each was left out in turn, and all was trained and chosen again. Two that agree cover for each other."
    clear = [named(name) for name, each in saved.items() if each.above_zero]
    title = f"{joined(clear)} clearly lowered the bill" if clear else "No extra series clearly lowered the bill"
    cost = " ".join(f"Having {named(name)} {words.money.saved(each)}." for name, each in saved.items())
    return Figure("extras", title, [Text(text), Table(["Extra series", "Saving"], rows, "bars")], cost)


def _sign(saving: float) -> int:
    return 0 if abs(saving) < 1e-9 else int(saving / abs(saving))


def _running_bills(study: SeriesStudy, words: Words, found: Record) -> Chart:
    short = {"always_no": f"always {words.no}", "always_yes": f"always {words.yes}", "same_as_last": "same as last"}
    tones = {study.chosen: "bill", "same_as_last": "ink"}
    running = {name: found.running_bills[name] for name in (study.chosen, *short)}
    lines = []
    for name, bills in running.items():
        points = [(step - 0.5, bill) for step, bill in enumerate([0.0, *bills])]
        lines.append(Line(points, tones.get(name, "quiet"), short.get(name, name), dashed=name in short))
    x = labelled_axis(f"{sentence(words.period)} asked", found.periods)
    y = axis("Running bill", [bills[-1] for bills in running.values()])
    return Chart("The running bill of each rule", x, y, lines, labels_at_ends=True)


def _steps(study: SeriesStudy, words: Words, found: Record) -> Folded:
    rival, rows = study.replayed.verdict.against, []
    for step in reversed(range(len(found.periods) - 1, -1, -(len(found.periods) // _MOST_STEPS_LISTED + 1))):
        threshold = "never" if found.thresholds[step] > 1 else exact(found.thresholds[step])
        bills = (number(found.running_bills[name][step]) for name in (study.chosen, rival))
        rows.append([found.periods[step], found.models[step], threshold, *bills])
    headers = ["Asked", "Model", "Threshold", "Bill so far", study.names.label(rival)]
    return Folded("The choices and the running bills", [Table(headers, rows)])


def _spells(found: Record) -> str:
    spells = [
        (model, next(steps)[1])
        for model, steps in groupby(zip(found.models, found.periods, strict=True), lambda step: step[0])
    ]
    if len(spells) > 4:
        return f"{named(spells[-1][0])} from {spells[-1][1]}, after changing model {len(spells) - 1} times"
    return joined([f"{named(model)} from {period}" for model, period in spells])
