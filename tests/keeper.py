"""A log to keep, and ways to look at it."""

import csv
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import Thread

from helpers import write

from generator import evaluate
from generator.config.digest_toml import read_digest_toml
from generator.logbook.form import Desk, FormHandler
from generator.logbook.log import LogFile
from generator.publishing import server

LOG = Path("data/log.csv")
NOW = datetime(2027, 3, 4, 15, 6, 7)


def own_file(data, keys="", name=LOG):
    write(name, data)
    write("digest.toml", f'[datasets.log]\nfile = "{name}"\n{keys}\n')


def log_file():
    return LogFile.named("log", read_digest_toml(Path("digest.toml")))


def rows_in_file():
    with LOG.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def results(**more):
    keys = read_digest_toml(Path("digest.toml")).tables["datasets"]["log"]
    return evaluate(Path(keys.pop("file")), **keys, **more).results


@contextmanager
def serving():
    """The address of a server like that of `serve`, and its preview, which a test refreshes by itself."""
    config = Path("digest.toml").resolve()
    preview = server.Preview(config, lambda line: None)
    preview.refresh()
    with server.listen(0, partial(FormHandler, Desk(config), preview)) as listening:
        Thread(target=listening.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", preview
        listening.shutdown()
