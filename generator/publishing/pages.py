"""Puts rendered datasets and the author's text together as the files of a site."""

from collections.abc import Collection
from typing import Any

from generator.errors import Problems
from generator.publishing.content import Content, MarkdownFile
from generator.publishing.links import Links
from generator.publishing.prose import Prose, ProseWriter
from generator.publishing.rendered import RenderedDataset, Section
from generator.publishing.theme import ASSETS, Theme

_NEEDS_ATTENTION_FIRST = ("worse", "unclear", "empty", "better")
_ON_THE_CARD = (
    *("leak", "decision", "against", "verdict", "matrix", "comparison"),
    *("metrics", "per-class", "features", "slices", "mistakes"),
)
_TEMPLATE_IDS = ("from-the-author", "about-the-data", "workings", "miss", "typed-miss", "threshold")
_DATASET_PAGES = ("index.html", "workings.html", "model-card.html", "model-card.md")


def site_files(title: str, datasets: dict[str, RenderedDataset], content: Content, theme: Theme) -> dict[str, bytes]:
    paths = {"index.html", "guide.html", *(text.page for text in content.pages)}
    paths |= {f"{name}/{file}" for name, dataset in datasets.items() for file in (*_DATASET_PAGES, *dataset["files"])}
    problems = Problems()
    links = Links(content.folder, paths, problems, _in_the_workings(datasets))
    writer = ProseWriter(datasets, theme, links, problems)
    own = {text.page: writer.as_html(text, text.page) for text in content.pages}
    titles = {
        text.page: text.front_matter.title or own[text.page].title or text.file.stem.replace("-", " ").capitalize()
        for text in content.pages
    }
    navigation = [*titles.items(), ("guide.html", "How to read this")]
    files = {f"assets/{name}": theme.asset(name) for name in ASSETS} | {".nojekyll": ""}

    def page(path: str, template: str, **values: Any) -> None:
        root = "../" * path.count("/")
        files[path] = theme.render(template, site=title, path=path, root=root, navigation=navigation, **values)

    def prose(text: MarkdownFile | None, path: str, taken: Collection[str] = ()) -> Prose | None:
        return writer.as_html(text, path, top_heading=2, taken=taken) if text and text.source.strip() else None

    cards = sorted(
        datasets.items(),
        key=lambda entry: (not entry[1]["is_worsening"], _NEEDS_ATTENTION_FIRST.index(entry[1]["outcome"])),
    )
    page("index.html", "index.html", cards=cards, prose=prose(content.front, "index.html"))
    page("guide.html", "guide.html")
    page("404.html", "404.html")
    for path, written in own.items():
        page(path, "page.html", title=titles[path], prose=written)
    for name, dataset in datasets.items():
        notes = content.notes.get(name)
        taken = [*_TEMPLATE_IDS, *(_id_of(section) for section in dataset["sections"])]
        page(f"{name}/index.html", "dataset.html", dataset=dataset, prose=prose(notes, f"{name}/index.html", taken))
        page(f"{name}/workings.html", "workings.html", dataset=dataset)
        limits = notes.for_the_card() if notes else None
        card = {"dataset": dataset, "figures": [figure for figure in _ON_THE_CARD if figure in dataset["html"]]}
        page(f"{name}/model-card.html", "model-card.html", prose=prose(limits, f"{name}/model-card.html"), **card)
        markdown = writer.as_markdown(limits, f"{name}/model-card.md") if limits else ""
        page(f"{name}/model-card.md", "model-card.md", prose=markdown, **card)
        files |= {f"{name}/{file}": text for file, text in dataset["files"].items()}
    links.check_anchors(files)
    problems.raise_any()
    attached = {path: source.read_bytes() for path, source in links.attachments.items()}
    return attached | {path: text.encode(errors="replace") for path, text in files.items()}


def _id_of(section: Section) -> str:
    return section["name"].lower().replace(" ", "-")


def _in_the_workings(datasets: dict[str, RenderedDataset]) -> dict[tuple[str, str], str]:
    """A link to a heading of a dataset's page leads to whichever of its two pages holds it."""
    return {
        (f"{name}/index.html", heading): f"{name}/workings.html"
        for name, dataset in datasets.items()
        for heading in (
            "about-the-data",
            "threshold",
            *(_id_of(each) for each in dataset["sections"] if not each["in_brief"]),
        )
    }
