"""The advice: what to do, how sure that is, and what being wrong is expected to cost."""

from generator.evaluation.decision import FEW_CASES
from generator.evaluation.evaluation import Evaluation
from generator.figures.common.scope import scope
from generator.figures.figure import Block, Figure, Text
from generator.pipeline.study import Scored
from generator.wording.advice import course, odds
from generator.wording.formats import joined, named, sentence
from generator.wording.words import Words

_LIKELY, _SURE = 0.8, 0.95


def decision(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure:
    evaluation = evaluation or study.evaluation
    found, rule = evaluation.decision, evaluation[evaluation.decision.use].rule
    body: list[Block] = []
    if found.use in evaluation.predictors and rule.kind not in ("answers", "cheapest"):
        body.append(Text(f"{sentence(study.names.rule(rule, found.use, evaluation.costs))}.", "advice"))
    bills = (words.money(evaluation.bill(name)) for name in compared(evaluation))
    body += [how_sure(evaluation), Text(_evidence(study, evaluation, *bills)), *cautions(study, evaluation)]
    cost = _what_is_at_risk(study, evaluation)
    if not evaluation.is_settled and not study.has_stopped_paying:
        cost += f" More {words.rows} {'are worth having' if found.wants_more_rows else 'would save little'}."
    return Figure("decision", headline(study, evaluation), body, cost)


def decision_with_blanks(study: Scored, evaluation: Evaluation) -> Figure:
    """For prices near this evaluation's."""
    price = study.names.price("miss", evaluation.costs)
    note = Text(f"The chance and the risk are those of the nearest computed price, {price}.", "note")
    body = [
        Text("⟦rule⟧", "advice"),
        how_sure(evaluation),
        Text(_evidence(study, evaluation, "⟦$use⟧", "⟦$other⟧")),
        note,
    ]
    return Figure(
        "decision", headline(study, evaluation, may_be_settled=False), body, _what_is_at_risk(study, evaluation)
    )


def compared(evaluation: Evaluation) -> tuple[str, str]:
    """The course to take, and the one that the reader is most likely to weigh against it."""
    use = evaluation.decision.use
    return use, (evaluation.in_use or evaluation.verdict.against) if use == evaluation.chosen else evaluation.chosen


def headline(study: Scored, evaluation: Evaluation, may_be_settled: bool = True) -> str:
    # That a model pays can be settled while it is a toss-up which one to take.
    is_settled = may_be_settled and evaluation.is_settled and evaluation.decision.chance >= _LIKELY
    opening = "Settled" if is_settled and not study.dataset.leaks else "Best bet"
    if study.has_stopped_paying:
        opening = "Over the whole period"
    return f"{opening}: {course(study.names, evaluation, evaluation.decision.use)}"


def how_sure(evaluation: Evaluation) -> Text:
    chance, courses = evaluation.decision.chance, len(evaluation.allowances)
    # Under even odds, a reader wonders why it is the best bet at all.
    among = f"cheapest of {courses} courses" if chance < 0.55 and courses > 2 else "cheapest course"
    return Text(f"{sentence(odds(chance))} that this is the {among}.", "sure", meter=chance)


def risk(words: Words, evaluation: Evaluation) -> str:
    regret, size = evaluation.decision.regret, evaluation.cases.size
    span = f"on {words.cases(1)}" if size == 1 else f"over the next {words.cases(size)}"
    if regret <= 0.005 * evaluation.bill(evaluation.decision.use) or regret < 0.005:
        return f"The risk of this advice being wrong costs next to nothing {span}."
    amount = words.money.rough(regret)
    return f"This advice could be wrong. On average, that risk costs about {amount} {span}."


def _what_is_at_risk(study: Scored, evaluation: Evaluation) -> str:
    if not study.has_stopped_paying:
        return risk(study.words, evaluation)
    bill = study.words.money(study.evaluation.bill(study.evaluation.shown))
    return f"The bill of {bill} at the author’s prices takes in the bad stretch. Act on it only once that is mended."


def _evidence(study: Scored, evaluation: Evaluation, own_bill: str, other_bill: str) -> str:
    use, other = (
        f"{study.names.who(name)} {'cost' if name in evaluation.predictors else 'would have cost'}"
        for name in compared(evaluation)
    )
    # Where right answers have a price too, these bills are not all that was spent.
    beyond = "" if study.perfect_bill is None else " in mistakes"
    return f"{scope(study)}, {use} {own_bill}{beyond}. {sentence(other)} {other_bill}."


def cautions(study: Scored, evaluation: Evaluation) -> list[Text]:
    found, words, who, lines = evaluation.decision, study.words, study.names.who, []
    cheapest = min([found.use, *evaluation.allowances], key=evaluation.bill)
    if found.is_near_tie and found.at_stake:
        stake = words.money.rough(found.at_stake)
        tie = f"It is a near tie with {who(found.runner_up)}."
        lines.append(f"{tie} On this evidence either will do; at most {stake} is at stake.")
    elif evaluation.is_settled and found.chance < _SURE and {found.use, found.runner_up} <= set(evaluation.predictors):
        lines.append(f"It clearly pays. What is still open is whether {who(found.runner_up)} is even cheaper.")
    elif evaluation.bill(cheapest) < evaluation.bill(found.use):
        hidden = f"these {words.rows} are too few to rule out mistakes that would make it dearer"
        lines.append(f"{sentence(who(cheapest))} cost less here, but {hidden}.")
    elif evaluation.cases.size < FEW_CASES and not evaluation.is_settled:
        lines.append(f"With only {words.cases(evaluation.cases.size)}, there are too few to be sure.")
    passed_over = min(evaluation.challengers, key=evaluation.bill) if evaluation.advises_chosen_only else found.use
    if passed_over not in evaluation.allowances and evaluation.bill(passed_over) < evaluation.bill(found.use):
        lines.append(
            f"{sentence(who(passed_over))} cost less, but picking it now would be hindsight: it is not weighed."
        )
    if (other := compared(evaluation)[1]) in evaluation.ruled_out:
        lines.append(f"{sentence(who(other))} breaks the limit.")
    if (in_use := evaluation.in_use) and study.is_retuned(in_use):
        lines.append(f"Its real threshold was not given, so {who(in_use)} is scored at the best one found for it.")
    for name in evaluation.allowed(evaluation.shown_controls):
        if evaluation.bill(name) <= evaluation.bill(found.use):
            lines.append(f"{sentence(who(name))}, with no model, cost {words.money(evaluation.bill(name))}.")
    return [*map(Text, lines), *leak_caution(study, evaluation)]


def leak_caution(study: Scored, evaluation: Evaluation) -> list[Text]:
    if not study.dataset.leaks or evaluation.decision.use not in evaluation.predictors:
        return []
    leaks = joined([named(leak) for leak in study.dataset.leaks])
    return [Text(f"This holds only if {leaks} will be known when the prediction is made.")]
