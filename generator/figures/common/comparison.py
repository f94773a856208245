"""Predictors and baselines side by side, and the cases on which two of them differ."""

import numpy as np

from generator.evaluation.analyses.disagreement import only_right
from generator.evaluation.evaluation import Evaluation
from generator.figures.cells import ranged_bar
from generator.figures.figure import ENOUGH_FOR_DETAIL, Block, Cell, Figure, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, number, percent, plural, ratio, sentence, times
from generator.wording.words import Words

_ROWS_NAMED = 4


def comparison(study: Scored, words: Words) -> Figure:
    evaluation, who, chosen = study.evaluation, study.names.who, study.chosen
    rival, names = evaluation.verdict.against, evaluation.allowed(_cheapest_first(evaluation))
    cheapest = names[0]
    tied = [name for name in names if evaluation.bill(name) == evaluation.bill(cheapest)]
    title = f"{len(tied)} rules share the lowest bill" if tied[1:] else f"{sentence(who(cheapest))} has the lowest bill"
    title += " within the limit" if evaluation.ruled_out else ""
    if cheapest in evaluation.challengers and chosen not in tied:
        title += f" here, but {who(chosen)} was picked beforehand"
    body: list[Block] = [
        Text(f"Every rule was scored on the same {words.cases(study.cases.size)}, and is shown with its 95% range."),
        bills_table(study, evaluation, chosen),
    ]
    if len(evaluation.challengers) > 1:
        where = f"on these same {words.rows}, and the verdict allows for that"
        if study.evaluator.given:
            where = (
                f"before any was scored, and takes at each step the model with the best record on earlier {words.rows}"
            )
        elif study.folds.rounds:
            where = (
                f"on these same {words.rows}, so the same picking must also win on {words.rows} that it has not seen"
            )
        elif study.folds.is_held_out:
            where = f"on the {words.rows} set aside for choosing, not on these"
        body.append(Text(f"{sentence(who(chosen))} carries the verdict. It was picked {where}.", "note"))
    if len(study.dataset.models) > 1:
        body.append(Text(_effect_on_misses(study, words)))
    cost = f"{sentence(who(chosen))} costs {words.money(evaluation.bill())}"
    if study.cases.is_yes_no:
        cost += f" and raises the alarm {times(evaluation.best.matrix.alarms)} in {number(study.cases.size)}"
    cost += f". Against {who(rival)} it {words.money.saved(evaluation.verdict.saving)}."
    if cheapest == "always_yes":
        cost += " An alarm that is always on gets ignored, which these prices do not count."
    return Figure("comparison", title, body, cost)


def _cheapest_first(evaluation: Evaluation) -> list[str]:
    return sorted([*evaluation.predictors, *evaluation.baselines, *evaluation.shown_controls], key=evaluation.bill)


def bills_table(study: Scored, evaluation: Evaluation, marked: str) -> Table:
    words, rival, size = study.words, evaluation.verdict.against, evaluation.cases.size
    costs = {name: evaluation.cost(name) for name in _cheapest_first(evaluation)}
    top = max(cost.high or cost.number for cost in costs.values())
    rows: list[Row] = []
    for name, cost in costs.items():
        saving, wrong = (
            None if name == rival else evaluation.saving(name, rival),
            size - evaluation[name].counts.trace(),
        )
        does = Cell(number(wrong), percent(wrong / size, size))
        if study.cases.is_yes_no:
            counts = evaluation[name].matrix
            mistakes = f"{words.misses(counts.fn)}, {words.false_alarms(counts.fp)}"
            does = Cell(f"{number(counts.alarms)} in {number(size)}", mistakes)
        notes = {"in use": name == evaluation.in_use, "breaks the limit": name in evaluation.ruled_out}
        label = Cell(study.names.label(name), ", ".join(note for note, applies in notes.items() if applies))
        bar = ranged_bar(cost, top, words, "bill" if name in evaluation.predictors else "quiet")
        rows.append([label, bar, Cell(words.money(saving.number), words.money.span(saving)) if saving else "–", does])
    headers = ["Rule", "Bill", "Saving", "Alarms raised" if study.cases.is_yes_no else "Mistakes"]
    return Table(headers, rows, "bars", [list(costs).index(marked)], f"Savings are against {study.names.who(rival)}.")


def _rows_named(study: Scored, right: str, wrong: str) -> str:
    numbers = np.unique(study.dataset.row_numbers[study.cases.origin[only_right(study.evaluation, right, wrong)]])
    return study.dataset.account.name_rows(numbers[:_ROWS_NAMED]) + ("…" if len(numbers) > _ROWS_NAMED else "")


def disagreement(study: Scored, words: Words) -> Figure | None:
    if (found := study.disagreement) is None:
        return None
    own, other, who, cases = found.own.name, found.other.name, study.names.who, study.cases
    rows: list[Row] = []
    for side, wrong in ((found.own, other), (found.other, own)):
        examples = "" if study.dataset.counted else _rows_named(study, side.name, wrong)
        cost = words.money(side.cost_to_the_other)
        rows.append([f"Only {who(side.name)} was right", number(side.cases), cost, examples or "–"])
    if found.both_wrong:
        rows.append(["Both were wrong, in different ways", number(found.both_wrong), "–", "–"])
    headers = ["Where they differ", sentence(words.rows), "Cost to the other", "Rows in the file"]
    # A counted log has no single rows to name.
    width = len(headers) - 1 if study.dataset.counted else len(headers)
    body: list[Block] = [Table(headers[:width], [row[:width] for row in rows], "wordy")]
    if found.p_value is not None and cases.rarer >= ENOUGH_FOR_DETAIL:
        value = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.3f}"
        areas = {name: study.score_metrics(name)["roc_auc"].number for name in (own, other)}
        ahead = who(max(areas, key=areas.__getitem__)) if found.p_value < 0.05 else "neither clearly"
        shown = " against ".join(ratio(area, cases.size) for area in sorted(areas.values(), reverse=True))
        note = f"Thresholds aside, {ahead} ranks the {words.rows} better (ROC area {shown}; DeLong’s test, {value})."
        body.append(Text(note, "note"))
    count = found.own.cases + found.other.cases + found.both_wrong
    how = f"disagree on {number(count)} of {words.cases(cases.size)}" if count else "always agree"
    saved = words.money.saved(study.evaluation.saving(own, other))
    cost = f"Only where they differ can one be cheaper. There, {who(own)} {saved}."
    return Figure("disagreement", f"{sentence(who(own))} and {who(other)} {how}", body, cost)


def _effect_on_misses(study: Scored, words: Words) -> str:
    (first, base), *others = (
        (study.names.who(name), each.matrix) for name, each in study.evaluation.predictors.items()
    )

    def change(now: int, before: int, noun: str) -> str:
        if now == before:
            return f"just as many {plural(noun)}"
        return counted(abs(now - before), f"{'more' if now > before else 'fewer'} {noun}")

    effects = "; ".join(
        f"{who} had {change(own.fn, base.fn, 'miss')} and {change(own.fp, base.fp, 'false alarm')}"
        for who, own in others
    )
    return f"{sentence(first)} had {words.misses(base.fn)} and {words.false_alarms(base.fp)}. Beside it, {effects}."
