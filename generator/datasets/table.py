"""kind = "table": features and an outcome. The product trains the models."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

from generator.cases import Cases, Floats, Folds
from generator.config.schema import Model, Table
from generator.datasets import models
from generator.datasets.answers import read_outcomes
from generator.datasets.columns import names_an_id, unclaimed
from generator.datasets.dataset import Dataset
from generator.datasets.features import Feature, read_feature
from generator.datasets.records import Rows
from generator.errors import InputError, Problems, listed, quoted
from generator.reading import limits
from generator.reading.sheet import Sheet
from generator.splits import cut, fingerprints

_DEFAULT_MODELS = {"logistic": Model(type="logistic"), "boosting": Model(type="boosting")}
_MOST_COUNTED_CASES = 5_000_000
_GIVES_IT_AWAY = 0.98
_ENOUGH_TO_SPOT_A_LEAK = 10_000


@dataclass(frozen=True)
class Trained:
    fitted: models.Fitted
    # Each feature's columns, for every row by origin.
    blocks: dict[str, Floats]

    def scores(self, cases: Cases) -> Floats:
        return self.fitted.scores(np.hstack([block[cases.origin] for block in self.blocks.values()]))

    def scrambled(self, cases: Cases, feature: str, times: int) -> Floats:
        """A row of scores for each time that one feature's values are dealt out among the cases at random."""
        kept = np.tile(cases.origin, (times, 1))
        dealt = np.random.default_rng(0).permuted(kept, axis=1)
        columns = [block[(dealt if name == feature else kept).ravel()] for name, block in self.blocks.items()]
        return self.fitted.scores(np.hstack(columns)).reshape(times, -1)


@dataclass(kw_only=True)
class TableDataset(Dataset):
    trained: dict[str, Trained]


def load(sheet: Sheet, config: Table) -> Dataset:
    rows = Rows(sheet, config)
    rows.find_columns()
    rows.keep_decided()
    dataset = rows.dataset(read_outcomes(rows.column("actual"), config)[0], {}, config)
    if not len(dataset.cases):
        return dataset
    wanted = _models(rows, config)
    features = _read_features(rows, wanted)
    dataset.inputs = [feature.comparable for feature in features.values()]
    if blanks := [
        f"{quoted(name)} {np.count_nonzero(each.blank):,}" for name, each in features.items() if each.blank.any()
    ]:
        sheet.account.assume(
            f"Blank cells: {', '.join(blanks[:12])}{'...' * (len(blanks) > 12)}. A blank number was marked as such and "
            "given the training median; blank text is a value of its own."
        )
    if texts := [name for name, each in features.items() if each.is_text]:
        sheet.account.assume(f"Read as text, with a yes/no column for each common value: {listed(texts, 12)}.")
    dataset.gaps = np.any([feature.blank for feature in features.values()], axis=0)
    # In an order of their own, so that the order of the file changes neither the cut nor a seeded model.
    cases = replace(dataset.cases, predictions=dict(zip(features, dataset.inputs, strict=True)))
    if cases.weight is not None:
        # A tree counts rows, not weights, so only written-out cases give the same model as a file of single rows.
        limits.check(sheet.file, cases.size, _MOST_COUNTED_CASES, "cases in a table with `count`")
        cases = replace(cases.take(np.repeat(np.arange(len(cases)), cases.weight.astype(np.intp))), weight=None)
    folds = _folds(rows, cases.take(np.argsort(fingerprints(cases), kind="stable")), config)
    assert folds.train is not None
    train = folds.train
    blocks = {name: feature.encoded(train.origin) for name, feature in features.items()}
    trained = {}
    with models.training():
        for name, model in wanted.items():
            own = {feature: blocks[feature] for feature in model.features}
            matrix = np.hstack([block[train.origin] for block in own.values()])
            trained[name] = Trained(models.fit(name, model, config.seed, matrix, train.actual), own)
        validation, test = (
            replace(part, predictions={name: each.scores(part) for name, each in trained.items()})
            for part in (folds.tuning, folds.reported)
        )
    dataset.folds = replace(folds, validation=validation, test=test)
    dataset.scales = dict.fromkeys(wanted, "probability")
    dataset.models = {name: models.describe(model, config.seed) for name, model in wanted.items()}
    dataset.leaks = [name for name, block in blocks.items() if _gives_it_away(block, train, validation)]
    return TableDataset(**vars(dataset), trained=trained)


def _models(rows: Rows, config: Table) -> dict[str, Model]:
    wanted = config.models or _DEFAULT_MODELS
    if "features" not in rows.roles and not all(model.features for model in wanted.values()):
        taken = [rows.roles.get(key) for key in ("actual", "time", "group", "count", "cost.miss", "cost.false_yes")]
        free = [
            column.name for column in unclaimed(rows.sheet, list(filter(None, taken))) if not names_an_id(column.name)
        ]
        if not free:
            raise rows.sheet.cannot_tell("the features", "features")
        rows.roles["features"] = free
        rows.sheet.account.assume(f"Took {listed(free, 12)} as the features.")
    resolved = {}
    for name, model in wanted.items():
        own = [rows.sheet.column(feature, f"models.{name}.features").name for feature in model.features]
        if rows.column("actual").name in own:
            raise InputError(f"models.{name}.features: {quoted(rows.roles['actual'])} is the outcome. Take it out.")
        resolved[name] = model.model_copy(update={"features": own or rows.roles["features"]})
    return resolved


def _read_features(rows: Rows, wanted: dict[str, Model]) -> dict[str, Feature]:
    problems = Problems()
    features = {}
    for name in dict.fromkeys(feature for model in wanted.values() for feature in model.features):
        with problems.gather():
            features[name] = read_feature(rows.sheet.column(name), rows.config.decimal, rows.sheet.separator)
    problems.raise_any()
    return features


def _folds(rows: Rows, cases: Cases, config: Table) -> Folds:
    """Three fifths to train, a fifth to choose, a fifth to score."""
    outer = rows.test_period(cases) or cut(cases, 0.8, config.seed)
    inner = cut(outer.tuning, 0.75, config.seed + 1) if len(outer.tuning) else outer
    train = inner.tuning
    if outer.test is None or inner.test is None or train.rarer < 2:
        raise InputError(
            f"{rows.sheet.file}: too little to train on. The training rows hold {train.yeses:,} yes and "
            f"{train.size - train.yeses:,} no; a model needs at least 2 of each, and further rows to be scored on. "
            "Add rows" + (", or move test_from later." if config.test_from else ".")
        )
    return Folds(inner.test, outer.test, train, outer.cut_by, outer.lost + inner.lost)


def _gives_it_away(block: Floats, train: Cases, validation: Cases) -> bool:
    """Whether this one feature gets nearly every unseen row right, as one written down after the outcome would."""
    if validation.rarer < 3:
        return False
    seen, unseen = (part.take(np.arange(min(len(part), _ENOUGH_TO_SPOT_A_LEAK))) for part in (train, validation))
    tree = DecisionTreeClassifier(max_leaf_nodes=max(4, block.shape[1] + 1), class_weight="balanced", random_state=0)
    block = np.clip(block, -1e30, 1e30)
    said = tree.fit(block[seen.origin], seen.actual).predict(block[unseen.origin])
    return bool(0 < unseen.yeses < unseen.size and balanced_accuracy_score(unseen.actual, said) >= _GIVES_IT_AWAY)
