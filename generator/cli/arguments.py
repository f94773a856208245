"""The commands and their options."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from generator.cli import commands, dataset_options, own_log, refreshing

_SOURCES = "one or more files, folders or patterns; none with --counts"


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="python -m generator", description="Reports on predictions in which every figure shows its error cost."
    )
    subparsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(action: Callable[[Namespace], int], usage: str | None = None, config: bool = True) -> ArgumentParser:
        about = action.__doc__
        added = subparsers.add_parser(action.__name__, help=about, description=about, usage=usage, allow_abbrev=False)
        added.set_defaults(command=action)
        if config:
            where = "default: digest.toml, in this folder or the nearest above it"
            added.add_argument("--config", type=Path, metavar="FILE", help=where)
        return added

    build = command(commands.build)
    build.add_argument("--out", type=Path, metavar="DIR", help="default: site/ beside the config")
    build.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")

    report = command(commands.report, "%(prog)s FILE [options]", config=False)
    report.add_argument("files", type=Path, nargs="*", metavar="FILE", help=_SOURCES)
    report.add_argument(
        "--out",
        type=Path,
        metavar="PAGE.html",
        help="default: the file's name with .html; .md gives the brief as Markdown",
    )
    report.add_argument("--json", action="store_true", help="print the results instead, and draw nothing")
    report.add_argument("--theme", type=Path, metavar="CONFIG", help="take the colours, logo and templates of a digest")
    dataset_options.add_to(report)

    own_log.add_init_options(command(own_log.init, config=False))

    guess = command(own_log.guess)
    guess.add_argument("name", metavar="NAME", help="the dataset, such as log")
    guess.add_argument("what", metavar="WHAT", help="a few words to know the row by")
    guess.add_argument("answer", metavar="ANSWER", help="yes, no, the chance of yes such as 80%%, or a number")

    resolve = command(own_log.resolve, "%(prog)s NAME [ROW OUTCOME] [--config FILE]")
    resolve.add_argument("name", metavar="NAME", help="the dataset, such as log")
    resolve.add_argument("row", nargs="?", type=int, metavar="ROW", help="as `guess` printed it")
    resolve.add_argument("outcome", nargs="?", metavar="OUTCOME", help="yes, no or a number; pending opens it again")

    command(own_log.convert).add_argument("name", metavar="NAME", help="the dataset")

    add = command(commands.add, "%(prog)s FILE [options]")
    add.add_argument("files", type=Path, nargs="*", metavar="FILE", help=_SOURCES)
    add.add_argument("--name", help="default: the file's name")
    dataset_options.add_to(add)

    command(own_log.serve).add_argument("--port", type=int, default=8000, help="default: 8000")

    publish = command(commands.publish)
    publish.add_argument("--remote", help="default: origin, unless the digest lies inside another repository")
    publish.add_argument("--branch", default="gh-pages", help="default: gh-pages")

    fetch = command(refreshing.fetch)
    fetch.add_argument("name", nargs="?", metavar="NAME", help="default: every dataset that has an indicator")
    fetch.add_argument("--api", metavar="URL", help="a mirror of the World Bank's API")

    summary = "append what held and failed, and each brief, as Markdown"
    command(commands.check).add_argument("--summary", type=Path, metavar="FILE", help=summary)
    return top
