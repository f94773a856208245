"""A series' history, its link from one period to the next, and other definitions of yes."""

from typing import NamedTuple

import numpy as np

from generator.evaluation.analyses.series import Entity, is_wild
from generator.figures.cells import metric_cell
from generator.figures.chart import Axis, Chart, Dot, Line, axis, labelled_axis
from generator.figures.common.slices import slice_figure
from generator.figures.facts import definition
from generator.figures.figure import Block, Cell, Figure, Folded, Grid, Missing, Row, Table, Text
from generator.figures.series.entity_links import linked
from generator.pipeline.series import SeriesStudy
from generator.wording.formats import counted, exact, joined, number, percent, sentence
from generator.wording.words import Words

_MOST_CHARTS, _MOST_DOTS = 10, 240
# By the cell of the matrix: a tone and a word. A correct no gets no mark.
MARKS = {1: ("false-yes", "false alarm"), 2: ("miss", "missed"), 3: ("right", "caught")}


class Marked(NamedTuple):
    """A hit or a miss, at the place in the panel of the period that was forecast."""

    place: int
    period: str
    value: float
    cell: int


def by_entity(study: SeriesStudy, words: Words) -> Figure | Missing | None:
    has_several = len(study.dataset.questions.panel.names) > 1
    return slice_figure(study, words, "entities", words.entity, study.by_entity) if has_several else None


def history(study: SeriesStudy, words: Words) -> Figure:
    panel, every = study.dataset.questions.panel, study.entities
    ordered = sorted(every, key=lambda each: each.name not in study.dataset.focus)
    drawn = ordered if len(every) <= _MOST_CHARTS else ordered[:6]

    def worst_miss(entity: Entity) -> str:
        if (trend := entity.trend) is None:
            return "too few values"
        line, value = number(round(trend.at(trend.worst), 1)), number(round(trend.worst_value, 1))
        return f"{line} for {panel.calendar.label(panel.first + trend.worst)}, which came in at {value}"

    panels: list[list[Block]] = [
        [
            Text(f"{each.name}: a bill of {words.money(each.bill)}", "strong"),
            history_chart(study, each, height=110, with_key=each is drawn[0], with_trend=True),
        ]
        for each in drawn
    ]
    level = exact(study.dataset.level.value)
    text = f"Marks stand at the {words.period} that was forecast. The flat dashed line marks {level}."
    whole = f" of the {words.money(study.evaluation.bill())}" if len(drawn) < len(every) else ""
    cost = f"The forecasts marked here cost {words.money(sum(each.bill for each in drawn))}{whole}."
    furthest = max(drawn, key=lambda each: each.trend.error if each.trend else -1)
    if furthest.trend:
        text += (
            f" The other is a straight trend, fitted to at most 20 years and carried on over later {words.period}s."
            " Where a few values dwarf the others, it is straight on the compressed scale, and stays within them."
        )
        cost += f" The trend’s worst miss on unseen {words.period}s was {furthest.name}, "
        cost += f"where it gave {worst_miss(furthest)}."
    if whole:
        text += f" These are {'those in focus and ' if study.dataset.focus else ''}the dearest of {len(every)}."
    rows = [
        [linked(study, e.name), number(e.matrix.fn), number(e.matrix.fp), words.money(e.bill), worst_miss(e)]
        for e in every
    ]
    table = Table([sentence(words.entity), "Missed", "False alarms", "Bill", "The trend’s worst miss"], rows)
    title = "The history, with every hit and miss"
    if len(every) > 1 and every[0].bill > every[1].bill:
        title = f"{every[0].name} had the dearest record"
    folded = Folded(f"All {len(every)}" if whole else "The numbers", [table])
    return Figure("history", title, [Text(text), Grid(panels), folded], cost)


def marked(study: SeriesStudy, entity: Entity) -> list[Marked]:
    questions, panel = study.dataset.questions, study.dataset.questions.panel
    own = (study.entity_codes == panel.names.index(entity.name)) & (study.losses.cells > 0)
    places = questions.period[study.cases.origin[own]] + questions.horizon - panel.first
    facts = zip(
        places.tolist(),
        questions.later[study.cases.origin[own]].tolist(),
        study.losses.cells[own].tolist(),
        strict=True,
    )
    return [Marked(place, panel.labels[place], value, cell) for place, value, cell in facts]


def history_chart(
    study: SeriesStudy, entity: Entity, height: int, with_key: bool = True, with_trend: bool = False
) -> Chart:
    level, panel = study.dataset.level.value, study.dataset.questions.panel
    values = panel.values[panel.names.index(entity.name)]
    known = np.flatnonzero(~np.isnan(values))
    first, labels = int(known[0]), panel.labels[known[0] : known[-1] + 1]
    lines = [Line([(-0.5, level), (len(labels) - 0.5, level)], "ink", dashed=True)]
    if with_trend and (trend := entity.trend):
        along = np.linspace(trend.first, trend.last, min(trend.last - trend.first + 1, 40))
        lines.append(Line([(place - first, trend.at(place)) for place in along], "quiet", dashed=True))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        lines.append(Line(list(zip((run - first).tolist(), values[run].tolist(), strict=True)), "bill"))
    dots = []
    for place, period, value, cell in marked(study, entity):
        tone, word = MARKS[cell]
        dots.append(
            Dot(place - first, value, tone, f"{period}: {number(value)}, {word}", small=len(labels) > height * 0.4)
        )
    key = [(f"{tone} mark", word) for tone, word in MARKS.values()] if with_key else []
    x, y = labelled_axis("", labels), value_axis("", [*values[known].tolist(), level])
    return Chart(f"History of {entity.name}", x, y, lines, dots, key=key, height=height)


