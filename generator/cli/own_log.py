"""The commands with which people start a digest and keep a log of their own."""

from argparse import Namespace

from generator.cli.terminal import say


def init(options: Namespace) -> int:
    """Start a digest of your own in a folder."""
    from generator.starting import start

    for name in start(options.folder):
        say(f"Wrote {options.folder / name}")
    commands = "`python -m generator add data/FILE` and `python -m generator serve`"
    say(f"Next: cd {options.folder}, put your file in data/, then run {commands}.")
    return 0


def serve(options: Namespace) -> int:
    """Show the site on this machine, and reload it on each change."""
    from generator.publishing import server

    server.serve(options.config, options.port, say)
    return 0
