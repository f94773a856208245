"""The scikit-learn models that the product trains."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, RobustScaler
from threadpoolctl import ThreadpoolController

from generator.cases import Flags, Floats, round_scores
from generator.config.schema import Model
from generator.datasets.features import MOST_CATEGORIES
from generator.errors import InputError, suggestion

_THREAD_POOLS = ThreadpoolController()
_DESCRIPTIONS = {"logistic": "logistic regression", "forest": "random forest", "boosting": "gradient boosting"}


@dataclass(frozen=True)
class Fitted:
    # A model that saw one outcome only has nothing to say but that outcome.
    pipeline: Pipeline | float

    def scores(self, features: Floats) -> Floats:
        if isinstance(self.pipeline, float):
            return np.full(len(features), self.pipeline)
        if not len(features):
            return np.empty(0)
        return round_scores(self.pipeline.predict_proba(features)[:, 1])


def one_thread() -> Any:
    """Sums then come out the same whatever the number of cores. OpenMP takes the limit for the calling thread only."""
    return _THREAD_POOLS.limit(limits=1, user_api="openmp")


@contextmanager
def training() -> Iterator[None]:
    with _THREAD_POOLS.limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def fit(name: str, model: Model, seed: int, features: Floats, actual: Flags, is_text: Sequence[bool] = ()) -> Fitted:
    if actual.all() or not actual.any():
        return Fitted(float(actual.any()))
    try:
        return Fitted(pipeline(name, model, seed, is_text).fit(features, actual))
    except (ValueError, TypeError) as error:
        raise InputError(f"models.{name}: cannot be trained: {error} Check its `params`.") from None


def pipeline(name: str, model: Model, seed: int, is_text: Sequence[bool] = ()) -> Pipeline:
    """The unfitted model with all that prepares its features. Without `is_text`, they are numbers with no blanks."""
    estimator = _estimator(model, seed)
    known = estimator.get_params()
    if unknown := [key for key in model.params if key not in known]:
        raise InputError(
            f"models.{name}.params.{unknown[0]}: {model.type} has no such parameter.{suggestion(unknown[0], known)}"
        )
    steps = [encoding(is_text)] if is_text else []
    if is_rescaled(model):
        # Far values are pulled in, so that one hyperinflation cannot flatten the fit.
        steps += [RobustScaler(), FunctionTransformer(np.arcsinh)]
    else:
        steps.append(clipping())
    return make_pipeline(*steps, estimator.set_params(**model.params))


def encoding(is_text: Sequence[bool]) -> ColumnTransformer:
    # That a value is missing may itself tell something, hence the indicator.
    numbers = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    # The values beyond the commonest share one more column.
    text = OneHotEncoder(max_categories=MOST_CATEGORIES + 1, handle_unknown="infrequent_if_exist", sparse_output=False)
    return ColumnTransformer([("numbers", numbers, np.logical_not(is_text)), ("text", text, np.array(is_text))])


def clipping() -> FunctionTransformer:
    """Trees work in single precision, which ends at about 3e38."""
    return FunctionTransformer(np.clip, kw_args={"a_min": -1e30, "a_max": 1e30})


def is_rescaled(model: Model) -> bool:
    """A logistic regression on `value` alone is the textbook model, and rescaling could not change its ranking."""
    if model.rescale is not None:
        return model.rescale
    return model.type == "logistic" and model.features != ["value"]


def describe(model: Model, seed: int) -> str:
    features = model.features if len(model.features) <= 12 else [f"{len(model.features)} features"]
    settings = [f"{key} = {value}" for key, value in (_defaults(model) | model.params).items()]
    if is_rescaled(model):
        settings.append("features rescaled")
    if model.type != "logistic":
        settings.append(f"seed {seed}")
    return f"{_DESCRIPTIONS[model.type]} on {', '.join(features)}" + (f" ({', '.join(settings)})" if settings else "")


def _defaults(model: Model) -> dict[str, Any]:
    if model.type == "forest":
        return {"n_estimators": 100, "min_samples_leaf": 5}
    if model.type == "boosting":
        return {"max_iter": 60, "max_depth": 3, "min_samples_leaf": 10, "early_stopping": False}
    return {"max_iter": 1000} if is_rescaled(model) else {}


def _estimator(model: Model, seed: int) -> Any:
    kinds = {
        "logistic": LogisticRegression,
        "forest": RandomForestClassifier,
        "boosting": HistGradientBoostingClassifier,
    }
    return kinds[model.type](random_state=seed, **_defaults(model))
