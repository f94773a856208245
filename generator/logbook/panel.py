"""What the form shows of a log."""

from dataclasses import dataclass, field

from generator.config.editing import offering_keys
from generator.errors import InputError
from generator.logbook import answers
from generator.logbook.keeping import Change, refuse_guesses
from generator.logbook.log import Entry, Log, LogFile
from generator.reading.vocabulary import NO, YES, fold

_MOST_LISTED = 200
# The file is read for each view of its page, which must not wait for a model's millions of rows.
_MOST_BYTES = 10**7


@dataclass
class Panel:
    # Why no guess can be added, if none can.
    refusal: list[str] = field(default_factory=list)
    asks_what: bool = False
    asks_a_number: bool = False
    # Each outcome as it is typed, with the label of its button. A log of numbers has none.
    outcomes: dict[str, str] = field(default_factory=dict)
    # The newest first.
    listed: list[Entry] = field(default_factory=list)
    open_count: int = 0
    # The last change, for as long as the file is as that change left it.
    change: Change | None = None


def panel_of(file: LogFile, last: Change | None) -> Panel:
    if file.path.stat().st_size > _MOST_BYTES:
        return Panel([f"{file.path.name} is over {_MOST_BYTES // 10**6} MB. Use `guess` and `resolve` instead."])
    panel = Panel(change=last if last and last.after == file.path.read_bytes() else None)
    try:
        with offering_keys(file.name):
            log = file.read()
            panel.asks_what, panel.open_count = log.what is not None, len(log.open_rows)
            panel.listed = [log.entry(row) for row in reversed(log.open_rows[-_MOST_LISTED:])]
            panel.outcomes = {} if log.has_numbers_as_outcomes else _outcomes(log)
            refuse_guesses(log)
            panel.asks_a_number = log.has_numbers_as_guesses
    except InputError as error:
        panel.refusal = error.lines(label="")
    return panel


def _outcomes(log: Log) -> dict[str, str]:
    labels = {}
    for event, word in ((True, log.config.words.yes), (False, log.config.words.no)):
        plain, written = answers.plain_word(event, log), answers.word_for(event, log.outcomes, log)
        if written and fold(written) not in YES | NO:
            labels[plain] = written
        else:
            labels[plain] = plain.capitalize() if fold(word) in YES | NO else f"{plain.capitalize()}, {word}"
    return {plain: labels[plain] for plain in ("yes", "no")}
