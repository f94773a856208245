"""The settings that a model is trained with, which can be told without loading scikit-learn."""

from typing import Any

from generator.config.schema import Model

_DESCRIPTIONS = {"logistic": "logistic regression", "forest": "random forest", "boosting": "gradient boosting"}


def is_rescaled(model: Model) -> bool:
    """A logistic regression on `value` alone is the textbook model, and rescaling could not change its ranking."""
    if model.rescale is not None:
        return model.rescale
    return model.type == "logistic" and model.features != ["value"]


def describe(model: Model, seed: int) -> str:
    features = model.features if len(model.features) <= 12 else [f"{len(model.features)} features"]
    settings = [f"{key} = {value}" for key, value in (defaults(model) | model.params).items()]
    if is_rescaled(model):
        settings.append("features rescaled")
    if model.type != "logistic":
        settings.append(f"seed {seed}")
    return f"{_DESCRIPTIONS[model.type]} on {', '.join(features)}" + (f" ({', '.join(settings)})" if settings else "")


def defaults(model: Model) -> dict[str, Any]:
    if model.type == "forest":
        return {"n_estimators": 100, "min_samples_leaf": 5}
    if model.type == "boosting":
        return {"max_iter": 60, "max_depth": 3, "min_samples_leaf": 10, "early_stopping": False}
    return {"max_iter": 1000} if is_rescaled(model) else {}
