"""The command that refreshes downloaded series."""

from argparse import Namespace

from generator.cli.terminal import progress, say
from generator.config.data_files import only_file
from generator.config.digest_toml import read_digest_toml
from generator.errors import InputError, Problems, listed, quoted, suggestion


def fetch(options: Namespace) -> int:
    """Refresh the datasets that have an indicator from the World Bank."""
    from generator import fetching
    from generator.config.validation import validate

    toml = read_digest_toml(options.config)
    datasets = validate(toml).datasets
    wanted = {name: each for name, each in datasets.items() if each.kind == "series" and each.indicator}
    if options.name is not None and options.name not in wanted:
        hint = f"{suggestion(options.name, wanted)} Those that have one: {listed(wanted) or 'none'}."
        raise InputError(f"{quoted(options.name)} is not a series with an `indicator`.{hint}")
    problems = Problems()
    for name in [options.name] if options.name else wanted:
        if (path := only_file(toml.folder, wanted[name].file)) is None:
            say(f"{name}: skipped, because `file` names several files. To fetch, point it at a new .csv file.")
            continue
        progress(f"fetching {name}")
        with problems.gather(f"datasets.{name}: nothing was changed, because "):
            done = fetching.fetch(wanted[name], path, options.api or fetching.API)
            say(f"{name}: {done}")
    problems.raise_any()
    if not wanted:
        say("No dataset has an `indicator`, so there is nothing to fetch.")
    return 0
