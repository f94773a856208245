"""Dates in cells and in the config."""

import json
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date
from helpers import FAULTS, ROOT, TRUTH, cells, chosen, offered, write
from hypothesis import given
from hypothesis import strategies as st

from generator import InputError
from generator.reading.dates import is_date, read_date, read_dates, read_span
from generator.reading.files import Source, read_sheet
from generator.reading.typed import from_columns


def dates(values, order=None):
    return read_dates(from_columns({"date": values}, "log").column("date"), order)


def times(*texts):
    return np.array(texts, "datetime64[s]").tolist()


SPELLINGS = {
    "2024-07-31": [
        *["2024-07-31", "31/07/2024", "7/31/24", "31.07.2024", "31 Jul 2024", "20240731", "2024/7/31", "45504"],
        *["31-Jul-24", "31JUL2024", "Wednesday, July 31st, 2024", "31 de julio de 2024", "31 июля 2024 г."],
        *["2024. 07. 31.", "mer. 31 juil. 2024", "1722384000", "1722384000000", "'2024-07-31"],
    ],
    "2024-07": ["2024-07", "2024Q3", "Q3 2024", "2024-Q3", "2024M07", "2024-M07", "202407", "Jul-24", "07/2024"],
    "2024": ["2024", "2024.0", "2,024", "2024 [YR2024]"],
    "2024-07-31T15:04:05": [
        *["2024-07-31T15:04:05.123456+02:00", "7/31/2024 3:04:05 PM", "2024-07-31 15:04:5", "31JUL2024:15:04:05"],
        *["Wed Jul 31 2024 15:04:05 GMT+0200 (Central European Summer Time)", "2024-07-31 15:04:05 UTC"],
        *["July 31, 2024 at 3:04:05\u202fp.m.", "31.07.2024, 15:04:05"],
    ],
    "1940-01-13": ["13/01/40"],
    "2039-01-13": ["13/01/39"],
    "2024-03": ["Mrz 2024", "Mär-24", "mars 2024"],
    "2010-10": ["2010.10"],
}


@pytest.mark.parametrize(("text", "meant"), [(text, meant) for meant, texts in SPELLINGS.items() for text in texts])
def test_a_spelling_is_read_alike_in_a_column_and_alone(text, meant):
    assert dates([text, "", "N/A"]).tolist() == times(meant, "NaT", "NaT")
    assert read_date(text, "key", None) == np.datetime64(meant)
    assert is_date(text)


@pytest.mark.parametrize(
    "text",
    ["Marketing 2019", "not set 12 34", "2026-01-05 99:99", "2024-02-30", "5 Jan", "10 20", "1.5", "Decision 3 2020"],
)
def test_anything_else_is_no_date(text):
    assert not is_date(text)
    with pytest.raises(InputError, match=r"row 2.*is not a date"):
        dates(["2024-01-01", text])


@given(
    st.lists(st.dates(date(1900, 1, 1), date(2100, 1, 1)), min_size=1, max_size=10),
    st.sampled_from(["en_US", "en_GB", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "sv", "cs", "tr"]),
    st.sampled_from(["medium", "long"]),
)
def test_what_babel_writes_is_read_back(days, locale, length):
    assert dates([format_date(day, length, locale) for day in days], "day-first").tolist() == times(*days)


def test_words_among_dates_are_refused(cli):
    ran = cli("report", FAULTS / "not_a_date.csv")
    assert ran.code == 2
    assert "rows 8, 9, 10" in ran.err


def test_each_order_is_offered(cli):
    write("log.csv", "date,actual,predicted\n01/02/2024,1,1\n03/04/2024,0,1\n")
    commands = offered(cli("report", "log.csv", "--json"))
    assert [command[command.index("--date-order") + 1] for command in commands] == ["day-first", "month-first"]
    assert [cli(*command).code for command in commands] == [0, 0]


def test_a_month_after_a_dot():
    assert times(*read_span("2010.10", "train_until", None)) == times("2010-10", "2010-11")
    assert dates([2010.09, 2010.10, 2010.11]).tolist() == times("2010-09", "2010-10", "2010-11")
    assert dates(["2010.1", "2010.2", "2010.10"]).tolist() == times("2010-01", "2010-02", "2010-10")
    with pytest.raises(InputError, match='"2010-01" or "2010-10"'):
        read_span("2010.1", "train_until", None)


def test_the_latest_forecast_is_the_latest_instant(cli):
    assert cells(chosen(cli("report", FAULTS / "time_zones.csv", "--latest", "id", "--json").json)) == TRUTH


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %H:%M %z", "%d.%m.%Y %H:%M %Z", None])
def test_one_place_keeps_its_days_and_its_order(form):
    stamps = pd.Series(pd.date_range("2024-10-25", "2024-10-30", freq="10min", tz="Europe/Berlin"))
    found = dates(stamps.dt.strftime(form) if form else stamps)
    assert (np.diff(found) > np.timedelta64(0, "s")).all()
    assert found.astype("datetime64[D]").tolist() == stamps.dt.date.tolist()


def test_json_lines_keep_their_zone(tmp_path):
    months = pd.date_range("2024-01-01", periods=12, freq="MS", tz="Europe/Berlin")
    path = write(tmp_path / "log", "\n".join(json.dumps({"date": month.isoformat()}) for month in months))
    sheet = read_sheet(Source(path, "log", None, None, bool, bool))
    assert read_dates(sheet.column("date"), None).tolist() == times(*(f"2024-{month:02}" for month in range(1, 13)))


def test_plain_cells_need_neither_pandas_nor_babel(tmp_path):
    rows = "2024-01-31T10:00:00Z,2024,1,0.125,north 1,1234.5\n,2023,0,,PRO1,\n2024-02-01,2024,0,0.5,May,2.5\n"
    path = write(tmp_path / "log.csv", "date,year,actual,probability,note,amount\n" + rows)
    program = f"""
import sys
from pathlib import Path
from generator.reading import dates, files, numbers
sheet = files.read_sheet(files.Source(Path({str(path)!r}), "log", None, None, bool, bool))
for name in sheet.headers:
    numbers.try_numbers(sheet.column(name), ".")
    [dates.is_date(text) for text in [name, *sheet.column(name).texts]]
dates.read_dates(sheet.column("date"), None), dates.read_dates(sheet.column("year"), None)
dates.read_span("2024-06", "test_from", None)
print(sorted({{"pandas", "babel"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "[]"
