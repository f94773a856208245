"""kind = "table": features and an outcome. The product trains the models."""

from dataclasses import dataclass, replace

import numpy as np

from generator.cases import Cases, Floats, Folds
from generator.config.schema import Model, TableConfig
from generator.datasets.answers import read_outcomes
from generator.datasets.copies import find_copies
from generator.datasets.dataset import Dataset
from generator.datasets.exports import sample_sheet
from generator.datasets.features import Feature, read_feature
from generator.datasets.kept_scores import recalled
from generator.datasets.model_settings import describe
from generator.datasets.non_features import why_no_feature
from generator.datasets.roles import find_roles, with_group
from generator.datasets.rows import Rows
from generator.datasets.selection import decided_rows
from generator.datasets.training import TableModel, Trainer
from generator.errors import InputError, Problems, listed, quoted, setting
from generator.reading import limits
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet
from generator.splits import cut, fingerprints

_DEFAULT_MODELS = {"logistic": Model(type="logistic"), "boosting": Model(type="boosting")}
_MOST_COUNTED_CASES = 5_000_000
_MOST_NAMED = 12


@dataclass(frozen=True, kw_only=True)
class TableDataset(Dataset):
    trained: dict[str, TableModel]


def load(sheet: Sheet, config: TableConfig) -> Dataset:
    sampled = sample_sheet(sheet)
    roles = find_roles(sampled, config)
    sheet = decided_rows(sampled, roles, config)
    actual = read_outcomes(sheet.column(roles.actual), config)[0]
    rows = Rows(sheet, with_group(roles, sampled, sheet, actual), config)
    cases, hints = rows.cases(actual, {}), rows.hints()
    if not len(cases):
        return rows.dataset(cases, {})
    known = {sheet.column(name, "known_beforehand").name for name in config.known_beforehand}
    wanted = config.models or _DEFAULT_MODELS
    if not roles.features and not all(model.features for model in wanted.values()):
        rows = replace(rows, roles=replace(rows.roles, features=_default_features(rows, hints)))
    wanted = _with_features(wanted, rows)
    features = _read_features(rows, wanted)
    _note_preparation(features, sheet.ledger)
    single = _with_copies_together(_single_cases(cases, features, sheet.file), rows, features)
    thirds, trainer = _folds(rows, single, config), Trainer(wanted, features, config.seed)
    folds, trained = trainer.once(thirds) if thirds.cut_by == "time" else trainer.cross_validated(single)
    leaks = [
        name
        for name, feature in features.items()
        if sheet.column(name).name not in known and _gives_it_away(feature, thirds)
    ]
    hints += [
        f"{quoted(name)} is a likely leak: it gives the outcome away. Leave it out of `features`; or, if it is known "
        f"when the prediction is made, say so with {setting('known_beforehand', [name])}."
        for name in leaks
    ]
    return TableDataset(
        config=config,
        account=sheet.ledger.account(),
        cases=cases,
        folds=folds,
        scales=dict.fromkeys(wanted, "probability"),
        slice_columns=rows.slice_columns,
        outcome_labels=rows.outcome_labels,
        columns=rows.roles.by_config_key(),
        models={name: describe(model, config.seed) for name, model in wanted.items()},
        leaks=leaks,
        row_numbers=sheet.rows,
        shown=rows.shown,
        inputs=[feature.comparable for feature in features.values()],
        gaps=np.any([feature.blank for feature in features.values()], axis=0),
        hints=hints,
        trained=trained,
    )


def _gives_it_away(feature: Feature, folds: Folds) -> bool:
    """The search for a leak trains a tree, so its finding is kept with the scores."""

    def search() -> Floats:
        from generator.datasets.leaks import gives_it_away

        return np.array([gives_it_away(feature, folds)], float)

    parts = [each for cases in folds.named.values() for each in (cases.origin, cases.actual, cases.group)]
    return bool(recalled(lambda: [feature.values, feature.blank, feature.is_text, *parts], search)[0])


def _default_features(rows: Rows, hints: list[str]) -> list[str]:
    """The page must not name a column that has no role, so those passed over go into the terminal's `hints`."""
    sheet = rows.sheet
    shown = {column.name for column in rows.shown}
    reasons = {
        column.name: "in `show`" if column.name in shown else why_no_feature(column, rows.config.decimal)
        for column in sheet.other_than(rows.roles.taken("show", "slices"))
    }
    # Sorted, so that the order of the columns changes neither the cut nor a model.
    free = sorted((name for name, reason in reasons.items() if reason is None), key=str.casefold)
    passed_over = ", ".join(f"{quoted(name)} ({reason})" for name, reason in reasons.items() if reason)
    if not passed_over and not free:
        raise sheet.cannot_tell("the features", "features")
    fix = "To learn from such a column, name every feature with `features` (--feature, once for each)."
    if not free:
        raise InputError(f"{sheet.file}: no column is left to learn from. Passed over: {passed_over}. {fix}")
    if passed_over:
        hints.append(f"Not used as features: {passed_over}. {fix}")
    sheet.ledger.assume(f"Took {listed(free, _MOST_NAMED)} as the features.")
    return free


