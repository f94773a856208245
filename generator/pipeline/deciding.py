"""The recommended rule, to take away: described in full for results.json, and applied to new scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from generator.cases import Cases, Floats
from generator.config.prices import RIGHT_ANSWER
from generator.config.schema import ClassesConfig, LogConfig
from generator.datasets.answers import Meaning
from generator.datasets.notation import Notation
from generator.datasets.predictions import Prediction, read_predictions
from generator.errors import InputError, listed, quoted
from generator.pipeline.study import Scored, Study
from generator.reading.typed import from_columns
from generator.reading.vocabulary import NO, YES

_FORMULA = "yes where probability * miss >= (1 - probability) * false_yes, and miss > 0"


def described(study: Scored) -> dict[str, Any]:
    """A score is `times` × the column's value + `plus`. An error price is a sum of `times` × column, plus `plus`."""
    name, config = study.advised, study.dataset.config
    rule = study.evaluation[name].rule
    found: dict[str, Any] = {
        "use": name,
        "column": study.names.retuned_of(name) or name,
        "kind": rule.kind,
        "threshold": rule.threshold,
    }
    if isinstance(config, ClassesConfig):
        found |= {"labels": study.dataset.classes}
        if rule.kind == "cheapest":
            found |= {"prices": study.costs.matrix.tolist()}
        return found if rule.constant is None else found | {"answer": study.dataset.classes[rule.constant]}
    if rule.constant is None:
        notation = _notation(study, name)
        times, plus = _line(notation, study.dataset.scales.get(name) == "score")
        found |= {"score": {"times": times, "plus": plus, "is_confidence": notation.is_confidence}}
        found |= {"level": notation.level} if notation.level else {}
    if rule.kind == "per_row":
        found |= {"formula": _FORMULA} | {mistake: _error_price(study, mistake) for mistake in RIGHT_ANSWER}
    return found


def decide(study: Study, scores: ArrayLike, amounts: Mapping[str, ArrayLike]) -> NDArray[Any]:
    """True for yes, or the names of classes. `scores` are written as in the file, and `amounts` by their cost key."""
    if not isinstance(study, Scored):
        raise InputError("There is no rule to apply yet: no row has both a prediction and an outcome.")
    if unknown := amounts.keys() - {*RIGHT_ANSWER, *RIGHT_ANSWER.values(), "answers"}:
        raise InputError(f"decide takes miss, false_yes, caught, true_no and answers, not {listed(unknown)}.")
    name = study.advised
    rule, classes = study.evaluation[name].rule, np.array(study.dataset.classes)
    if rule.constant is not None:
        said = np.full(len(np.atleast_1d(np.asarray(scores))), rule.constant)
        return classes[said] if len(classes) else said.astype(bool)
    if len(classes):
        return _classes(study, scores)
    values = _scores(study, name, scores, amounts.get("answers"))
    miss, false_yes = [
        _row_prices(study, mistake, amounts, len(values)) if rule.kind == "per_row" else None
        for mistake in RIGHT_ANSWER
    ]
    cases = Cases(np.zeros(len(values), bool), {}, np.arange(len(values)), miss_amount=miss, false_yes_amount=false_yes)
    return rule.apply(values, cases, study.costs)


def _classes(study: Scored, scores: Any) -> NDArray[Any]:
    columns, classes = study.dataset.columns.get("probabilities"), study.dataset.classes
    if study.advised in study.dataset.columns.get("predicted", []) or not columns:
        return np.asarray(scores)
    # A frame's columns are found by name. An array's come in the order of `probabilities`.
    is_named = hasattr(scores, "columns") or isinstance(scores, Mapping)
    if is_named and (missing := [name for name in columns if name not in scores]):
        raise InputError(f"decide: the column {quoted(missing[0])} is missing. It needs {listed(columns)}.")
    table = np.atleast_2d(np.asarray(np.transpose([scores[name] for name in columns]) if is_named else scores, float))
    if table.shape[1:] != (len(columns),) or not (table >= 0).all():
        raise InputError(f"decide: give each case a probability for each of {listed(columns)}, in that order.")
    chances = np.pad(table, ((0, 0), (0, len(classes) - len(columns))))
    is_cheapest = study.evaluation[study.advised].rule.kind == "cheapest"
    return np.array(classes)[study.costs.cheapest_answers(chances) if is_cheapest else chances.argmax(axis=1)]


