"""Spots a feature that was written down after the outcome was known."""

import numpy as np
from scipy.stats import hypergeom
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from generator.cases import Cases, Flags, Floats, Folds
from generator.datasets import models
from generator.datasets.features import MOST_CATEGORIES, Feature

_NEARLY_ALL = 0.98
_ENOUGH_ROWS = 10_000
_TELLING_SHARE, _TOO_RARE_FOR_CHANCE = 0.3, 1e-6


def gives_it_away(feature: Feature, folds: Folds) -> bool:
    assert folds.train is not None
    train, *later = (_one_of_each_copy(part, feature) for part in (folds.train, folds.choosing, folds.reported))
    unseen = Cases(np.concatenate([part.actual for part in later]), {}, np.concatenate([part.origin for part in later]))
    values, actual = feature.comparable[np.r_[train.origin, unseen.origin]], np.r_[train.actual, unseen.actual]
    return _set_only_for(values, actual) or _set_only_for(values, ~actual) or _predicts_alone(feature, train, unseen)


def _one_of_each_copy(cases: Cases, feature: Feature) -> Cases:
    """A group that repeats one value and outcome is a single piece of evidence."""
    cases = Cases(cases.actual, {}, cases.origin, group=cases.group)
    if cases.group is None:
        return cases
    rows = np.column_stack([cases.group, cases.actual, feature.comparable[cases.origin]])
    return cases.take(np.unique(rows, axis=0, return_index=True)[1])


def _set_only_for(values: Floats, outcome: Flags) -> bool:
    """Whether other rows all hold one value, such as a blank or 0, which many rows with this outcome depart from."""
    others, uses = np.unique(values[~outcome], return_counts=True)
    is_set = values != others[np.argmax(uses)]
    share, strays = is_set[outcome].mean(), is_set[~outcome].mean()
    if share < _TELLING_SHARE or strays > (1 - _NEARLY_ALL) / 2 * share:
        return False
    chance = hypergeom.sf(is_set[outcome].sum() - 1, len(values), outcome.sum(), is_set.sum())
    return bool(chance < _TOO_RARE_FOR_CHANCE)


def _predicts_alone(feature: Feature, train: Cases, unseen: Cases) -> bool:
    """Whether a small tree on this one feature gets nearly every row right, seen or not."""
    train, unseen = (part.take(np.arange(0, len(part), len(part) // _ENOUGH_ROWS + 1)) for part in (train, unseen))
    if unseen.rarer < 3 or not train.rarer:
        return False
    leaves = MOST_CATEGORIES + 1 if feature.is_text else 4
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves, class_weight="balanced", random_state=0)
    model = make_pipeline(models.encoding([feature.is_text]), models.clipping(), tree)
    column = feature.values[:, None]
    model.fit(column[train.origin], train.actual)
    return all(
        balanced_accuracy_score(part.actual, model.predict(column[part.origin])) >= _NEARLY_ALL
        for part in (unseen, train)
    )
