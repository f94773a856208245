"""Which rows count: not those that are superseded, pending or ignored, nor those that stand for no case."""

import numpy as np

from generator.cases import Flags
from generator.config.schema import ClassesConfig, OutcomesConfig, RowsConfig
from generator.datasets import blanks
from generator.datasets.exports import SampledSheet
from generator.datasets.roles import Roles
from generator.datasets.rows import read_counts
from generator.reading.dates import read_dates
from generator.reading.labels import read_identities, read_labels
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import PENDING, fold


def decided_rows(
    sampled: SampledSheet, roles: Roles, config: OutcomesConfig | ClassesConfig, blank: frozenset[str] = PENDING
) -> Sheet:
    sheet = sampled.sheet
    if roles.latest:
        sheet = sheet.without(_superseded(sampled, roles, config), "were replaced by a later forecast")
    column, unwanted = sheet.column(roles.actual), {*map(fold, config.ignore)}
    if isinstance(config, OutcomesConfig):
        blanks.refuse_doubtful_ticks(column, config)
        meant = [*config.yes, *config.no]
        if blanks.blank_is_no(column, config):
            meant.append("")
    else:
        meant = config.labels
    outcomes = read_labels(column)
    ignored = outcomes.among(unwanted | {*map(fold, sampled.export.ignore)})
    pending = outcomes.among(blank - {*map(fold, [*meant, config.words.yes, config.words.no])}) & ~ignored
    sheet.ledger.pending += int(np.count_nonzero(pending))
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
