"""`guess` and `resolve` write as the file does, or say why they cannot."""

import gzip
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest
from helpers import cells, chosen, write
from keeper import LOG, NOW, own_file, results, rows_in_file

from generator.logbook import keeping
from generator.logbook.date_style import date_cell
from generator.reading.typed import from_columns

HEAD = "date,what,expected,happened\n"
PLAIN = HEAD + "2026-03-02,tax,yes,no\n2026-03-09,slides,no,no\n"


@pytest.fixture(autouse=True)
def fixed_clock(cli, monkeypatch):
    monkeypatch.setattr(keeping, "datetime", Mock(now=lambda: NOW))


@pytest.mark.parametrize(
    ("text", "keys", "answer", "outcome", "added"),
    [
        (PLAIN, "", "80%", "y", "2027-03-04,new,80%,yes\n"),
        (PLAIN.strip(), "", "N", "no", "\n2027-03-04,new,no,no"),
        (PLAIN.replace("\n", "\r"), "", "no", "no", "2027-03-04,new,no,no\r"),
        (HEAD, "", "0.8", "no", "2027-03-04,new,80%,no\n"),
        ("Actual\tTask\tGuess\tNote\nTRUE\ttax\tTRUE\tlong one\n", "", "no", "no", "FALSE\tnew\tFALSE\t\n"),
        (
            "Mein Tagebuch\r\n\r\nDatum;Aufgabe;Prognose;Eingetreten\r\n02.03.26;Steuer;0,7;Ja\r\n",
            "",
            "12.5%",
            "no",
            "04.03.27;new;0,125;Nein\r\n",
        ),
        ('what,chance,actual\na,"0,7",1\nb,"0,2",0\n', "", "80", "yes", 'new,"0,8",1\n'),
        ("what,chance,actual\na,70,1\nb,20,0\n", "", "0.8", "no", "new,80,0\n"),
        ("what,chance,actual\na,70 %,1\n", "", "5", "no", "new,5 %,0\n"),
        ("what,chance,actual\na,70,1\nb,20,0\n", "", "yes", "no", "new,yes,0\n"),
        ('"what","guess","actual"\n"a\nb","Y","N"\n"c","Y","N"\n', "", "no", "yes", '"new","N","Y"\n'),
        ("what, guess, actual\na, yes, no\n", "", "no", "yes", "new, no, yes\n"),
        ("city,plan,guess,actual\nRome,walk,yes,no\nRome,swim,no,no\n", "", "no", "no", ",new,no,no\n"),
        ("sep=;\nwhat;guess;actual\na;yes;no\n", "", "no", "yes", "new;no;yes\n"),
        ("what,guess,actual,guess\na,yes,no,yes\n", "", "no", "yes", "new,no,yes,no\n"),
        ("what,guess,actual\na,late,on time\nb,late,late\n", 'yes = "late"', "no", "LATE", "new,on time,late\n"),
        ("what,guess,actual\na,on time,late\n", 'yes = "late"', "yes", "on time", "new,late,on time\n"),
        (PLAIN, 'yes = "no"\nwords = { yes = "late" }', "late", "yes", "2027-03-04,new,no,yes\n"),
        # The file holds the chance of being late, and the question is "on time?".
        ("what,chance,actual\na,0.3,yes\n", 'yes = "no"\nscores_mean = "event"', "80%", "no", "new,0.2,no\n"),
        ("what,chance,actual\na,0.3,yes\n", 'yes = "no"\nscores_mean = "opposite"', "80%", "no", "new,0.8,no\n"),
        ("what,chance,actual\na,0.3,yes\n", 'scores_mean = "opposite"', "80%", "no", "new,0.2,no\n"),
        ("what,guess,actual\na,✓,\nb,,✓\n", 'blank_means = "no"', "yes", "no", "new,✓,\n"),
        ("what,guess,actual,n\na,yes,no,3\n", 'count = "n"', "yes", "no", "new,yes,no,1\n"),
        (PLAIN, 'ignore = "void"', "yes", "void", "2027-03-04,new,yes,void\n"),
        ("what;expected;actual\na;30,5;45\n", "at_least = 40", "28.5", "41", "new;28,5;41\n"),
        ("what,guess,actual\na,no,45\n", "at_least = 40", "80", "12", "new,80%,12\n"),
        ("what,expected,actual\na,$30,$45\n", "below = 40", "1200", "0.5", "new,$1200,$0.5\n"),
    ],
)
def test_a_row_is_written_as_the_others_are(cli, text, keys, answer, outcome, added):
    own_file(text, keys)
    ran = cli("guess", "log", "new", answer)
    assert ran.code == 0, ran.err
    row = ran.out.split()[1]
    assert cli("resolve", "log").out.startswith(f"Row {row}: ")
    ran = cli("resolve", "log", row, outcome)
    assert ran.code == 0, ran.err
    assert LOG.read_bytes().decode() == text + added
    assert cli("resolve", "log").out == "No row is open.\n"


