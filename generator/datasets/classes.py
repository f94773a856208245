"""kind = "classes": predictions among three or more classes."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from generator.config.schema import ClassesConfig
from generator.datasets import class_chances
from generator.datasets.class_chances import CHEAPEST, LIKELIEST
from generator.datasets.dataset import Dataset
from generator.datasets.exports import SampledSheet, sample_sheet
from generator.datasets.roles import Roles, find_roles, with_group
from generator.datasets.rows import Rows
from generator.datasets.selection import decided_rows
from generator.errors import Ambiguous, InputError, Reading, listed, quoted, setting
from generator.reading.labels import Labels, read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import BLANK, fold

MOST_CLASSES = 1_000
# "None" and "pending" are as likely to be classes as to mark a gap.
_NO_CLASS = BLANK - {"none"}
_MAYBE_OPEN = {"pending", "tbd", "?", "-", "inf", "#div/0!", "#value!", "#ref!", "#name?", "#num!"}
# With fewer rows, a model may well name no class that occurs.
_ENOUGH_TO_COMPARE = 10


def load(sheet: Sheet, config: ClassesConfig) -> Dataset:
    sampled = sample_sheet(sheet)
    roles, columns = _roles(sampled, config)
    for name in (roles.actual, *roles.predicted):
        if len(sheet.column(name).distinct[1]) > MOST_CLASSES * 10:
            raise _too_many(sheet)
    _refuse_doubtful_blanks(sheet, roles, config)
    sheet = decided_rows(sampled, roles, config, _NO_CLASS)
    no_class = _NO_CLASS - {fold(label) for label in config.labels}
    chances = class_chances.read_chances(sheet, columns, config.decimal) if columns else np.empty((len(sheet), 0))
    blanks = [read_labels(sheet.column(name)).among(no_class) for name in roles.predicted]
    blank = np.any([np.isnan(chances).any(axis=1), *blanks], axis=0)
    sheet = sheet.without(blank, "lacked a prediction")

    key_of = class_key(config)
    if config.match_case is None:
        _refuse_doubtful_spellings(sheet.column(roles.actual))
    labels = {name: read_labels(sheet.column(name), key_of) for name in (*roles.predicted, roles.actual)}
    names = {key: name for each in labels.values() for key, name in zip(each.keys, each.names, strict=True)}
    # The classes come in the order of their columns of probabilities.
    ordered = class_chances.classes_of(columns, labels[roles.actual].names, sheet.file) if columns else []
    declared = {key_of(label): label for label in (*ordered, *config.labels)}
    keys = [*declared, *sorted(set(names) - set(declared), key=_natural)]
    if len(keys) > MOST_CLASSES:
        raise _too_many(sheet)
    if not config.labels and len(sheet) >= _ENOUGH_TO_COMPARE:
        for name in roles.predicted:
            _refuse_other_codes(sheet.column(name), labels[name], labels[roles.actual])
    for text in (text for name in labels for text in sheet.column(name).texts):
        if fold(text) != fold(usual := (names | declared)[key_of(text)]):
            sheet.ledger.assume(f"Spellings such as {quoted(text)} for {quoted(usual)} were taken as one class.")
            break
    code_of = {key: code for code, key in enumerate(keys)}
    codes: dict[str, Any] = {
        name: np.array([code_of[key] for key in each.keys], np.intp)[each.codes] for name, each in labels.items()
    }
    actual = codes.pop(roles.actual)
    rows = Rows(sheet, with_group(roles, sampled, sheet, actual), config)
    classes = [(names | declared)[key] for key in keys]
    hints = rows.hints()
    if columns:
        chances = np.pad(chances[~blank], ((0, 0), (0, len(classes) - len(columns))))
        # At even prices, the cheapest answer is the likeliest class.
        codes = ({CHEAPEST: chances} if config.cost.pairs else {}) | {LIKELIEST: chances.argmax(axis=1)} | codes
    elif unused := class_chances.unnamed_probabilities(sampled):
        hints.append(f"To choose each answer by its expected cost, add {setting('probabilities', unused)}.")
    dataset = rows.dataset(rows.cases(actual, codes), dict.fromkeys(codes, "answers"), classes)
    named = dataset.columns | ({"probabilities": columns} if columns else {})
    return replace(dataset, hints=hints, columns=named, inputs=[each for each in dataset.inputs if each.ndim == 1])


def _roles(sampled: SampledSheet, config: ClassesConfig) -> tuple[Roles, list[str]]:
    """The roles, with only the columns of answers as predictions; and the columns of probabilities."""
    columns = class_chances.probability_columns(sampled, config)
    if not columns and not config.predicted:
        try:
            return find_roles(sampled, config), []
        except InputError as error:
            if isinstance(error, Ambiguous) or not (columns := class_chances.unnamed_probabilities(sampled)):
                raise
    roles = find_roles(sampled, config.model_copy(update={"predicted": [*config.predicted, *columns]}))
    answers = [name for name in roles.predicted if sampled.sheet.column(name).name not in columns]
    return replace(roles, predicted=answers), columns


def class_key(config: ClassesConfig) -> Callable[[str], str]:
    return str.strip if config.match_case else _bare_class


def _bare_class(text: str) -> str:
    """A chat model answers "dog." or "**dog**", a program "sea_lion", "LABEL_3" or "03"."""
    key = re.sub(r"""^(\*\*|["'`])(.+)\1$""", r"\2", fold(text).removesuffix("."))
    return re.sub(r"^(label )?0*(?=\d+$)", "", key.removesuffix(".").replace("_", " ")) or fold(text)


def _refuse_other_codes(column: Column, said: Labels, actual: Labels) -> None:
    """Numbers beside names, or classes counted from 0 beside the same classes counted from 1."""
    numbers = [{int(key) for key in each.keys if key.isdecimal()} for each in (said, actual)]
    lower, higher = sorted(numbers, key=lambda each: min(each, default=0))
    is_shifted = len(lower) > 2 and 0 in lower and {number + 1 for number in lower} == higher
    if is_shifted or not set(said.keys) & set(actual.keys):
        raise InputError(
            f"{column.place}: the predictions {listed(said.names, 8)} do not name the classes as the outcomes "
            f"{listed(actual.names, 8)} do. Write both alike or, if they are, list the classes in `labels` (--labels)."
        )


def _refuse_doubtful_blanks(sheet: Sheet, roles: Roles, config: ClassesConfig) -> None:
    """A model that answers "NA" may mean North America, and "TBD" is hardly a class if it is never predicted."""
    said = {fold(text) for name in roles.predicted for text in sheet.column(name).texts}
    doubtful = ((said & _NO_CLASS) | (_MAYBE_OPEN - said)) - {"", *map(fold, config.labels), *map(fold, config.ignore)}
    column = sheet.column(roles.actual)
    if name := next((text for text in column.texts if fold(text) in doubtful), None):
        raise Ambiguous(
            f"{column.place}: {quoted(name)} could be a class or a gap.",
            Reading("it is a class", {"labels": [*config.labels, name]}),
            Reading("it marks a missing value", {"ignore": [*config.ignore, name]}),
        )


def _refuse_doubtful_spellings(column: Column) -> None:
    """Spam and SPAM are one class, and so are 1 and 1.0. But A and a may be two, and so may 250.0 and 250.00."""
    has_codes = any(re.fullmatch(r"\d+\.\d*[1-9]\d*", text) for text in column.texts)
    first_spelling: dict[str, str] = {}
    for text in sorted(column.texts):
        other = first_spelling.setdefault(_bare_class(text), text)
        is_code = text[:1].isdigit() and (has_codes or re.match(r"0\d", other) or ("." in text and "." in other))
        if other != text and (len(text) == len(other) == 1 or is_code):
            raise Ambiguous(
                f"{column.place}: {quoted(other)} and {quoted(text)} could be one class or two.",
                Reading("they are two classes", {"match_case": True}),
                Reading("they are one", {"match_case": False}),
            )


def _too_many(sheet: Sheet) -> InputError:
    return InputError(
        f"{sheet.file}: over the limit of {MOST_CLASSES:,} classes. Check that `actual` and `predicted` name "
        "columns of labels, not ids or scores, or merge the rare classes."
    )


def _natural(key: str) -> list[tuple[int, str]]:
    """Class 2 comes before class 10."""
    return [(len(part), part) if part.isdigit() else (10**9, part) for part in re.findall(r"\d+|\D+", key)]