def _notation(study: Scored, name: str) -> Notation:
    return study.dataset.log.notations[name] if study.dataset.log else Notation()


def _line(notation: Notation, is_score: bool) -> tuple[float, float]:
    unit = 0.01 if notation.is_percent else 1.0
    return (-unit, 0.0 if is_score else 1.0) if notation.is_turned else (unit, 0.0)


def _scores(study: Scored, name: str, given: ArrayLike, answers: ArrayLike | None) -> Floats:
    notation, scale = _notation(study, name), study.dataset.scales.get(name, "answers")
    if notation.level:
        return notation.level.is_met(_numbers(given, "scores")).astype(float)
    written = "percent" if notation.is_percent else scale
    read = _read(study, given, "scores", None if written == "answers" else written)
    if scale == "answers" != read.scale:
        raise InputError(f"decide: {quoted(name)} gives answers, so pass yes and no as the data has them.")
    if notation.is_confidence:
        if answers is None:
            raise InputError(f"decide: {quoted(name)} is the confidence in an answer, so give those too, as answers=.")
        return read.as_confidence_in(_read(study, answers, "answers", None).values)
    # Where chances were expected and every value is a plain yes or no, there is nothing to turn.
    return read.turned_round if notation.is_turned and read.scale == scale else read.values


def _read(study: Scored, given: Any, what: str, scale: str | None) -> Prediction:
    """With the reader of the data, so that 30% and "late" mean what they meant there."""
    log, config = study.dataset.log, study.dataset.config
    keys = config if isinstance(config, LogConfig) else LogConfig(file="decide")
    column = from_columns({what: given if np.ndim(given) else [given]}, "decide").columns[0]
    meaning = log.meaning if log else Meaning(YES, NO, {})
    read = read_predictions(column, meaning, keys.model_copy(update={"scale": scale}), None)
    _numbers(read.values, what)
    return read


def _terms(study: Scored, mistake: str) -> dict[str, tuple[float | str, float]]:
    """By cost key: the price, and what multiplies it in the mistake's error price."""
    config = study.dataset.config
    assert not isinstance(config, ClassesConfig)
    side = config.cost.side(mistake)
    return {mistake: (side.wrong, side.wrong_times), RIGHT_ANSWER[mistake]: (side.right, -side.right_times)}


def _error_price(study: Scored, mistake: str) -> dict[str, Any]:
    terms = _terms(study, mistake).values()
    columns = [{"column": price, "times": times} for price, times in terms if isinstance(price, str)]
    return {
        "columns": columns,
        "plus": sum(price * times for price, times in terms if not isinstance(price, str)) + 0.0,
    }


def _row_prices(study: Scored, mistake: str, amounts: Mapping[str, ArrayLike], size: int) -> Floats:
    """In units of the mistake's own price, which the rule multiplies them by."""
    total = np.zeros(size)
    for key, (price, times) in _terms(study, mistake).items():
        if isinstance(price, str) and key not in amounts:
            raise InputError(f"decide: each case has its own threshold, so give its {quoted(price)} too, as {key}=.")
        values = _numbers(amounts.get(key, price), key)
        if len(values) not in (1, size):
            raise InputError(f"decide: there are {size:,} scores, but {key} has {len(values):,} values.")
        total += values * times
    return total / float(getattr(study.costs, mistake))


def _numbers(given: Any, what: str) -> Floats:
    try:
        values = np.atleast_1d(np.asarray(given, float))
    except (TypeError, ValueError):
        raise InputError(f"decide: {what} must be numbers.") from None
    if values.ndim > 1:
        raise InputError(f"decide: {what} must have one dimension. From predict_proba, pass the yes column: [:, 1].")
    if len(blank := np.flatnonzero(~np.isfinite(values))):
        raise InputError(f"decide: {what} has no number at position {blank[0]}. Fill it in, or leave that case out.")
    return values
