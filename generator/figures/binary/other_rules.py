"""Whether the limit held and what it costs, and what retuning the predictor in use would save."""

from generator.evaluation.uncertainty.estimate import Estimate
from generator.figures.figure import Figure, Text
from generator.pipeline.log import LogStudy
from generator.pipeline.study import Scored
from generator.wording.formats import joined, sentence
from generator.wording.limits import limit_value, limit_wanted
from generator.wording.words import Words


def limit(study: Scored, words: Words) -> Figure | None:
    if (found := study.limit_kept) is None:
        return None
    evaluation, who = study.evaluation, study.names.who
    name, size = evaluation.shown, study.cases.size
    outcome = "held" if found.held else "was broken"
    if not found.held and not found.is_clearly_broken:
        outcome = "was missed, by no more than chance allows"

    def reached(estimate: Estimate) -> str:
        return limit_value(found.name, estimate, words, size)

    text = f"{sentence(who(name))} {reached(found.reached)}."
    if out := [who(each) for each in evaluation.everyone if each in evaluation.ruled_out and each != name]:
        text += f" {sentence(joined(out))} would break the limit, and so {'are' if out[1:] else 'is'} no rival."
    cost = f"The limit costs nothing here: without it, its bill would be the same {words.money(evaluation.bill(name))}."
    is_fixed = not found.costs and evaluation[name].rule.method in ("fixed", "answers")
    if name in evaluation.ruled_out or is_fixed:
        cost = f"Its rule is fixed, so the limit could not move it. Its bill is {words.money(evaluation.bill(name))}."
    elif found.costs:
        change = f"adds {words.money.ranged(found.extra_bill)} to" if found.costs > 0 else ""
        change = change or f"happened to take {words.money.ranged(found.extra_bill.negated())} off"
        cost = f"The limit {change} the bill. Without it, the rule {reached(Estimate(found.unlimited.value))}."
    title = f"The limit {outcome}: {limit_wanted(found.name, found.wanted, words)}"
    return Figure("limit", title, [Text(text)], cost, stands_out=True)


def retuning(study: LogStudy, words: Words) -> Figure | None:
    if (found := study.retuning) is None:
        return None
    evaluation, names = study.evaluation, study.names
    assert evaluation.in_use
    old = names.who(evaluation.in_use, with_threshold=False)
    title = f"Retuning {old} would not clearly save anything"
    if found.saving.above_zero:
        title = f"Retuning {old} alone would save {words.money(found.saving.number)}"
    is_all = found.cases == study.cases.size
    text = (
        f"Retuned, it would {names.rule(found.rule, evaluation.in_use, study.costs)}. "
        f"On {'the same ' if is_all else ''}{words.cases(found.cases)}{'' if is_all else ' held back'}, "
        f"that cost {words.money(found.bill)} in place of {words.money(found.bill_as_it_runs)}."
    )
    cost = f"Retuning {words.money.saved(found.saving)}."
    if is_all:
        switching = evaluation.saving(study.chosen, evaluation.in_use)
        cost += f" Switching to {names.who(study.chosen)} {words.money.saved(switching)}."
    return Figure("retuning", title, [Text(text)], cost, stands_out=found.saving.above_zero)
