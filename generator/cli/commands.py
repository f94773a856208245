"""What each command does. Each imports what it needs, so that none waits for another's libraries."""

import os
from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from generator.cli import asking
from generator.cli.terminal import progress, say, say_verbatim, warn
from generator.errors import InputError, Problems, listed, quoted, suggestion

if TYPE_CHECKING:
    from generator.config.schema import AnyConfig
    from generator.pipeline.study import Study
    from generator.publishing.build import Built


def build(options: Namespace) -> int:
    """Evaluate every dataset and write the site."""
    from generator.publishing.marker import our_files_in
    from generator.publishing.output import check_folder, write_site

    out = options.out or options.config.parent / "site"
    check_folder(out)
    write_site(out, _built(options.config, our_files_in(out), not options.no_cache).files)
    say(f"Wrote {out / 'index.html'}")
    return 0


def report(options: Namespace) -> int:
    """Evaluate one file without a config, and write one page."""
    from generator.publishing.report_page import check_page, page_for, usual_page

    if not options.json:
        from generator.publishing.engine import engine

        engine()
        out = options.out or page_for(options.file)
        check_page(out)
    from generator.api import evaluate
    from generator.figures.summary import in_full, rows_line
    from generator.pipeline.results import as_json

    progress(f"evaluating {options.file.name}")
    result, _ = asking.settled(options, lambda keys: evaluate(options.file, **keys))
    dataset = result.study.dataset
    tell = warn if options.json else say
    for note in (*dataset.account.assumed, *dataset.hints):
        tell(note)
    if options.json:
        warn(rows_line(result.study))
        say_verbatim(as_json(result.results))
    else:
        result.save(out)
        for line in (*in_full(result.study, result.study.words), "", f"Wrote {out}"):
            say(line)
        if not options.out and out != (usual := usual_page(options.file)):
            say(f"{usual} may be another file's page. To write this one there, add --out {usual}.")
    return int(_has_limits(dataset.config) and not _holds(result.study, options.file.name, tell))


def init(options: Namespace) -> int:
    """Start a digest of your own in a folder."""
    from generator.starting import start

    for name in start(options.folder):
        say(f"Wrote {options.folder / name}")
    say(
        f"Next: cd {options.folder}, put your file in data/, then run `python -m generator add data/FILE` and `python "
        "-m generator serve`."
    )
    return 0


def add(options: Namespace) -> int:
    """Append a file to the config as a new dataset."""
    from generator.config.document import Document, read_document
    from generator.config.editing import name_for, with_dataset
    from generator.config.validation import validate, validate_dataset
    from generator.figures.summary import one_line, rows_line
    from generator.pipeline.run import run
    from generator.publishing.output import replace_file
    from generator.starting import keep_out_of_git

    exists = options.config.exists()
    document = read_document(options.config) if exists else Document(options.config, {})
    taken = list(validate(document).datasets)
    name = options.name or name_for(options.file, taken)
    if name in taken:
        raise InputError(f"{options.config} already has a dataset {quoted(name)}. Choose another with --name.")
    file = {"file": Path(os.path.relpath(options.file, document.folder)).as_posix()}

    def evaluated(keys: dict[str, object]) -> "Study":
        validate(Document(options.config, {"datasets": {name: file | keys}}))
        return run(validate_dataset(file | keys), options.file)

    study, given = asking.settled(options, evaluated)
    # Columns that were found are written down, so that a new column in the file cannot change them later.
    found = {key: value for key, value in study.dataset.columns.items() if "." not in key}
    table = ({"kind": given["kind"]} if "kind" in given else {}) | file | found | given
    if keep_out_of_git(options.file, document.folder):
        say(f"Listed {file['file']} in .gitignore, so that it stays out of git.")
    replace_file(options.config, with_dataset(options.config.read_bytes() if exists else b"", name, table))
    for note in (*study.dataset.account.assumed, *study.dataset.hints, rows_line(study)):
        say(note)
    say(f"{name}: {one_line(study, study.words)}")
    say(
        f"Added [datasets.{name}] to {options.config}."
        + ("" if "cost" in table else " Give it prices there, under `cost`.")
    )
    return 0


