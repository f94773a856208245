"""What a page says about its data: the question, the account of rows, the periods and the source."""

from itertools import pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np

from generator.config.data_files import entries
from generator.config.schema import ClassesConfig, SeriesConfig
from generator.figures.common.scope import how_scored
from generator.figures.rows import outcomes_line
from generator.pipeline.study import Scored, Study
from generator.reading.account import Account
from generator.wording.counting import how_counted
from generator.wording.formats import counted, exact, joined, named, number, sentence
from generator.wording.names import RIGHT_ANSWERS
from generator.wording.words import Words, moment

_MOST_PRICES = 20
_PERIODS = {"train": "Training", "validation": "Choosing", "test": "Scoring"}
_METHODS = {
    "answers": "",
    "fixed": " The author fixed the threshold.",
    "break-even": " This is break-even at the prices.",
    "tuned": " This was the cheapest rule on the rows for choosing.",
    "limited": " This is the cheapest threshold that will keep the limit.",
    "averaged": " This is break-even at the average amount, since a row's own is not known beforehand.",
    "corrected": " This is break-even after correcting the probabilities on the rows for choosing.",
}


class Fact(NamedTuple):
    name: str
    lines: list[str]


def question(study: Study, name: str) -> str:
    return (
        study.dataset.config.question or _series_question(study) or sentence(name.replace("_", " ").replace("-", " "))
    )


def definition(config: SeriesConfig, level: float) -> str:
    return f"{exact(level)} or more" if config.below is None else f"below {exact(level)}"


def _series_question(study: Study) -> str | None:
    config, series = study.dataset.config, study.dataset.series
    if isinstance(config, SeriesConfig) and series:
        level = definition(config, (config.at_least or 0) if config.below is None else config.below)
        measure = series.measure if series.measure.islower() else named(series.measure)
        measure = "the value" if measure == "value" else measure
        measure = f"the yearly change in {measure}" if config.yearly_rate else measure
        when = f"next {series.period}" if config.horizon == 1 else f"in {counted(config.horizon, series.period)}"
        return f"Will {measure} be {level} {when}?"
    return None


def extent(study: Study, words: Words) -> str:
    """What the page's counts cover."""
    cases, series, pending = study.dataset.cases, study.dataset.series, study.dataset.account.pending
    if series:
        entities = f"{counted(series.entities, series.entity)}, " if series.entities > 1 else ""
        return f"{entities}{series.first} to {series.last}"
    scored = study.cases if isinstance(study, Scored) else cases
    part = f"{number(scored.size)} of " if scored.size < cases.size else ""
    still_open = f"{number(pending)} still open" if pending else ""
    covered = ", ".join(filter(None, [f"{part}{words.cases(cases.size)} scored", still_open, words.dates(scored)]))
    if unsettled := study.dataset.unsettled:
        since = moment(np.datetime64(unsettled.since), "day")
        covered += f" · {words.rows} from {since} on are left out: the outcomes known so far are lopsided"
    return covered


def stated_prices(study: Study) -> str:
    config, money = study.dataset.config, study.words.money
    is_given = config.cost.model_fields_set - {"unit"}
    if config.kind == "classes":
        base, pairs = f"a mistake costs {money(config.cost.default)}", len(config.cost.pairs)
        if pairs:
            whose = "its" if pairs == 1 else "their"
            return f"{base}, apart from {counted(pairs, 'confusion')} with a price of {whose} own"
        return base if is_given else "no prices were given, so every mistake costs 1"
    if not isinstance(study, Scored):
        return ""
    if not is_given:
        return "no prices were given, so a miss and a false alarm each cost 1"
    sides = {key: config.cost.side(key) for key in RIGHT_ANSWERS}
    miss, false_yes = (study.names.stated(side.wrong, side.wrong_times) for side in sides.values())
    stated = f"a miss costs {miss}, a false alarm {false_yes}"
    for key, side in sides.items():
        if side.has_right_price:
            is_gain = side.is_right_a_gain
            price = study.names.stated(side.right, -side.right_times if is_gain else side.right_times)
            stated += f", {RIGHT_ANSWERS[key]} {'gains ' if is_gain else ''}{price}"
    if beyond := study.names.beyond("miss"):
        stated += f", so a miss costs {study.names.price('miss', study.costs)}{beyond}"
    if steps := " or ".join(map(money, sorted(set(study.evaluator.steps) - {0}))):
        which = "every sum of them" + ("" if study.evaluation.exact else ", but for the bills behind the advice,")
        stated += f" · to keep single amounts private, {which} is rounded to {steps}"
    if (pooled := study.cases.pooled) and any(bins.is_wide.any() for bins in pooled.bins.values()):
        stated += " · scores were counted in bins, so counts at other prices may be approximate"
    return stated


def data_facts(study: Study, words: Words) -> list[Fact]:
    account = study.dataset.account
    facts = [
        Fact("Rows", _rows(account)),
        Fact("Periods", _periods(study, words)),
        Fact("Counted", how_counted(study.dataset)),
        Fact("Assumed", account.assumed),
        Fact("Source", _source(study)),
    ]
    return [fact for fact in facts if fact.lines]


def _rows(account: Account) -> list[str]:
    if account.is_four_counts:
        return ["There are no single rows, only four counts."]
    lines = [
        f"{number(account.read)} read: {number(account.usable)} used, "
        f"{number(account.pending)} pending and {number(account.left_out.total())} left out.",
        *(f"Left out, because they {reason}: {number(count)}." for reason, count in account.left_out.items()),
    ]
    return [*lines, outcomes_line(account.outcomes)] if account.outcomes else lines


