"""The cheapest rule at every price, for people who cannot state their prices exactly."""

import re
from itertools import groupby

from generator.evaluation.analyses.prices import AtPrice
from generator.evaluation.costs import Costs
from generator.figures.binary.matrix import matrix
from generator.figures.common.decision import decision
from generator.figures.common.verdict import against, verdict
from generator.figures.figure import Bar, Cell, Control, Figure, Row, Stop, Table, Text
from generator.pipeline.study import Scored
from generator.wording.formats import counted, exact, number, percent, sentence
from generator.wording.words import Words


def price_control(study: Scored, words: Words) -> Control:
    assert study.price_map
    stops, tried = [], [stop.costs for stop in study.price_map.stops]
    for costs in tried:
        figures = [make(study, words, study.evaluator.at(costs)) for make in (decision, against, verdict, matrix)]
        stops.append(Stop(_price(study, costs), f"{_position(study, costs):.6g}", [each for each in figures if each]))
    return Control("miss", "A miss costs", stops, tried.index(study.costs))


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
    span = "at every price tried" if len(runs) == 1 else f"when a miss costs {_prices(study, holds)}"
    intro = "Unsure what a miss costs? This is the cheapest rule at each price, "
    intro += f"on the same {words.cases(study.cases.size)}."
    if len(evaluation.predictors) - bool(evaluation.in_use) > 1:
        intro += " Of the new predictors, only the one picked at that price takes part."
    if found.crossings:
        low, high = (exact(float(f"{value:.3g}")) if value < 1000 else number(value) for value in found.crossings)
        intro += (
            f" {'The' if study.scale == 'answers' else 'With its present threshold, the'} prediction beats "
            f"{study.names.who('always_no')} once a miss costs over {low} false alarms, "
            f"and beats {study.names.who('always_yes')} as long as a miss costs under {high}."
        )
    marked = [index for index, part in enumerate(parts) if own in part]
    table = Table(["A miss costs", "Cheapest rule", "Saving over no model"], rows, "bars", marked)
    half, double = (
        words.money(loss) if loss > 1e-9 else "nothing" for loss in (found.regret_at_half, found.regret_at_double)
    )
    has_threshold = own.cheapest in evaluation.predictors and study.scale != "answers"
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
    first, last = _price(study, run[0].costs), _price(study, run[-1].costs)
    return last if len(run) == 1 else f"{re.sub(r'( of a)? false alarms?$', '', first)} to {last}"


def _position(study: Scored, costs: Costs) -> float:
    if study.cases.stake is not None:
        return costs.miss / (study.costs.miss or 1)
    return costs.miss / costs.false_yes if costs.false_yes else float("inf")


def _price(study: Scored, costs: Costs) -> str:
    position = _position(study, costs)
    if study.cases.stake is not None:
        return study.names.price("miss", costs)
    if not costs.false_yes:
        return f"{study.names.price('miss', costs)}, with false alarms free"
    if 0 < position < 1 and abs(1 / position - round(1 / position)) < 1e-6:
        return f"1/{round(1 / position)} of a false alarm"
    return f"{position:.4g} false alarms" if position != 1 and position < 1000 else counted(position, "false alarm")
