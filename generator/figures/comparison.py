"""Predictors and baselines side by side, and the cases on which two of them differ."""

import numpy as np

from generator.evaluation.classes import ClassJudgement
from generator.evaluation.estimate import Estimate
from generator.evaluation.ranking_metrics import auc_p_value
from generator.evaluation.scoring import Judgement
from generator.figures.figure import Bar, Block, Cell, Figure, Row, Table, Text
from generator.figures.formats import counted, number, percent, ratio, sentence
from generator.figures.voice import Voice
from generator.pipeline.study import BinaryStudy, Scored

_ROWS_NAMED = 4


def comparison(study: Scored, voice: Voice) -> Figure:
    judged = study.judged
    rival = judged.verdict.against
    names = everyone(judged)
    cheapest, chosen = names[0], judged.chosen
    tied = [name for name in names if judged.bill(name) == judged.bill(cheapest)]
    title = (
        f"{sentence(voice.who(cheapest))} has the lowest bill"
        if len(tied) == 1
        else f"{len(tied)} rules share the lowest bill"
    )
    if cheapest in judged.predictors and cheapest not in (chosen, judged.in_use) and chosen not in tied:
        title += f" here, but {voice.who(chosen)} was picked beforehand"
    body: list[Block] = [
        Text(f"Every rule was scored on the same {voice.cases(study.cases.size)}, and is shown with its 95% range."),
        bills_table(judged, voice, rival, chosen),
    ]
    if len(judged.predictors) - bool(judged.in_use) > 1:
        where = (
            f"on the {voice.rows} set aside for choosing, not on these"
            if study.folds.is_held_out
            else f"on these same {voice.rows}, and the verdict allows for that"
        )
        body.append(Text(f"{sentence(voice.who(chosen))} carries the verdict. It was picked {where}.", "note"))
    if isinstance(study, BinaryStudy) and len(study.dataset.models) > 1:
        body.append(Text(_effect_on_misses(study, voice)))
    cost = f"{sentence(voice.who(chosen))} costs {voice.money(judged.bill(chosen))}"
    if isinstance(judged, Judgement):
        cost += (
            f" and raises the alarm {number(judged.best.matrix.alarms)} time{'s' * (judged.best.matrix.alarms != 1)} "
            f"in {number(study.cases.size)}"
        )
    cost += f". Against {voice.who(rival)} it {voice.saved(judged.verdict.saving)}."
    if cheapest == "always_yes":
        cost += " An alarm that is always on gets ignored, which these prices do not count."
    return Figure("comparison", title, body, cost)


def everyone(judged: Judgement | ClassJudgement) -> list[str]:
    controls = judged.controls if isinstance(judged, Judgement) else {}
    return sorted([*judged.predictors, *judged.baselines, *controls], key=judged.bill)


def bills_table(judged: Judgement | ClassJudgement, voice: Voice, rival: str, marked: str) -> Table:
    names = everyone(judged)
    costs = {name: judged.cost(name) for name in names}
    top = max(cost.high or cost.number for cost in costs.values())
    rows: list[Row] = []
    for name, cost in costs.items():
        saving = None if name == rival else judged.saving(name, rival)
        if isinstance(judged, Judgement):
            counts = judged[name].matrix
            does = Cell(
                f"{number(counts.alarms)} in {number(counts.size)}",
                f"{voice.misses(counts.fn)}, {voice.false_alarms(counts.fp)}",
            )
        else:
            wrong = judged[name].tally.counts[1]
            does = Cell(number(wrong), percent(wrong / judged[name].tally.size, judged[name].tally.size))
        rows.append(
            [
                Cell(voice.label(name), "in use" if name == judged.in_use else ""),
                ranged_bar(cost, top, voice, "bill" if name in judged.predictors else "quiet"),
                Cell(voice.money(saving.number), voice.span(saving)) if saving else "–",
                does,
            ]
        )
    last = "Alarms raised" if isinstance(judged, Judgement) else "Mistakes"
    return Table(
        ["Rule", "Bill", "Saving", last],
        rows,
        "bars",
        [names.index(marked)],
        f"Savings are against {voice.who(rival)}.",
    )


