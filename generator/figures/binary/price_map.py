"""The cheapest rule at every price, for people who cannot state their prices exactly."""

from itertools import groupby

from generator.evaluation.analyses.prices import AtPrice
from generator.figures.figure import Bar, Cell, Figure, Row, Table, Text
from generator.pipeline.study import Scored
from generator.wording.advice import course
from generator.wording.formats import percent, sentence
from generator.wording.words import Words

# A change of advice that saves a smaller share of the bill is no finding.
_WORTH_SAYING = 0.01


def flip(study: Scored, words: Words) -> Figure | None:
    """Only where the advice changes within half or double the stated price."""
    found, use = study.price_map, study.evaluation.decision.use
    assert found
    others = {"half": (0.5, found.use_at_half), "twice": (2, found.use_at_double)}
    changes, body, costs = [], [], []
    for how, (factor, name) in others.items():
        there = study.evaluator.at(study.costs.with_miss(study.costs.miss * factor))
        # A change that no bill bears out rests on mistakes that have not happened, and is no finding.
        if there.bill(name) >= there.bill(use) - _WORTH_SAYING * abs(there.bill(use)):
            continue
        changes.append(how)
        price = study.names.price("miss", there.costs) + study.names.beyond("miss")
        bills = [words.money(there.bill(each)) for each in (name, use)]
        body.append(Text(f"If a miss costs {price}, the best bet is to {course(study.names, there, name)}."))
        cheaper, advised = study.names.who(name), study.names.who(use)
        costs.append(f"With a miss at {price}, the bill is {bills[0]} for {cheaper} and {bills[1]} for {advised}.")
    if not changes:
        return None
    title = f"The advice changes if a miss costs {' or '.join(changes)} as much"
    return Figure("price-flip", title, body, " ".join(costs), stands_out=True)


def price_map(study: Scored, words: Words) -> Figure:
    found, evaluation = study.price_map, study.evaluation
    assert found
    runs = [list(stops) for _, stops in groupby(found.stops, lambda stop: stop.cheapest)]
    # A rule that needs no model is the same at every price, so one row does for its whole run.
    parts = [
        part
        for run in runs
        for part in ([[each] for each in run] if run[0].cheapest in evaluation.predictors else [run])
    ]
    rows: list[Row] = [[_prices(study, part), *_advice(study, part[0])] for part in parts]
    own = next(stop for stop in found.stops if stop.costs == study.costs)
    holds = next(run for run in runs if own in run)
    span = (
        "at every price tried"
        if len(runs) == 1
        else f"when a miss costs {_prices(study, holds)}{study.names.beyond('miss')}"
    )
    intro = "Unsure what a miss costs? This is the cheapest rule at each price, "
    intro += f"on the same {words.cases(study.cases.size)}."
    if len(evaluation.challengers) > 1:
        intro += " Of the new predictors, only the one picked at that price takes part."
    if found.crossings and study.costs.false_yes:
        low, high = (words.money(ratio * study.costs.false_yes) for ratio in found.crossings)
        intro += (
            f" {'The' if study.scale == 'answers' else 'With its present threshold, the'} prediction beats "
            f"{study.names.who('always_no')} once a miss costs over {low}, "
            f"and beats {study.names.who('always_yes')} as long as a miss costs under {high}."
        )
    marked = [index for index, part in enumerate(parts) if own in part]
    table = Table(
        [f"A miss costs{study.names.beyond('miss')}", "Cheapest rule", "Saving over no model"], rows, "bars", marked
    )
    half, double = (
        words.money(loss) if loss > 1e-9 else "nothing" for loss in (found.regret_at_half, found.regret_at_double)
    )
    has_threshold = own.cheapest in evaluation.predictors and evaluation[own.cheapest].rule.method not in (
        "answers",
        "fixed",
    )
    who = sentence(study.names.who(own.cheapest))
    cost = (
        f"{who} costs {words.money(evaluation.bill(own.cheapest))} at the stated price, and stays cheapest {span}"
        f"{', if its threshold moves with the price' if has_threshold else ''}. Left as it is, it loses {half} "
        f"if a miss really costs half, and {double} if a miss really costs double."
    )
    return Figure("price-map", f"{who} is cheapest {span}", [Text(intro), table], cost)


def _advice(study: Scored, stop: AtPrice) -> Row:
    label = study.names.label(stop.cheapest)
    if stop.cheapest not in study.evaluation.predictors:
        return [label, "–"]
    note = "" if stop.threshold is None else f"threshold {study.names.threshold(stop.threshold, stop.cheapest)}"
    luck = "" if stop.is_clear else "could be luck"
    return [Cell(label, note), Cell(percent(stop.share_saved), luck, bar=Bar(stop.share_saved))]


def _prices(study: Scored, run: list[AtPrice]) -> str:
    return " to ".join(dict.fromkeys(study.names.price("miss", stop.costs) for stop in (run[0], run[-1])))
