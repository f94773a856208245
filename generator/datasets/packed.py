"""Cells that hold a model's whole output, taken apart into plain columns."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from generator.datasets import headers
from generator.reading import arrays
from generator.reading.sheet import Sheet

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# The chances of class 0 and class 1, as Spark ML, NumPy and JSON print them. Keras gives only the second.
_CHANCES = rf"^(?:DenseVector\(|\{{.*\"values\": ?)?\[\s*(?:({_NUMBER})[,\s]+)?({_NUMBER})\s*\][)}}]?$"
_PIPELINE_ANSWER = re.compile(rf"""\{{["']label["']: ?["'](.*?)["'], ?["']score["']: ?({_NUMBER})\}}""")
_FOR_CHANCES = (headers.PROBABILITY, headers.PREDICTION, headers.MAYBE_PREDICTION)


def unpacked(sheet: Sheet, predicted: list[str]) -> Sheet:
    named = {sheet.headers[index] for name in predicted for index in sheet.matches(name)}
    for column in sheet.other_than([]):
        header, first = column.name, next(filter(None, column.head(20).texts), "")
        chances = re.match(_CHANCES, first)
        if chances and (header in named or headers.has(header, *_FOR_CHANCES)) and _add_up(*chances.groups()):
            codes, texts = column.distinct
            seconds = pc.replace_substring_regex(texts, _CHANCES, r"\2")
            sheet = _with_column(sheet, header, pa.chunked_array([arrays.take(seconds, codes)]))
            if chances[1]:
                sheet.ledger.assume(f"Of the two chances in each cell of “{header}”, the second was read.")
        elif _PIPELINE_ANSWER.search(first) and first.startswith(("{", "[")):
            labels, scores = zip(*map(_likeliest, column.texts), strict=True)
            sheet = _with_column(sheet, f"{header}.label", column.recoded(list(labels)))
            sheet = _with_column(sheet, f"{header}.score", column.recoded(list(scores)))
        elif header == "distribution" and sheet.matches("inst#"):
            sheet = _with_column(sheet, header, column.recoded([_starred(text) for text in column.texts]))
    return sheet


def inner_name(sheet: Sheet, name: str, kind: str) -> str:
    """Who names a column of a pipeline's records as the prediction means their scores or, for classes, their labels."""
    if not (sheet.matches(f"{name}.label") and sheet.matches(f"{name}.score")):
        return name
    return f"{name}.label" if kind == "classes" else f"{name}.score"


def _add_up(first: str | None, second: str) -> bool:
    return first is None or abs(float(first) + float(second) - 1) < 0.011


def _with_column(sheet: Sheet, header: str, cells: Any) -> Sheet:
    columns = [(column.name, column.cells) for column in sheet.columns if column.name != header]
    names, kept = zip(*columns, (header, cells), strict=True)
    return Sheet(sheet.file, list(names), list(kept), sheet.rows, sheet.ledger, sheet.preamble, sheet.separator)


def _likeliest(text: str) -> tuple[str, str]:
    """A Hugging Face pipeline gives one label with its score, or a list of them."""
    return max(_PIPELINE_ANSWER.findall(text), key=lambda found: float(found[1]), default=("", ""))


def _starred(text: str) -> str:
    """Weka stars the chance of its answer. Of two classes, the first one's chance tells the other's."""
    return str(1 - float(text)) if re.fullmatch(r"[01](\.\d+)?", text) else text.removeprefix("*")
