"""Finds the outcome and the predictions. A guess is made only where the file has one reading; with two, it asks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from generator.datasets import headers
from generator.datasets.exports import SampledSheet
from generator.datasets.headers import MAYBE_OUTCOME, MAYBE_PREDICTION, OUTCOME, PREDICTION, WAS_RIGHT, has
from generator.datasets.samples import Sample
from generator.errors import Ambiguous, Reading, listed, quoted
from generator.reading.vocabulary import YES, header_words

_MOST_READINGS = 12
# With fewer rows, a real outcome may well agree with the prediction on every one.
_TOO_GOOD_FROM = 20


class Candidates(NamedTuple):
    """`free` holds the columns that the config gives no role, and `yes` the labels that it calls yes."""

    sampled: SampledSheet
    kind: str
    free: list[Sample]
    yes: frozenset[str]

    def is_on_any_scale(self, column: Sample) -> bool:
        """Such numbers could be a score, and just as well a salary. Among classes they are codes."""
        return self.kind != "classes" and column.holds_numbers and not column.holds_chances and len(column.keys) > 2


def outcome_and_predictions(
    candidates: Candidates, actual: Sample | None, predicted: list[Sample]
) -> tuple[Sample, list[Sample]]:
    """Fills in whichever of the two the config left open. A table has no predictions."""
    outcomes = [actual] if actual else possible_outcomes(candidates, predicted)
    if not outcomes:
        raise candidates.sampled.sheet.cannot_tell("what happened", "actual")
    is_settled = bool(predicted) or candidates.kind == "table"
    readings = [
        (outcome, columns)
        for outcome in outcomes[:_MOST_READINGS]
        for columns in ([predicted] if is_settled else _predictions(candidates, outcome))
    ]
    if not readings:
        raise candidates.sampled.sheet.cannot_tell("the prediction", "predicted")
    outcome, columns = readings[0]
    if not (actual or predicted) and len(readings) == 1 and _may_be_a_test_suite(candidates, columns):
        readings.append((columns[0], [outcome]))
        doubt = f"in a test suite, {quoted(columns[0].name)} is the truth, and in a diary it is the prediction."
    elif len(outcomes) > 1 and len(readings) > 1:
        doubt = f"what happened could be in any of {listed(each.name for each in outcomes)}."
    elif len(readings) > 1:
        doubt = "more than one column could be the prediction."
    else:
        doubt = "" if actual else _doubt_of_outcome(candidates, outcome, columns)
        doubt = doubt or ("" if predicted else _doubt_of_predictions(candidates, columns))
    if doubt:
        raise Ambiguous(
            f"{candidates.sampled.sheet.file}: {doubt}", *(_reading(*each) for each in readings[:_MOST_READINGS])
        )
    return outcome, columns


def _may_be_a_test_suite(candidates: Candidates, predictions: list[Sample]) -> bool:
    is_expected = len(predictions) == 1 and "expected" in header_words(predictions[0].name)
    return is_expected and any(has(column.name, headers.TEST_SUITE) for column in candidates.free)


def _reading(outcome: Sample, predictions: list[Sample]) -> Reading:
    meaning, names = f"{quoted(outcome.name)} is what happened", [column.name for column in predictions]
    if not names:
        return Reading(meaning, {"actual": outcome.name})
    verb = "is the prediction" if len(names) == 1 else "are predictions"
    return Reading(f"{meaning} and {listed(names)} {verb}", {"actual": outcome.name, "predicted": names})


def possible_outcomes(candidates: Candidates, predicted: list[Sample]) -> list[Sample]:
    sampled = candidates.sampled
    if (known := sampled.one(sampled.export.actual)) in candidates.free:
        return [known]
    predictions = [*predicted, *(c for c in candidates.free if has(c.name, PREDICTION) or c is sampled.answers)]
    others = [column for column in candidates.free if column not in predictions]
    named = [column for column in others if has(column.name, OUTCOME, MAYBE_OUTCOME)]
    found = [column for column in others if _could_be_outcome(candidates, column, predictions, column in named)]
    sure = [column for column in found if headers.names_the_outcome(column.name)]
    # A "resolution" of 720 or 1080 is no sure outcome.
    if sure and (candidates.kind == "classes" or candidates.yes or not all(column.holds_numbers for column in sure)):
        return sure
    found = [column for column in found if not has(column.name, WAS_RIGHT)] or found
    # "churn" beside "churn_probability" is named as surely as "actual" is.
    forecast = [column for column in found if any(_same_subject(column, other) for other in predictions)]
    if forecast and all(column in forecast for column in found if column in named):
        return forecast
    # A test suite calls the truth "expected". A column that does not fit is returned for its reader to say why.
    expected = [column for column in predictions if column in candidates.free and "expected" in column.name.lower()]
    return sorted(found, key=lambda column: column not in named) or named or (expected if predictions[1:] else [])


def _could_be_outcome(candidates: Candidates, column: Sample, predictions: list[Sample], is_named: bool) -> bool:
    if is_named:
        return candidates.kind == "classes" or column.holds_few_labels
    if column.is_constant or has(column.name, MAYBE_PREDICTION):
        return False
    if any(column.shares_labels_with(other) and not other.holds_chances for other in predictions):
        return column.holds_answers or not column.holds_numbers or candidates.kind == "classes"
    if candidates.yes - YES:
        return bool(candidates.yes & column.keys) or (column.holds_answers and bool(candidates.yes & YES))
    return candidates.kind != "classes" and column.holds_answers


def _doubt_of_outcome(candidates: Candidates, outcome: Sample, predictions: list[Sample]) -> str:
    name = quoted(outcome.name)
    if headers.names_the_outcome(outcome.name):
        return ""
    if has(outcome.name, WAS_RIGHT):
        return (
            f"{name} seems to say whether the prediction was right, not what happened. "
            "If so, add a column of what happened."
        )
    if has(outcome.name, PREDICTION):
        return f"no column is named like an outcome, and {name} is named like a prediction."
    if passed_over := [column for column in candidates.free if headers.names_the_outcome(column.name)]:
        return f"{quoted(passed_over[0].name)} is named like the outcome, but it is {name} that holds yes and no."
    for column in predictions:
        if np.count_nonzero(outcome.filled & column.filled) >= _TOO_GOOD_FROM and outcome.follows(column):
            return (
                f"{name} agrees with {quoted(column.name)} on every row, so it may be the model's own answer. "
                "If so, add a column of what happened."
            )
    return ""


def _predictions(candidates: Candidates, outcome: Sample) -> list[list[Sample]]:
    """Each set of columns that could be the predictions of this outcome."""
    sampled, is_binary = candidates.sampled, candidates.kind != "classes"
    # A tool's answers are only its scores at a threshold, and for classes only the answers will do.
    own, unused = (sampled.scores, [sampled.answers]) if is_binary else ([sampled.answers], sampled.scores)
    own = [column for column in own if column in candidates.free and column is not outcome]
    pool = [
        column
        for column in candidates.free
        if column not in (outcome, *unused) and (column in own or not _is_about(column, outcome))
    ]
    fitting = [column for column in pool if column in own or _could_predict(column, outcome, is_binary)]
    sure = [column for column in pool if column in own or _is_named_as_prediction(column, outcome)]
    named = [column for column in fitting if has(column.name, PREDICTION) and not candidates.is_on_any_scale(column)]
    if evident := [column for column in sure if column in fitting and not candidates.is_on_any_scale(column)]:
        doubtful = [c for c in named if c not in evident and not any(other.follows(c) for other in evident)]
        together = [column for column in fitting if column in evident or column in named]
        options = [evident, together, *([column] for column in doubtful)] if doubtful else [together]
    elif unfit := [column for column in sure if column not in fitting and column.holds_few_labels]:
        # No other column may stand in for one that is plainly the prediction. Its reader will say what is wrong.
        options = [unfit[:1]]
    else:
        options = _options_by_content(candidates, fitting, named)
    return [kept for columns in options for kept in _without_complements(columns, outcome, candidates.yes or YES)]


def _options_by_content(candidates: Candidates, fitting: list[Sample], named: list[Sample]) -> list[list[Sample]]:
    chances = [column for column in fitting if column.holds_chances]
    # Beside a chance, an unnamed column of yes and no is the model's own answer or, if the chance is named, an input.
    is_named = any(has(column.name, PREDICTION, MAYBE_PREDICTION) for column in chances)
    unnamed = [c for c in fitting if not c.holds_numbers and not has(c.name, PREDICTION, MAYBE_PREDICTION)]
    passed_over = {column for column in unnamed if is_named or any(map(column.follows, chances))}
    fitting = [column for column in fitting if column not in passed_over]
    if any(column.holds_chances for column in named):
        fitting = [column for column in fitting if not candidates.is_on_any_scale(column)]
    are_alike = all(has(column.name, MAYBE_PREDICTION) and headers.is_plain(column.name) for column in fitting)
    if fitting and (fitting == named or (are_alike and len({column.holds_chances for column in fitting}) == 1)):
        return [fitting]
    ranked = sorted(fitting, key=lambda column: (column not in named, candidates.is_on_any_scale(column)))
    return [[column] for column in ranked] + ([ranked] if len(ranked) > 1 else [])


def _is_about(column: Sample, outcome: Sample) -> bool:
    if _same_subject(column, outcome):
        return False
    is_another_outcome = has(column.name, OUTCOME) and not has(column.name, PREDICTION)
    return is_another_outcome or has(column.name, headers.ABOUT, WAS_RIGHT) or column.name.endswith("#")


def _could_predict(column: Sample, outcome: Sample, is_binary: bool) -> bool:
    is_named = has(column.name, PREDICTION, MAYBE_PREDICTION)
    if column.is_constant and not (is_named and headers.is_plain(column.name)):
        return False
    if column.shares_labels_with(outcome) or not is_binary:
        return column.shares_labels_with(outcome) or (is_named and bool(column.keys & outcome.keys))
    return column.holds_answers or column.holds_chances or (is_named and column.holds_numbers)


def _is_named_as_prediction(column: Sample, outcome: Sample) -> bool:
    if column.holds_chances and headers.label_in(column.name, outcome.keys) and not headers.is_plain(column.name):
        return True
    if has(column.name, OUTCOME) and has(column.name, MAYBE_OUTCOME):
        # "true_class_prob" is worked out from the outcome.
        return False
    if header_words(column.name) == ["y", "score"]:
        return True
    return has(column.name, PREDICTION) and (headers.is_plain(column.name) or _same_subject(column, outcome))


def _doubt_of_predictions(candidates: Candidates, columns: list[Sample]) -> str:
    for column in columns:
        if candidates.is_on_any_scale(column) and not headers.is_plain(column.name):
            return f"{quoted(column.name)} holds neither answers nor chances, so it may be no prediction at all."
    return ""


def _without_complements(columns: list[Sample], outcome: Sample, yes: frozenset[str]) -> list[list[Sample]]:
    """The chance of yes and the chance of no are one prediction. Only their headers or the user can say which."""
    pair = next(([a, b] for place, b in enumerate(columns) for a in columns[:place] if a.completes(b)), None)
    if pair is None:
        return [columns]
    labels = [headers.label_in(column.name, outcome.keys | yes) for column in pair]
    of_yes = [column for column, label in zip(pair, labels, strict=True) if label in yes]
    kept: Sequence[Sample] = of_yes or (pair[:1] if all(labels) else pair)
    return [
        option
        for one in kept
        for option in _without_complements([c for c in columns if c is one or c not in pair], outcome, yes)
    ]


def _same_subject(one: Sample, other: Sample) -> bool:
    first, second = ([w for w in headers.subject(c.name) if not has(w, headers.NEGATION)] for c in (one, other))
    return headers.same_subject(first, second)
