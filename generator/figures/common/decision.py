"""The advice: what to do, how sure that is, and what being wrong is expected to cost."""

from generator.evaluation.evaluator import Evaluation
from generator.figures.common.scope import scope
from generator.figures.figure import Block, Figure, Text
from generator.pipeline.study import Scored
from generator.wording.advice import course, odds
from generator.wording.formats import joined, named, sentence
from generator.wording.words import Words


def decision(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure:
    evaluation = evaluation or study.evaluation
    found, rule = evaluation.decision, evaluation[evaluation.decision.use].rule
    body: list[Block] = []
    if found.use in evaluation.predictors and rule.kind != "answers":
        body.append(Text(f"{sentence(study.names.rule(rule, found.use, evaluation.costs))}.", "advice"))
    body += [how_sure(evaluation), Text(_evidence(study, words, evaluation)), *_cautions(study, evaluation)]
    cost = risk(words, evaluation)
    if not evaluation.is_settled:
        more = "are worth having: they could save up to that much" if found.wants_more_rows else "would save little"
        cost += f" More {words.rows} {more}."
    return Figure("decision", headline(study, evaluation), body, cost)


def card(study: Scored, words: Words) -> Figure:
    evaluation = study.evaluation
    body = [how_sure(evaluation), Text(_evidence(study, words, evaluation)), *_cautions(study, evaluation)]
    return Figure("card", headline(study, evaluation), body, risk(words, evaluation))


def headline(study: Scored, evaluation: Evaluation) -> str:
    opening = "Settled" if evaluation.is_settled and not study.dataset.leaks else "Best bet"
    return f"{opening}: {course(study.names, evaluation, evaluation.decision.use)}"


def how_sure(evaluation: Evaluation) -> Text:
    chance = evaluation.decision.chance
    return Text(f"{sentence(odds(chance))} that this is the cheapest course.", "sure", meter=chance)


def risk(words: Words, evaluation: Evaluation) -> str:
    regret, cases = evaluation.decision.regret, words.cases(evaluation.cases.size)
    is_slight = regret <= 0.005 * evaluation.bill(evaluation.decision.use) or regret < 0.005
    amount = "next to nothing" if is_slight else f"about {words.money.rough(regret)}"
    return f"The risk that this advice is wrong adds {amount} to the bill for the next {cases}."


def _evidence(study: Scored, words: Words, evaluation: Evaluation) -> str:
    """The bill of the course to take, and of the one that the reader is most likely to weigh against it."""
    use, who = evaluation.decision.use, study.names.who
    other = (evaluation.in_use or evaluation.verdict.against) if use == evaluation.chosen else evaluation.chosen
    own, others = (words.money(evaluation.bill(name)) for name in (use, other))
    return f"{scope(study)}, {who(use)} cost {own} and {who(other)} cost {others}."


def _cautions(study: Scored, evaluation: Evaluation) -> list[Text]:
    found, words, who, cautions = evaluation.decision, study.words, study.names.who, []
    cheapest = min([found.use, *evaluation.predictors, *evaluation.baselines], key=evaluation.bill)
    if found.is_near_tie:
        stake = words.money.rough(found.at_stake)
        cautions.append(f"It is a near tie with {who(found.runner_up)}. Either will do; at most {stake} is at stake.")
    elif evaluation.bill(cheapest) < evaluation.bill(found.use):
        hidden = f"these {words.rows} are too few to rule out mistakes that would make it dearer"
        cautions.append(f"{sentence(who(cheapest))} cost less here, but {hidden}.")
    for name in evaluation.shown_controls:
        if evaluation.bill(name) <= evaluation.bill(found.use):
            cautions.append(f"{sentence(who(name))}, with no model, cost {words.money(evaluation.bill(name))}.")
    if study.dataset.leaks and found.use in evaluation.predictors:
        leaks = joined([named(leak) for leak in study.dataset.leaks])
        cautions.append(f"This holds only if {leaks} will be known when the prediction is made.")
    return [Text(caution) for caution in cautions]
