"""Joins what happened, from a file of its own, to the predictions. Every row of that file is accounted for."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from generator.cases import Codes, Flags
from generator.config.schema import ClassesConfig, LogConfig, Outcomes, RowsConfig, TableConfig
from generator.datasets import headers
from generator.datasets.exports import sample_sheet
from generator.datasets.guessing import Candidates, possible_outcomes
from generator.datasets.roles import named_columns
from generator.datasets.samples import Sample
from generator.errors import Ambiguous, InputError, Reading, listed, quoted
from generator.reading import arrays
from generator.reading.joining import NO_MATCH, Match, match
from generator.reading.labels import read_labels
from generator.reading.sheet import Column, Joined, Sheet
from generator.reading.vocabulary import PENDING, YES, fold, fold_answers

AnyRows = LogConfig | ClassesConfig | TableConfig
# The column of outcomes that a bare list of the yeses gives.
_LISTED = "listed"


def with_outcomes(sheet: Sheet, other: Sheet, config: AnyRows) -> tuple[Sheet, AnyRows]:
    """The predictions with the outcomes beside them, and the config that names the two files' id and outcome."""
    assert config.outcomes
    keys = config.outcomes.model_copy(update={"on": config.outcomes.on or [_shared_id(sheet, other)]})
    config = config.model_copy(update={"outcomes": keys})
    own_ids, other_ids = _id_columns(sheet, other, config)
    found = match(own_ids, other_ids)
    _refuse_no_match(found, own_ids[0], other_ids[0])
    other, actual = _with_outcome_column(other, other_ids, found, config)
    # Other columns come along only if the config names them: the date of a label is not that of the prediction.
    wanted = [name for _, name in named_columns(config) if other.matches(name) and not sheet.matches(name)]
    columns = list(dict.fromkeys(map(other.column, [actual, *wanted])))
    other.refuse_lacking(column.name for column in (*other_ids, columns[0]))
    sheet.refuse_lacking(column.name for column in own_ids)
    shared = [column.name for column in other.other_than(each.name for each in other_ids) if sheet.matches(column.name)]
    rows = _row_of_each_id(found, columns, keys, [name for name in shared if name != columns[0].name])
    _account_for(other, found, rows, sheet)
    if sheet.matches(actual):
        sheet.ledger.assume(f"The predictions' own column {quoted(actual)} gave way to the outcomes' file.")
    if not config.actual and actual != _LISTED:
        sheet.ledger.assume(f"Took {quoted(actual)} as what happened (actual).")
    positions = rows[found.own]
    sheet.ledger.lacking.pop(sheet.column(actual).name if sheet.matches(actual) else "", None)
    for column in columns:
        sheet = sheet.with_column(column.name, arrays.take(column.cells, positions, missing=positions == NO_MATCH))
    names = frozenset(column.name for column in columns)
    on = [column.name for column in own_ids]
    origin = Joined(names, other.file, np.append(other.rows, 0)[positions], other.ledger.files, on, found.own)
    sheet = replace(sheet, joined=origin).without(found.own == NO_MATCH, "had no id to find an outcome by")
    _ask_if_only_yeses(sheet.column(actual), config)
    return sheet, config.model_copy(update={"actual": actual})


def _shared_id(sheet: Sheet, other: Sheet) -> str:
    shared = [column.name for column in other.other_than([]) if sheet.matches(column.name)]
    if len(shared) != 1 or not headers.names_an_id(shared[0]):
        raise InputError(
            f"{other.file}: cannot tell which column joins it to {sheet.file}. Both have {listed(shared) or 'none'}. "
            'Name the id with on = "COLUMN" in `outcomes` (--on COLUMN), or as ID=OTHER if its names differ.'
        )
    sheet.ledger.assume(f"The outcomes were joined on {quoted(shared[0])}.")
    return shared[0]


def id_names(config: RowsConfig) -> list[tuple[str, str]]:
    """Each column of the id, as the predictions and as the outcomes name it."""
    parts = (name.partition("=") for name in (config.outcomes.on if config.outcomes else ()))
    return [(own, theirs or own) for own, _, theirs in parts]


def _id_columns(sheet: Sheet, other: Sheet, config: RowsConfig) -> tuple[list[Column], list[Column]]:
    own_ids, other_ids = [], []
    for own, theirs in id_names(config):
        own_ids.append(sheet.column(own, "outcomes.on"))
        if not other.matches(theirs):
            raise InputError(
                f"{other.file}: there is no column {quoted(theirs)}, which `outcomes.on` names. The columns are "
                f"{listed(other.headers)}. If the id has another name here, write {quoted(f'{own}=THAT NAME')}."
            )
        other_ids.append(other.column(theirs))
    return own_ids, other_ids


def _refuse_no_match(found: Match, own: Column, other: Column) -> None:
    if len(found.own) and len(found.other) and (found.other == NO_MATCH).all():
        raise InputError(
            f"{other.place}: no id matches a prediction. These ids look like {listed(other.head(3).texts)}, and those "
            f"of {own.place} like {listed(own.head(3).texts)}. Check `outcomes.on` (--on), and that both files cover "
            "the same cases."
        )


def _with_outcome_column(other: Sheet, ids: list[Column], found: Match, config: AnyRows) -> tuple[Sheet, str]:
    """A file with no such column lists the yeses, as one of chargebacks does, and is given one."""
    actual = config.actual or _guess_outcome(other, ids, len(found.own), config)
    if actual != _LISTED or other.matches(_LISTED) or isinstance(config, ClassesConfig):
        return other, other.column(actual, "actual").name
    cells = pa.repeat(arrays.scalar([*config.yes, "yes"][0]), len(other))
    return other.with_column(_LISTED, pa.chunked_array([cells])), _LISTED


