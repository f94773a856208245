"""The changes to a log. Each is first tried on a copy, and saved only if the product reads it as it was meant."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from uuid import uuid4

import numpy as np
from filelock import FileLock, Timeout

from generator.config.editing import offering_keys
from generator.config.prices import RIGHT_ANSWER
from generator.errors import Ambiguous, InputError, listed, quoted, setting
from generator.logbook import answers
from generator.logbook.csv_text import CsvText
from generator.logbook.date_style import date_cell
from generator.logbook.log import Log, LogFile
from generator.logbook.typed_text import as_cell, typed_chance
from generator.publishing.failures import InternalFailure, writing
from generator.publishing.output import replace_file
from generator.reading.vocabulary import fold

_LOCK_SECONDS = 60
REOPEN = "pending"


@dataclass(frozen=True)
class Change:
    # What was done, for the keeper to check.
    summary: str
    before: bytes
    after: bytes
    is_undoing: bool = False
    id: str = field(default_factory=lambda: uuid4().hex)


def guess(file: LogFile, what: str, answer: str) -> Change:
    """Appends today's open prediction."""
    with _locked(file.path), offering_keys(file.name):
        log = file.read()
        refuse_guesses(log)
        cells = _cells_beside_the_answer(log, what)
        column, answer = log.columns("predicted")[0], answer.strip()
        cell = _answer_cell(log, answer, cells)
        after = _tried(log, log.with_row(cells | {column.name: cell}), log.next_row)
        if log.next_row not in after.open_rows:
            raise _would_not_count(log)
        summary = f"Row {log.next_row} is open: {after.entry(log.next_row)}"
        if not log.has_numbers_as_guesses and not fold(cell).startswith(fold(answer)):
            summary += f" (as this file writes {quoted(answer)})"
        return _saved(file, Change(summary, log.data, after.data))


def resolve(file: LogFile, row: int, outcome: str, fingerprint: str | None = None) -> Change:
    """`fingerprint` is that of the row as the keeper saw it."""
    with _locked(file.path), offering_keys(file.name):
        log = file.read()
        if fingerprint and (row not in log.open_rows or log.entry(row).fingerprint != fingerprint):
            raise InputError(f"{log.sheet.file} has changed since this list was shown. Nothing was written.")
        entry, reopens = log.entry(row), fold(outcome) == REOPEN
        if row not in log.open_rows and not reopens:
            raise InputError(
                f"Row {row} ({entry}) already has the outcome {quoted(entry.outcome)}. To change it, first run "
                f"`python -m generator resolve {shlex.quote(file.name)} {row} {REOPEN}`."
            )
        cell = log.open_cell if reopens else _outcome_cell(log, outcome.strip())
        text = log.with_cell(row, log.outcomes, cell)
        summary = f"Row {row} is open again: {entry}" if reopens else f"Row {row}: {entry} · happened: {cell or 'no'}"
        try:
            _tried(log, text, row)
        except Ambiguous:
            # What happened is a fact, even if it makes the build ask how the file is meant.
            summary += ". The log now raises a question, which `build` will put to you."
        return _saved(file, Change(summary, log.data, text.as_bytes()))


def undo(file: LogFile, change: Change) -> Change:
    with _locked(file.path):
        return _saved(file, Change(f"Undone: {change.summary}", change.after, change.before, is_undoing=True))


def refuse_guesses(log: Log) -> None:
    """Some logs need more in a row than a guess gives. Their open rows can still be resolved."""
    predicted = log.columns("predicted")
    prices = [name for mistake in RIGHT_ANSWER for name in log.config.cost.side(mistake).columns]
    if len(predicted) > 1:
        reason = f"each row has a prediction in each of {listed(column.name for column in predicted)}"
    elif prices:
        reason = f"each row has its own price in {quoted(prices[0])}"
    elif "score" in log.dataset.scales.values() and not log.has_numbers_as_guesses:
        reason = f"{quoted(predicted[0].name)} holds scores, not answers or chances"
    else:
        return
    raise InputError(f"{log.sheet.file} cannot take a typed guess: {reason}. Add the row in the file itself.")


def _cells_beside_the_answer(log: Log, what: str) -> dict[str, str]:
    cells = {log.outcomes.name: log.open_cell} | {column.name: "1" for column in log.columns("count")}
    if log.dates:
        cells[log.dates.name] = date_cell(log.dates, log.config.date_order, datetime.now())
    if log.what:
        cells[log.what.name] = as_cell(what)
    elif what.strip():
        raise InputError(f'{log.sheet.file} has no column for the text. Add one named "what", or give "" as the text.')
    return cells


