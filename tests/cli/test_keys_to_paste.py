"""Commands that work from digest.toml put a file's readings as keys to paste there."""

import re
from pathlib import Path

import pytest
from helpers import results_of, write

from generator.publishing.server import Preview

ODD = 'a "very" long \\ name, ' + "x" * 70
TABLE = '[datasets."my log"]\nfile = "log.csv"\nrequire.max_cost_per_row = 1\n'


@pytest.fixture(autouse=True)
def digest(cli):
    header = 'label,"' + ODD.replace('"', '""') + '",predicted\n'
    write("log.csv", header + "yes,no,yes\nno,no,no\nyes,yes,no\nno,yes,no\nyes,yes,yes\nyes,no,yes\n" * 3)
    write("digest.toml", TABLE)


def offered_keys(lines):
    return re.findall(r"(?m)^If .*:\n((?:  .*\n)+)", "".join(f"{line}\n" for line in lines))


def test_each_reading_can_be_pasted(cli):
    ran = cli("build")
    assert (ran.code, 'under [datasets."my log"]' in ran.err.splitlines()[0]) == (2, True)
    bills = set()
    for keys in offered_keys(ran.err.splitlines()):
        write("digest.toml", TABLE + keys)
        assert cli("build").code == 0
        bills.add(results_of("site", "my log")["predictors"]["predicted"]["cost"]["value"])
    assert bills == {3, 12}


def test_check_and_serve_say_the_same_for_every_dataset(cli):
    write("digest.toml", TABLE + TABLE.replace("my log", "other"))
    lines, said = cli("build").err.splitlines(), []
    preview = Preview(Path("digest.toml"), said.append)
    preview.refresh()
    assert len(offered_keys(lines)) == 4
    assert cli("check").err.splitlines() == said == lines
    assert offered_keys(preview.state[2]) == offered_keys(lines)
