"""What each command does. Slow imports stand inside the commands, so that none waits for another's libraries."""

import os
from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator.api import evaluate
from generator.cli import asking
from generator.cli.terminal import progress, say, say_verbatim, warn
from generator.config.digest_toml import DigestToml, read_digest_toml
from generator.errors import InputError, Problems, quoted
from generator.publishing.engine import engine
from generator.publishing.marker import our_files_in
from generator.publishing.output import check_folder, replace_file, write_site
from generator.publishing.report_page import check_page, page_for, save_page, usual_page

if TYPE_CHECKING:
    from generator.config.schema import AnyConfig
    from generator.pipeline.study import Study
    from generator.publishing.theme import Theme


def build(options: Namespace) -> int:
    """Evaluate every dataset and write the site."""
    out = options.out or options.config.parent / "site"
    check_folder(out)
    write_site(out, _build_files(options.config, our_files_in(out), not options.no_cache))
    say(f"Wrote {out / 'index.html'}")
    return 0


def report(options: Namespace) -> int:
    """Evaluate one file without a config, and write one page."""
    if not options.json:
        engine()
        out = options.out or page_for(options.file)
        check_page(out)
        theme = _theme_of(options.theme) if options.theme else None
    from generator.figures.summary import in_full, rows_line
    from generator.pipeline.results import as_json

    progress(f"evaluating {options.file.name}")
    result, _ = asking.until_settled(options, lambda keys: evaluate(options.file, **keys))
    dataset = result.study.dataset
    tell = warn if options.json else say
    for note in (*dataset.account.assumed, *dataset.hints):
        tell(note)
    if options.json:
        warn(rows_line(result.study))
        say_verbatim(as_json(result.results))
    else:
        from generator.publishing.rendering import single_page

        save_page(out, single_page(result.study, options.file.name.partition(".")[0], theme), options.file)
        for line in (*in_full(result.study, result.study.words), "", f"Wrote {out}"):
            say(line)
        if not options.out and out != (usual := usual_page(options.file)):
            say(f"{usual} may be another file's page. To write this one there, add --out {usual}.")
    return int(_has_limits(dataset.config) and not _holds(result.study, options.file.name, tell))


def add(options: Namespace) -> int:
    """Append a file to the config as a new dataset."""
    from generator.config.editing import name_for, with_dataset
    from generator.config.validation import validate, validate_dataset
    from generator.figures.summary import one_line, rows_line
    from generator.pipeline.run import run
    from generator.starting import keep_out_of_git

    exists = options.config.exists()
    toml = read_digest_toml(options.config) if exists else DigestToml(options.config, {})
    taken = list(validate(toml).datasets)
    name = options.name or name_for(options.file, taken)
    if name in taken:
        raise InputError(f"{options.config} already has a dataset {quoted(name)}. Choose another with --name.")
    file = {"file": Path(os.path.relpath(options.file, toml.folder)).as_posix()}

    def evaluated(keys: dict[str, object]) -> "Study":
        validate(DigestToml(options.config, {"datasets": {name: file | keys}}))
        return run(validate_dataset(file | keys), toml.folder)

    study, given = asking.until_settled(options, evaluated)
    # Columns that were found are written down, so that a new column in the file cannot change them later.
    found = {key: value for key, value in study.dataset.columns.items() if "." not in key}
    table = ({"kind": given["kind"]} if "kind" in given else {}) | file | found | given
    twins = _datasets_that_read(options.file, toml)
    if not options.name and (same := [twin for twin, written in twins.items() if written | file == table]):
        say(f"{options.file} is already [datasets.{same[0]}] in {options.config}, so nothing was changed.")
        say("To add it a second time, give it another --name.")
        return 0
    if keep_out_of_git(options.file, toml.folder):
        say(f"Listed {file['file']} in .gitignore, so that it stays out of git.")
    replace_file(options.config, with_dataset(options.config.read_bytes() if exists else b"", name, table))
    for note in (*study.dataset.account.assumed, *study.dataset.hints, rows_line(study)):
        say(note)
    say(f"{name}: {one_line(study, study.words)}")
    for twin in twins:
        say(f"The dataset {quoted(twin)} reads the same file. If you meant to change it, keep only one of them.")
    advice = "" if "cost" in table else " Give it prices there, under `cost`."
    say(f"Added [datasets.{name}] to {options.config}.{advice}")
    return 0


def publish(options: Namespace) -> int:
    """Build here, and push only the site to a branch."""
    from generator.publishing.git import DOMAIN, Branch, push_urls

    folder = options.config.parent
    branches = [Branch(folder, url, options.branch) for url in push_urls(folder, options.remote)]
    files = _build_files(options.config, {name for branch in branches for name in branch.ours})
    if (domain := folder / "site" / DOMAIN).is_file():
        files[DOMAIN] = domain.read_bytes()
    for branch in branches:
        if branch.push(files):
            say(f"Pushed the site to {branch.shown}. GitHub Pages is public, even from a private repository.")
        else:
            say(f"No change: {branch.shown} already holds this site.")
    return 0


def check(options: Namespace) -> int:
    """Fail when a dataset breaks its require table or its limit, has stopped paying, or has a likely leak."""
    from generator.config.editing import offering_keys
    from generator.config.validation import validate
    from generator.figures.summary import rows_line
    from generator.pipeline.run import run

    toml = read_digest_toml(options.config)
    datasets = validate(toml).datasets
    checked = {name: each for name, each in datasets.items() if _has_limits(each) or each.kind != "series"}
    problems, results = Problems(), []
    for name, config in checked.items():
        progress(f"checking {name}")
        with problems.gather(f"{toml.path.name}, datasets.{name}: "), offering_keys(name):
            study = run(config, toml.folder)
            for note in (rows_line(study), *study.dataset.hints):
                say(f"{name}: {note}")
            results.append(_holds(study, name, say))
    problems.raise_any()
    if not checked:
        say("No dataset has a `require` table, so there is nothing to check.")
    return int(not all(results))


def _build_files(config: Path, earlier: Collection[str], use_cache: bool = True) -> dict[str, bytes]:
    from generator.publishing import build as building

    built = building.build(config, use_cache, progress, earlier)
    for line in built.summary():
        say(line)
    return built.files


def _theme_of(config: Path) -> "Theme":
    from generator.config.validation import validate
    from generator.publishing.look import read_look
    from generator.publishing.theme import Theme

    toml = read_digest_toml(config)
    validate(toml)
    return Theme(toml.folder / "templates", read_look(toml))


def _datasets_that_read(file: Path, toml: DigestToml) -> dict[str, dict[str, Any]]:
    tables = toml.tables.get("datasets", {}).items()
    return {name: table for name, table in tables if toml.locate(table["file"]).resolve() == file.resolve()}


def _has_limits(config: "AnyConfig") -> bool:
    return bool(config.require.model_dump(exclude_defaults=True) or getattr(config, "limit", None))


def _holds(study: "Study", name: str, tell: Callable[[str], None]) -> bool:
    from generator.pipeline.requirements import check as check_limits

    findings = check_limits(study)
    for finding in findings:
        tell(f"{'ok  ' if finding.holds else 'FAIL'} {name}: {finding.limit}: {finding.detail}")
    return all(finding.holds for finding in findings)