def _answer_cell(log: Log, typed: str, cells: dict[str, str]) -> str:
    """The first spelling that will count as what was typed, once the row has an outcome."""
    column, event = log.columns("predicted")[0], answers.event_in(typed, log)
    if log.has_numbers_as_guesses:
        return answers.number_cell(typed, column, log)
    if fold(typed) == "1" and answers.uses_percentages(column, log):
        raise InputError("Among percentages, 1 could be 1% or yes. Type one of those.")
    if event is not None:
        of_event, spellings = Decimal(event), [answers.word_for(event, column, log), answers.plain_word(event, log)]
    elif (chance := typed_chance(typed)) is not None:
        of_event, spellings = 1 - chance if log.meaning.is_turned_round else chance, []
    else:
        raise InputError(f"{quoted(typed)} is not a guess. Type yes, no, or a chance from 0% to 100%.")
    # The column may hold the chance of the event or that of its opposite.
    for written in (1 - of_event, of_event) if log.meaning.is_turned_round else (of_event, 1 - of_event):
        spellings += answers.chance_cells(written, column, log)
    # An outcome that agrees with the guess raises no doubt about the column's direction.
    outcome = str(log.config.level) if log.has_numbers_as_outcomes else answers.plain_word(of_event > 0.5, log)
    resolved = cells | {log.outcomes.name: _outcome_cell(log, outcome)}
    errors = []
    for spelling in dict.fromkeys(spellings):
        try:
            counted = _tried(log, log.with_row(resolved | {column.name: spelling}), log.next_row).counted(log.next_row)
        except InputError as error:
            errors.append(error)
        else:
            if len(counted) and np.isclose(counted[0, 1], float(of_event)):
                return spelling
    raise errors[0] if errors else _would_not_count(log)


def _outcome_cell(log: Log, typed: str) -> str:
    if fold(typed) in map(fold, log.config.ignore):
        return typed
    if log.has_numbers_as_outcomes:
        return answers.number_cell(typed, log.outcomes, log)
    if (event := answers.event_in(typed, log)) is None:
        raise InputError(f"{quoted(typed)} is not an outcome. Type yes or no, or {REOPEN} to open the row again.")
    return answers.word_for(event, log.outcomes, log)


def _tried(log: Log, text: CsvText, row: int) -> Log:
    """The log with this text, unless that changes how any other row is read."""
    data = text.as_bytes()
    try:
        after = log.file.read_as(data)
    except Ambiguous as question:
        raise Ambiguous(
            f"Nothing was written, since it would raise a question: {question.cause}", *question.readings
        ) from None
    except InputError as error:
        raise InputError(f"Nothing was written, since the log could then not be read: {error.problems[0]}") from None
    if after.text.text != text.text:
        raise InputError(
            f"{log.sheet.file}: with this text the file would be taken for another encoding. Save it as UTF-8 CSV, "
            f"or name its encoding in the config, as in {setting('encoding', text.codec)}."
        )
    others = np.setdiff1d(log.dataset.row_numbers, row)
    if log.config.latest:
        # A new forecast rightly replaces an earlier one.
        others = np.intersect1d(others, after.dataset.row_numbers)
    if not np.array_equal(log.counted(others), after.counted(others)):
        raise InputError(f"{log.sheet.file}: nothing was written, since other rows would then be read differently.")
    return after


def _would_not_count(log: Log) -> InputError:
    where = log.config.where
    why = f"`where` keeps only rows with {listed(where)}" if where else "it would not be read as typed"
    return InputError(f"{log.sheet.file} cannot take this guess: {why}. Add the row in the file itself.")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Our own writers take turns. The lock ends with its process, so a killed writer holds up no other."""
    real = path.resolve()
    if not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
        raise InputError(f"{path} is read-only, so nothing was written. Change its permissions.")
    lock = FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_SECONDS)
    with writing(path, "Check its folder."):
        try:
            lock.acquire()
        except Timeout:
            raise InternalFailure(f"{path}: another writer has held it for a minute. Nothing was written.") from None
    try:
        yield
    finally:
        lock.release()


def _saved(file: LogFile, change: Change) -> Change:
    replace_file(file.path, change.after, if_still=change.before)
    return change