def test_a_row_goes_above_the_totals(cli):
    own_file("what,guess,actual\na,1,0\nb,1,1\n,,\nTotal,2,1\n")
    assert cli("guess", "log", "c", "no").out.startswith("Row 4 ")
    assert LOG.read_text() == "what,guess,actual\na,1,0\nb,1,1\nc,0,\n,,\nTotal,2,1\n"


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        (["3/14/2026", "11/2/2026"], "3/4/2027"),
        (["14/03/2026"], "04/03/2027"),
        (["2026/03/14"], "2027/03/04"),
        (["20260314"], "20270304"),
        (["14-Jan-26", "02-May-26"], "04-Mar-27"),
        (["June 2, 2026", "May 14, 2026"], "March 4, 2027"),
        (["Mon 2nd Feb 2026"], "Thu 4th Mar 2027"),
        (["2. Januar 2026", "3. April 2026"], "4. März 2027"),
        (["2 января 2026 г."], "4 марта 2027 г."),
        (["2026-03-14 09:30"], "2027-03-04 15:06"),
        (["1/14/2026 09:30:00 AM"], "3/04/2027 03:06:07 PM"),
        # Written as these are, the day would be lost or in doubt.
        (["01/01/2026"], "2027-03-04"),
        (["Jan 2026"], "2027-03-04"),
        (["46000"], "2027-03-04"),
        ([""], "2027-03-04"),
    ],
)
def test_dates(above, expected):
    assert date_cell(from_columns({"date": above}, "log").columns[0], None, NOW) == expected


@pytest.mark.parametrize(
    "typed", ["=1+1", "+cmd", "-2 kg", "@home", "＝A1", "1/2", "007", "1e5", "3 March", "5 pm", "TRUE", "$5", "'=x"]
)
def test_typed_text_stays_text(cli, typed):
    own_file(PLAIN)
    assert cli("guess", "log", "--", typed, "yes").code == 0
    assert rows_in_file()[-1]["what"] == f"'{typed}"
    assert f"· {typed} ·" in cli("resolve", "log").out


@pytest.mark.parametrize("typed", ['a "b", c; d|e', "Total", "# note: x", "May the 4th talk", "日本語 🎉"])
def test_other_text_is_kept_as_it_is(cli, typed):
    own_file(HEAD)
    assert cli("guess", "log", f" {typed}\n", "yes").code == cli("resolve", "log", 2, "no").code == 0
    assert rows_in_file() == [{"date": "2027-03-04", "what": typed, "expected": "yes", "happened": "no"}]
    assert cells(chosen(results())) == (0, 1, 0, 0)


