"""Puts rendered datasets and the author's text together as the files of a site."""

from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from markdown.extensions.toc import slugify_unicode

from generator.errors import InputError, Problems, listed
from generator.publishing.content import Content, MarkdownFile
from generator.publishing.links import Links, ids_in
from generator.publishing.prose import Prose, ProseWriter
from generator.publishing.rendered import FROM_THE_ROOT, RenderedDataset
from generator.publishing.theme import ASSETS, Theme

_NEEDS_ATTENTION_FIRST = ("worse", "unclear", "empty", "better")
_ON_THE_CARD = (
    *("leak", "decision", "against", "verdict", "matrix", "comparison"),
    *("metrics", "per-class", "features", "slices", "mistakes"),
)
# A heading in the notes that would have one of these ids gets -notes added, wherever the section itself stands.
_RESERVED_IDS = (
    *("from-the-author", "about-the-data", "miss", "threshold", "compared", "threshold-and-price"),
    *("where-it-goes-wrong", "the-scores", "the-series", "metrics"),
)
_DATASET_PAGES = ("index.html", "workings.html", "model-card.html", "model-card.md")


class Site(NamedTuple):
    title: str
    url: str | None
    # The author's static files, by their paths in the site.
    static: dict[str, Path]


def site_files(site: Site, datasets: dict[str, RenderedDataset], content: Content, theme: Theme) -> dict[str, bytes]:
    paths = {"index.html", "guide.html", *site.static, *(text.page for text in content.pages)}
    paths |= {f"{name}/{file}" for name, dataset in datasets.items() for file in (*_DATASET_PAGES, *dataset["files"])}
    paths |= {f"{name}/{each['slug']}/index.html" for name, dataset in datasets.items() for each in dataset["entities"]}
    problems = Problems()
    anchors = {
        name: _anchors(site, name, dataset, content.notes.get(name), theme) for name, dataset in datasets.items()
    }
    # A link to an anchor on a dataset's page leads to whichever of its two pages holds it.
    elsewhere = {
        (f"{name}/index.html", anchor): f"{name}/workings.html" for name in datasets for anchor in anchors[name].further
    }
    links = Links(content.folder, paths, problems, elsewhere)
    writer = ProseWriter(datasets, theme, links, problems)
    own = {text.page: writer.as_html(text, text.page) for text in content.pages}
    titles = {
        text.page: text.front_matter.title or own[text.page].title or text.file.stem.replace("-", " ").capitalize()
        for text in content.pages
    }
    navigation = [*titles.items(), ("guide.html", "How to read this")]
    files = {f"assets/{name}": theme.asset(name) for name in ASSETS} | {".nojekyll": ""}

    def page(path: str, template: str, **values: Any) -> None:
        files[path] = _page(site, theme, path, template, navigation=navigation, **values)

    def prose(text: MarkdownFile | None, path: str, taken: Collection[str] = ()) -> Prose | None:
        return writer.as_html(text, path, top_heading=2, taken=taken) if text and text.source.strip() else None

    cards = sorted(datasets.items(), key=lambda entry: _place_on_the_front(entry[1]))
    page("index.html", "index.html", cards=cards, prose=prose(content.front, "index.html"))
    page("guide.html", "guide.html")
    page("404.html", "404.html")
    for path, text in own.items():
        page(path, "page.html", title=titles[path], prose=text)
    for name, dataset in datasets.items():
        notes = content.notes.get(name)
        written = prose(notes, f"{name}/index.html", anchors[name].taken)
        page(f"{name}/index.html", "dataset.html", dataset=dataset, prose=written, in_workings=anchors[name].further)
        page(f"{name}/workings.html", "workings.html", dataset=dataset)
        limits = notes.for_the_card() if notes else None
        figures = [figure for figure in _ON_THE_CARD if figure in dataset["html"]]
        card = {"dataset": dataset, "figures": figures, "has_notes": bool(written)}
        page(f"{name}/model-card.html", "model-card.html", prose=prose(limits, f"{name}/model-card.html"), **card)
        markdown = writer.as_markdown(limits, f"{name}/model-card.md") if limits else ""
        page(f"{name}/model-card.md", "model-card.md", prose=markdown, **card)
        for entity in dataset["entities"]:
            page(f"{name}/{entity['slug']}/index.html", "entity.html", dataset=dataset, entity=entity)
        files |= {f"{name}/{file}": text for file, text in dataset["files"].items()}
    links.check_anchors(files)
    problems.raise_any()
    attached = {path: source.read_bytes() for path, source in links.attachments.items()}
    pictures = filter(None, map(theme.picture, ("icon", *theme.look.pictures)))
    made = {path: text.encode(errors="replace") for path, text in files.items()}
    return _with_static(attached | {picture.path: picture.data for picture in pictures} | made, site.static)


def _place_on_the_front(dataset: RenderedDataset) -> tuple[bool, bool, int]:
    return not dataset["has_focus"], not dataset["is_worsening"], _NEEDS_ATTENTION_FIRST.index(dataset["outcome"])


def _page(site: Site, theme: Theme, path: str, template: str, **values: Any) -> str:
    root = "../" * path.count("/")
    page = theme.render(template, site=site.title, url=site.url, path=path, root=root, **values)
    return page.replace(FROM_THE_ROOT, f'<a href="{root}')


class _Anchors(NamedTuple):
    # Those that a heading in the notes cannot have.
    taken: list[str]
    # Those that lead to the workings.
    further: list[str]


def _anchors(site: Site, name: str, dataset: RenderedDataset, notes: MarkdownFile | None, theme: Theme) -> _Anchors:
    """Read from the two pages without the author's notes, since the templates may be the author's own."""
    brief, workings = (
        ids_in(_page(site, theme, f"{name}/{file}", template, navigation=[], dataset=dataset, prose=None))
        for file, template in (("index.html", "dataset.html"), ("workings.html", "workings.html"))
    )
    reserved = [anchor for anchor in _RESERVED_IDS if anchor in (*workings, "from-the-author")]
    headings = {slugify_unicode(each.text, "-") for each in notes.outline.blocks if each.tag != "p"} if notes else set()
    on_the_brief = {*brief, *headings.difference(reserved)}
    return _Anchors([*brief, *reserved], [anchor for anchor in workings if anchor not in on_the_brief])


def _with_static(files: dict[str, bytes], static: dict[str, Path]) -> dict[str, bytes]:
    # Some file systems do not tell upper case from lower.
    taken = {PurePosixPath(path.casefold()) for path in files}
    folders = {folder for path in taken for folder in path.parents}
    folded = {path: PurePosixPath(path.casefold()) for path in static}
    if clashes := [path for path, own in folded.items() if own in folders or taken & {own, *own.parents}]:
        raise InputError(f"theme.static: the site already uses {listed(clashes)}. Rename it in the static folder.")
    return files | {path: file.read_bytes() for path, file in static.items()}
