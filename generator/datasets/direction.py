"""What a column's scores mean: the chance of yes, the chance of no, or the confidence in the answer beside them.

The config, a known export or the header settles it. The outcomes may raise a doubt, and never resolve one.
"""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from generator.cases import Cases, Flags, Floats
from generator.config.schema import LogConfig
from generator.datasets import headers
from generator.datasets.answers import Meaning
from generator.datasets.exports import SampledSheet
from generator.datasets.predictions import Prediction, for_column, read_predictions
from generator.datasets.samples import Sample
from generator.errors import Ambiguous, InputError, Reading, quoted, setting
from generator.evaluation.ranking import Ranking
from generator.evaluation.ranking_metrics import roc_auc
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import header_words

# How often a predictor with no skill may be taken for one that runs backwards.
_FALSE_DOUBTS = 0.003
# However many rows show it, a ROC area above this is a poor model and no reversed one.
_BACKWARDS_BELOW = 0.45
_ROWS_OF_EACH = 3_000


@dataclass(frozen=True)
class PredictionColumns:
    """The predictions as they stand in the file, with all that can tell what they mean."""

    read: dict[str, Prediction]
    actual: str
    meaning: Meaning
    # The rows that are scored.
    sheet: Sheet
    sampled: SampledSheet
    config: LogConfig

    def stated(self, name: str) -> str | None:
        return for_column(self.config.scores_mean, name)

    def answers_beside(self, name: str) -> list[Sample]:
        """The columns that could hold the answer that goes with this score, the likeliest first."""
        score, outcome = self.sampled.named(name), self.sampled.named(self.actual)
        if self.sampled.answers and score in self.sampled.scores:
            return [self.sampled.answers]
        named = [self.sampled.named(each) for each in self.read]
        found = [
            column
            for column in self.sampled.columns
            if column not in (outcome, score)
            and (column.mostly(self.meaning.yes | self.meaning.no) or column.shares_labels_with(outcome))
            and not headers.has(column.name, headers.WAS_RIGHT, headers.ABOUT, headers.OUTCOME)
        ]
        answers = [c for c in found if headers.has(c.name, headers.PREDICTION, headers.MAYBE_OUTCOME)]
        return [column for column in found if column in named] or answers or found


def as_chances_of_yes(columns: PredictionColumns) -> dict[str, Prediction]:
    """A confidence and the answer beside it become one predictor."""
    turned = dict(columns.read)
    for name, prediction in columns.read.items():
        means = _meant(columns, name)
        if means == "opposite":
            turned[name] = _reversed(columns, name, prediction)
        elif means == "answer":
            answers = _the_answers(columns, name, prediction)
            said = read_predictions(columns.sheet.column(answers.name), columns.meaning, columns.config, None).values
            chances, notation = prediction.as_confidence_in(said), prediction.notation._replace(is_confidence=True)
            turned[name] = replace(prediction, values=chances, notation=notation)
            turned = {each: kept for each, kept in turned.items() if columns.sampled.named(each) is not answers}
            columns.sheet.ledger.assume(f"{quoted(name)} is the confidence in the answer in {quoted(answers.name)}.")
    return turned


def refuse_doubtful(columns: PredictionColumns, cases: Cases) -> None:
    """`cases` holds the predictions as they were understood."""
    for name in cases.predictions:
        if name in columns.read and columns.stated(name) is None and (doubt := _doubt(columns, name, cases)):
            raise Ambiguous(
                f"{columns.sheet.file}, column {quoted(name)}: {doubt} What do its values mean?",
                *_readings(columns, name),
            )


def _meant(columns: PredictionColumns, name: str) -> str:
    stated, read = columns.stated(name), columns.read
    if read[name].scale == "answers":
        is_meant = isinstance(columns.config.scores_mean, dict) or _one_word_is_about_answers(columns)
        return "opposite" if stated == "opposite" and is_meant else "event"
    if stated:
        return stated
    if columns.sampled.export.is_confidence and columns.sampled.named(name) in columns.sampled.scores:
        return "answer"
    return _by_header(columns, name) or "event"


def _one_word_is_about_answers(columns: PredictionColumns) -> bool:
    """One word for all the columns is about scores: those beside the answers, or those that a diary will go on with."""
    return all(each.scale == "answers" for each in columns.read.values()) and not columns.meaning.is_turned_round


def _by_header(columns: PredictionColumns, name: str) -> str | None:
    meaning = columns.meaning
    if label := headers.label_in(name, [*meaning.names, "yes", "no"]):
        # A number may only tell two models apart, unless the chance of the other class stands beside it.
        if label.isdigit() and not any(map(columns.sampled.named(name).completes, columns.sampled.columns)):
            return None
        return "event" if label in meaning.yes else "opposite"
    own, outcome = headers.subject(name), headers.subject(columns.actual)
    own_rest, outcome_rest = ([w for w in words if not headers.has(w, headers.NEGATION)] for words in (own, outcome))
    turns = len(own) - len(own_rest)
    if label := next((key for key in meaning.names if own_rest == header_words(key) and turns), None):
        turns += label in meaning.no
    elif headers.same_subject(own_rest, outcome_rest) and meaning.names.keys() & {"1", "0", "yes", "no", "true"}:
        turns += len(outcome) - len(outcome_rest) + meaning.is_turned_round
    else:
        return None
    return "opposite" if turns % 2 else "event"


