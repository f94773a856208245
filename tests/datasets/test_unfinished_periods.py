"""Whether a period is over is for the file to say, and only failing that for the clock. The figures are invented."""

from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import write

from generator import evaluate
from generator.datasets.series import projections
from generator.publishing import datasets

VALUES = dict(enumerate([1, 6, 7, 2, 1, 6, 8, 2, 1, 7, 6, 2, 9], 2010))


def long(header, line):
    return header + "\n" + "".join(line.format(year, value) + "\n" for year, value in VALUES.items())


def wide(top, header, row):
    return f"{top}{header},{','.join(map(str, VALUES))}\n{row},{','.join(map(str, VALUES.values()))}\n"


def set_year(monkeypatch, year):
    for module in (projections, datasets):
        monkeypatch.setattr(module, "date", SimpleNamespace(today=lambda: date(year, 6, 1)))


@pytest.mark.parametrize("year", [2020, 2022, 2030])
@pytest.mark.parametrize(
    "text",
    [
        long("country,countryiso3code,date,value,last updated", "Ghana,GHA,{},{},2022-07-01"),
        long("DATAFLOW,LAST UPDATE,geo,TIME_PERIOD,OBS_VALUE", "ESTAT:X(1.0),31/12/22 11:00:00,AT,{},{}"),
        wide("Data Source,World Development Indicators\n\nLast Updated Date,7/1/2022\n\n", "Country Name", "Ghana"),
        wide("", "Country,Estimates Start After", "Ghana,2021"),
    ],
    ids=["fetch", "Eurostat", "World Bank", "IMF"],
)
def test_a_dated_file_reads_the_same_in_any_year(tmp_path, monkeypatch, text, year):
    set_year(monkeypatch, year)
    report = evaluate(write(tmp_path / "a.csv", text), kind="series", at_least=5, models={"m": {"type": "logistic"}})
    assert report.study.dataset.series.last == "2021"


def test_the_cache_does_not_outlast_the_end_of_a_period(cli, monkeypatch):
    write("a.csv", long("observation_date,RATE", "{}-01-01,{}"))
    write("digest.toml", '[datasets.a]\nkind = "series"\nfile = "a.csv"\nat_least = 5\nmodels.m.type = "logistic"')
    for year, is_left_out in ((2022, True), (2023, False)):
        set_year(monkeypatch, year)
        assert cli("build").code == 0
        assert ("Projections" in Path("site/a/workings.html").read_text()) == is_left_out
