"""The options of `report` and `add`: one for each key of a dataset."""

import re
from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace
from functools import partial
from typing import Any, NamedTuple

from generator.cli.extra_option import extra_table, extra_words
from generator.errors import quoted


class Option(NamedTuple):
    key: str
    # What --help calls its value. None for a switch.
    value: str | None
    help: str
    repeats: bool = False
    flag: str | None = None
    # It takes one value for all the predictors, or COLUMN=VALUE for each.
    by_column: bool = False

    @property
    def name(self) -> str:
        return self.flag or "--" + self.key.rpartition(".")[2].replace("_", "-")


GROUPS = {
    "columns": [
        Option("actual", "COLUMN", "what happened"),
        Option("predicted", "COLUMN", "yes/no answers, probabilities or scores", repeats=True),
        Option("against", "COLUMN", "the predictor in use today"),
        Option("time", "COLUMN", "the date"),
        Option("slices", "COLUMN", "break the bill down by this", repeats=True, flag="--slice"),
        Option("group", "COLUMN", "rows that share a value are not independent"),
        Option("count", "COLUMN", "how many cases each row stands for"),
        Option("show", "COLUMN", "publish this column's value beside each example of a mistake", repeats=True),
    ],
    "other sources": [
        Option("outcomes.file", "FILE", "what happened is in this file or folder", repeats=True, flag="--outcomes"),
        Option("outcomes.on", "COLUMN", "the id that both files hold; ID=OTHER if its names differ", repeats=True),
        Option("outcomes.sheet", "NAME", "the sheet that holds the outcomes", flag="--outcomes-sheet"),
        Option("outcomes.keep", "WHICH", "first or last, of an id's outcomes that differ", flag="--outcomes-keep"),
        Option("keep_newest", None, "score the newest rows even if their known outcomes are lopsided"),
        Option("counts", "tn=N,fp=N,fn=N,tp=N", "four counts, in place of FILE", repeats=True),
    ],
    "prices and threshold": [
        Option("cost.miss", "N|COLUMN", "the price of a miss (default 1)"),
        Option("cost.false_yes", "N|COLUMN", "the price of a false alarm (default 1)"),
        Option("cost.miss_times", "N", "multiplies the price of a miss"),
        Option("cost.false_yes_times", "N", "multiplies the price of a false alarm"),
        Option("cost.caught", "N|COLUMN", "the price of a yes that was caught (default 0); below 0 is a gain"),
        Option("cost.true_no", "N|COLUMN", "the price of a correct no (default 0)"),
        Option("cost.caught_times", "N", "multiplies the price of a catch; -1 for a column of gains"),
        Option("cost.true_no_times", "N", "multiplies the price of a correct no"),
        Option("cost.unit", "TEXT", "such as hours or €"),
        Option("threshold", "T", "a number, break-even or tuned", by_column=True),
        Option("thresholds", "T,T,...", "tune among these only", repeats=True),
        Option("test_from", "DATE", "choose on earlier rows, score on these"),
        Option("recent", "N", 'the days that count as "lately"'),
    ],
    "a limit for the threshold (one of these)": [
        Option("limit.min_recall", "N", "catch at least this share of the yeses"),
        Option("limit.min_precision", "N", "at least this share of the alarms is right"),
        Option("limit.max_alarm_share", "N", "raise the alarm on at most this share of the cases"),
        Option("limit.max_alarms_per_day", "N", "raise at most this many alarms on an average day"),
    ],
    "reading the file": [
        Option("yes", "LABEL", "the label that means yes", repeats=True),
        Option("no", "LABEL", "the label that means no", repeats=True),
        Option("at_least", "N", "for a series or a log of numbers: yes is this value or more"),
        Option("below", "N", "or: yes is below this value"),
        Option("ignore", "LABEL", "an outcome to leave out", repeats=True),
        Option("scale", "SCALE", "probability, percent or score; or value, in the unit of --at-least"),
        Option(
            "scores_mean", "WHAT", "event (the chance of yes), opposite, or answer (confidence in it)", by_column=True
        ),
        Option("blank_means", "WHAT", "no or pending, where only the yeses are ticked"),
        Option("where", "CONDITION", 'keep rows such as "region = north" or "amount > 0"', repeats=True),
        Option("latest", "COLUMN", "keep only the latest row for each value", repeats=True),
        Option("sheet", "NAME", "the sheet of a workbook, or the file in a zip"),
        Option("date_order", "ORDER", "day-first or month-first"),
        Option("decimal", "MARK", ". or ,"),
        Option("encoding", "NAME", "such as cp1250"),
    ],
    "wording": [
        Option("question", "TEXT", "the page's heading"),
        Option("source", "TEXT", "where the data came from"),
        Option("personal", None, 'these are your own guesses, and the page speaks to "you"'),
        Option("words.yes", "TEXT", "what to call a yes, such as late", flag="--word-yes"),
        Option("words.no", "TEXT", "what to call a no", flag="--word-no"),
        Option("words.row", "TEXT", "what to call a case, such as parcel", flag="--word-row"),
        Option("words.rows", "TEXT", "its plural, if irregular", flag="--word-rows"),
    ],
    "requirements (exit 1 when one is broken)": [
        Option("require.max_cost_per_row", "N", "the most that a case may cost on average"),
        Option("require.beats_baseline", None, "the verdict must be better"),
        Option("require.beats_against", None, "it must be better than the one in use"),
        Option("require.pays_lately", None, "it must not have stopped paying lately (the default)"),
    ],
    "other kinds": [
        Option("kind", "KIND", "log (the default), classes, table or series"),
        Option("probabilities", "COLUMN", "classes: one class's probability, named after it", repeats=True),
        Option("labels", "LABEL", "classes: a class that may not occur", repeats=True),
        Option("match_case", None, "classes: A and a, or 1.0 and 1.00, are two classes"),
        Option("known_beforehand", "COLUMN", "table: a feature that looks like a leak, and is none", repeats=True),
        Option("features", "COLUMN", "table: a feature (default: all other columns)", repeats=True, flag="--feature"),
        Option("entity", "COLUMN", "series: the country or other entity"),
        Option("value", "COLUMN", "series: the values"),
        Option("horizon", "N", "series: how many periods ahead"),
        Option("also_try", "N,N,...", "series: other levels", repeats=True),
        Option("yearly_rate", None, "series: turn an index into its yearly change"),
        Option("indicator", "CODE", "series: the World Bank's code"),
        Option("indicator_source", "N", "series: the World Bank's database that holds it"),
        Option("keep_aggregates", None, 'series: keep "World", regions and income groups'),
        Option("include", "NAME", "series: use only these entities", repeats=True),
        Option("exclude", "NAME", "series: leave this entity out", repeats=True),
        Option("focus", "NAME", "series: lead with this entity; the models still learn from all", repeats=True),
        Option("extra", "NAME=FILE", "series: a further series to learn from; NAME.KEY=VALUE for its keys", True),
        Option("train_until", "PERIOD", "series: the last period for training"),
        Option("validate_until", "PERIOD", "series: the last period for choosing"),
        Option("replay", "N", "series: score at most this many of the latest periods; 0 for no replay"),
    ],
}
OPTIONS = [option for options in GROUPS.values() for option in options]


