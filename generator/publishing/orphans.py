"""When a dataset is removed, the notes that were written for its page must not become a page of their own."""

import re
from collections.abc import Collection
from pathlib import Path

from generator.errors import InputError, quoted
from generator.publishing.content import MarkdownFile
from generator.publishing.git import changes_to
from generator.textfiles import read_text

_NAME = r"""["']?(\w[\w -]*?)["']?"""
# As in [datasets.NAME] or datasets.NAME.file, and as in NAME = { file = ... } under [datasets].
_DATASET_NAMED = re.compile(rf"\bdatasets\s*\.\s*{_NAME}\s*[].=]|{_NAME}\s*(?:\.|=\s*\{{.*\b)file\s*=")
_EMBED_WITHOUT_DATASET = re.compile(r"\s*(figure|number)\s+[\w-]+\s*")


def check_pages(pages: list[MarkdownFile], config: Path, earlier: Collection[str]) -> None:
    """`earlier` holds the names of the files of this digest's earlier sites, as far as they are known."""
    cards = (name.casefold() for name in earlier if name.endswith("/model-card.md"))
    built = {card.removesuffix("/model-card.md") for card in cards}
    could_be_notes = (text for text in pages if len(text.file.parts) == 1 and not text.front_matter.is_page)
    doubted = [text for text in could_be_notes if text.page not in earlier or text.file.stem.casefold() in built]
    if not doubted:
        return
    # A table that is commented out counts too.
    ever_written = read_text(config, config.name) + changes_to(config)
    configured = {(found[1] or found[2]).casefold() for found in _DATASET_NAMED.finditer(ever_written)}
    if problems := [problem for text in doubted if (problem := _problem(text, built | configured))]:
        raise InputError(*problems)


def _problem(text: MarkdownFile, former_datasets: set[str]) -> str | None:
    way_out = "start it with the three lines ---, page: true and ---"
    if text.file.stem.casefold() in former_datasets:
        sign = f"there was a dataset {quoted(text.file.stem)}"
    elif embed := next((each for each in text.outline.embeds if _EMBED_WITHOUT_DATASET.fullmatch(each.text)), None):
        sign = f"{text.source[embed.start : embed.end]} on line {text.line_of(embed)} names no dataset"
        way_out = "write {{ number DATASET.NAME }} and {{ figure DATASET.NAME }}"
    else:
        return None
    return (
        f"content/{text.file}: this looks like the notes of a dataset that is gone ({sign}), so it was not made a "
        f"page. To keep it private, rename it to _{text.file}. If the dataset has a new name, give the file that name. "
        f"To publish it as a page, {way_out}."
    )