def _guess_outcome(other: Sheet, ids: list[Column], predictions: int, config: AnyRows) -> str:
    sampled = sample_sheet(other)
    free = sampled.other_than([*(each.name for each in ids), *(name for _, name in named_columns(config))])
    yes = frozenset(map(fold, getattr(config, "yes", [])))
    options = possible_outcomes(Candidates(sampled, config.kind, free, yes), [])
    options = [column for column in options if not headers.has(column.name, headers.TIME)]
    options = options or [column for column in free if column.holds_answers or column.keys & yes]
    if isinstance(config, ClassesConfig) or getattr(config, "level", None) is not None:
        options, could_be_a_list = options or free, False
    elif config.blank_means == "no":
        # In a list of chargebacks, "merchant responded" holds yes and no too.
        if sure := [column for column in options if _is_surely_the_outcome(column, yes)]:
            options = sure
        could_be_a_list = not sure
        # A file that names most of the cases may hold both outcomes, in words of its own.
        if not options and len(other) * 2 > predictions:
            options = _with_labels(free)
        if not options:
            return _LISTED
    else:
        options, could_be_a_list = options or _with_labels(free), not options
    if len(options) == 1 and not could_be_a_list:
        return options[0].name
    readings = [*map(_as_the_outcome, options)]
    if could_be_a_list:
        readings.insert(
            0, Reading("it lists the yeses, and all others are no", {"actual": _LISTED, "blank_means": "no"})
        )
    if not readings:
        raise other.cannot_tell("what happened", "actual")
    raise Ambiguous(f"{other.file}: it is not clear which column, if any, holds what happened.", *readings)


def _is_surely_the_outcome(column: Sample, yes: frozenset[str]) -> bool:
    is_named = headers.has(column.name, headers.OUTCOME, headers.MAYBE_OUTCOME) and column.holds_answers
    return is_named or column.keys <= YES or bool(column.keys & yes)


def _with_labels(columns: list[Sample]) -> list[Sample]:
    return [column for column in columns if column.holds_few_labels and not column.holds_numbers]


def _as_the_outcome(column: Sample) -> Reading:
    return Reading(f"{quoted(column.name)} is what happened", {"actual": column.name})


def _row_of_each_id(found: Match, columns: list[Column], keys: Outcomes, shared: list[str]) -> Codes:
    """By an id's code, the row that gives its outcome. The last entry stands for NO_MATCH."""
    rows = np.full(int(found.own.max(initial=NO_MATCH)) + 2, NO_MATCH, np.intp)
    matched = np.flatnonzero(found.other != NO_MATCH)
    rows[found.other[matched]] = matched
    if np.count_nonzero(rows != NO_MATCH) == len(matched):
        return rows
    # A row that is still pending yields to any other.
    known = matched[~read_labels(columns[0]).among(PENDING)[matched]]
    ordered = known if keys.keep == "first" else known[::-1]
    codes, firsts = np.unique(found.other[ordered], return_index=True)
    rows[codes] = ordered[firsts]
    for column in () if keys.keep else columns:
        values = read_labels(column, fold_answers).codes
        if (differs := values[known] != values[rows[found.other[known]]]).any():
            raise _which_is_right(column, found.other == found.other[known[differs][0]], keys, shared)
    return rows


def _which_is_right(column: Column, rows: Flags, keys: Outcomes, shared: list[str]) -> Ambiguous:

    def reading(meaning: str, key: str, value: str | list[str]) -> Reading:
        return Reading(
            meaning, {"outcomes": keys.model_dump(exclude_none=True) | {key: value}}, f"{key} = {value!r} in `outcomes`"
        )

    by_more = (reading(f"each {quoted(name)} has its own", "on", [*keys.on, name]) for name in shared)
    by_place = (reading(f"an id's {end} row is right", "keep", end) for end in ("last", "first"))
    return column.question(rows, "differ, though they are of one id", *by_more, *by_place)


def _account_for(other: Sheet, found: Match, rows: Codes, sheet: Sheet) -> None:
    matched = np.count_nonzero(found.other != NO_MATCH)
    other.ledger.leave_out(int(np.count_nonzero(~found.other_has_id)), "had no id")
    other.ledger.leave_out(int(np.count_nonzero(found.other_has_id) - matched), "matched no prediction")
    other.ledger.leave_out(int(matched - np.count_nonzero(rows != NO_MATCH)), "repeated an id")
    sheet.ledger.outcomes = other.ledger.account()
    sheet.ledger.hints += other.ledger.hints
    for note in other.ledger.assumed:
        sheet.ledger.assume(f"In the outcomes: {note}")
    if found.respelled:
        sheet.ledger.assume(f"Ids that matched but for letter case or leading zeros: {found.respelled:,}.")


def _ask_if_only_yeses(column: Column, config: AnyRows) -> None:
    if isinstance(config, ClassesConfig):
        return
    if config.blank_means == "no":
        column.ledger.assume(
            "A prediction with no row among the outcomes was taken as no, however new it is. If a yes takes time to "
            "be reported, leave the newest rows out with `where`."
        )
    elif config.blank_means is None and "" in column.texts and len(column.texts) < len(YES):
        labels = {*map(fold, column.texts)} - PENDING
        if labels and labels <= YES | {*map(fold, config.yes)}:
            raise Ambiguous(
                f"{column.place}: every outcome is a yes.",
                Reading("a prediction that is not listed there is a no", {"blank_means": "no"}),
                Reading("it is still pending", {"blank_means": "pending"}),
            )