class _OneSource(Action):
    """Whoever names a second column or indicator expects both to be read."""

    def __call__(self, parser: ArgumentParser, given: Namespace, value: Any, option: str | None = None) -> None:
        if (earlier := getattr(given, self.dest)) not in (None, value):
            hint = " To learn from the other too, add --extra NAME=FILE --extra NAME.indicator=CODE."
            problem = f"{option} takes one value, but was given {quoted(earlier)} and {quoted(value)}. Keep one."
            parser.error(problem + (hint if self.dest == "indicator" else ""))
        setattr(given, self.dest, value)


def add_to(parser: ArgumentParser) -> None:
    for title, options in GROUPS.items():
        group = parser.add_argument_group(title)
        for option in options:
            add = partial(group.add_argument, option.name, dest=option.key, metavar=option.value)
            if option.value is None:
                group.add_argument(option.name, dest=option.key, action=BooleanOptionalAction, help=option.help)
            elif option.by_column:
                add(action="append", help=f"{option.help}; or COLUMN={option.value}, repeatable")
            elif option.repeats:
                add(action="append", help=f"{option.help}; repeatable")
            else:
                add(action=_OneSource if option.value in ("COLUMN", "CODE") else "store", help=option.help)


def as_table(given: Namespace) -> dict[str, Any]:
    """The options that were given, as they would stand in digest.toml."""
    table: dict[str, Any] = {}
    for option in OPTIONS:
        if (value := getattr(given, option.key)) is None:
            continue
        if option.key == "extra":
            value = extra_table(value)
        elif option.key == "counts":
            pairs = [each.partition("=") for each in re.split(r"[,;\s]+(?=[a-zA-Z])", ",".join(value).strip())]
            value = {name.strip().lower(): _number(each.strip()) for name, _, each in pairs}
        elif option.by_column:
            pairs = [each.rpartition("=") for each in value]
            value = {name: _number(each) for name, _, each in pairs if name} or _number(value[-1])
        elif option.value and option.value.endswith("..."):
            value = [_number(part) for each in value for part in each.replace(",", " ").split()]
        elif option.value in ("N", "N|COLUMN", "T"):
            value = _number(value)
        section, _, key = option.key.rpartition(".")
        (table.setdefault(section, {}) if section else table)[key] = value
    return table


def as_words(table: dict[str, Any]) -> list[str]:
    """The options that would give this table."""
    words = []
    for option in OPTIONS:
        section, _, key = option.key.rpartition(".")
        value = (table.get(section, {}) if section else table).get(key)
        if value and option.key == "extra":
            value = extra_words(value)
        elif isinstance(value, dict):
            value = [f"{name}={each}" for name, each in value.items()]
        if isinstance(value, bool):
            words.append(option.name if value else f"--no-{option.name[2:]}")
        elif value is not None:
            for each in map(str, value if isinstance(value, list) else [value]):
                # On its own, a value that starts with a dash would be taken for an option.
                words += [f"{option.name}={each}"] if each.startswith("-") else [option.name, each]
    return words


def _number(text: str) -> float | str:
    if re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    return float(text) if re.fullmatch(r"[-+]?\d*\.\d+", text) else text
