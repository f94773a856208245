"""What was typed as an answer or an outcome, and the ways in which the log's own file might write it."""

import re
from collections import Counter
from decimal import Decimal

import numpy as np

from generator.errors import InputError, quoted
from generator.logbook.log import Log
from generator.logbook.typed_text import in_the_case_of, typed_number
from generator.reading.labels import read_labels
from generator.reading.number_formats import number_format
from generator.reading.numbers import try_numbers
from generator.reading.sheet import Column
from generator.reading.vocabulary import NO, PENDING, YES, fold

# For a file that has so far needed only one of the two.
_PAIRS = "sí/no yes/no y/n true/false t/f 1/0 ja/nein oui/non sim/não tak/nie да/нет ✓/✗ ✅/❌"
_NO_FOR = dict(pair.split("/") for pair in _PAIRS.split())
_OPPOSITES = _NO_FOR | {no: yes for yes, no in _NO_FOR.items()}


def event_in(typed: str, log: Log) -> bool | None:
    """Whether the word names the event, the outcome that a miss fails to foresee. None if it is no yes or no."""
    key = fold(typed)
    return next((event for event in (True, False) if key and key in _labels(log, event)), None)


def plain_word(event: bool, log: Log) -> str:
    """The answer to the log's question."""
    return "yes" if event != log.meaning.is_turned_round else "no"


def word_for(event: bool, column: Column, log: Log) -> str:
    """The word that this column uses, or else the one that fits it best."""
    labels, others = _labels(log, event), _labels(log, not event)
    if column.name != log.outcomes.name or not log.open_cell:
        labels -= {""}
    for source in (column, log.outcomes, *log.columns("predicted")):
        used = _commonest_first(source)
        opposites = [_opposite(word) for word in used if word and fold(word) in others]
        for word in (*used, *filter(None, opposites)):
            if fold(word) in labels:
                return word
    named = log.config.yes if event else log.config.no
    return named[0] if named else plain_word(event, log)


def uses_percentages(column: Column, log: Log) -> bool:
    numbers = try_numbers(column, log.config.decimal)
    return log.config.scale == "percent" or bool(numbers.percent.any() or (numbers.values > 1).any())


def number_cell(typed: str, column: Column, log: Log) -> str:
    number, model = typed_number(typed, log.config.decimal), _last_number(column)
    if number is None or ("%" in typed and "%" not in model):
        raise InputError(f"{quoted(typed)} is not a plain number, and this log holds numbers. Type one such as 42.5.")
    return _written_like(model, number, log)


def chance_cells(chance: Decimal, column: Column, log: Log) -> list[str]:
    """The column's own way comes first. With its sign, a percentage can stand in any column."""
    model, with_sign = _last_number(column), _written_like("1%", chance * 100, log)
    if not model:
        return [with_sign]
    return [_written_like(model, chance * 100 if uses_percentages(column, log) else chance, log), with_sign]


def _labels(log: Log, event: bool) -> frozenset[str]:
    meaning = log.meaning
    if event:
        return meaning.yes
    # While every outcome has been the event, only the predictions show what the other one is called.
    strays = set(read_labels(log.columns("predicted")[0]).keys) - meaning.yes - PENDING
    is_named_there = bool(log.config.yes) and len(strays) == 1 and not meaning.no & meaning.names.keys()
    return meaning.no | {key for key in strays if is_named_there and not re.search(r"\d", key)}


def _commonest_first(column: Column) -> list[str]:
    uses = Counter(dict(zip(column.texts, np.bincount(column.distinct[0]).tolist(), strict=True)))
    return [word for word, _ in uses.most_common()]


def _opposite(word: str) -> str:
    return in_the_case_of(word, _OPPOSITES.get(fold(word), ""))


def _last_number(column: Column) -> str:
    """An example of how the column writes its numbers. 0 and 1 alone may be answers."""
    numbers = (text for text in reversed(column.texts) if fold(text) not in YES | NO)
    return next((text for text in numbers if (found := number_format(text)) and found.sign > 0), "")


def _written_like(model: str, number: Decimal, log: Log) -> str:
    """With the file's decimal mark, and the model's unit."""
    digits = f"{number.normalize():f}".replace(".", _decimal_mark(log))
    found = number_format(model)
    return model[: found.start] + digits + model[found.stop :] if found else digits


def _decimal_mark(log: Log) -> str:
    if log.config.decimal:
        return log.config.decimal
    for column in (*log.columns("predicted"), log.outcomes):
        for found, text in ((number_format(text), text) for text in column.head().texts):
            if found and len(found.thousands) == 1 and (mark := next(iter(found.thousands))) in text:
                return mark
    # Spreadsheets part cells with semicolons where the comma is taken.
    return "," if log.sheet.separator == ";" else "."
