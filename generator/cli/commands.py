"""What each command does. Slow imports stand inside the commands, so that none waits for another's libraries."""

from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from generator.api import evaluate
from generator.cli import adding, asking
from generator.cli.terminal import progress, say, say_verbatim, warn
from generator.config.data_files import stem_of
from generator.config.digest_toml import DigestToml, read_digest_toml
from generator.errors import InputError, Problems, quoted
from generator.publishing.engine import engine
from generator.publishing.marker import our_files_in
from generator.publishing.output import check_folder, replace_file, write_site
from generator.publishing.report_page import check_page, is_markdown, name_of, page_for, save_page, usual_page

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
    """Evaluate a file, a folder or four counts without a config, and write one page."""
    _need_a_source(options)
    if not options.json:
        out = options.out or page_for(options.files)
        if not is_markdown(out):
            engine()
        check_page(out)
        theme = _theme_of(options.theme) if options.theme else None
    label = options.files[0].name if len(options.files) == 1 else name_of(options.files)
    progress(f"evaluating {label}")
    result, _ = asking.until_settled(options, lambda keys: evaluate(file=options.files or None, **keys))
    from generator.figures.rows import rows_line
    from generator.pipeline.results import as_json

    dataset = result.study.dataset
    tell = warn if options.json else say
    for note in (*dataset.account.assumed, *dataset.hints):
        tell(note)
    if options.json:
        warn(rows_line(result.study))
        say_verbatim(as_json(result.results))
    else:
        from generator.figures.summary import in_full

        if is_markdown(out):
            from generator.publishing.brief import markdown_brief as rendered
        else:
            from generator.publishing.rendering import single_page as rendered

        save_page(out, rendered(result.study, result.name, theme), options.files)
        for line in (*in_full(result.study, result.study.words), "", f"Wrote {out}"):
            say(line)
        if not options.out and out != (usual := usual_page(options.files)):
            say(f"{usual} may be another file's page. To write this one there, add --out {usual}.")
    return int(_has_limits(dataset.config) and not _holds(result.study, label, tell))


def add(options: Namespace) -> int:
    """Append a file, a folder or four counts to the config as a new dataset."""
    from generator.config.editing import name_for, with_dataset
    from generator.config.validation import validate, validate_dataset
    from generator.figures.rows import rows_line
    from generator.figures.summary import one_line
    from generator.pipeline.run import run

    _need_a_source(options)
    exists = options.config.exists()
    toml = read_digest_toml(options.config) if exists else DigestToml(options.config, {})
    taken = list(validate(toml).datasets)
    name = options.name or name_for(stem_of([*map(str, options.files)]) if options.files else "counts", taken)
    if name in taken:
        raise InputError(f"{options.config} already has a dataset {quoted(name)}. Choose another with --name.")

    def evaluated(keys: dict[str, object]) -> "Study":
        table = adding.with_files(options.files, keys, toml.folder)
        validate(DigestToml(options.config, {"datasets": {name: table}}))
        return run(validate_dataset(table), toml.folder)

    study, given = asking.until_settled(options, evaluated)
    table = adding.with_found_columns(adding.with_files(options.files, given, toml.folder), study.dataset)
    twins = adding.twins_of(table, toml)
    if not options.name and (same := [twin for twin, is_same in twins.items() if is_same]):
        source = " ".join(map(str, options.files)) or "This table"
        say(f"{source} is already [datasets.{same[0]}] in {options.config}, so nothing was changed.")
        say("To add it a second time, give it another --name.")
        return 0
    for entry in adding.keep_all_out_of_git(table, toml.folder):
        say(f"Listed {entry} in .gitignore, so that it stays out of git.")
    replace_file(options.config, with_dataset(options.config.read_bytes() if exists else b"", name, table))
    for note in (*study.dataset.account.assumed, *study.dataset.hints, rows_line(study)):
        say(note)
    say(f"{name}: {one_line(study, study.words)}")
    for twin in twins:
        say(f"The dataset {quoted(twin)} reads the same file. If you meant to change it, keep only one of them.")
    if len(options.files) > 1:
        say("Only these files will be read. To take in later ones too, name their folder, or a pattern in quotes.")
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
    from generator.figures.rows import rows_line
    from generator.pipeline.run import run

    toml = read_digest_toml(options.config)
    datasets = validate(toml).datasets
    checked = {name: each for name, each in datasets.items() if _has_limits(each) or each.kind != "series"}
    if options.summary:
        _refuse_own_file(options.summary, toml)
    problems, results, studies = Problems(), [], {}
    for name, config in checked.items():
        progress(f"checking {name}")
        with problems.gather(f"{toml.path.name}, datasets.{name}: "), offering_keys(name):
            study = run(config, toml.folder)
            for note in (rows_line(study), *study.dataset.hints):
                say(f"{name}: {note}")
            results.append(_holds(study, name, say))
            if options.summary:
                studies[name] = study
    if options.summary:
        from generator.publishing.brief import markdown_summary

        unread = [name for name in checked if name not in studies]
        _append(options.summary, markdown_summary(studies, unread, _theme_of(options.config)))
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


def _need_a_source(options: Namespace) -> None:
    if not options.files and not options.counts:
        raise InputError("Name a FILE, a folder or a pattern, or give four counts: --counts tn=54,fp=0,fn=20,tp=6.")


def _refuse_own_file(summary: Path, toml: DigestToml) -> None:
    own = [toml.path, *(file for name in toml.tables.get("datasets", {}) for file in toml.data_files(name))]
    if summary.resolve() in map(Path.resolve, own):
        raise InputError(f"{summary}: the digest reads this file, so it was left untouched. Name another --summary.")


def _append(path: Path, text: str) -> None:
    """Other steps of a CI job write to the same file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    gap = "\n\n" if path.is_file() and path.stat().st_size else ""
    with path.open("ab") as file:
        file.write((gap + text).encode(errors="replace"))


def _has_limits(config: "AnyConfig") -> bool:
    return bool(config.require.model_dump(exclude_defaults=True) or getattr(config, "limit", None))


def _holds(study: "Study", name: str, tell: Callable[[str], None]) -> bool:
    from generator.pipeline.requirements import check as check_limits

    findings = check_limits(study)
    for finding in findings:
        tell(f"{'ok  ' if finding.holds else 'FAIL'} {name}: {finding.limit}: {finding.detail}")
    return all(finding.holds for finding in findings)
