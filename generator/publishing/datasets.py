"""Every dataset of a digest, rendered: from the cache, from a study that is still in memory, or afresh."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from typing import TYPE_CHECKING

from generator.config.digest_toml import DigestToml
from generator.errors import Problems
from generator.publishing.cache import Cache, file_hashes, stamp
from generator.publishing.engine import engine
from generator.publishing.rendered import RenderedDataset
from generator.publishing.theme import Theme
from generator.reading import encodings
from generator.reading.limits import MOST_BYTES

if TYPE_CHECKING:
    from generator.pipeline.study import Study

Progress = Callable[[str], None]
# By a dataset's name and a key for what its files held.
Studies = dict[tuple[str, str], "Study"]


def rendered_datasets(
    toml: DigestToml, theme: Theme, cache: Cache, studies: Studies, progress: Progress
) -> dict[str, RenderedDataset]:
    """`studies` holds those of earlier builds, and is brought up to date."""
    tables = toml.tables.get("datasets", {})
    paths = {name: toml.data_files(name) for name in tables}
    stamps = {name: [stamp(path) for path in paths[name]] for name in tables}
    keys, sources, templates = {}, {}, [file_hashes(sorted(folder.rglob("*")), folder) for folder in theme.folders]
    for name, table in tables.items():
        is_worth_hashing = cache.enabled and sum(size for size, *_ in stamps[name]) <= MOST_BYTES
        # A series may leave out the periods that are not over yet, and a period can end with any month.
        month = f"{date.today():%Y-%m}" if table.get("kind") == "series" else None
        contents = file_hashes(paths[name], toml.folder) if is_worth_hashing else stamps[name]
        keys[name] = cache.key(name, table, month, contents, templates)
        sources[name] = repr([month, contents, stamps[name]])
        cache.keep(_scores_key(name, cache))
    for outdated in studies.keys() - sources.items():
        del studies[outdated]
    found = {name: cache.get(key) for name, key in keys.items()}
    missing = {name: sources[name] for name in tables if found[name] is None}
    for name, rendered in _render(missing, toml, theme, cache, studies, progress).items():
        found[name] = rendered
        # If a file changed meanwhile, the key stands for other contents than were evaluated.
        if [stamp(path) for path in toml.data_files(name)] == stamps[name]:
            cache.put(keys[name], rendered)
    return found


def warm_up() -> None:
    """Starts what a dataset will need, and does not wait for it."""
    engine()
    encodings.warm_up()


def _render(
    sources: dict[str, str], toml: DigestToml, theme: Theme, cache: Cache, studies: Studies, progress: Progress
) -> dict[str, RenderedDataset]:
    """A build that finds every dataset in the cache imports no numerical library."""
    if not sources:
        return {}
    warm_up()
    from generator.config.editing import offering_keys
    from generator.config.validation import validate_dataset
    from generator.pipeline.repricing import repriced
    from generator.pipeline.run import run
    from generator.publishing.rendering import start_rendering

    problems, started = Problems(), {}
    for place, (name, source) in enumerate(sources.items(), 1):
        progress(f"evaluating {name} ({place} of {len(sources)})")
        with problems.gather(f"{toml.path.name}, datasets.{name}: "), offering_keys(name):
            config = validate_dataset(toml.tables["datasets"][name])
            reused = repriced(studies.pop((name, source)), config) if (name, source) in studies else None
            with nullcontext() if reused else _scores_kept(name, cache):
                study = studies[name, source] = reused or run(config, toml.folder)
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
