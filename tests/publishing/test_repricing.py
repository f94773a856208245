"""Under `serve`, a new price reuses the study in memory. The site must be the one that a fresh build gives."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import cells, chosen, invented_log, invented_panel, needs_posix, write

from generator.config.editing import with_dataset
from generator.datasets import kinds
from generator.publishing import server
from generator.publishing.build import build
from generator.publishing.server import Preview

LOG = invented_log(rows=150)
CHANCES = np.random.default_rng(0).dirichlet(np.ones(3), 150).round(3)
CLASSES = LOG[["region"]].assign(north=CHANCES[:, 0], south=CHANCES[:, 1], NA=CHANCES[:, 2])
PAIR = {"actual": "north", "said": "south"}
SAVED = '[datasets.log]\nfile = "data.csv"\n'
LOGISTIC = {"only": {"type": "logistic", "features": ["value"]}}
# The data, its keys, and a run of prices. Beside each stands whether it makes other cases of the same rows.
EDITS = {
    "log": (
        LOG,
        {"threshold": "tuned", "slices": "region"},
        [
            ({"miss": 5}, True),
            ({"miss": 10, "caught": 1, "unit": "€"}, False),
            ({"miss": "amount"}, True),
            ({"miss": "amount", "false_yes": 9}, False),
            ({"miss": "amount", "false_yes": 9, "caught": 2}, True),
        ],
    ),
    "classes": (
        CLASSES,
        {"kind": "classes", "actual": "region", "probabilities": ["north", "south", "NA"]},
        [({"default": 2}, True), ({"pairs": [PAIR | {"price": 9}]}, True), ({"pairs": [PAIR | {"price": 3}]}, False)],
    ),
    "table": (
        LOG.drop(columns="date"),
        {"kind": "table", "models": {"only": {"type": "logistic", "features": ["probability", "amount"]}}},
        [({"miss": 5}, True), ({"false_yes": 3}, False)],
    ),
    "series": (
        invented_panel(0, entities=3, periods=25),
        {"kind": "series", "at_least": 9, "also_try": [7], "train_until": 1992, "models": LOGISTIC},
        [({"miss": 5}, True), ({"miss": 2}, False)],
    ),
}


@pytest.fixture
def loads(cli, monkeypatch):
    """Grows by one each time that a dataset is read."""
    found, load = [], kinds.load
    monkeypatch.setattr(kinds, "load", lambda *arguments: found.append(1) or load(*arguments))
    return found


def served(preview, loads, keys):
    """Saves these keys, holds the site to a fresh build's, and tells whether the data was read for it."""
    write(preview.config, with_dataset(b"", "data", {"file": "data.csv"} | keys))
    loads.clear()
    preview.refresh()
    was_read = bool(loads)
    assert preview.state[1] == build(preview.config, use_cache=False).files
    return was_read


@pytest.mark.parametrize("kind", EDITS)
def test_a_new_price_gives_the_site_of_a_fresh_build(loads, kind):
    data, keys, prices = EDITS[kind]
    data.to_csv("data.csv", index=False)
    preview = Preview(Path("digest.toml").resolve(), print)
    for cost, makes_other_cases in prices:
        assert served(preview, loads, keys | {"cost": cost}) == makes_other_cases


def test_other_rows_or_keys_are_read_afresh(loads):
    LOG.to_csv("data.csv", index=False)
    preview = Preview(Path("digest.toml").resolve(), print)
    assert served(preview, loads, {"cost": {"miss": 2}})
    LOG[:100].to_csv("data.csv", index=False)
    assert served(preview, loads, {"cost": {"miss": 30}})
    assert served(preview, loads, {"cost": {"miss": 400}, "where": "region == 'north'"})


@needs_posix
def test_a_file_is_seen_to_change_though_it_keeps_its_size_and_date(loads):
    data = write("data.csv", "actual,predicted\n1,1\n0,1\n0,0\n")
    preview = Preview(write("digest.toml", '[datasets.data]\nfile = "data.csv"\n').resolve(), print)
    preview.refresh()
    before = data.stat()
    write(data, "actual,predicted\n1,1\n1,0\n0,0\n")
    os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
    preview.refresh()
    assert cells(chosen(json.loads(preview.state[1]["data/results.json"]))) == (1, 0, 1, 1)


def test_a_config_that_is_still_being_saved_shows_no_error(cli, monkeypatch):
    LOG.to_csv("data.csv", index=False)
    config, said = Path("digest.toml").absolute(), []
    config.touch()
    monkeypatch.setattr(server.time, "sleep", lambda _: config.stat().st_size or config.write_text(SAVED))
    Preview(config, said.append).refresh()
    assert said[0].startswith("log: ")
