"""What `init` asks on a terminal. It leaves out whatever an option has answered."""

import re
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from generator.cli.terminal import warn
from generator.errors import InputError
from generator.reading.vocabulary import NO, YES, fold

if TYPE_CHECKING:
    from generator.starting import OwnLog

T = TypeVar("T")
_AMOUNT = re.compile(r"(?P<before>[^\d.,-]*)(?P<number>[\d.,]+)(?P<after>\D*)")


def completed(given: dict[str, Any]) -> dict[str, Any]:
    """The fields of an OwnLog, or none for the sample."""
    answers = dict(given)
    if "question" not in answers:
        answers["question"] = _ask('What will you be guessing? Such as "Will I finish on time?"', "a sample log", str)
        if not answers["question"]:
            return given
    if not answers.keys() & {"hurts", "at_least", "below"}:
        asked = 'Which answer hurts, yes or no? If the answer is a number, type one as in "40 or more" or "below 7".'
        answers |= _ask(asked, "yes", _hurting)
    # Someone who gave the prices as options is not held up for the sake of a word.
    if "word_yes" not in answers and not answers.keys() >= {"miss", "false_yes"}:
        answers["word_yes"] = _ask('What do you call it when that happens? Such as "late".', "no name", _name)
    questions = {
        "miss": 'What does it cost you when it happens and you did not expect it? Such as "3 hours" or "$20".',
        "false_yes": "What does it cost you when you expect it, and it does not happen?",
    }
    for key, asked in questions.items():
        if key not in answers:
            answers[key], answers["unit"] = _ask(asked, "1", partial(_amount, unit=answers.get("unit", "")))
    return answers


def recap(log: "OwnLog") -> str:
    from generator.wording.amounts import Amounts

    hurts = f'"{log.hurts}"'
    if log.at_least is not None:
        hurts = f"{log.at_least:g} or more"
    elif log.below is not None:
        hurts = f"below {log.below:g}"
    money = Amounts(log.unit)
    prices = f"{money(log.miss)} when it surprises you, and {money(log.false_yes)} when you expect it in vain"
    return f"The answer that hurts is {hurts}. It costs {prices}. You can change that in digest.toml."


def number(typed: str) -> float:
    from generator.logbook.typed_text import typed_number

    if (found := typed_number(typed.strip(), None)) is None:
        raise ValueError("Type a number, such as 3, 0.5 or 1200.")
    return int(found) if found == int(found) else float(found)


def price(typed: str) -> float:
    if (found := number(typed)) < 0:
        raise ValueError("Type a cost of 0 or more.")
    return found


def _ask(question: str, on_enter: str, understood: Callable[[str], T]) -> T:
    warn(f"{question} [Enter: {on_enter}]")
    while line := sys.stdin.readline():
        try:
            return understood(line.strip())
        except ValueError as error:
            warn(str(error))
    raise InputError("The questions were not answered, so nothing was written.")


def _hurting(typed: str) -> dict[str, Any]:
    text = typed.lower().strip('"')
    if text in ("", "y", "yes", "n", "no"):
        return {"hurts": "no" if text.startswith("n") else "yes"}
    if found := re.fullmatch(r"(?:below|under|less than|<) ?(\S+)", text):
        return {"below": number(found[1])}
    if found := re.fullmatch(r"(?:at least|>=)? ?(-?[\d.,]+)(?: or more|\+)?", text):
        return {"at_least": number(found[1])}
    raise ValueError('Type yes, no, or a number as in "40 or more" or "below 7".')


def _name(typed: str) -> str:
    if fold(typed) in YES | NO:
        raise ValueError('Type a word of its own, such as "late", or press Enter.')
    return typed


def _amount(typed: str, unit: str) -> tuple[float, str]:
    """The price and its unit. Both prices must have the same one."""
    found = _AMOUNT.fullmatch(typed or "1")
    if not found or (found["before"].strip() and found["after"].strip()):
        raise ValueError("Type a number of 0 or more, with its unit if you like, such as 3 hours.")
    own = (found["before"] + found["after"]).strip()
    if own and unit and own.lower().rstrip("s") != unit.lower().rstrip("s"):
        raise ValueError(f"Type this one in {unit} too.")
    return price(found["number"]), max(unit, own, key=len)
