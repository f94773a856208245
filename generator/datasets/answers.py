"""Which labels mean yes and which mean no."""

import re
from typing import NamedTuple

import numpy as np

from generator.cases import Flags
from generator.config.schema import OutcomesConfig
from generator.errors import Ambiguous, InputError, Reading, listed, quoted, setting, suggestion
from generator.reading.labels import Labels, read_labels
from generator.reading.sheet import Column
from generator.reading.vocabulary import NO, PENDING, YES, fold

# Such a label is never taken as the no on a guess.
UNDECIDED = re.compile(
    r"\W+|0?[.,]5|maybe|unknown|unclear|unsure|ambiguous|tie|draw|void|annulled|cancell?ed|open|error|timeout|abstain"
)
_MOST_OFFERED = 8
_FOR_CLASSES = 'For three or more classes, use kind = "classes".'


class Meaning(NamedTuple):
    yes: frozenset[str]
    no: frozenset[str]
    # The labels that the outcomes use, by key.
    names: dict[str, str]

    @property
    def is_turned_round(self) -> bool:
        """Whether the event is the file's "no"."""
        return "no" in self.yes


def read_outcomes(column: Column, config: OutcomesConfig) -> tuple[Flags, Meaning]:
    """Pending and ignored outcomes are already gone, so whatever is left must be a yes or a no."""
    labels = read_labels(column)
    meaning = _meaning(column, labels, config)
    if (neither := ~labels.among(meaning.yes | meaning.no)).any():
        raise neither_yes_nor_no(column, labels, neither, config)
    return labels.among(meaning.yes), meaning


def neither_yes_nor_no(column: Column, labels: Labels, wrong: Flags, config: OutcomesConfig) -> InputError:
    strays = [labels.names[code] for code in np.unique(labels.codes[wrong])]
    if len(strays) > _MOST_OFFERED:
        fix = "Is this the right column? If not, name the right ones with `actual` (--actual) and `predicted`."
    else:
        ignore = setting("ignore", [*config.ignore, *strays])
        fix = f"Correct it, list it under `yes` or `no`, or leave such rows out with {ignore}."
    return column.fault(wrong, "is neither yes nor no", f"{fix} {_FOR_CLASSES}" if len(strays) > 1 else fix)


def _meaning(column: Column, labels: Labels, config: OutcomesConfig) -> Meaning:
    names = dict(zip(labels.keys, labels.names, strict=True))
    yes, no = (frozenset(map(fold, given)) for given in (config.yes, config.no))
    if yes & no:
        raise InputError(f"{listed(sorted(yes & no))} stands in both `yes` and `no`. Take it out of one.")
    # Someone who calls a yes "late" will sooner or later type that in the file.
    own_yes, own_no = ({fold(word)} - YES - NO - yes - no for word in (config.words.yes, config.words.no))
    present = frozenset(names) - PENDING | frozenset(names) & (yes | no)
    is_turned_round = bool(yes & NO and not yes & YES) or bool(no & YES and not yes)
    usual_yes, usual_no = (NO, YES) if is_turned_round else (YES, NO)
    if yes and not yes & usual_yes:
        # Where 2 is the yes, an outcome of 1 is no yes. Predictions may still say yes and no.
        usual_yes -= present
    local_yes, local_no = _local_spellings(present) if not yes else (set(), set())
    yes, no = yes | own_yes | (usual_yes | local_yes) - no, no | own_no | (usual_no | local_no) - yes
    # Weka numbers its labels, as in "1:yes".
    yes, no = (side | {key for key in present if re.sub(r"^\d+:", "", key) in side} for side in (yes, no))
    if present and not config.yes and not present & (yes | usual_no | own_no):
        raise _which_is_yes(column, [names[key] for key in sorted(present - no)])
    if config.yes and (other := _other_label(column, labels, config, present, yes, no)):
        column.ledger.assume(f"In {quoted(column.name)}, {quoted(names[other])} was taken as no.")
        no |= {other}
    return Meaning(yes, no | {""} if config.blank_means == "no" else no, names)


def _local_spellings(present: frozenset[str]) -> tuple[set[str], set[str]]:
    """S is "sí" beside N, a cross is a no beside a tick, and -1 a no beside 1. Alone they could be anything."""
    if present in ({"s", "n"}, {"o", "n"}):
        return set(present - {"n"}), set()
    if present == {"1", "-1"}:
        return set(), {"-1"}
    return set(), {"x", "х"} if present & YES and not present & NO else set()


def _which_is_yes(column: Column, names: list[str]) -> InputError:
    cause = (
        f"{column.place}: the labels {listed(names, _MOST_OFFERED)} do not say "
        "which is yes, the one that you want to catch."
    )
    if len(names) > 2:
        return InputError(f"{cause} Name it with {setting('yes', 'LABEL')}. {_FOR_CLASSES}")
    return Ambiguous(cause, *(Reading(f"{quoted(name)} is yes", {"yes": [name]}) for name in names))


def _other_label(
    column: Column,
    labels: Labels,
    config: OutcomesConfig,
    present: frozenset[str],
    yes: frozenset[str],
    no: frozenset[str],
) -> str | None:
    """With only the yes named, the commonest other label is the no."""
    uses = dict(zip(labels.keys, np.bincount(labels.codes, column.weights).tolist(), strict=True))
    others = sorted(present - yes, key=lambda key: (-uses[key], key))
    is_misspelt = not present & yes and (len(others) > 1 or suggestion(config.yes[0], others))
    if is_misspelt and not present <= no:
        raise InputError(
            f"{column.place}: no outcome is {listed(config.yes)}, which `yes` names."
            f"{suggestion(config.yes[0], labels.names)} The labels are {listed(labels.names, _MOST_OFFERED)}."
        )
    if not others or present & no or UNDECIDED.fullmatch(others[0]):
        return None
    # Beside "yes" the no would be "no", so any other word is a slip. A code such as 2 or M is not.
    is_code = others[0].lstrip("-").isdigit() or len(others[0]) == 1
    return others[0] if is_code or fold(config.yes[0]) not in YES | NO else None