def _reversed(columns: PredictionColumns, name: str, prediction: Prediction) -> Prediction:
    prediction = replace(prediction, notation=prediction.notation._replace(is_turned=True))
    if prediction.scale != "score":
        columns.sheet.ledger.assume(f"{quoted(name)} speaks of the opposite of the event, and was turned round.")
        return replace(prediction, values=prediction.turned_round)
    threshold = for_column(columns.config.threshold, name)
    if isinstance(threshold, float) and threshold > 0 and np.nanmin(prediction.values, initial=0) >= 0:
        raise InputError(
            f"threshold: {quoted(name)} is multiplied by −1, so that a higher score means yes. "
            f"For yes at {threshold:g} and below, write {-threshold:g}."
        )
    columns.sheet.ledger.assume(f"A low {quoted(name)} means yes, so its values and thresholds are multiplied by −1.")
    return replace(prediction, values=prediction.turned_round)


def _the_answers(columns: PredictionColumns, name: str, prediction: Prediction) -> Sample:
    found = columns.answers_beside(name)
    if prediction.scale != "probability":
        raise InputError(f"scores_mean: a confidence runs from 0 to 1 or is a percentage, and {quoted(name)} does not.")
    if len(found) != 1:
        raise InputError(
            f"scores_mean: {quoted(name)} is the confidence in an answer, but which column holds that answer? "
            f"Name both, as in {setting('predicted', ['ANSWER', name])}."
        )
    return found[0]


def _doubt(columns: PredictionColumns, name: str, cases: Cases) -> str:
    prediction, means = columns.read[name], _meant(columns, name)
    if prediction.scale == "answers" and "-1" in prediction.foreign:
        return "it holds 1 and -1, and -1 is a no to some tools and an anomaly to others."
    if means == "answer" or (prediction.scale == "answers" and not prediction.foreign):
        return ""
    if prediction.scale != "answers" and (doubt := _doubt_from_answers(columns, name, means)):
        return doubt
    chances = cases.with_chances
    area, evidence = _lean(chances, chances.predictions[name])
    if area < _BACKWARDS_BELOW and evidence < NormalDist().inv_cdf(_FALSE_DOUBTS / len(cases.predictions)):
        return f"it runs backwards: read as it is, it would rank a no above a yes {1 - area:.0%} of the time."
    # These give cause to ask from the start, which only outcomes that fit the usual reading put to rest.
    if prediction.scale == "answers" or _by_header(columns, name) or evidence > 2:
        return ""
    if columns.meaning.is_turned_round:
        return "the event is the file's no, and these may still be the chances of its yes."
    if headers.has(name, headers.NEGATION) or headers.label_in(name, columns.meaning.no):
        return "its name suggests the chance of no."
    return ""


def _doubt_from_answers(columns: PredictionColumns, name: str, means: str) -> str:
    score = columns.sampled.named(name)
    for answers in columns.answers_beside(name) if score.holds_numbers else []:
        both = score.filled & answers.labels.among(columns.meaning.yes | columns.meaning.no) & ~np.isnan(score.numbers)
        said, values = answers.labels.among(columns.meaning.yes)[both], score.numbers[both]
        if said.all() or not said.any():
            continue
        area, evidence = _lean(Cases(said, {}, np.arange(len(said))), values if means == "event" else -values)
        is_named = headers.has(answers.name, headers.PREDICTION, headers.MAYBE_OUTCOME)
        is_never_unsure = score.holds_chances and values.min() >= 0.5 and (is_named or len(values) >= 20)
        is_called_so = is_named and score.holds_chances and headers.has(name, headers.CONFIDENCE)
        if (is_never_unsure and (area < 1 or len(values) < 20)) or (is_called_so and area < 0.95):
            return f"it is high beside both yes and no in {quoted(answers.name)}, like a confidence in that answer."
        if is_named and area < 0.25 and evidence < -2:
            return f"it contradicts {quoted(answers.name)}, being low where that says yes."
    return ""


def _lean(cases: Cases, scores: Floats) -> tuple[float, float]:
    """The ROC area, and how many standard errors it lies above that of chance (Mann and Whitney)."""
    if not cases.rarer:
        return 0.5, 0.0
    picked = np.concatenate([_spread(cases.actual), _spread(~cases.actual)])
    few = replace(cases, predictions={"": scores}).take(picked)
    area, yeses, noes = roc_auc(Ranking.of(few, ""), None).number, few.yeses, few.size - few.yeses
    per_group = 1 if few.groups is None else few.size / (few.groups.max() + 1)
    return area, (area - 0.5) / math.sqrt(per_group * (few.size + 1) / (12 * yeses * noes))


def _spread(which: Flags) -> np.typing.NDArray[np.intp]:
    positions = np.flatnonzero(which)
    return positions[:: len(positions) // _ROWS_OF_EACH + 1]


def _readings(columns: PredictionColumns, name: str) -> list[Reading]:
    read = columns.read
    event = quoted(next((text for key, text in columns.meaning.names.items() if key in columns.meaning.yes), "yes"))
    high = "1 or yes" if read[name].scale == "answers" else "a high value"
    meanings = {
        "event": f"{high} means that {quoted(columns.actual)} will be {event}",
        "opposite": f"{high} means that {quoted(columns.actual)} will not be {event}",
    }
    others = [each for each in read if each != name and read[each].scale != "answers"]
    is_alone = not others and (
        read[name].scale != "answers" or (len(read) == 1 and _one_word_is_about_answers(columns))
    )
    earlier = columns.config.scores_mean if isinstance(columns.config.scores_mean, dict) else {}

    def keys(means: str) -> dict[str, object]:
        return {"scores_mean": means if is_alone else {**earlier, name: means}}

    readings = [Reading(meaning, keys(means)) for means, meaning in meanings.items()]
    beside = columns.answers_beside(name) if read[name].scale == "probability" else []
    for answers in beside[:3]:
        named = {"predicted": [answers.name, name]} if len(beside) > 1 else {}
        readings.append(
            Reading(f"it is the confidence in the answer in {quoted(answers.name)}", keys("answer") | named)
        )
    return readings
