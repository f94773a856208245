"""The confusion matrix in the dataset's own words, with its bill."""

from dataclasses import replace

from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation
from generator.evaluation.metrics import Matrix
from generator.figures.common.scope import how_scored
from generator.figures.figure import Block, Figure, Icons, MatrixCell, Text, WordedMatrix
from generator.pipeline.study import Scored
from generator.wording.formats import exact, lowered, number, sentence
from generator.wording.words import Words

_MOST_ICONS = 100


def two_bills(evaluation: Evaluation, name: str | None = None) -> tuple[float, float]:
    """A predictor's bill for false alarms, and for misses; by default the chosen one's."""
    bills = evaluation[name or evaluation.chosen].bills(evaluation.costs)
    return bills[0, 1], bills[1, 0]


def matrix(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure:
    evaluation = evaluation or study.evaluation
    counts, bills = evaluation[evaluation.shown].matrix, two_bills(evaluation, evaluation.shown)
    worded = worded_matrix(study, counts, *bills, evaluation.costs)
    body: list[Block] = [worded]
    if counts.size <= _MOST_ICONS:
        groups = [(cell.key, count, cell.words) for cell, count in zip(worded.cells, counts, strict=True) if count]
        body.append(Icons(groups[::-1]))
    title = found(counts, words, _subject(study, evaluation))
    cost = bill_line(counts, *bills, words)
    if (perfect := study.perfect_bill) is not None:
        whole = perfect + sum(bills)
        what = "net gain" if whole < 0 else "whole bill"
        cost += f" {_even_perfect(words, perfect)}, so the {what} is {words.money(abs(whole))}."
    return Figure("matrix", title, [*body, *_how_scored(study, evaluation)], cost)


def _even_perfect(words: Words, perfect: float) -> str:
    if perfect < 0:
        return f"With no mistakes you would gain {words.money(-perfect)}"
    return f"With no mistakes you would still pay {words.money(perfect)}"


def matrix_with_blanks(study: Scored, evaluation: Evaluation) -> Figure:
    words, counts = study.words, evaluation.best.matrix
    worded = worded_matrix(study, counts, 0, 0, evaluation.costs)
    tn, fp, fn, tp = (replace(cell, count=f"⟦{cell.key}⟧") for cell in worded.cells)
    fp = replace(
        fp,
        words="⟦fp?false alarm?false alarms⟧",
        price=_priced(study, "false_yes", exact(study.costs.false_yes), "⟦$false⟧"),
    )
    fn = replace(fn, price=_priced(study, "miss", "⟦price⟧", "⟦$missed⟧"))
    blank = replace(worded, cells=(tn, fp, fn, tp), column_totals=("⟦calm⟧", "⟦alarms⟧"))
    who, whose = _subject(study, evaluation), "your" if words.is_personal else "its"
    title = f"{who} found ⟦tp⟧ of the {number(counts.yeses)} that turned out {words.yes}"
    cost = f"{sentence(whose)} misses cost ⟦$missed⟧ and {whose} false alarms ⟦$false⟧: ⟦$bill⟧ in all."
    if (perfect := study.perfect_bill) is not None:
        cost += f" {_even_perfect(words, perfect)}."
    body: list[Block] = [blank, *_how_scored(study, evaluation)]
    if evaluation[evaluation.shown].rule.kind != "answers":
        body.append(Text("⟦rule_note⟧", "note"))
    return Figure("matrix", f"{title}, with ⟦fp⟧ {fp.words}", body, cost)


def _subject(study: Scored, evaluation: Evaluation) -> str:
    return "You" if study.words.is_personal else sentence(study.names.who(evaluation.shown))


def _how_scored(study: Scored, evaluation: Evaluation) -> list[Text]:
    return [Text(how, "note")] if (how := how_scored(study, evaluation.shown)) else []


def all_rows(study: Scored, words: Words) -> Figure | None:
    """The counts that anyone can check against the file."""
    if (whole := study.whole) is study or study.dataset.models:
        return None
    counts, bills, rule = whole.evaluation.best.matrix, two_bills(whole.evaluation), whole.evaluation.best.rule
    text = f"The rule: {study.names.rule(rule, study.chosen, study.costs)}."
    if study.evaluator.policies[study.chosen].picks:
        text += f" These {words.rows} helped to choose it, so the counts flatter it a little."
    body: list[Block] = [Text(text), worded_matrix(study, counts, *bills, study.costs)]
    title = f"On all {words.cases(counts.size)}, {lowered(found(counts, words))}"
    return Figure("all-rows", title, body, f"On the whole file: {lowered(bill_line(counts, *bills, words))}")


def found(counts: Matrix, words: Words, who: str = "") -> str:
    who, alarms = who or words.it, words.false_alarms(counts.fp)
    if not counts.yeses:
        return f"No {words.row} turned out {words.yes}, and {lowered(who)} raised {alarms}"
    share = f"found {number(counts.tp) if counts.tp else 'none'} of the {number(counts.yeses)}"
    if counts.yeses == 1:
        share = f"{'found' if counts.tp else 'missed'} the one"
    elif not counts.fn:
        share = "found both" if counts.yeses == 2 else f"found all {number(counts.yeses)}"
    return f"{who} {share} that turned out {words.yes}, with {alarms}"


def worded_matrix(study: Scored, counts: Matrix, false_bill: float, miss_bill: float, costs: Costs) -> WordedMatrix:
    words, alarms = study.words, "false alarm" if counts.fp == 1 else "false alarms"

    def priced(key: str, bill: float) -> str:
        return _priced(study, key, exact(getattr(costs, key)), words.money(bill))

    cells = (
        MatrixCell("tn", number(counts.tn), f"rightly {words.no}"),
        MatrixCell("fp", number(counts.fp), alarms, priced("false_yes", false_bill)),
        MatrixCell("fn", number(counts.fn), "missed", priced("miss", miss_bill)),
        MatrixCell("tp", number(counts.tp), "caught"),
    )
    verb = "forecast" if study.dataset.series else "said"
    verb = "you said" if words.is_personal else verb
    return WordedMatrix(
        (f"turned out {words.no}", f"turned out {words.yes}"),
        (f"{verb} {words.no}", f"{verb} {words.yes}"),
        cells,
        (number(counts.noes), number(counts.yeses)),
        (number(counts.size - counts.alarms), number(counts.alarms)),
        number(counts.size),
    )


def _priced(study: Scored, key: str, price: str, bill: str) -> str:
    return f"costing {bill}" if study.dataset.price_columns(key) else f"× {price} = {bill}"


def bill_line(counts: Matrix, false_bill: float, miss_bill: float, words: Words) -> str:
    if not counts.fp + counts.fn:
        return f"No mistakes, so the bill is {words.money(0)}."
    priced = sentence(mistakes_priced(counts, false_bill, miss_bill, words))
    total = f"{priced}: {words.money(false_bill + miss_bill)} in all."
    if miss_bill < 0:
        return f"{total} The misses gained, since catching them would have cost more."
    if miss_bill == false_bill or not (counts.fp and counts.fn):
        return total
    return f"{total} {'Misses' if miss_bill > false_bill else 'False alarms'} make most of the bill."


def mistakes_priced(counts: Matrix, false_bill: float, miss_bill: float, words: Words) -> str:
    parts = ((counts.fn, words.misses(counts.fn), miss_bill), (counts.fp, words.false_alarms(counts.fp), false_bill))
    return " and ".join(f"{text} costing {words.money(bill)}" if count else text for count, text, bill in parts)
