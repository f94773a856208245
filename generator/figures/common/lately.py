"""The latest stretch on its own. It leads the brief when the predictor has stopped paying there."""

from generator.figures.common.decision import how_sure
from generator.figures.common.two_bills import bill_bars
from generator.figures.figure import Block, Figure, Missing, Table, Text
from generator.pipeline.study import Scored
from generator.wording.advice import course
from generator.wording.formats import counted, sentence
from generator.wording.words import Words, moment


def stopped_paying(study: Scored, words: Words) -> Figure | None:
    return _figure(study, words) if study.has_stopped_paying else None


def lately(study: Scored, words: Words) -> Figure | Missing | None:
    if study.lately is None and (days := getattr(study.dataset.config, "recent", None)):
        return Missing(f"The last {counted(days, 'day')} hold too few scored {words.rows} to be judged on their own.")
    return _figure(study, words) if study.lately and not study.has_stopped_paying else None


def since(study: Scored) -> str:
    assert study.lately
    return f"since {moment(study.lately.start, 'day')}"


def alarm(study: Scored) -> str:
    assert study.lately
    return f"{sentence(study.names.who(study.lately.predictor))} has stopped paying {since(study)}"


def for_now(study: Scored) -> str:
    assert study.lately
    recent = study.lately.recent
    if recent.decision.use == study.lately.predictor:
        return "Find out what changed. Until then it is hardly better than no model."
    use, rule = recent.decision.use, recent[recent.decision.use].rule
    has_new_rule = use in recent.predictors and use != recent.in_use and rule.kind not in ("answers", "cheapest")
    how = f": {study.names.rule(rule, use, study.costs)}" if has_new_rule else ""
    return f"Find out what changed. Until then, {course(study.names, recent, use)}{how}."


def _figure(study: Scored, words: Words) -> Figure:
    assert study.lately
    recent, name, who = study.lately.recent, study.lately.predictor, study.names.who
    against = recent.against_no_skill
    rival, saving = against.against, against.saving
    shown = dict.fromkeys([name, rival, *([recent.decision.use] if study.has_stopped_paying else [])])
    bills = bill_bars(study, {each: recent.bill(each) for each in shown})
    table = Table(["Course", "Bill"], bills, "duel", caption=f"On the {words.cases(recent.cases.size)} {since(study)}:")
    cost = f"Against {who(rival)}, {who(name)} {words.money.saved(saving)} there."
    if study.has_stopped_paying:
        body: list[Block] = [Text(for_now(study), "advice"), how_sure(recent), table]
        earlier = study.before_lately
        then = earlier.against_no_skill
        saved = words.money(then.saving.number) if then.saving.number > 0 else "less than the rounding shows"
        over = "" if then.against == rival else f" against {who(then.against)}, the cheapest rule with no model then"
        cost += f" On the {words.cases(earlier.cases.size)} before, it saved {saved}{over}."
        return Figure("lately", alarm(study), body, cost, "warning")
    how = {"better": "has paid", "worse": "has cost more than no model", "unclear": "has not clearly paid or failed"}
    return Figure("lately", f"{sentence(since(study))}, {who(name)} {how[recent.verdict.outcome]}", [table], cost)
