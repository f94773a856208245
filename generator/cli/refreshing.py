"""The command that refreshes downloaded series."""

from argparse import Namespace
from typing import TYPE_CHECKING

from generator.cli.terminal import progress, say
from generator.config.data_files import only_file
from generator.config.digest_toml import read_digest_toml
from generator.errors import InputError, Problems, listed, quoted, suggestion

if TYPE_CHECKING:
    from generator.config.schema import AnyConfig, SeriesConfig


def fetch(options: Namespace) -> int:
    """Refresh the datasets that have an indicator from the World Bank."""
    from generator import fetching
    from generator.config.validation import validate

    toml = read_digest_toml(options.config)
    every = {name: _with_an_indicator(name, config) for name, config in validate(toml).datasets.items()}
    wanted = {name: series for name, series in every.items() if series}
    if options.name is not None and options.name not in wanted:
        hint = f"{suggestion(options.name, wanted)} Those that have one: {listed(wanted) or 'none'}."
        raise InputError(f"{quoted(options.name)} is not a series with an `indicator`.{hint}")
    problems = Problems()
    for dataset in [options.name] if options.name else wanted:
        for name, config in wanted[dataset].items():
            if (path := only_file(toml.folder, config.file)) is None:
                say(f"{name}: skipped, because `file` names several files. To fetch, point it at a new .csv file.")
                continue
            progress(f"fetching {name}")
            with problems.gather(f"datasets.{name}: nothing was changed, because "):
                say(f"{name}: {fetching.fetch(config, path, options.api or fetching.API)}")
    problems.raise_any()
    if not wanted:
        say("No dataset has an `indicator`, so there is nothing to fetch.")
    return 0


def _with_an_indicator(name: str, config: "AnyConfig") -> "dict[str, SeriesConfig]":
    """Of a dataset's own series and its extra ones, by their place in the config."""
    if config.kind != "series":
        return {}
    every = {name: config} | {f"{name}.extra.{extra}": config.of_extra(extra) for extra in config.extra}
    return {place: each for place, each in every.items() if each.indicator}
