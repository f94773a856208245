"""Is the predictor clearly cheaper, at 95%? The decision says what to do meanwhile."""

from generator.evaluation.evaluation import AMOUNT_ALONE, AT_RANDOM, PICKED_IN_ROUNDS, Evaluation
from generator.evaluation.verdict import Verdict
from generator.figures.binary.calibration import miscalibration
from generator.figures.common.scope import how_scored, scope
from generator.figures.common.two_bills import bill_bars
from generator.figures.figure import Block, Figure, Table, Text
from generator.pipeline.study import Scored, Study
from generator.wording.formats import counted, number, sentence
from generator.wording.words import Words


def verdict(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure:
    evaluation = evaluation or study.evaluation
    found = evaluation.verdict
    story = [
        _story(study, words, evaluation),
        how_scored(study, found.predictor),
        *_doubts(study, words, evaluation, found),
    ]
    body: list[Block] = [Text(" ".join(filter(None, story))), _bills(study, evaluation, found)]
    return Figure("verdict", finding(study, found), body, _cost(study, words, evaluation), found.outcome)


def nothing_yet(study: Study, figure_id: str = "verdict") -> Figure:
    account = study.dataset.account
    if not account.read:
        why = "The file has a header and no rows."
    elif account.pending == account.read:
        why = f"Every row is still pending: {counted(account.pending, 'row')} without an outcome."
    else:
        why = (
            f"No row can be scored: {number(account.pending)} pending and {number(account.left_out.total())} left out."
        )
    cost = "No bill can be counted yet. One row with both a prediction and an outcome would start it."
    if study.words.is_personal:
        why += " Your first outcome will bring the matrix, and twenty will show if you are getting better."
    return Figure(figure_id, "There is nothing to score yet", [Text(why)], cost, "empty")


def against(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure | None:
    evaluation = evaluation or study.evaluation
    found = evaluation.verdict_in_use
    if found is None:
        return None
    story = f"Both were scored on the same {words.cases(study.cases.size)}."
    if found.against in evaluation.ruled_out:
        story += " The one in use breaks the limit, and so is no choice, whatever it costs."
    body: list[Block] = [Text(story), _bills(study, evaluation, found)]
    cost = f"Against the one in use, {study.names.who(found.predictor)} {words.money.saved(found.saving)}."
    return Figure("against", against_finding(study, found), body, cost, found.outcome)


def finding(study: Scored, found: Verdict) -> str:
    who, rival = sentence(study.names.who(found.predictor)), study.names.who(found.unbeaten or found.against)
    if found.outcome == "better":
        within = " and keeps the limit" if study.settings.limit else ""
        return f"{who} is cheaper than every rule that needs no model{within}"
    if found.outcome == "worse":
        return f"{who} costs more than {rival}"
    if found.unbeaten:
        return f"{who} has not clearly beaten {rival}"
    if found.saving.number > 0:
        return f"{who} looks cheaper than {rival}, but that could be luck"
    return f"{who} did not beat {rival}"


def against_finding(study: Scored, found: Verdict) -> str:
    how = {"better": "is cheaper than", "worse": "is dearer than", "unclear": "is not clearly cheaper or dearer than"}
    new, old = study.names.who(found.predictor), study.names.who(found.against)
    return f"{sentence(new)} {how[found.outcome]} {old}, the one in use"


def _story(study: Scored, words: Words, evaluation: Evaluation) -> str:
    found = evaluation.verdict
    own, rival = (words.money(evaluation.bill(name)) for name in (found.predictor, found.against))
    story = f"{scope(study)}, it cost {own}; {study.names.who(found.against)} cost {rival}"
    if found.against == "always_yes" and found.saving.number <= 0 and study.cases.size > 1:
        story += f", but raised the alarm {number(study.cases.size)} times in {number(study.cases.size)}"
    elif study.cases.is_yes_no and not evaluation.best.matrix.alarms and evaluation.best.matrix.yeses:
        story += f". {words.it} never said {words.yes}, and so found none of the {number(evaluation.best.matrix.yeses)}"
    return story + "."


def _doubts(study: Scored, words: Words, evaluation: Evaluation, found: Verdict) -> list[str]:
    doubts = []
    if AMOUNT_ALONE in evaluation.controls:
        bill = words.money(evaluation.bill(AMOUNT_ALONE))
        doubts.append(f"Going by the amount alone, as if every {words.row} had the same chance, cost {bill}.")
    if AT_RANDOM in evaluation.controls:
        doubts.append(f"{sentence(study.names.who(AT_RANDOM))} cost {words.money(evaluation.bill(AT_RANDOM))}.")
    if found.outcome == "unclear" and found.saving.above_zero and not found.unbeaten:
        doubts.append(
            f"It was picked as the cheapest on these same {words.rows}, and its lead is too small to allow for that."
        )
    if evaluation.picked_in_rounds:
        bill = words.money(evaluation.bill(PICKED_IN_ROUNDS))
        doubts.append(f"Picking among the predictors in the same way, without the scored {words.rows}, cost {bill}.")
    if found.saving.low is None:
        doubts.append(f"It cannot be called either way: {words.why(found.saving)}.")
    learns = study.evaluator.policies[evaluation.chosen].picks
    if study.folds.test is None and (learns or len(evaluation.predictors) > 1):
        what = "threshold" if learns else "predictor"
        doubts.append(f"These {words.rows} also chose the {what}, so the numbers flatter it.")
    elif study.folds.test is None:
        doubts.append("With no test period held back, the numbers may flatter it.")
    is_stated = study.dataset.scales[evaluation.chosen] == "probability" and not study.dataset.models
    if is_stated and (fault := miscalibration(study, words, evaluation.chosen)):
        doubts.append(f"Its probabilities are not calibrated: {fault}.")
    return doubts


def _bills(study: Scored, evaluation: Evaluation, found: Verdict) -> Table:
    bills = {name: evaluation.bill(name) for name in (found.predictor, found.against)}
    return Table(["Rule", "Bill"], bill_bars(study, bills), "duel")


def _cost(study: Scored, words: Words, evaluation: Evaluation) -> str:
    found = evaluation.verdict
    what = (
        "the cheaper of the two constant answers"
        if evaluation.shown_controls
        else "the cheapest rule that needs no model"
    )
    what = "the cheapest constant answer that keeps the limit" if study.settings.limit else what
    return (
        f"The bill is {words.money.ranged(evaluation.cost(found.predictor))}. "
        f"Against {study.names.who(found.against)}, {what}, it {words.money.saved(found.saving)}."
    )
