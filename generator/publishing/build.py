"""From digest.toml to the files of a site. What only an uncached dataset needs is imported when one is met."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from generator.config.digest_toml import DigestToml, read_digest_toml
from generator.errors import InputError, Problems
from generator.publishing.cache import Cache, file_hashes
from generator.publishing.content import read_content
from generator.publishing.engine import engine
from generator.publishing.look import read_look, static_files
from generator.publishing.marker import our_files_in
from generator.publishing.orphans import check_pages
from generator.publishing.pages import Site, site_files
from generator.publishing.rendered import RenderedDataset
from generator.publishing.theme import Theme
from generator.reading.limits import MOST_BYTES

Progress = Callable[[str], None]


class BuiltSite(NamedTuple):
    files: dict[str, bytes]
    datasets: dict[str, RenderedDataset]

    def summary(self) -> Iterator[str]:
        for name, dataset in self.datasets.items():
            verdict, *notes = dataset["terminal"]
            yield f"{name}: {verdict}"
            yield from (f"    {note}" for note in notes)


def build(
    config: Path, use_cache: bool = True, progress: Progress = lambda _: None, earlier: Collection[str] = ()
) -> BuiltSite:
    """`earlier` names the files of this digest's earlier sites outside site/, such as on a published branch."""
    toml = read_digest_toml(config)
    if not toml.tables:
        raise InputError(f"{config.name}: the file is empty. Add a dataset with `add FILE`.")
    cache = Cache(toml.folder, use_cache)
    title, url = _validated_site(toml, cache)
    theme = Theme(toml.folder / "templates", read_look(toml))
    site = Site(title, url, static_files(toml, _private_paths(toml)))
    content = read_content(toml.folder / "content", list(toml.tables.get("datasets", {})))
    check_pages(content.pages, config, {*earlier, *our_files_in(toml.folder / "site")})
    datasets = _datasets(toml, theme, cache, progress)
    cache.prune()
    return BuiltSite(site_files(site, datasets, content, theme), datasets)


def _validated_site(toml: DigestToml, cache: Cache) -> tuple[str, str | None]:
    """Its title and its address."""
    key = cache.key("config", toml.tables)
    if (found := cache.get(key)) is None:
        engine()
        from generator.config.validation import validate

        config = validate(toml)
        found = [config.title, config.url]
        cache.put(key, found)
    return found[0], found[1]


def _private_paths(toml: DigestToml) -> list[Path]:
    data = (file for name in toml.tables.get("datasets", {}) for file in toml.data_files(name))
    return [toml.path, toml.folder / "content", toml.folder / "site", *data]


def _datasets(toml: DigestToml, theme: Theme, cache: Cache, progress: Progress) -> dict[str, RenderedDataset]:
    tables = toml.tables.get("datasets", {})
    paths = {name: toml.data_files(name) for name in tables}
    stamps = {name: [stamp(path) for path in paths[name]] for name in tables}
    keys, templates = {}, [file_hashes(sorted(folder.rglob("*")), folder) for folder in theme.folders]
    for name, table in tables.items():
        is_worth_hashing = cache.enabled and sum(size for size, _ in stamps[name]) <= MOST_BYTES
        # A series may leave out the periods that are not over yet, and a period can end with any month.
        month = f"{date.today():%Y-%m}" if table.get("kind") == "series" else None
        contents = file_hashes(paths[name], toml.folder) if is_worth_hashing else stamps[name]
        keys[name] = cache.key(name, table, month, contents, templates)
        cache.keep(_scores_key(name, cache))
    found = {name: cache.get(key) for name, key in keys.items()}
    missing = [name for name in tables if found[name] is None]
    for name, rendered in _render(missing, toml, theme, cache, progress).items():
        found[name] = rendered
        # If a file changed meanwhile, the key stands for other contents than were evaluated.
        if [stamp(path) for path in toml.data_files(name)] == stamps[name]:
            cache.put(keys[name], rendered)
    return found


def _render(
    names: list[str], toml: DigestToml, theme: Theme, cache: Cache, progress: Progress
) -> dict[str, RenderedDataset]:
    if not names:
        return {}
    engine()
    from generator.config.editing import offering_keys
    from generator.config.validation import validate_dataset
    from generator.pipeline.run import run
    from generator.publishing.rendering import start_rendering

    problems, started = Problems(), {}
    for place, name in enumerate(names, 1):
        progress(f"evaluating {name} ({place} of {len(names)})")
        with problems.gather(f"{toml.path.name}, datasets.{name}: "), offering_keys(name), _scores_kept(name, cache):
            config = validate_dataset(toml.tables["datasets"][name])
            study = run(config, toml.folder)
            if not problems.found:
                started[name] = start_rendering(study, name, theme)
    problems.raise_any()
    progress("drawing charts")
    return {name: finish() for name, finish in started.items()}


def _scores_key(name: str, cache: Cache) -> str:
    return cache.key("scores", name)


@contextmanager
def _scores_kept(name: str, cache: Cache) -> Iterator[None]:
    """A dataset's models are trained again only where what they learn from has changed."""
    from generator.datasets.kept_scores import keeping_scores

    if not cache.enabled:
        yield
        return
    earlier = cache.get(_scores_key(name, cache)) or {}
    with keeping_scores(earlier) as scores:
        yield
    if scores and scores != earlier:
        cache.put(_scores_key(name, cache), scores)


def stamp(path: Path) -> tuple[int, int]:
    """A file's size and time of change. The size is -1 if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return -1, 0
    return status.st_size, status.st_mtime_ns
