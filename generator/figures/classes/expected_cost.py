"""What choosing by expected cost saves over naming the likeliest class."""

from generator.datasets.class_chances import CHEAPEST, LIKELIEST
from generator.figures.common.two_bills import bill_bars
from generator.figures.figure import Block, Figure, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, number
from generator.wording.words import Words


def expected_cost(study: Scored, words: Words) -> Figure | None:
    evaluation = study.evaluation
    if not study.dataset.columns.get("probabilities") or CHEAPEST not in evaluation.predictors:
        return None
    saving = evaluation.saving(CHEAPEST, LIKELIEST)
    own, other = (study.cases.size - evaluation[name].counts.trace() for name in (CHEAPEST, LIKELIEST))
    title = f"Weighing the prices saves {words.money(saving.number)} over naming the likeliest class"
    text = f"It makes {counted(own, 'mistake')} where the likeliest class makes {number(other)}, but cheaper ones."
    if saving.number <= 0:
        title = "Weighing the prices saved nothing over naming the likeliest class"
        text = "It pays only where the probabilities are honest and the prices are far apart."
    bills = bill_bars(study, {name: evaluation.bill(name) for name in (CHEAPEST, LIKELIEST)})
    body: list[Block] = [Text(text), Table(["Answer", "Bill"], bills, "duel")]
    cost = f"Against the likeliest class, the answer with the lowest expected cost {words.money.saved(saving)}."
    return Figure("expected-cost", title, body, cost, stands_out=True)