def _with_features(wanted: dict[str, Model], rows: Rows) -> dict[str, Model]:
    resolved = {}
    for name, model in wanted.items():
        own = [rows.sheet.column(feature, f"models.{name}.features").name for feature in model.features]
        if rows.sheet.column(rows.roles.actual).name in own:
            raise InputError(f"models.{name}.features: {quoted(rows.roles.actual)} is the outcome. Take it out.")
        resolved[name] = model.model_copy(update={"features": list(dict.fromkeys(own)) or rows.roles.features})
    return resolved


def _read_features(rows: Rows, wanted: dict[str, Model]) -> dict[str, Feature]:
    problems = Problems()
    features = {}
    for name in dict.fromkeys(feature for model in wanted.values() for feature in model.features):
        with problems.gather():
            features[name] = read_feature(rows.sheet.column(name), rows.config.decimal, rows.sheet.separator)
    problems.raise_any()
    return features


def _note_preparation(features: dict[str, Feature], ledger: Ledger) -> None:
    blanks = [f"{quoted(name)} {np.count_nonzero(each.blank):,}" for name, each in features.items() if each.blank.any()]
    if blanks:
        more = "..." if len(blanks) > _MOST_NAMED else ""
        ledger.assume(
            f"Blank cells: {', '.join(blanks[:_MOST_NAMED])}{more}. A blank number was marked as such and "
            "given the training median; blank text is a value of its own."
        )
    if texts := [name for name, each in features.items() if each.is_text]:
        ledger.assume(f"Read as text, with a yes/no column for each common value: {listed(texts, _MOST_NAMED)}.")


def _single_cases(cases: Cases, features: dict[str, Feature], file: str) -> Cases:
    """One entry for each case, in an order of their own: the file's order changes neither the cut nor a model."""
    cases = replace(cases, predictions={name: feature.comparable for name, feature in features.items()})
    if cases.count is not None:
        # A tree counts rows, not weights, so only written-out cases give the same model as a file of single rows.
        limits.check(file, cases.size, _MOST_COUNTED_CASES, "cases in a table with `count`")
        cases = cases.written_out()
    return cases.take(np.argsort(fingerprints(cases), kind="stable"))


def _with_copies_together(cases: Cases, rows: Rows, features: dict[str, Feature]) -> Cases:
    """Makes each row and its copies one group, which no cut parts and which ranges count as one piece of evidence."""
    # A copy may have been given a new id or date, also where that is named as a feature.
    telling = [name for name in features if not why_no_feature(rows.sheet.column(name), rows.config.decimal)]
    copies = find_copies([cases.predictions[name] for name in telling or features], cases.actual, cases.groups)
    if copies is None:
        return cases
    ledger, sets = rows.sheet.ledger, int(copies.max()) + 1
    finding = (
        f"Rows that are equal in every feature occur more than chance explains, so {len(cases) - sets:,} of "
        f"{len(cases):,} were taken as copies."
    )
    if cases.groups is None:
        ledger.assume(f"{finding} A row and its copies form a group, which no cut parts and the ranges count as one.")
        return replace(cases, group=copies)
    # Joining the groups that share a row could chain them all into one. One group keeps the row instead.
    order = np.random.default_rng(0).permutation(len(cases))
    keeper = cases.groups[order[np.unique(copies[order], return_index=True)[1]]]
    kept = cases.take(cases.groups == keeper[copies])
    ledger.assume(f"{finding} A row and its copies were kept in one group only.")
    ledger.leave_out(len(np.setdiff1d(cases.origin, kept.origin)), "were copies of a row in another group")
    return kept


def _folds(rows: Rows, cases: Cases, config: TableConfig) -> Folds:
    """Three fifths to train, a fifth to choose, a fifth to score. Without dates, only the search for leaks uses it."""
    outer = rows.test_period(cases) or cut(cases, 0.8, config.seed)
    inner = cut(outer.choosing, 0.75, config.seed + 1) if len(outer.choosing) else outer
    train = inner.choosing
    if outer.test is None or inner.test is None or train.rarer < 2:
        raise InputError(
            f"{rows.sheet.file}: too little to train on. The training rows hold {train.yeses:,} yes and "
            f"{train.size - train.yeses:,} no; a model needs at least 2 of each, and further rows to be scored on. "
            "Add rows" + (", or move test_from later." if config.test_from else ".")
        )
    return Folds(inner.test, outer.test, train, outer.cut_by, outer.lost + inner.lost)
