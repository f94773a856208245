"""From digest.toml to the files of a site."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from generator.config.digest_toml import DigestToml, read_digest_toml
from generator.errors import InputError
from generator.publishing.cache import Cache
from generator.publishing.content import read_content
from generator.publishing.datasets import Progress, Studies, rendered_datasets, warm_up
from generator.publishing.look import read_look, static_files
from generator.publishing.marker import our_files_in
from generator.publishing.orphans import check_pages
from generator.publishing.pages import Site, site_files
from generator.publishing.rendered import RenderedDataset
from generator.publishing.theme import Theme


class BuiltSite(NamedTuple):
    files: dict[str, bytes]
    datasets: dict[str, RenderedDataset]

    def summary(self) -> Iterator[str]:
        for name, dataset in self.datasets.items():
            verdict, *notes = dataset["terminal"]
            yield f"{name}: {verdict}"
            yield from (f"    {note}" for note in notes)


def build(
    config: Path,
    use_cache: bool = True,
    progress: Progress = lambda _: None,
    earlier: Collection[str] = (),
    studies: Studies | None = None,
) -> BuiltSite:
    """`earlier` names the files of this digest's earlier sites outside site/, such as on a published branch.

    A caller that builds again and again passes the same `studies` each time, and a change of price is then quick.
    """
    toml = read_digest_toml(config)
    if not toml.tables:
        raise InputError(f"{config.name}: the file is empty. Add a dataset with `add FILE`.")
    cache = Cache(toml.folder, use_cache)
    title, url = _validated_site(toml, cache)
    theme = Theme(toml.folder / "templates", read_look(toml))
    site = Site(title, url, static_files(toml, _private_paths(toml)))
    content = read_content(toml.folder / "content", list(toml.tables.get("datasets", {})))
    check_pages(content.pages, config, {*earlier, *our_files_in(toml.folder / "site")})
    datasets = rendered_datasets(toml, theme, cache, {} if studies is None else studies, progress)
    cache.prune()
    return BuiltSite(site_files(site, datasets, content, theme), datasets)


def _validated_site(toml: DigestToml, cache: Cache) -> tuple[str, str | None]:
    """Its title and its address."""
    key = cache.key("config", toml.tables)
    if (found := cache.get(key)) is None:
        warm_up()
        from generator.config.validation import validate

        config = validate(toml)
        found = [config.title, config.url]
        cache.put(key, found)
    return found[0], found[1]


def _private_paths(toml: DigestToml) -> list[Path]:
    data = (file for name in toml.tables.get("datasets", {}) for file in toml.data_files(name))
    return [toml.path, toml.folder / "content", toml.folder / "site", *data]
