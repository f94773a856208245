"""The numbers that an author's Markdown can quote by name. Each carries its cost."""

from generator.evaluation.uncertainty.estimate import Estimate
from generator.figures.binary.matrix import two_bills
from generator.figures.binary.metrics import WORDING, blind_spot
from generator.figures.cells import metric_cell
from generator.pipeline.study import Scored
from generator.wording.advice import course
from generator.wording.formats import lowered, number, percent
from generator.wording.words import Words


def quotes(study: Scored, words: Words) -> dict[str, tuple[str, str]]:
    """By name: the number and its cost."""
    evaluation, size = study.evaluation, study.cases.size
    found, cost = evaluation.verdict, evaluation.cost(evaluation.chosen)
    bill, rival = f"bill {words.money(cost.number)}", study.names.who(found.against)
    advice = evaluation.decision
    regret = f"being wrong is expected to add {words.money.rough(advice.regret)}"
    pairs = {
        "bill": (words.money(cost.number), _range(words, cost)),
        "saving": (words.money(found.saving.number), f"against {rival}; {_range(words, found.saving)}"),
        "baseline_bill": (words.money(evaluation.bill(found.against)), f"for {rival}"),
        "verdict": (found.outcome, f"{bill} against {words.money(evaluation.bill(found.against))}"),
        "advice": (course(study.names, evaluation, advice.use), regret),
        "chance": (percent(min(advice.chance, 0.99)), regret),
        "regret": (words.money.rough(advice.regret), bill),
        "predictor": (found.predictor, bill),
        "rows": (number(size), bill),
    }
    for key, value in study.metrics(evaluation.chosen).items():
        is_share = WORDING[key].is_share if key in WORDING else False
        sees = blind_spot(study, words, key) if study.cases.is_yes_no else bill
        pairs[key] = (
            metric_cell(value, is_share, size).text,
            lowered(sees).replace(" (", " at ").replace(")", ""),
        )
    if study.cases.is_yes_no:
        counts, rule = study.evaluation.best.matrix, study.evaluation.best.rule
        alarms, misses = two_bills(study.evaluation)
        threshold = "" if rule.cutoff is None else study.names.threshold(rule.cutoff, study.chosen)
        pairs |= {
            "misses": (number(counts.fn), f"costing {words.money(misses)}"),
            "false_alarms": (number(counts.fp), f"costing {words.money(alarms)}"),
            "caught": (number(counts.tp), f"the misses cost {words.money(misses)}"),
            "yeses": (number(counts.yeses), f"missing all would cost {words.money(evaluation.bill('always_no'))}"),
            "threshold": (threshold or ("none" if rule.kind == "answers" else "per row"), bill),
        }
    return pairs


def _range(words: Words, estimate: Estimate) -> str:
    return "no range" if estimate.low is None else f"range {words.money.span(estimate)}"
