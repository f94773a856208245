"""The figures and numbers that Markdown calls up by name, as in {{ number parcels.bill }}."""

import re
from typing import NamedTuple

from generator.errors import InputError, listed, quoted, suggestion
from generator.publishing.content import MarkdownFile
from generator.publishing.rendered import RenderedDataset
from generator.publishing.theme import Theme, markdown_text


class Embed(NamedTuple):
    html: str
    markdown: str
    # For where no markup will do: in a title, or an image's description.
    plain: str = ""


def read_embed(written: str, text: MarkdownFile, datasets: dict[str, RenderedDataset], theme: Theme) -> Embed:
    """`written` is what stands between the braces."""
    parts = re.fullmatch(r"\s*(figure|number)\s+(?:(.+)\.)?([\w-]+)\s*", written)
    if not parts:
        raise InputError(
            "write {{ figure DATASET.NAME }} or {{ number DATASET.NAME }}; put other braces in `backticks`."
        )
    kind, dataset_name, name = parts[1], parts[2] or text.file.stem, parts[3]
    if dataset_name not in datasets:
        hint = suggestion(dataset_name, datasets)
        raise InputError(f"there is no dataset {quoted(dataset_name)}.{hint} The datasets are {listed(datasets)}.")
    dataset = datasets[dataset_name]
    known = dataset["markdown"] if kind == "figure" else dataset["quotes"]
    if name not in known:
        hint = f"{suggestion(name, known)} It has {listed(known, 50) or 'none yet'}."
        raise InputError(f"{dataset_name} has no {kind} {quoted(name)}.{hint}")
    if kind == "number":
        value, cost = dataset["quotes"][name]
        html = theme.render("number.html", name=name, number=dataset["quotes"][name])
        return Embed(html, f"{markdown_text(value)} ({markdown_text(cost)})", f"{value} ({cost})")
    if not re.search(rf"(?m)(\A|^\s*\n)\{{\{{{re.escape(written)}\}}\}}\s*(\Z|\n\s*$)", text.source):
        raise InputError("a figure needs a line of its own, with an empty line before and after it.")
    return Embed(dataset["html"][name].replace("<h3>", '<h3 aria-level="2">', 1), dataset["markdown"][name])
