"""A write changes one row, wholly or not at all."""

import csv
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, needs_posix, write
from hypothesis import given
from hypothesis import strategies as st
from keeper import LOG, log_file, own_file, rows_in_file

from generator.errors import InputError
from generator.logbook import keeping
from generator.reading.guarded_text import as_typed

PLAIN = "what,expected,happened\ntax,yes,no\nslides,no,\n"


def python(code, *arguments):
    start = "import os, sys; from generator.cli import main\n"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.Popen([sys.executable, "-c", start + code, *arguments], env=environment, stdout=subprocess.PIPE)


@given(
    separator=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "cp1252"]),
    has_mark=st.booleans(),
    is_closed=st.booleans(),
    title=st.sampled_from([[], [["My log"], []]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    order=st.permutations(range(4)),
    notes=st.lists(st.text('aé ,"\r\n', max_size=6), min_size=1, max_size=4),
    typed=st.text("abé ,;\"'=\t\r\n", max_size=8),
)
def test_no_other_byte_changes(
    cli, separator, line_end, encoding, has_mark, is_closed, title, quoting, order, notes, typed
):
    def line(cells, quoting=quoting):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerow(cells)
        return text.getvalue().removesuffix("\r\n")

    def row(cells, **style):
        return line([cells[place] for place in order], **style)

    def saved(lines):
        mark = "\ufeff" if encoding.startswith("utf-16") or (has_mark and encoding == "utf-8") else ""
        return (mark + line_end.join(lines) + (line_end if is_closed else "")).encode(encoding)

    top = [*map(line, title), row(["what", "expected", "happened", "note"])]
    rest = [row(["job", "no", "yes", "n" + note.replace(",", separator)], quoting=csv.QUOTE_ALL) for note in notes]
    keys = 'encoding = "cp1252"' if encoding == "cp1252" else ""
    own_file(saved([*top, row(["café", "yes", "", ""]), *rest]), keys)
    file = log_file()

    keeping.resolve(file, len(top) + 1, "no")
    lines = [*top, row(["café", "yes", "no", ""]), *rest]
    assert LOG.read_bytes() == saved(lines)

    change = keeping.guess(file, typed, "yes")
    *_, added = csv.reader(io.StringIO(LOG.read_bytes().decode(encoding), newline=""), delimiter=separator)
    assert [as_typed(added[order.index(place)]) for place in range(4)] == [" ".join(typed.split()), "yes", "", ""]
    assert LOG.read_bytes().startswith(saved(lines))

    keeping.undo(file, change)
    assert LOG.read_bytes() == saved(lines)


@pytest.mark.parametrize("step", ["fsync", "replace"])
@needs_posix
def test_a_kill_during_a_write_leaves_the_old_file_and_holds_up_no_one(cli, step):
    own_file(PLAIN)
    code = f"os.{step} = lambda *_: os.kill(os.getpid(), 9); main(['guess', 'log', 'lost', 'yes'])"
    assert python(code).wait() == -signal.SIGKILL
    assert LOG.read_text() == PLAIN
    assert cli("guess", "log", "next", "no").code == 0
    assert LOG.read_text() == PLAIN + "next,no,\n"


def test_two_writers_lose_no_row(cli):
    own_file(PLAIN)
    code = "for number in range(15): assert main(['guess', 'log', f'{sys.argv[1]} {number}', 'no']) == 0"
    printed = [writer.communicate()[0].decode() for writer in [python(code, "one"), python(code, "two")]]
    rows = rows_in_file()
    for name, lines in zip(("one", "two"), printed, strict=True):
        found = [rows[int(line.split()[1]) - 2]["what"] for line in lines.splitlines()]
        assert found == [f"{name} {number}" for number in range(15)]
    assert len(rows) == 32


def test_a_file_that_changes_meanwhile_is_left_alone(cli, monkeypatch):
    own_file(PLAIN)
    monkeypatch.setattr(os, "fsync", lambda _: write(LOG, PLAIN + "theirs,yes,yes\n"))
    ran = cli("guess", "log", "mine", "no")
    assert ran.code == 2 and "changed it meanwhile" in ran.err
    assert LOG.read_text() == PLAIN + "theirs,yes,yes\n"


def test_undo_keeps_a_later_edit(cli):
    own_file(PLAIN)
    file = log_file()
    change = keeping.guess(file, "mine", "no")
    write(LOG, edited := LOG.read_text().replace("tax", "taxes"))
    with pytest.raises(InputError, match="changed it meanwhile"):
        keeping.undo(file, change)
    assert LOG.read_text() == edited


@needs_posix
def test_a_link_and_the_mode_stay(cli):
    own_file(PLAIN)
    real = LOG.rename("private.csv")
    real.chmod(0o600)
    LOG.symlink_to(Path("..", real))
    assert cli("resolve", "log", 3, "yes").code == 0
    assert (LOG.is_symlink(), real.stat().st_mode & 0o777, real.read_text()) == (True, 0o600, PLAIN.strip() + "yes\n")


def test_a_read_only_file_stays(cli):
    own_file(PLAIN)
    LOG.chmod(0o444)
    assert "read-only" in cli("guess", "log", "a", "no").err
    assert LOG.read_text() == PLAIN
