"""The scikit-learn models that the product trains."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, RobustScaler
from threadpoolctl import ThreadpoolController

from generator.cases import Flags, Floats
from generator.config.schema import Model
from generator.datasets.features import MOST_CATEGORIES
from generator.datasets.model_settings import defaults, is_rescaled
from generator.errors import InputError, suggestion

_THREAD_POOLS = ThreadpoolController()
# Each job holds its own copy of the training rows.
_MOST_AT_ONCE = 4
# With fewer, most of the time goes on Python, which runs one thread at a time.
_ROWS_WORTH_A_THREAD = 5_000


def side_by_side(jobs: Sequence[Callable[[], Floats]], rows: int) -> list[Floats]:
    """Runs jobs that train or predict. With one thread each, sums come out the same whatever the number of cores."""

    def on_one_core(job: Callable[[], Floats]) -> Floats:
        # OpenMP keeps a limit for each thread.
        with _THREAD_POOLS.limit(limits=1):
            return job()

    cores = min(cpu_count(), len(jobs), _MOST_AT_ONCE) if rows >= _ROWS_WORTH_A_THREAD else 1
    with _THREAD_POOLS.limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # Unlike the standard library's pool, joblib's does not hold up a Ctrl+C until its jobs are done.
        return list(Parallel(cores, backend="threading")(map(delayed(on_one_core), jobs)))


def trained(name: str, model: Model, seed: int, features: Floats, actual: Flags, is_text: Sequence[bool]) -> Pipeline:
    try:
        return pipeline(name, model, seed, is_text).fit(features, actual)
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


def _estimator(model: Model, seed: int) -> Any:
    kinds = {
        "logistic": LogisticRegression,
        "forest": RandomForestClassifier,
        "boosting": HistGradientBoostingClassifier,
    }
    return kinds[model.type](random_state=seed, **defaults(model))
