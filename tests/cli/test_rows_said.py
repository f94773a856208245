"""What every command says of the rows, and what `check` looks at."""

from pathlib import Path

import pytest
from helpers import invented_log, write

from generator.pipeline import requirements
from generator.publishing.server import Preview

ROWS = "Rows: 4 used, 2 pending and 1 left out (1 "


@pytest.fixture
def digest(cli):
    write("log.csv", "actual,predicted\nyes,yes\nno,yes\nyes,no\nno,no\n,yes\n,no\nvoid,no\n")
    write("digest.toml", '[datasets.log]\nfile = "log.csv"\nignore = "void"\nrequire = { max_cost_per_row = 9 }\n')


@pytest.mark.parametrize("command", ["report log.csv --ignore void", "add log.csv --ignore void", "build", "check"])
def test_each_command_gives_the_rows_once(cli, digest, command):
    assert cli(*command.split()).out.count(ROWS) == 1


def test_json_stays_json(cli, digest):
    ran = cli("report", "log.csv", "--ignore", "void", "--json")
    assert (ran.json["rows"]["usable"], ROWS in ran.err) == (4, True)


def test_the_preview_gives_the_rows(digest):
    said = []
    Preview(Path("digest.toml"), said.append).refresh()
    assert ROWS in "".join(said)


def test_a_table_without_limits_can_fail_check_but_not_report(cli, monkeypatch):
    invented_log(200)[["actual", "amount"]].to_csv("table.csv", index=False)
    write("digest.toml", '[datasets.table]\nkind = "table"\nfile = "table.csv"\nactual = "actual"\n')
    assert cli("check").code == 0
    monkeypatch.setattr(requirements, "check", lambda _: [requirements.Finding("leak", False, "it gives it away")])
    assert cli("check").code == 1
    report = ["report", "table.csv", "--kind", "table", "--actual", "actual", "--json"]
    assert (cli(*report).code, cli(*report, "--max-cost-per-row", 9).code) == (0, 1)
