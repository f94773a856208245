"""The answer: should the predictions be trusted, what should be done, and what does being wrong cost?"""

import math

from generator.evaluation.evaluator import Evaluation
from generator.evaluation.verdict import Verdict
from generator.figures.binary.calibration import miscalibration
from generator.figures.binary.matrix import lean
from generator.figures.figure import Bar, Block, Cell, Figure, Row, Table, Text
from generator.pipeline.study import Scored, Study
from generator.wording import formats
from generator.wording.formats import counted, number, sentence
from generator.wording.words import Words

# Up to here a log of plain answers is someone's notebook, and its owner first wants to know which way they err.
_NOTEBOOK = 100


def verdict(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure:
    evaluation = evaluation or study.evaluation
    found = evaluation.verdict
    title, story = finding(study, found), [_story(study, words, evaluation)]
    is_notebook = study.cases.size <= _NOTEBOOK and list(study.dataset.scales.values()) == ["answers"]
    if is_notebook and study.cases.is_yes_no:
        title, story = lean(evaluation.best.matrix, words, study.names.who(evaluation.chosen)), [f"{title}.", *story]
    story += _doubts(study, words, evaluation, found)
    body: list[Block] = [
        Text(" ".join(story)),
        _bills(study, words, evaluation, found),
        Text(_advice(study, evaluation), "advice"),
    ]
    return Figure("verdict", title, body, _cost(study, words, evaluation), found.outcome)


def card(study: Scored, words: Words) -> Figure:
    evaluation = study.evaluation
    found, in_use = evaluation.verdict, evaluation.verdict_in_use
    findings = [(found, finding(study, found)), *([(in_use, against_finding(study, in_use))] if in_use else [])]
    # Bad news leads.
    (lead, title), *others = sorted(findings, key=lambda pair: ("worse", "unclear", "better").index(pair[0].outcome))
    body: list[Block] = [_bills(study, words, evaluation, lead), *(Text(f"{text}.") for _, text in others)]
    cost = _cost(study, words, evaluation) + (
        f" Against the one in use it {words.money.saved(in_use.saving)}." if in_use else ""
    )
    return Figure("card", title, body, cost, lead.outcome)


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
    return Figure(figure_id, "There is nothing to score yet", [Text(why)], cost, "empty")


def against(study: Scored, words: Words, evaluation: Evaluation | None = None) -> Figure | None:
    evaluation = evaluation or study.evaluation
    found = evaluation.verdict_in_use
    if found is None:
        return None
    advice = {
        "better": "Switching is expected to pay.",
        "worse": "Keep the one in use.",
        "unclear": "There is no clear case for switching yet.",
    }
    story = [f"Both were scored on the same {words.cases(study.cases.size)}.", advice[found.outcome]]
    body: list[Block] = [
        Text(" ".join(story + _more_needed(study, words, found))),
        _bills(study, words, evaluation, found),
    ]
    cost = f"Against the one in use, {study.names.who(found.predictor)} {words.money.saved(found.saving)}."
    return Figure("against", against_finding(study, found), body, cost, found.outcome)


def finding(study: Scored, found: Verdict) -> str:
    who, rival = sentence(study.names.who(found.predictor)), study.names.who(found.unbeaten or found.against)
    if found.outcome == "better":
        return f"{who} is cheaper than every rule that needs no model"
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
    story = f"{_scope(study, words)} it cost {own}; {study.names.who(found.against)} cost {rival}"
    if found.against == "always_yes" and found.saving.number <= 0 and study.cases.size > 1:
        story += f", but raised the alarm {number(study.cases.size)} times in {number(study.cases.size)}"
    elif study.cases.is_yes_no and not evaluation.best.matrix.alarms and evaluation.best.matrix.yeses:
        story += f". It never said {words.yes}, so it found none of the {number(evaluation.best.matrix.yeses)}"
    return story + "."


def _doubts(study: Scored, words: Words, evaluation: Evaluation, found: Verdict) -> list[str]:
    doubts = []
    if evaluation.shown_controls:
        bill = words.money(evaluation.bill("amount_alone"))
        doubts.append(f"Going by the amount alone, as if every {words.row} had the same chance, cost {bill}.")
    if found.outcome == "unclear" and found.saving.above_zero and not found.unbeaten:
        doubts.append(
            f"It was picked as the cheapest on these same {words.rows}, and its lead is too small to allow for that."
        )
    doubts += _more_needed(study, words, found)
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


def _scope(study: Scored, words: Words) -> str:
    """Which cases the reported numbers come from, as the opening of a sentence."""
    folds, cases = study.folds, study.cases
    if study.dataset.series:
        return f"In {words.dates(cases)}" + (", which it had never seen," if folds.test is not None else "")
    if not folds.is_held_out:
        return f"On {words.cases(cases.size)}"
    kept = "set aside for testing" if cases.is_yes_no else "that had no part in choosing it"
    if folds.train is not None:
        kept = "it had never seen"
    elif study.evaluator.policies[study.chosen].picks:
        kept = "that had no part in choosing the threshold"
    later = "later " if folds.cut_by == "time" else ""
    return f"On {counted(cases.size, later + words.row, later + words.rows)} {kept},"


def _more_needed(study: Scored, words: Words, found: Verdict) -> list[str]:
    if found.outcome != "unclear":
        return []
    if found.saving.low is None:
        return [f"It cannot be called either way: {words.why(found.saving)}."]
    cases = study.cases
    size, one, many = cases.size, words.row, words.rows
    if study.dataset.series and cases.time is not None:
        size, one, many = len(set(cases.time.tolist())), words.period, words.period + "s"
    if found.growth_needed is None:
        return (
            []
            if found.saving.number
            else [f"The two cost the same here, so no number of further {many} is sure to part them."]
        )
    more = max(math.ceil(size * (found.growth_needed - 1)), 1)
    if more > 100 * size:
        return [
            "Beside the swings of chance the gap is small: "
            f"it would take over a hundred times as many {many} to settle it."
        ]
    in_file = ""
    if study.folds.cut_by and not study.dataset.series and not getattr(study.dataset.config, "test_from", None):
        # Only part of what is added to the file will be scored.
        in_file = (
            f" That means about {formats.rough(math.ceil(more * study.dataset.cases.size / size))} more in the file."
        )
    few = f"{formats.spelled(size, one, many)} {'is' if size == 1 else 'are'} too few to be sure"
    return [f"{few}: about {formats.rough(more)} more could settle it, if the gap holds.{in_file}"]


def _advice(study: Scored, evaluation: Evaluation) -> str:
    found, in_use, rule = evaluation.verdict, evaluation.verdict_in_use, evaluation.best.rule
    how = "" if rule.kind == "answers" else study.names.rule(rule, evaluation.chosen, evaluation.costs)
    if found.outcome == "better" and (in_use is None or in_use.outcome == "better"):
        return f"Use it: {how}." if how else "Its answers are worth following."
    advice = {
        "better": "That is no reason to switch: it has not beaten the one in use.",
        "worse": f"At these prices, {study.names.who(found.against)} is the cheaper course.",
        "unclear": "Do not rely on it yet.",
    }[found.outcome]
    return f"{advice} The rule tried: {how}." if how else advice


def _bills(study: Scored, words: Words, evaluation: Evaluation, found: Verdict) -> Table:
    bills = {name: evaluation.bill(name) for name in (found.predictor, found.against)}
    top = max(bills.values()) or 1
    rows: list[Row] = [
        [
            study.names.label(name),
            Cell(words.money(bill), bar=Bar(bill / top, tone="bill" if name == found.predictor else "quiet")),
        ]
        for name, bill in bills.items()
    ]
    return Table(["Rule", "Bill"], rows, "duel")


def _cost(study: Scored, words: Words, evaluation: Evaluation) -> str:
    found = evaluation.verdict
    has_control = evaluation.shown_controls
    what = "the cheaper of the two constant answers" if has_control else "the cheapest rule that needs no model"
    return (
        f"The bill is {words.money.ranged(evaluation.cost(found.predictor))}. "
        f"Against {study.names.who(found.against)}, {what}, it {words.money.saved(found.saving)}."
    )