def ranged_bar(estimate: Estimate, top: float, voice: Voice, tone: str = "bill", bottom: float = 0) -> Cell:
    """On a scale from `bottom`, which is 0 or less, to `top`."""

    def place(value: float) -> float:
        return (value - bottom) / (top - bottom or 1)

    start, end = sorted((place(0), place(estimate.number)))
    low, high = (None if each is None else place(each) for each in (estimate.low, estimate.high))
    return Cell(voice.money(estimate.number), voice.span(estimate), bar=Bar(end - start, low, high, tone, start))


def disagreement(study: Scored, voice: Voice) -> Figure | None:
    judged, cases = study.judged, study.cases
    others = sorted((name for name in judged.predictors if name != judged.chosen), key=judged.bill)
    if not others:
        return None
    own, other = judged.chosen, judged.in_use or others[0]
    said = {name: judged[name].said for name in (own, other)}
    differ = said[own] != said[other]
    rows: list[Row] = []
    for right, wrong in ((own, other), (other, own)):
        which = differ & (said[right] == cases.actual)
        loss = judged.losses(wrong)
        numbers = np.unique(study.dataset.row_numbers[cases.origin[which]])[:_ROWS_NAMED]
        examples = ", ".join(map(str, numbers)) + ("…" if np.count_nonzero(which) > _ROWS_NAMED else "")
        rows.append(
            [
                f"Only {voice.who(right)} was right",
                number(cases.count(which)),
                voice.money(loss.bill_of(which)),
                examples or "–",
            ]
        )
    if neither := cases.count(differ & (said[own] != cases.actual) & (said[other] != cases.actual)):
        rows.append(["Both were wrong, in different ways", number(neither), "–", "–"])
    body: list[Block] = [
        Table(["Where they differ", sentence(voice.rows), "Cost to the other", "Rows in the file"], rows, "wordy")
    ]
    if isinstance(study, BinaryStudy) and "answers" not in (study.dataset.scales[own], study.dataset.scales[other]):
        contest = study.contest
        if (chance := auc_p_value(contest.ranking(own), contest.ranking(other), contest.counter.grouping)) is not None:
            value = "p < 0.001" if chance < 0.001 else f"p = {chance:.3f}"
            areas = {name: study.metrics(name)["roc_auc"].number for name in (own, other)}
            ahead = voice.who(max(areas, key=areas.__getitem__)) if chance < 0.05 else "neither clearly"
            shown = " against ".join(ratio(area, cases.size) for area in sorted(areas.values(), reverse=True))
            body.append(
                Text(
                    f"Thresholds aside, {ahead} ranks the {voice.rows} better (ROC area {shown}; DeLong’s test, "
                    f"{value}).",
                    "note",
                )
            )
    count = cases.count(differ)
    title = f"{sentence(voice.who(own))} and {voice.who(other)} " + (
        f"disagree on {number(count)} of {voice.cases(cases.size)}" if count else "always agree"
    )
    cost = (
        f"Only where they differ can one be cheaper. There, {voice.who(own)} {voice.saved(judged.saving(own, other))}."
    )
    return Figure("disagreement", title, body, cost)


def _effect_on_misses(study: BinaryStudy, voice: Voice) -> str:
    (first, base), *others = ((name, answers.matrix) for name, answers in study.judged.predictors.items())

    def change(now: int, before: int, noun: str) -> str:
        if now == before:
            return f"just as many {noun}{'es' if noun == 'miss' else 's'}"
        return counted(abs(now - before), f"{'more' if now > before else 'fewer'} {noun}")

    effects = [
        f"{voice.who(name)} had {change(own.fn, base.fn, 'miss')} and {change(own.fp, base.fp, 'false alarm')}"
        for name, own in others
    ]
    return (
        f"{sentence(voice.who(first))} had {voice.misses(base.fn)} and {voice.false_alarms(base.fp)}. "
        f"Beside it, {'; '.join(effects)}."
    )
