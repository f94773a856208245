"""Puts rendered datasets and the author's text together as the files of a site."""

from collections.abc import Collection
from typing import Any

from generator.publishing.content import Content, MarkdownFile
from generator.publishing.prose import Prose, Writer
from generator.publishing.rendered import Rendered
from generator.publishing.theme import ASSETS, Theme

_NEEDS_ATTENTION_FIRST = ("worse", "unclear", "empty", "better")
_ON_THE_CARD = (
    "leak",
    "against",
    "verdict",
    "matrix",
    "comparison",
    "metrics",
    "per-class",
    "features",
    "slices",
    "mistakes",
)
_IDS = ("from-the-author", "about-the-data", "miss", "threshold")
_OF_A_DATASET = ("index.html", "model-card.html", "model-card.md")


def site_files(title: str, datasets: dict[str, Rendered], content: Content, theme: Theme) -> dict[str, bytes]:
    paths = {"index.html", "guide.html", *(text.page for text in content.pages)}
    paths |= {f"{name}/{file}" for name, dataset in datasets.items() for file in (*_OF_A_DATASET, *dataset["files"])}
    writer = Writer(content, datasets, theme, paths)
    own = {text.page: writer.write(text, text.page) for text in content.pages}
    titles = {
        text.page: text.front_matter.title or own[text.page].title or text.file.stem.replace("-", " ").capitalize()
        for text in content.pages
    }
    files: dict[str, str] = {f"assets/{name}": theme.asset(name) for name in ASSETS} | {".nojekyll": ""}

    def page(path: str, template: str, **values: Any) -> None:
        navigation = [*titles.items(), ("guide.html", "How to read this")]
        files[path] = theme.render(
            template, site=title, path=path, root="../" * path.count("/"), navigation=navigation, **values
        )

    def prose(text: MarkdownFile | None, path: str, taken: Collection[str] = ()) -> Prose | None:
        return writer.write(text, path, top_heading=2, taken=taken) if text and text.source.strip() else None

    cards = sorted(datasets.items(), key=lambda entry: _NEEDS_ATTENTION_FIRST.index(entry[1]["outcome"]))
    page("index.html", "index.html", cards=cards, prose=prose(content.front, "index.html"))
    page("guide.html", "guide.html")
    page("404.html", "404.html")
    for path, written in own.items():
        page(path, "page.html", title=titles[path], prose=written)
    for name, dataset in datasets.items():
        notes = content.notes.get(name)
        taken = [*_IDS, *(section["name"].lower().replace(" ", "-") for section in dataset["sections"])]
        page(f"{name}/index.html", "dataset.html", dataset=dataset, prose=prose(notes, f"{name}/index.html", taken))
        limits = notes.for_the_card() if notes else None
        card = {"dataset": dataset, "figures": [figure for figure in _ON_THE_CARD if figure in dataset["html"]]}
        page(f"{name}/model-card.html", "model-card.html", prose=prose(limits, f"{name}/model-card.html"), **card)
        page(
            f"{name}/model-card.md",
            "model-card.md",
            prose=writer.as_markdown(limits, f"{name}/model-card.md") if limits else "",
            **card,
        )
        files |= {f"{name}/{file}": text for file, text in dataset["files"].items()}
    writer.check_anchors(files)
    writer.problems.raise_any()
    attached = {path: source.read_bytes() for path, source in writer.attachments.items()}
    return attached | {path: text.encode(errors="replace") for path, text in files.items()}


def single_page(dataset: Rendered, theme: Theme) -> str:
    """One file that holds its own styles and script."""
    return theme.render("dataset.html", site=None, dataset=dataset, prose=None)
