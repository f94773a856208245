"""Asks about predictions that may have been counted twice, where files were joined or put together."""

import numpy as np

from generator.cases import Codes
from generator.datasets import headers
from generator.datasets.roles import Roles
from generator.errors import Ambiguous, Reading, quoted
from generator.reading.account import ROWS_PER_FILE
from generator.reading.labels import read_identities
from generator.reading.sheet import Column, Sheet

# Ids that come again month after month may get the same answer by chance, but not nearly always.
_NEARLY_ALL = 0.98


def refuse_repeats(sheet: Sheet, roles: Roles) -> None:
    if roles.latest:
        return
    if sheet.joined:
        _refuse_shared_outcomes(sheet, roles)
    elif len(sheet.ledger.files) > 1 and not roles.group:
        for column in sheet.other_than(roles.taken("show")):
            if headers.has(column.name, headers.ID):
                _refuse_overlapping_files(sheet, column, roles)


def _refuse_shared_outcomes(sheet: Sheet, roles: Roles) -> None:
    assert sheet.joined
    ids, names = sheet.of_kept_rows(sheet.joined.id_codes), list(sheet.joined.on)
    uses = np.bincount(ids)[ids]
    if not (repeats := int(np.count_nonzero(uses > 1))):
        return
    if not roles.group:
        what = f"is one id on several predictions, and {repeats:,} rows are like that"
        raise _which_count(sheet.column(names[0]), ids, int(np.argmax(uses > 1)), what, names)
    sheet.ledger.assume(f"{repeats:,} predictions share their id with another, and so its outcome.")


def _refuse_overlapping_files(sheet: Sheet, column: Column, roles: Roles) -> None:
    """An export that holds all rows so far repeats those of the one before it."""
    if len(column.distinct[1]) == len(sheet):
        return
    ids, files = read_identities(column), sheet.rows // ROWS_PER_FILE
    told = [sheet.column(name).distinct[0] for name in (*roles.predicted, *roles.features)]
    times = [sheet.column(roles.time).distinct[0]] if roles.time else []
    order = np.lexsort(np.vstack([files, *times, ids]))
    again = (np.diff(files[order]) > 0) & np.all([np.diff(key[order]) == 0 for key in (ids, *times)], axis=0)
    same = again & np.all([np.diff(codes[order]) == 0 for codes in told], axis=0)
    if told and same.any() and same.sum() >= _NEARLY_ALL * again.sum():
        how_many = f"{'at least ' if sheet.ledger.is_sample else ''}{same.sum():,}"
        what = f"stands in several files with the same prediction, and {how_many} rows repeat another like that"
        raise _which_count(column, ids, int(order[np.argmax(same)]), what, [column.name])


def _which_count(column: Column, ids: Codes, example: int, what: str, names: list[str]) -> Ambiguous:
    return column.question(
        ids == ids[example],
        what,
        Reading(f"only the latest row of each {quoted(names[0])} counts", {"latest": names}),
        Reading("every row counts", {"group": names[0]}),
    )
