"""Which columns a log needs and what they hold, as its first rows show."""

import re
from dataclasses import dataclass
from typing import Literal

from generator.config.schema import ClassesConfig, LogConfig
from generator.counting.frames import Uncountable
from generator.datasets import headers
from generator.datasets.exports import SampledSheet, sample_sheet
from generator.datasets.roles import Roles, find_roles
from generator.datasets.selection import check_each_file
from generator.datasets.slice_columns import read_slice
from generator.errors import quoted
from generator.reading.filters import Condition, parsed
from generator.reading.sheet import Sheet

Config = LogConfig | ClassesConfig
Kind = Literal["label", "number", "day"]
_INSTEAD = {
    "outcomes": "Join the outcomes to the predictions first.",
    "count": "Its rows are counts already: load them, or count them again in fewer rows.",
    "latest": "Keep only the latest row of each first.",
    "at_least": "Add a column that says yes or no first.",
    "below": "Add a column that says yes or no first.",
    "personal": "Remove that key.",
    "probabilities": "Add a column with the answer first.",
}


@dataclass(frozen=True)
class Needs:
    roles: Roles
    # The predictors that hold numbers, and the slices that are to be cut into bands.
    scores: list[str]
    measures: list[str]
    conditions: list[tuple[Condition, Kind]]
    # Columns with no role that may still tell something: ids that group the rows, and answers beside a score.
    ids: list[str]
    beside: list[str]
    assumed: list[str]

    @property
    def labels(self) -> list[str]:
        return [self.roles.actual, *(name for name in self.roles.predicted if name not in self.scores)]

    @property
    def amounts(self) -> list[str]:
        roles = self.roles
        return [name for name in (roles.miss, roles.false_yes, roles.caught, roles.true_no) if name]

    @property
    def kinds(self) -> dict[str, Kind]:
        found: dict[str, Kind] = dict.fromkeys([*self.roles.taken(), *self.ids, *self.beside], "label")
        found |= {each.name: kind for each, kind in self.conditions if kind != "label" or each.name not in found}
        found |= dict.fromkeys([*self.scores, *self.measures, *self.amounts], "number")
        return found | ({self.roles.time: "day"} if self.roles.time else {})


def refuse_keys(log: str, config: Config) -> None:
    for key, fix in _INSTEAD.items():
        if (value := getattr(config, key, None)) is not None and value is not False and value != []:
            raise Uncountable(log, f"`{key}`", fix)
    if ":" in (config.test_from or ""):
        raise Uncountable(log, "a time of day in `test_from`", "Give a whole day.")


def needs_of(head: Sheet, config: Config) -> Needs:
    sampled = sample_sheet(head)
    roles = find_roles(sampled, config)
    check_each_file(head, roles, config)
    _refuse_lists(head, roles)
    free = [column for column in sampled.other_than(roles.taken()) if not column.whole.cells.type.num_fields]
    assumed = list(head.ledger.assumed)
    return Needs(
        roles,
        [name for name in roles.predicted if isinstance(config, LogConfig) and _holds_scores(sampled, name, config)],
        [name for name in roles.slices if _is_measure(head, name, roles, config)],
        [_with_kind(parsed(condition), head) for condition in config.where],
        [] if roles.group else [column.name for column in free if headers.names_an_id(column.name)],
        [column.name for column in free if column.holds_few_labels and not column.holds_numbers],
        assumed,
    )


def _refuse_lists(head: Sheet, roles: Roles) -> None:
    for name in roles.taken("show"):
        if head.column(name).cells.type.num_fields:
            fix = "Put the value that is meant in a column of its own."
            if name in roles.predicted:
                fix = "Put the chance of yes in a column of its own; in Spark, with vector_to_array(probability)[1]."
            raise Uncountable(head.file, f"the list or record in {quoted(name)}", fix)


def _holds_scores(sampled: SampledSheet, name: str, config: LogConfig) -> bool:
    column = sampled.named(name)
    is_said_so = config.scale is not None or headers.names_a_probability(name)
    return column.holds_numbers or (is_said_so and all(re.fullmatch(r"-?\d+", key) for key in column.keys))


def _is_measure(head: Sheet, name: str, roles: Roles, config: Config) -> bool:
    is_hidden = name in {roles.miss, roles.false_yes, roles.caught, roles.true_no} - set(roles.show)
    column = head.column(name).head(len(head))
    return len(read_slice(column, config.decimal, head.separator, is_hidden).numbers) > 0


def _with_kind(condition: Condition, head: Sheet) -> tuple[Condition, Kind]:
    column = head.column(condition.name, "where")
    if not condition.is_ordering:
        return condition, "label"
    if condition.is_about_numbers(column):
        return condition, "number"
    if ":" in condition.value:
        raise Uncountable(head.file, "a time of day in `where`", "Give a whole day.")
    return condition, "day"