def value_axis(title: str, values: list[float]) -> Axis:
    if not is_wild(np.array(values)):
        return axis(title, values)
    return axis(f"{title} (compressed scale)" if title else "Compressed scale", values)._replace(scale="symlog")


def period_link(study: SeriesStudy, words: Words) -> Figure | Missing:
    questions, level, (strength, counts, entities) = study.dataset.questions, study.dataset.level, study.link
    if strength.value is None:
        return Missing(f"The link from one {words.period} to the next is left out: {words.why(strength)}.")
    ahead = f"a {words.period} later" if questions.horizon == 1 else f"{counted(questions.horizon, words.period)} later"
    picked = np.flatnonzero(questions.answered)[np.sort(np.random.default_rng(0).permutation(counts.size)[:_MOST_DOTS])]
    now, later, edge = questions.value[picked], questions.later[picked], level.value
    y = value_axis(f"The value {ahead}", [*now, *later, edge])
    x = y._replace(title=f"The value this {words.period}")
    tones = np.array(["right", "false-yes", "miss", "right"])[level.is_met(later) * 2 + level.is_met(now)]
    dots = [Dot(*mark, small=True) for mark in zip(now, later, tones.tolist(), strict=True)]
    lines = [
        Line(ends, "ink", dashed=True) for ends in ([(x.low, edge), (x.high, edge)], [(edge, y.low), (edge, y.high)])
    ]
    key = [("miss mark", f"became {words.yes}"), ("false-yes mark", f"became {words.no}"), ("right mark", "stayed")]
    tn, fp, fn, tp = map(number, counts)
    rows = [[sentence(words.no), tn, fn], [sentence(words.yes), fp, tp]]
    sample = f", in a random sample of {len(picked)}" if len(picked) < counts.size else ""
    body: list[Block] = [
        Text(f"Each mark is one pair{sample}. The dashed lines are the level of {exact(edge)}."),
        Chart("This period's value against the later one", x, y, lines, dots, key=key, height=220),
        Folded("The numbers", [Table([f"This {words.period}", f"Later {words.no}", f"Later {words.yes}"], rows)]),
    ]
    if any(model.features == ["value"] for model in study.dataset.forecaster.models.values()):
        limit = f"From this {words.period}’s value alone, a {words.entity} on its way into a crisis looks the same"
        body.append(Text(f"{limit} as one on its way out.", "note"))
    how = next(word for least, word in ((0.7, "strong"), (0.4, "fair"), (0, "weak")) if abs(strength.value) >= least)
    shown = metric_cell(strength, False, 0)
    rests = counted(counts.size, "pair") + (f" from {counted(entities, words.entity)}" if entities > 1 else "")
    cost = (
        f"The rank correlation is {shown.text} ({shown.note}), on {rests}. "
        f"Trusting the link, by {study.names.who('same_as_last')}, "
        f"cost {words.money.ranged(study.evaluation.cost('same_as_last'))} in {words.dates(study.cases)}."
    )
    return Figure("link", f"This {words.period} is a {how} guide to the value {ahead}", body, cost)


def definitions(study: SeriesStudy, words: Words) -> Figure | Missing:
    if len(tried := study.definitions) < 2:
        return Missing(f"Setting also_try to other levels would show how much depends on where {words.yes} begins.")
    rows: list[Row] = []
    for level, share, (tn, fp, fn, tp), bill, baseline_bill, verdict in tried:
        pairs = f"{percent(share)} of all {number(study.link.matrix.size)} pairs"
        counts = (
            f"{number(tp)} caught, {number(fn)} missed",
            f"{words.false_alarms(fp)}, {number(tn)} rightly {words.no}",
        )
        bills = (
            Cell(words.money(bill), verdict.predictor),
            Cell(words.money(baseline_bill), study.names.who(verdict.against)),
        )
        rows.append(
            [Cell(sentence(definition(study.dataset.config, level)), pairs), Cell(*counts), *bills, verdict.outcome]
        )
    is_the_same = len({each.verdict.outcome for each in tried}) == 1
    title = f"The verdict {'is the same' if is_the_same else 'changes'} under other definitions of {words.yes}"
    headers = [f"{sentence(words.yes)} means", f"In {words.dates(study.cases)}", "Bill", "Cheapest baseline", "Verdict"]
    table = Table(headers, rows, "wordy", [[each.level for each in tried].index(study.dataset.level.value)])
    cost = joined([f"{words.money(each.bill)} at a level of {exact(each.level)}" for each in tried])
    text = Text("For each level the models were trained, chosen and scored afresh.")
    return Figure("definitions", title, [text, table], f"The bill is {cost}.")