def serve(options: Namespace) -> int:
    """Show the site on this machine, and reload it on each change."""
    from generator.publishing import server

    server.serve(options.config, options.port, say)
    return 0


def publish(options: Namespace) -> int:
    """Build here, and push only the site to a branch."""
    from generator.publishing.git import DOMAIN, Branch, push_urls

    folder = options.config.parent
    branches = [Branch(folder, url, options.branch) for url in push_urls(folder, options.remote)]
    files = _built(options.config, {name for branch in branches for name in branch.ours}).files
    if (domain := folder / "site" / DOMAIN).is_file():
        files = files | {DOMAIN: domain.read_bytes()}
    for branch in branches:
        if branch.push(files):
            say(f"Pushed the site to {branch.shown}. GitHub Pages is public, even from a private repository.")
        else:
            say(f"No change: {branch.shown} already holds this site.")
    return 0


def fetch(options: Namespace) -> int:
    """Refresh the datasets that have an indicator from the World Bank."""
    from generator import fetching
    from generator.config.document import read_document
    from generator.config.schema import SeriesConfig
    from generator.config.validation import validate

    document = read_document(options.config)
    wanted = {
        name: each
        for name, each in validate(document).datasets.items()
        if isinstance(each, SeriesConfig) and each.indicator
    }
    if options.name is not None and options.name not in wanted:
        raise InputError(
            f"{quoted(options.name)} is not a series with an `indicator`.{suggestion(options.name, wanted)} Those that "
            f"have one: {listed(wanted) or 'none'}."
        )
    problems = Problems()
    for name in [options.name] if options.name else wanted:
        progress(f"fetching {name}")
        with problems.gather(f"datasets.{name}: nothing was changed, because "):
            say(
                f"{name}: "
                f"{fetching.fetch(wanted[name], document.locate(wanted[name].file), options.api or fetching.API)}"
            )
    problems.raise_any()
    if not wanted:
        say("No dataset has an `indicator`, so there is nothing to fetch.")
    return 0


def check(options: Namespace) -> int:
    """Fail when a dataset breaks a limit in its require table, or a table's feature likely leaks."""
    from generator.config.document import read_document
    from generator.config.editing import offering_keys
    from generator.config.validation import validate
    from generator.figures.summary import rows_line
    from generator.pipeline.run import run

    document = read_document(options.config)
    checked = {
        name: each for name, each in validate(document).datasets.items() if _has_limits(each) or each.kind == "table"
    }
    problems, results = Problems(), []
    for name, config in checked.items():
        progress(f"checking {name}")
        with problems.gather(f"{document.path.name}, datasets.{name}: "), offering_keys(name):
            study = run(config, document.locate(config.file))
            for note in (rows_line(study), *study.dataset.hints):
                say(f"{name}: {note}")
            results.append(_holds(study, name, say))
    problems.raise_any()
    if not checked:
        say("No dataset has a `require` table, so there is nothing to check.")
    return int(not all(results))


def _built(config: Path, earlier: Collection[str], use_cache: bool = True) -> "Built":
    from generator.publishing import build as building

    built = building.build(config, use_cache, progress, earlier)
    for line in built.summary():
        say(line)
    return built


def _has_limits(config: "AnyConfig") -> bool:
    return bool(config.require.model_dump(exclude_defaults=True))


def _holds(study: "Study", name: str, tell: Callable[[str], None]) -> bool:
    from generator.pipeline.requirements import check as check_limits

    findings = check_limits(study)
    for finding in findings:
        tell(f"{'ok  ' if finding.holds else 'FAIL'} {name}: {finding.limit}: {finding.detail}")
    return all(finding.holds for finding in findings)
