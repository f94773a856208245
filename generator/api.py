"""The Python API. Every command imports this package, so the heavy modules wait until they are called for."""

import html
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from pandas import DataFrame

    from generator.pipeline.study import Study


class Report:
    """An evaluated dataset. It prints as the verdict, shows as its page in a notebook, and saves as one file."""

    def __init__(self, study: "Study", source: Path | None = None) -> None:
        self.study, self._source = study, source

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

        return single_page(self.study, self._source.name.partition(".")[0] if self._source else "predictions")

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes the page. A file that error-digest did not make is never overwritten."""
        from generator.publishing.report_page import save_page

        save_page(Path(path), self.html, self._source)
        return Path(path)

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
    data: "DataFrame | Mapping[str, ArrayLike] | ArrayLike | str | os.PathLike[str] | None" = None,
    predicted: "ArrayLike | Mapping[str, ArrayLike] | None" = None,
    **keys: Any,
) -> Report:
    """Evaluates a DataFrame, a dict of columns or a file; or an array of outcomes beside an array of predictions.

    `keys` are those of a dataset in digest.toml, and the keys of its `cost` may be given directly:

        evaluate(y_true, y_prob, miss=5)
        evaluate(frame, actual="fraud", predicted=["old", "new"], against="old", miss="amount")

    Raises InputError, with every problem found, on bad input.
    """
    from generator.config.schema import Cost
    from generator.config.validation import validate_dataset
    from generator.pipeline.run import run

    source: Path | dict[Any, Any]
    data = keys.pop("actual", None) if data is None else data
    if isinstance(data, str | os.PathLike):
        source = Path(data)
    elif isinstance(data, Mapping):
        source = dict(data)
    elif hasattr(data, "columns"):
        frame: Any = data
        source = {name: frame[name] for name in getattr(frame, "column_names", frame.columns)}
    elif data is not None and predicted is not None:
        named = dict(predicted) if isinstance(predicted, Mapping) else {"predicted": predicted}
        source, predicted, keys["actual"] = {"actual": data} | named, list(named), "actual"
        for key in ("time", "group", "count", "miss", "false_yes"):
            if getattr(keys.get(key), "ndim", 0) or isinstance(keys.get(key), list):
                source[key], keys[key] = keys[key], key
    else:
        raise InputError("Give a table or a file, or outcomes and predictions: evaluate(y_true, y_pred).")
    if predicted is not None:
        keys["predicted"] = predicted
    if cost := {key: keys.pop(key) for key in Cost.model_fields if key in keys}:
        given = keys.get("cost", {})
        keys["cost"] = given | cost if isinstance(given, dict) else given
    file = source if isinstance(source, Path) else None
    config = validate_dataset({"file": str(file or "the data"), **keys})
    return Report(run(config, Path(), source if isinstance(source, dict) else None), file.absolute() if file else None)
