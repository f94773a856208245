"""By default, `report` replaces only the page of the same file."""

import re
from pathlib import Path

import pytest
from digests import LOG
from helpers import write

from generator import evaluate


def pages():
    return {page.name: page.read_text() for page in Path().glob("*.html")}


@pytest.mark.parametrize("other", ["february/log.csv", "january/log.txt"])
def test_two_files_of_one_name_get_a_page_each(cli, tmp_path, other):
    first = write("january/log.csv", LOG)
    cli("report", first)
    january = pages()["log.html"]
    for rows in (1, 2):
        write(other, LOG + "no,no\n" * rows)
        assert "Wrote log-2.html" in cli("report", other).out
    assert (sorted(pages()), pages()["log.html"]) == (["log-2.html", "log.html"], january)
    assert not re.search(f"january/|february/|{tmp_path.name}", "".join(pages().values()))
    write(first, LOG + "yes,yes\n")
    assert "Wrote log.html" in cli("report", tmp_path / first).out
    assert pages()["log.html"] != january
    Path("log.html").unlink()
    assert "Wrote log-2.html" in cli("report", other).out


def test_a_page_of_unknown_source_is_replaced_only_by_name(cli):
    write("log.csv", LOG)
    evaluate([1, 0], [1, 0]).save("log.html")
    assert "--out log.html" in cli("report", "log.csv").out
    assert cli("report", "log.csv", "--out", "log.html").code == 0
    assert "Wrote log.html" in cli("report", "log.csv").out


def test_a_page_knows_its_file_after_their_folder_moves(cli, monkeypatch):
    evaluate(write("old/log.csv", LOG)).save("old/log.html")
    monkeypatch.chdir(Path("old").rename("new"))
    assert "Wrote log.html" in cli("report", "log.csv").out
