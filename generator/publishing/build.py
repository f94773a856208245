"""From digest.toml to the files of a site. What only an uncached dataset needs is imported when one is met."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from generator.config.document import Document, read_document
from generator.errors import InputError, Problems
from generator.publishing.cache import Cache, file_digest
from generator.publishing.content import read_content
from generator.publishing.marker import our_files_in
from generator.publishing.orphans import check_pages
from generator.publishing.pages import site_files
from generator.publishing.rendered import Rendered
from generator.publishing.theme import Theme
from generator.reading.limits import MOST_BYTES

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Built:
    files: dict[str, bytes]
    datasets: dict[str, Rendered]

    def summary(self) -> Iterator[str]:
        for name, dataset in self.datasets.items():
            verdict, *notes = dataset["terminal"]
            yield f"{name}: {verdict}"
            yield from (f"    {note}" for note in notes)


def build(
    config: Path, use_cache: bool = True, progress: Progress = lambda _: None, earlier: Collection[str] = ()
) -> Built:
    """`earlier` names the files of sites that this digest had anywhere but in site/."""
    document = read_document(config)
    if not document.tables:
        raise InputError(f"{config.name}: the file is empty. Add a dataset with `add FILE`.")
    theme = Theme(document.folder / "templates")
    cache = Cache(document.folder, theme.folders, use_cache)
    title = _validated_title(document, cache)
    content = read_content(document.folder / "content", list(document.tables.get("datasets", {})))
    check_pages(content.pages, config, {*earlier, *our_files_in(document.folder / "site")})
    datasets = _datasets(document, theme, cache, progress)
    cache.prune()
    return Built(site_files(title, datasets, content, theme), datasets)


def _validated_title(document: Document, cache: Cache) -> str:
    key = cache.key("config", document.tables)
    if (title := cache.get(key)) is None:
        from generator.publishing.engine import engine

        engine()
        from generator.config.validation import validate

        title = validate(document).title
        cache.put(key, title)
    return str(title)


def _datasets(document: Document, theme: Theme, cache: Cache, progress: Progress) -> dict[str, Rendered]:
    tables = document.tables.get("datasets", {})
    paths = {name: document.locate(table["file"]) for name, table in tables.items()}
    stamps = {name: stamp(path) for name, path in paths.items()}
    keys = {}
    for name, path in paths.items():
        is_readable = cache.enabled and 0 <= stamps[name][0] <= MOST_BYTES
        # A series may leave out the periods that are not over yet, and a period can end with any month.
        month = f"{date.today():%Y-%m}" if tables[name].get("kind") == "series" else None
        keys[name] = cache.key(name, tables[name], month, file_digest(path) if is_readable else None)
    found = {name: cache.get(key) for name, key in keys.items()}
    for name, rendered in _render([name for name in tables if found[name] is None], document, theme, progress).items():
        found[name] = rendered
        # A file that changed under us may not be the one that the key stands for.
        if stamp(paths[name]) == stamps[name]:
            cache.put(keys[name], rendered)
    return found


def _render(names: list[str], document: Document, theme: Theme, progress: Progress) -> dict[str, Rendered]:
    if not names:
        return {}
    from generator.publishing.engine import engine

    engine()
    from generator.config.editing import offering_keys
    from generator.config.validation import validate_dataset
    from generator.pipeline.run import run
    from generator.publishing.rendering import Draft

    problems, drafts = Problems(), {}
    for place, name in enumerate(names, 1):
        progress(f"evaluating {name} ({place} of {len(names)})")
        with problems.gather(f"{document.path.name}, datasets.{name}: "), offering_keys(name):
            config = validate_dataset(document.tables["datasets"][name])
            study = run(config, document.locate(config.file))
            if not problems.found:
                drafts[name] = Draft(study, name, theme)
    problems.raise_any()
    progress("drawing charts")
    return {name: draft.finish() for name, draft in drafts.items()}


def stamp(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return -1, 0
    return status.st_size, status.st_mtime_ns
