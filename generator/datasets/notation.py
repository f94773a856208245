"""How a log's own numbers relate to the predictions that are evaluated."""

from dataclasses import dataclass, field
from typing import NamedTuple

from generator.cases import Floats, Level
from generator.datasets.answers import Meaning


class Notation(NamedTuple):
    """Of one predictor's column."""

    is_percent: bool = False
    # It holds the chance of no, or a score that falls as yes gets likelier.
    is_turned: bool = False
    # It holds the confidence in an answer that stands beside it.
    is_confidence: bool = False
    # It holds measures, which say yes when they meet this.
    level: Level | None = None


@dataclass(frozen=True)
class LogFacts:
    meaning: Meaning
    notations: dict[str, Notation]
    # Of numbers against numbers: what came true, and what each predictor expected. Indexed by a case's origin.
    measured: Floats | None = None
    expected: dict[str, Floats] = field(default_factory=dict)
    # How many predictions a day brings, with or without an outcome yet. It is counted only for a limit per day.
    cases_a_day: float | None = None
    # What makes a yes of the measured numbers.
    level: Level | None = None
