"""What the words of a header suggest about its column. `guessing` weighs that against what the columns hold."""

import re
from collections.abc import Iterable
from functools import lru_cache

from generator.reading.vocabulary import fold, header_words


def _words(text: str) -> re.Pattern[str]:
    return re.compile("|".join(text.split()))


OUTCOME = _words(
    "actual(ly|s)? happened truth true gt obs(erved)? resolution real(ity)? "
    "факт.* случил.* произошло tatsächlich eingetreten réel réalité observé werkelijk.* 实际"
)
# Tools use these for their own answer too, and people for whether the answer was right.
MAYBE_OUTCOME = _words(
    "outcomes? labels? target results? y class gold результат исход ergebnis résultat resultado esito wynik uitkomst"
)
PROBABILITY = _words(
    "prob(a|s)? probabili.* chance likelihood % percent(age)? pct confidence вероятност. шанс wahrscheinlichkeit"
)
PREDICTION = _words(
    "pred(s|ict|icted|ictions?)? expect(ed|ation)? forecasts? guess(ed)? said scored y?hat prob(a|s)? probabili.* "
    "chance likelihood прогноз ожида.* вероятност. erwartet prognose vorhersage wahrscheinlichkeit prévu prévision "
    "previs.* prognoza prédi(t|ction) predi(cción|cho|zione) voorspel.* pick 预测"
)
# These may mean something else: a credit score, the confidence in a "no".
MAYBE_PREDICTION = _words("scores? risk confidence certainty p estimate model logits? % percent(age)? pct")
# Among numbers against numbers, what was expected and what came true.
ESTIMATE = _words("estimated? est plan(ned)? budget(ed)? quoted? promised eta")
MEASURED = _words("taken took spent measured final paid")
# People head their own guesses so, and a model's differently.
PERSONAL = _words("expect(ed|ation) guess(ed)? i my ожида.* erwartet")
CONFIDENCE = _words("confidence conf certainty sure")
# These say that the column is about the prediction, and is not the prediction.
ABOUT = _words(
    "id ids date time at by notes? comments? reasons? text nr num(ber)? loss cost amount price "
    "threshold cutoff version brier errors? std(ev)? sd variance lower upper latency fold"
)
WAS_RIGHT = _words("(in)?correct right hit wrong accurate match(ed|es)? верно richtig")
TIME = _words("date datetime timestamp day when time month year created дата день datum fecha data jour")
FORECASTER = _words("forecaster predictor model judge author user person")
TEST_SUITE = _words("input prompt query output response got llm judge test")
NEGATION = _words("not non no")
ID = _words("id uuid question вопрос")
_FILLER = _words("is was did will mean what it the my i of for ground value answer test old new baseline scale")
_NO_SUBJECT = (OUTCOME, MAYBE_OUTCOME, PROBABILITY, PREDICTION, MAYBE_PREDICTION, _FILLER)


def has(header: str, *lists: re.Pattern[str]) -> bool:
    return any(words.fullmatch(word) for word in _terms(header) for words in lists)


@lru_cache(maxsize=8192)
def _terms(header: str) -> list[str]:
    """Its words, but a p-value and an expected value are things of their own, and no predictions."""
    return re.sub(r"\b(p|expected) value\b", r"\1value", " ".join(header_words(header))).split()


@lru_cache(maxsize=4096)
def subject(header: str) -> tuple[str, ...]:
    """What a header is about, once the words for a role are taken out: "churn" in "predicted_churn"."""
    return tuple(word for word in _terms(header) if not has(word, *_NO_SUBJECT))


def is_plain(header: str) -> bool:
    """Whether it names a role and nothing else. A number or a letter only tells models apart."""
    return all(len(word) == 1 or word.isdigit() for word in subject(header))


def names_the_outcome(header: str) -> bool:
    return has(header, OUTCOME) and not has(header, PREDICTION) and is_plain(header)


def same_subject(one: Iterable[str], other: Iterable[str]) -> bool:
    """Endings aside: "churn" and "churned" are one subject."""
    shorter, longer = sorted(("".join(one), "".join(other)), key=len)
    return len(shorter) > 2 and longer.startswith(shorter) and len(longer) <= len(shorter) + 3


def label_in(header: str, labels: Iterable[str]) -> str | None:
    """The label whose chance a header promises: "no" in ".pred_no", "1" in "p1", "Class2" on its own."""
    about = subject(header)
    for label in sorted(labels):
        words = header_words(label)
        is_last = bool(words) and header_words(header)[-len(words) :] == words
        if (is_last and len(about) <= len(words)) or (about and about == subject(label)):
            return label
    return None


def names_a_probability(header: str) -> bool:
    return has(header, PROBABILITY) or "0-1)" in header


def names_an_id(header: str) -> bool:
    return has(header, ID) or bool(re.fullmatch(r"unnamed: \d+|row|index|#|no\.|nr\.?", fold(header)))


def names_a_role(header: str) -> bool:
    is_a_cell = len(header) > 40 or fold(header) in ("true", "y")
    return not is_a_cell and has(header, OUTCOME, MAYBE_OUTCOME, PREDICTION, TIME)