@pytest.mark.parametrize(
    ("data", "keys", "command", "says"),
    [
        (PLAIN, "", ["guess", "log", "a", "maybe"], "Type yes, no, or a chance"),
        (PLAIN + "2026-03-10,a,5%,\n", "", ["guess", "log", "a", "1"], "1% or yes"),
        (PLAIN, "", ["guess", "log", "a", "120%"], "from 0% to 100%"),
        (PLAIN, "", ["guess", "log", "a\x1b[2J", "no"], "control character"),
        (PLAIN, "", ["guess", "lgo", "a", "no"], 'Did you mean "log"'),
        (PLAIN, "", ["resolve", "log", 2, "yes"], "resolve log 2 pending"),
        (PLAIN, "", ["resolve", "log", 1, "yes"], "no prediction in row 1"),
        (PLAIN, "", ["resolve", "log", 2], "what happened too"),
        (PLAIN + "2026-03-10,a,no,\n", "", ["resolve", "log", 4, "80%"], "not an outcome"),
        (PLAIN + "2026-03-10,a,mabye,\n", "", ["resolve", "log", 4, "no"], "mabye"),
        (PLAIN.encode("cp1252"), 'encoding = "cp1252"', ["guess", "log", "łódź", "no"], 'cannot hold "ł"'),
        (PLAIN, 'where = "what = tax"', ["guess", "log", "a", "no"], "`where` keeps only"),
        ("city,guess,actual\nRome,yes,no\nRome,no,no\n", "", ["guess", "log", "a", "no"], "no column for the text"),
        ("what,a,b,actual\nx,1,0,1\n", 'predicted = ["a", "b"]', ["guess", "log", "a", "no"], '"a", "b"'),
        ("what,guess,actual,fee\nx,1,0,1\n", 'cost = { miss = "fee" }', ["guess", "log", "a", "no"], "own price"),
        ("what,score,actual\nx,-3,0\ny,700,1\n", "", ["guess", "log", "a", "80%"], "holds scores"),
        ('"guess","actual"\n"1","yes","no"\n"2","no",""\n', "", ["resolve", "log", 3, "no"], "a header of its own"),
        ("what,expected,actual\na,30,45\n", "at_least = 40", ["guess", "log", "a", "yes"], "holds numbers"),
        ("what,expected,actual\na,30,45\n", "at_least = 40", ["guess", "log", "a", "80%"], "holds numbers"),
        (PLAIN, 'kind = "table"', ["guess", "log", "a", "no"], "Only a log"),
    ],
)
def test_refusals_give_the_reason_and_change_nothing(cli, data, keys, command, says):
    own_file(data, keys)
    before = LOG.read_bytes()
    ran = cli(*command)
    assert (ran.code, LOG.read_bytes()) == (2, before)
    assert says in ran.err


def test_a_log_that_takes_no_guess_can_be_resolved_and_reopened(cli):
    text = "id,old,new,actual\n1,0.2,0.1,0\n2,0.6,0.9\n"
    own_file(text, 'predicted = ["old", "new"]')
    assert cli("resolve", "log").out == "Row 3: 0.6, 0.9\n"
    assert cli("resolve", "log", 3, "yes").code == 0
    assert LOG.read_text() == text.strip() + ",1\n"
    assert cli("resolve", "log", 3, "pending").code == 0
    assert LOG.read_text() == text.strip() + ",\n"


@pytest.mark.parametrize("name", ["log.xlsx", "log.csv.gz", "log.zip", "log.parquet", "log.jsonl"])
def test_other_files_are_left_alone_and_a_csv_is_offered(cli, name):
    own_file(PLAIN.replace("tax", "@tax"), "# mine", Path("data", name))
    path = Path("data", name)
    frame = pd.read_csv(path, compression=None)
    save = {".xlsx": frame.to_excel, ".parquet": frame.to_parquet}.get(path.suffix, frame.to_csv)
    frame.to_json(path, orient="records", lines=True) if name == "log.jsonl" else save(path, index=False)
    before = path.read_bytes()
    ran = cli("guess", "log", "new", "yes")
    assert ran.code == 2 and "python -m generator convert log" in ran.err
    assert cli("convert", "log").code == cli("guess", "log", "new", "yes").code == 0
    assert [row["what"] for row in rows_in_file()] == ["'@tax", "slides", "new"]
    assert cells(chosen(results())) == (1, 1, 0, 0)
    assert path.read_bytes() == before and "# mine" in Path("digest.toml").read_text()


def test_convert_overwrites_nothing(cli):
    own_file(gzip.compress(PLAIN.encode()), name="data/log.csv.gz")
    write(LOG, "mine")
    assert (cli("convert", "log").code, LOG.read_text()) == (2, "mine")