def predictor_facts(study: Study, words: Words) -> list[Fact]:
    if not isinstance(study, Scored):
        return []
    dataset, evaluation = study.dataset, study.evaluation
    holds = {"answers": "yes/no answers", "probability": "probabilities", "score": "scores"}
    recorded = {name: "classes" if dataset.classes else holds[scale] for name, scale in dataset.scales.items()}
    kinds = dataset.models or {name: f"{kind}, as recorded in the file" for name, kind in recorded.items()}
    yes = f", one of {len(dataset.classes):,} classes" if dataset.classes else f": {named(words.yes)} or not"
    outcome = (
        "The outcome" if dataset.account.is_four_counts else f"The column {named(str(dataset.columns.get('actual')))}"
    )
    target = _series_question(study) or f"{outcome}{yes}."
    facts = [Fact("Predicts", [target]), Fact("Predictors", [f"{name}: {kind}." for name, kind in kinds.items()])]
    if study.cases.is_yes_no:
        how = study.names.rule(evaluation.best.rule, study.chosen, study.costs)
        facts.append(
            Fact("Rule", [f"For {study.names.who(study.chosen)}: {how}.{_METHODS[evaluation.best.rule.method]}"])
        )
    amounts = [each for each in (dataset.cases.miss_amount, dataset.cases.false_yes_amount) if each is not None]
    if evaluation.best.rule.kind == "per_row" and (blanks := sum(int(np.isnan(each).sum()) for each in amounts)):
        facts.append(Fact("Blank amounts", [f"The rule took the median for {counted(blanks, 'blank amount')}."]))
    if leaks := dataset.leaks:
        facts.append(Fact("Possible leak", [f"{joined([named(leak) for leak in leaks])}: gives the outcome away."]))
    pairs = dataset.config.cost.pairs if isinstance(dataset.config, ClassesConfig) else []
    prices = [
        f"{named(pair.actual)} taken for {named(pair.said)}: {words.money(pair.price)}."
        for pair in pairs[:_MOST_PRICES]
    ]
    more = [f"And {len(pairs) - _MOST_PRICES:,} more."] if len(pairs) > _MOST_PRICES else []
    return [*facts, Fact("Prices", [sentence(stated_prices(study)) + ".", *prices, *more])]


def published_columns(study: Study) -> str:
    """For the terminal: what of the file reaches the site."""
    columns = study.dataset.columns

    def names(*keys: str) -> str:
        found = [columns.get(key, []) for key in keys]
        return ", ".join(name for each in found for name in (each if isinstance(each, list) else [each]))

    if isinstance(study.dataset.config, SeriesConfig):
        return f"the series itself, every value ({names('entity', 'time', 'value') or 'its one row'})"
    if study.dataset.account.is_four_counts:
        return "the four counts"
    parts = {
        "a few mistakes (row number and these columns):": names("actual", "predicted", "show"),
        "totals by": names("slices", "time"),
        "sums of": names("cost.miss", "cost.false_yes", "cost.caught", "cost.true_no", "count"),
        "only the names of": names("features", "group", "probabilities"),
    }
    return "; ".join(f"{how} {which}" for how, which in parts.items() if which)


def _periods(study: Study, words: Words) -> list[str]:
    if not isinstance(study, Scored):
        return []
    folds, lines = study.folds, []
    for name, cases in folds.named.items():
        dates = words.dates(cases) if folds.cut_by in (None, "time") else ""
        if name == "test" and folds.start is not None and not study.dataset.series:
            dates = f"from {moment(folds.start, 'day')} on"
        yeses = f", {number(cases.yeses)} of them {words.yes}" if cases.is_yes_no else ""
        role = "Choosing and scoring" if name == "validation" and folds.test is None else _PERIODS[name]
        lines.append(f"{role}: {words.cases(cases.size)}{yeses}{f' ({dates})' if dates else ''}.")
    if folds.rounds:
        lines.append(
            f"{how_scored(study, *study.dataset.scales)} There were {counted(len(folds.rounds), 'round')} of that."
        )
    if folds.cut_by in ("group", "chance"):
        dealt = "groups" if folds.cut_by == "group" else words.rows
        lines.append(f"The {dealt} were dealt out at random, with a fixed seed.")
    elif len(folds.named) > 1:
        spans = [cases.span for cases in folds.named.values() if cases.span]
        apart = all(earlier[1] < later[0] for earlier, later in pairwise(spans))
        shared = "The last period is apart in time; the earlier ones share dates."
        lines.append("Checked: no date lies in two periods." if apart else shared)
    if (groups := study.cases.groups) is not None:
        count = int(groups.max()) + 1
        pooled = study.cases.pooled
        what = f"{counted(count, 'block')} of time" if study.dataset.series else counted(count, "group")
        whose = f"The scored {words.rows} fall into {what}"
        if pooled and pooled.groups:
            whose = f"All the {words.rows} fall into {counted(pooled.groups, 'group')}"
        lines.append(f"{whose}, and the ranges allow for that.")
    return lines


def _source(study: Study) -> list[str]:
    config, found = study.dataset.config, study.dataset.series
    lines = [config.source] if config.source else []
    if found and found.is_world_bank and not config.source:
        lines.append(f"World Bank, World Development Indicators: {found.measure} (CC BY 4.0).")
    if found and found.vintage:
        lines.append(f"The source last updated it on {found.vintage}.")
    if not config.file:
        return lines or ["Four counts, as given."]
    files = study.dataset.account.files or [PureWindowsPath(entries(config.file)[0]).name]
    if len(files) == 1:
        return [*lines, f"Read from {files[0]}, which is not published."]
    return [*lines, f"Read from {counted(len(files), 'file')}, {files[0]} to {files[-1]}, which are not published."]
