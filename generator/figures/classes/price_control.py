"""The advice at the reader's own prices for the dearest confusions."""

import numpy as np

from generator.figures.common.decision import decision, how_sure
from generator.figures.common.scope import scope
from generator.figures.figure import Control, Figure, PriceField, Stop, Text, TypedPrices
from generator.pipeline.study import Scored
from generator.wording.advice import course
from generator.wording.formats import named, shortened
from generator.wording.words import Words

_FIELDS = 3


def price_control(study: Scored, words: Words) -> Control:
    """Answers do not change with the prices, so each bill moves by its count of a confusion times the change."""
    evaluation, classes, dearest = study.evaluation, study.dataset.classes, study.by_class.confusions[:_FIELDS]
    fields = []
    for each in dearest:
        actual, said = (named(shortened(classes[code], 24)) for code in (each.actual, each.said))
        fields.append(
            PriceField(
                f"price-{each.actual}-{each.said}", f"{actual} taken for {said} costs", each.price, *words.money.around
            )
        )
    options = {
        name: [evaluation.bill(name), *(answers.counts[each.actual, each.said] for each in dearest)]
        for name, answers in (evaluation.baselines | evaluation.predictors | evaluation.controls).items()
    }
    sizes = evaluation.best.counts.sum(axis=1)
    for code in {each.said for each in dearest} - {evaluation["always"].rule.answer}:
        counts = (sizes[each.actual] if each.said == code else 0 for each in dearest)
        options[f"always {code}"] = [np.dot(sizes, study.costs.matrix[:, code]), *counts]
    views = [[_view(study, name)] for name in options]
    table = {"options": [list(map(float, option)) for option in options.values()]} | words.money.for_the_script
    stop = Stop("", "", [decision(study, words)])
    return Control("prices", "", [stop], 0, TypedPrices(fields, views, table) if fields else None)


def _view(study: Scored, name: str) -> Figure:
    evaluation = study.evaluation
    evidence = Text(f"{scope(study)}, {study.names.who(name)} cost ⟦$use⟧ and the next cheapest course ⟦$other⟧.")
    body = [
        evidence,
        Text("How sure that is was worked out at the author’s prices only, where it is another course.", "note"),
    ]
    if name == evaluation.decision.use:
        body = [how_sure(evaluation), evidence, Text("That chance was worked out at the author’s prices.", "note")]
    if evaluation.best.rule.kind == "cheapest":
        body.append(Text("The answers are still those that are cheapest at the author’s prices.", "note"))
    cost = "At your prices, taking the next cheapest course would have cost ⟦$gap⟧ more."
    return Figure("decision", f"Best bet: {course(study.names, evaluation, name)}", body, cost)
