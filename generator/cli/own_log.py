"""The commands with which people start a digest and keep a log of their own."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from generator.cli import interview
from generator.cli.terminal import say
from generator.config.digest_toml import read_digest_toml
from generator.errors import InputError

if TYPE_CHECKING:
    from generator.logbook.log import LogFile


def add_init_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR")
    add("--question", metavar="TEXT", help="start an empty log of your guesses at this, in place of the sample")
    hurts = parser.add_mutually_exclusive_group().add_argument
    hurts("--hurts", choices=["yes", "no"], help="the answer that is bad news (default: yes)")
    hurts("--at-least", type=interview.number, metavar="N", help="the answer is a number, and this or more hurts")
    hurts("--below", type=interview.number, metavar="N", help="the answer is a number, and less than this hurts")
    add("--miss", type=interview.price, metavar="N", help="what bad news costs when it is unexpected (default: 1)")
    add("--false-yes", type=interview.price, metavar="N", help="what expecting it in vain costs (default: 1)")
    add("--unit", metavar="TEXT", help="such as hours or €")
    add("--word-yes", metavar="TEXT", help="what to call the bad news, such as late")
    add("--word-no", metavar="TEXT", help="what to call the good news")


def init(options: Namespace) -> int:
    """Start a digest of your own in a folder."""
    from generator.starting import OwnLog, refuse_clashes, start

    names = {field.name for field in fields(OwnLog)}
    given = {name: value for name, value in vars(options).items() if name in names and value is not None}
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        refuse_clashes(options.folder, ["digest.toml"])
        given = interview.completed(given)
    if given and not given.get("question", "").strip():
        raise InputError('Say what you will be guessing, as in --question "Will I finish on time?".')
    log = OwnLog(**given) if given else None
    for name in start(options.folder, log):
        say(f"Wrote {options.folder / name}")
    folder = shlex.quote(str(options.folder))
    if log is None:
        commands = "`python -m generator add data/FILE` and `python -m generator serve`"
        say(f"Next: cd {folder}, put your file in data/, then run {commands}.")
        return 0
    say(interview.recap(log))
    example = "80%" if log.at_least is None and log.below is None else "30"
    say(f"Next: cd {folder}, then run `python -m generator serve` to keep the log in your browser, or:")
    say(f'  python -m generator guess log "what it is about" {example}')
    return 0


def guess(options: Namespace) -> int:
    """Append today's prediction to a log, and print its row."""
    from generator.logbook import keeping

    say(keeping.guess(_log_file(options), options.what, options.answer).summary)
    return 0


def resolve(options: Namespace) -> int:
    """Fill in what happened. With NAME alone, list the open rows."""
    from generator.config.editing import offering_keys
    from generator.logbook import keeping

    file = _log_file(options)
    if options.outcome is not None:
        say(keeping.resolve(file, options.row, options.outcome).summary)
        return 0
    if options.row is not None:
        raise InputError(f"Say what happened too, as in `resolve {shlex.quote(file.name)} {options.row} yes`.")
    with offering_keys(file.name):
        log = file.read()
    for row in log.open_rows:
        say(f"Row {row}: {log.entry(row)}")
    if not log.open_rows:
        say("No row is open.")
    return 0


def convert(options: Namespace) -> int:
    """Copy a log from a workbook or a packed file to CSV, and use the copy from now on."""
    from generator.logbook.converting import convert_to_csv
    from generator.starting import keep_out_of_git

    file = _log_file(options)
    copy = convert_to_csv(file, options.config)
    keep_out_of_git(copy, file.folder)
    say(f"Wrote {copy}, which {options.config} now names. {file.path} is as it was, and is no longer read.")
    return 0


def serve(options: Namespace) -> int:
    """Show the site on this machine, with a form on each log's page, and reload it on each change."""
    from generator.logbook.form import Desk, FormHandler
    from generator.publishing import server

    preview = server.Preview(options.config, say)
    desk = Desk(options.config)
    listening = server.listen(options.port, partial(FormHandler, desk, preview))
    own_logs = [name for name, table in desk.logs().items() if table.get("personal")]
    preview.refresh()
    address = f"http://127.0.0.1:{listening.server_port}/"
    say(f"Serving at {address} (Ctrl+C stops)")
    for name in own_logs:
        say(f"Keep your log at {address}{quote(name)}/")
    server.serve(listening, preview)
    return 0


def _log_file(options: Namespace) -> "LogFile":
    from generator.logbook.log import LogFile

    return LogFile.named(options.name, read_digest_toml(options.config))
