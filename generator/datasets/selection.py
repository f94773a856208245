"""Which rows count: not those that are superseded, pending or ignored, nor those that stand for no case."""

import numpy as np

from generator.cases import Flags
from generator.config.schema import ClassesConfig, OutcomesConfig, RowsConfig
from generator.datasets import blanks
from generator.datasets.exports import SampledSheet
from generator.datasets.late_outcomes import FEWEST_SETTLED, lopsided_from
from generator.datasets.repeats import refuse_repeats
from generator.datasets.roles import Roles
from generator.datasets.rows import read_counts
from generator.errors import InputError, listed, quoted, setting
from generator.reading.account import Unsettled
from generator.reading.dates import read_dates
from generator.reading.labels import read_identities, read_labels
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import PENDING, fold, fold_answers

# With more, the outcomes are measurements, or too many classes to weigh one by one.
_MOST_LABELS = 50


def decided_rows(
    sampled: SampledSheet, roles: Roles, config: OutcomesConfig | ClassesConfig, blank: frozenset[str] = PENDING
) -> Sheet:
    sheet = sampled.sheet
    check_each_file(sheet, roles, config)
    refuse_repeats(sheet, roles)
    if roles.latest:
        sheet = sheet.without(_superseded(sampled, roles, config), "were replaced by a later forecast")
    column, unwanted = sheet.column(roles.actual), {*map(fold, config.ignore)}
    if isinstance(config, OutcomesConfig):
        blanks.refuse_doubtful_ticks(column, config)
        meant = [*config.yes, *config.no]
        if blanks.blank_is_no(column, config) or (config.outcomes and config.blank_means == "no"):
            meant.append("")
    else:
        meant = config.labels
    outcomes = read_labels(column)
    ignored = outcomes.among(unwanted | {*map(fold, sampled.export.ignore)})
    pending = outcomes.among(blank - {*map(fold, [*meant, config.words.yes, config.words.no])}) & ~ignored
    sheet.ledger.pending += sheet.rows_among(pending)
    early = np.zeros(len(sheet), bool)
    if roles.time and not config.keep_newest and pending.any():
        early = _known_too_soon(sheet, roles, config, pending, ~ignored)
    sheet = sheet.without(early, "were among the newest, whose known outcomes are no fair sample yet")
    pending, ignored = pending[~early], ignored[~early]
    sheet = sheet.keep(~pending).without(ignored[~pending], "had an outcome that is set to be ignored")
    # Ties may be ignored as outcomes of 0.5, and that is still a fine probability.
    words = {key for key in unwanted if not any(map(str.isdigit, key))}
    for name in roles.predicted if unwanted else ():
        if keys := words if isinstance(config, OutcomesConfig) and sampled.named(name).holds_numbers else unwanted:
            is_ignored = read_labels(sheet.column(name)).among(keys)
            sheet = sheet.without(is_ignored, "had a prediction that is set to be ignored")
    if roles.count:
        sheet = sheet.without(read_counts(sheet.column(roles.count), config.decimal) == 0, "had a count of 0")
    return sheet


def check_each_file(sheet: Sheet, roles: Roles, config: RowsConfig) -> None:
    """Of several files, one may lack a column that only describes its rows, or the outcomes that are still to come."""
    if not (lacking := sheet.ledger.lacking):
        return
    sheet.refuse_lacking(roles.taken("actual", "slices", "show"))
    awaited = set(lacking.get(sheet.column(roles.actual).name, []))
    # A column that only those files have is likely the outcome under another name.
    is_renamed = any(set(files) >= set(sheet.ledger.files) - awaited for files in lacking.values())
    if is_renamed or getattr(config, "blank_means", None) == "no":
        sheet.refuse_lacking([roles.actual])
    for name in roles.taken():
        if files := lacking.get(sheet.column(name).name):
            sheet.ledger.assume(f"{quoted(name)} was taken as blank in {listed(files, 3)}, for want of that column.")


def _known_too_soon(sheet: Sheet, roles: Roles, config: RowsConfig, is_pending: Flags, counted: Flags) -> Flags:
    """The rows with an outcome in the newest stretch, if it is lopsided."""
    none = np.zeros(len(sheet), bool)
    column = sheet.column(roles.actual)
    if (len(sheet) < FEWEST_SETTLED and not roles.count) or len(column.texts) > _MOST_LABELS:
        return none
    outcomes = np.where(is_pending, 0, read_labels(column, fold_answers).codes + 1)
    try:
        # On a trial copy: a pending row's date and count need not be readable, and other faults are reported later.
        days = read_dates(sheet.column(roles.time).head(len(sheet)), config.date_order).astype("datetime64[D]")
        counts = read_counts(sheet.column(roles.count), config.decimal) if roles.count else None
    except InputError:
        return none
    counted = counted & ~np.isnat(days) & (True if counts is None else counts > 0)
    if not counted.any():
        return none
    first = lopsided_from(days[counted].view(np.int64), outcomes[counted], None if counts is None else counts[counted])
    if first is None:
        return none
    since = np.datetime64(first, "D")
    newest = counted & (days >= since)
    known, pending = sheet.rows_among(newest & (outcomes > 0)), sheet.rows_among(newest & (outcomes == 0))
    sheet.ledger.unsettled = Unsettled(str(since), known, pending)
    sheet.ledger.assume(
        f"From {since} on, {pending:,} of {known + pending:,} rows are pending, and the known outcomes are lopsided: "
        "one outcome seems to be reported sooner than another. They would misjudge any predictor, so that stretch was "
        f"left out. To score it anyway, use {setting('keep_newest', True)}."
    )
    return np.asarray(newest & (outcomes > 0))


def _superseded(sampled: SampledSheet, roles: Roles, config: RowsConfig) -> Flags:
    sheet = sampled.sheet
    first, *others = map(sheet.column, roles.latest)
    if option := sampled.one(sampled.export.option):
        others.append(option.whole)
    keys = [read_identities(first), *(read_labels(column).codes for column in others)]
    if roles.time:
        order = np.lexsort(np.vstack([read_dates(sheet.column(roles.time), config.date_order).view(np.int64), *keys]))
    else:
        sheet.ledger.assume("With no dates, the latest forecast is the one lowest in the file.")
        order = np.lexsort(keys)
    superseded = np.zeros(len(order), bool)
    superseded[order[:-1]] = np.all([np.diff(key[order]) == 0 for key in keys], axis=0)
    return superseded
