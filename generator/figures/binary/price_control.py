"""The advice and the matrix at the reader's own price of a miss."""

from itertools import groupby, pairwise

import numpy as np

from generator.evaluation.analyses.any_price import AnyPrice, any_price
from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import Evaluation
from generator.figures.binary.matrix import matrix, matrix_with_blanks
from generator.figures.common.decision import compared, decision, decision_with_blanks
from generator.figures.figure import Control, PriceField, Stop, TypedPrices
from generator.pipeline.study import Scored
from generator.wording.formats import exact, named, sentence
from generator.wording.words import Words

# Where the advice changes more often than this, it flickers around a tie, and the stops describe it well enough.
_MOST_CHANGES = 4


def price_control(study: Scored, words: Words) -> Control:
    assert study.price_map
    tried = [study.evaluator.at(stop.costs) for stop in study.price_map.stops]
    stops = [
        Stop(
            _label(study, each.costs),
            f"{each.costs.miss:.12g}",
            [make(study, words, each) for make in (decision, matrix)],
        )
        for each in tried
    ]
    start = [each.costs for each in tried].index(study.costs)
    return Control(
        "miss", "A miss costs", stops, start, _typed(study, [each for each in tried if each.costs.false_yes])
    )


def _label(study: Scored, costs: Costs) -> str:
    if costs.false_yes == study.costs.false_yes:
        return study.names.price("miss", costs) + study.names.beyond("miss")
    return f"{study.names.price('miss', costs)}, and a false alarm {study.names.price('false_yes', costs)}"


def _typed(study: Scored, stops: list[Evaluation]) -> TypedPrices | None:
    """The page's script finds the reader's price among the rows, and fills the blanks of that row's view."""
    if not study.costs.false_yes:
        return None
    grid = any_price(study.evaluator, stops, study.costs)
    changes = [pair for pair in pairwise(grid) if pair[0].use != pair[1].use]
    beside_changes = [study.evaluator.at(each.costs) for pair in changes[:_MOST_CHANGES] for each in pair]
    computed = [
        each for each in dict.fromkeys([*stops, *beside_changes]) if set(compared(each)) <= set(grid[0].options)
    ]
    rules: dict[str, int] = {}
    advised = np.array([each.decision.use for each in computed])
    break_evens = np.array([each.costs.break_even for each in computed])

    def row(at: AnyPrice) -> list[float]:
        # The nearest computed price that gives the same advice. No two break-even points are as much as 1 apart.
        view = int(np.argmin((advised != at.use) + np.abs(break_evens - at.costs.break_even)))
        use, other, shown = (at.options[name] for name in (*compared(computed[view]), computed[view].shown))
        rule = rules.setdefault(_rule(study, at, computed[view].decision.use), len(rules))
        bills = [round(part, 9) for each in (shown, use, other) for part in (each.missed_stake, each.false_bill)]
        return [view, rule, *shown.matrix, *bills]

    runs = [(same, [at.costs.miss for at in run]) for same, run in groupby(grid, row)]
    before, after = ("", f"× {amount}") if (amount := study.names.amount("miss")) else study.words.money.around
    field = PriceField("miss", "A miss costs", study.costs.miss, before, f"{after}{study.names.beyond('miss')}".strip())
    views = [[decision_with_blanks(study, each), matrix_with_blanks(study, each)] for each in computed]
    table = {
        "rows": [[run[0], run[-1], *same] for same, run in runs],
        "rules": list(rules),
        "false_yes": study.costs.false_yes,
    }
    return TypedPrices([field], views, table | study.words.money.for_the_script)


def _rule(study: Scored, at: AnyPrice, name: str) -> str:
    rule = at.options[name].rule
    if name not in study.dataset.scales or rule.kind == "answers":
        return ""
    if rule.method == "break-even" and rule.threshold is not None:
        if study.words.is_personal:
            return f"{sentence(study.names.prepare_at(name, 'about ⟦chance⟧%', 'about ⟦opposite⟧%'))}."
        if study.names.is_turned(name):
            return f"Say {study.words.yes} when {named(name)} is at most about ⟦opposite⟧%."
        # As a formula, so that one sentence is exact at every price.
        price = exact(at.costs.false_yes)
        return f"Say {study.words.yes} when the probability is at least {price} ÷ ({price} + ⟦at⟧), about ⟦even⟧."
    return f"{sentence(study.names.rule(rule, name, at.costs))}."
