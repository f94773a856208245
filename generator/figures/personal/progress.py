"""Whether you are getting better, or how many more rows it takes to say."""

from generator.evaluation.analyses.personal import ENOUGH_FOR_PROGRESS, ENOUGH_USES, Progress
from generator.figures.figure import Bar, Block, Cell, Figure, Row, Table, Text
from generator.pipeline.log import LogStudy
from generator.wording.formats import number
from generator.wording.words import Words


def progress(study: LogStudy, words: Words) -> Figure | None:
    if not words.is_personal:
        return None
    if (found := study.progress) is None:
        return _to_come(study, words)
    halves = {"First": found.earlier, "Last": found.later}
    top = max(half.bill for half in halves.values()) or 1
    rows: list[Row] = [
        [
            f"{which} {words.cases(half.cases)}",
            Cell(words.money(half.bill), bar=Bar(half.bill / top)),
        ]
        for which, half in halves.items()
    ]
    title = "There is no clear sign yet that you are getting better"
    if found.gain.above_zero or found.gain.below_zero:
        title = f"You are getting {'better' if found.gain.above_zero else 'worse'}"
    return Figure("progress", title, [Table(["Half", "Bill"], rows, "duel")], _change(found, words))


def _change(found: Progress, words: Words) -> str:
    if found.gain.value is None:
        bills = (words.money(half.bill) for half in (found.earlier, found.later))
        return f"The halves cost {' and '.join(bills)}. To compare them, each needs both outcomes."
    gain, how = (found.gain, " less") if found.gain.number >= 0 else (found.gain.negated(), " more")
    return f"For the same mix of outcomes, each {words.row} now costs you {words.money.ranged(gain, how)}."


def _to_come(study: LogStudy, words: Words) -> Figure:
    whole = study.whole
    left = ENOUGH_FOR_PROGRESS - len(whole.cases)
    body: list[Block] = []
    if study.scale == "answers" and study.misjudged is None:
        body.append(Text("Give a chance, such as 80%, in place of yes or no, and you will learn what it really means."))
    elif study.scale == "probability" and not study.chances_said:
        body.append(Text(f"Once you have given one chance {ENOUGH_USES} times, you will see what it has really meant."))
    title = (
        f"After {number(left)} more {words.row if left == 1 else words.rows}, you will see if you are getting better"
    )
    each = words.money(whole.evaluation.bill() / whole.cases.size)
    return Figure(
        "progress", title, body, f"So far your mistakes have cost {each} per {words.row}. That is the mark to beat."
    )
