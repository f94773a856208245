"""The Python API. Every command imports this package, so the heavy modules wait until they are called for."""

import html
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.errors import InputError
from generator.reading import encodings

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from pandas import DataFrame

    from generator.pipeline.study import Study

File = str | os.PathLike[str]
Files = File | Sequence[File]


class Report:
    """An evaluated dataset. It prints as the verdict, shows as its page in a notebook, and saves as one file."""

    def __init__(self, study: "Study", files: Sequence[Path] = ()) -> None:
        from generator.publishing.report_page import name_of

        self.study, self.name = study, name_of(files)
        self._files = [file.absolute() for file in files]

    @cached_property
    def results(self) -> dict[str, Any]:
        """The contents of results.json."""
        from generator.pipeline.results import results

        return results(self.study)

    @cached_property
    def html(self) -> str:
        from generator.publishing.engine import engine

        engine()
        from generator.publishing.rendering import single_page

        return single_page(self.study, self.name)

    @cached_property
    def markdown(self) -> str:
        """The brief, for a pull request."""
        from generator.publishing.brief import markdown_brief

        return markdown_brief(self.study, self.name)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes the page or, to a .md file, the brief. A file that error-digest did not make is never overwritten."""
        from generator.publishing.report_page import is_markdown, save_page

        save_page(Path(path), self.markdown if is_markdown(Path(path)) else self.html, self._files)
        return Path(path)

    def decide(self, scores: "ArrayLike", **amounts: "ArrayLike") -> "NDArray[Any]":
        """The recommended rule's answers to new scores, written as those in the data were.

        Where prices come from columns, give the new cases' values of them, as in decide(scores, miss=amounts).
        """
        from generator.pipeline.deciding import decide

        return decide(self.study, scores, amounts)

    def __repr__(self) -> str:
        from generator.figures.summary import in_full

        return "\n".join(in_full(self.study, self.study.words))

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook's.
        return (
            '<iframe title="Error digest" style="width:100%;height:46rem;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


def evaluate(
    data: "DataFrame | Mapping[str, ArrayLike] | ArrayLike | Files | None" = None,
    predicted: "ArrayLike | Mapping[str, ArrayLike] | None" = None,
    **keys: Any,
) -> Report:
    """Evaluates a DataFrame, a dict of columns or files; or an array of outcomes beside an array of predictions.

    A Spark DataFrame, a DuckDB relation or a Polars lazy frame is counted inside its own engine.

    `keys` are those of a dataset in digest.toml, and the keys of its `cost` may be given directly:

        evaluate(y_true, y_prob, miss=5)
        evaluate(frame, actual="fraud", predicted=["old", "new"], against="old", miss="amount")
        evaluate("scored/*.parquet", outcomes={"file": labels, "on": "id"})
        evaluate(counts={"tn": 54, "fp": 0, "fn": 20, "tp": 6})

    Raises InputError, with every problem found, on bad input.
    """
    for key in ("file", "actual"):
        data = keys.pop(key, None) if data is None else data
    data = list(data) if isinstance(data, Iterator) else data
    is_lazy = _is_lazy(data)
    files, columns = _as_files(data, predicted), {} if is_lazy else _as_columns(data)
    if files:
        encodings.warm_up()
    from generator.config.prices import Cost
    from generator.config.validation import validate_dataset
    from generator.pipeline.run import run, run_in_engine

    if not files and columns is None and data is not None and predicted is not None:
        named = dict(predicted) if isinstance(predicted, Mapping) else {"predicted": predicted}
        columns, predicted, keys["actual"] = {"actual": data} | named, list(named), "actual"
        for key in ("time", "group", "count", "miss", "false_yes", "caught", "true_no"):
            if getattr(keys.get(key), "ndim", 0) or isinstance(keys.get(key), list):
                columns[key], keys[key] = keys[key], key
    if files or columns is not None:
        keys["file"] = [*map(str, files)] or "the data"
    elif "counts" not in keys:
        raise InputError("Give a table or a file, or outcomes and predictions: evaluate(y_true, y_pred).")
    if predicted is not None:
        keys["predicted"] = predicted
    if cost := {key: keys.pop(key) for key in Cost.model_fields if key in keys}:
        given = keys.get("cost", {})
        keys["cost"] = given | cost if isinstance(given, dict) else given
    outcomes = None
    if (given := keys.get("outcomes")) is not None:
        # As on the command line, the outcomes and `on` may stand on their own.
        is_table = isinstance(given, Mapping) and given.keys() & {"file", "on"}
        table = {"file": None, **given} if is_table else {"file": given}
        table |= {"on": keys.pop("on")} if "on" in keys else {}
        outcomes = _as_columns(table["file"])
        names = [*map(str, _as_files(table["file"], None))] if outcomes is None else "the outcomes"
        keys["outcomes"] = table | {"file": names}
    if is_lazy:
        return Report(run_in_engine(validate_dataset(keys), data, outcomes))
    return Report(run(validate_dataset(keys), Path(), columns, outcomes), files)


def _as_files(data: Any, predicted: Any) -> list[Path]:
    """A list of words is one of outcomes if predictions stand beside it, and its first word names no file."""
    if isinstance(data, str | os.PathLike):
        return [Path(data)]
    if not (isinstance(data, list | tuple) and data and all(isinstance(each, str | os.PathLike) for each in data)):
        return []
    first = os.fspath(data[0])
    names_a_file = os.path.isfile(first) or ("/" in first and os.path.isdir(first))  # noqa: PTH112, PTH113
    is_files = predicted is None or isinstance(predicted, str) or names_a_file or ("*" in first and "." in first)
    return [*map(Path, data)] if is_files or isinstance(data[0], os.PathLike) else []


def _is_lazy(data: Any) -> bool:
    """Told by name, so that no engine has to be imported."""
    package, name = type(data).__module__.lstrip("_").split("."), type(data).__name__
    return name in ("DuckDBPyRelation", "LazyFrame") or package[:2] == ["pyspark", "sql"]


def _as_columns(data: Any) -> dict[Any, Any] | None:
    if isinstance(data, Mapping):
        return dict(data)
    if hasattr(data, "columns"):
        return {name: data[name] for name in getattr(data, "column_names", data.columns)}
    return None
