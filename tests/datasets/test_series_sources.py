"""Series files as publishers lay them out. The layouts are theirs, and the figures are invented."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import FAULTS, offered, text_of, write

from generator import InputError, evaluate
from generator.config.validation import validate_dataset
from generator.datasets import kinds
from generator.errors import Ambiguous

YEARS = list(range(2010, 2022))
ONE, TWO = [1, 6, 7, 2, 1, 6, 8, 2, 1, 7, 6, 2], [6, 2, 1, 7, 8, 2, 1, 6, 7, 2, 1, 6]
KEYS = {"kind": "series", "at_least": 5, "replay": 0, "models": {"m": {"type": "logistic"}}}
OPTIONS = ("--kind", "series", "--at-least", 5)


@pytest.fixture
def load(tmp_path):
    """Reads text, rows, a frame or a path, and checks that every row is accounted for."""

    def run(data, **keys):
        path = tmp_path / "series.csv"
        if isinstance(data, list):
            grid(data).to_csv(path, index=False, header=False)
        elif isinstance(data, pd.DataFrame):
            data.to_csv(path, index=False)
        else:
            path = write(path, data) if isinstance(data, str | bytes) else data
        dataset = kinds.load(validate_dataset({"file": path.name, **KEYS, **keys}), path.parent)
        account, questions = dataset.account, dataset.questions
        used = dataset.cut.train | dataset.cut.validation | dataset.cut.test
        assert account.usable == questions.origins.row[used[questions.origins.question]].nunique()
        return dataset

    return run


def grid(rows):
    return pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object)


def series(dataset):
    panel = dataset.questions.panel
    return {name: row[~np.isnan(row)].tolist() for name, row in zip(panel.names, panel.values, strict=True)}


def said(dataset):
    return " ".join(dataset.account.assumed)


def long(header, *lines):
    """A line is a template with {y} and {v}, and its values."""
    rows = [line.format(y=year, v=value) for line, values in lines for year, value in zip(YEARS, values, strict=True)]
    return "\n".join([header, *rows]) + "\n"


def answers(load, data, **keys):
    with pytest.raises(Ambiguous) as asked:
        load(data, **keys)
    return [keys | reading.keys for reading in asked.value.readings]


@pytest.mark.parametrize(
    ("file", "pairs", "named"),
    [
        ("owid.csv", 22, ["World", "European Union (27)", "High-income countries", "North America (WB)", "Central"]),
        ("eurostat_sdmx.csv", 22, ["EU27_2020"]),
        ("eurostat.tsv", 21, []),
        ("imf_no_data.csv", 20, []),
        ("imf_projections.tsv", 10, ["Projections", "12 of them, for 2025 to 2030"]),
        ("oecd_time.csv", 22, []),
    ],
)
def test_the_fault_files(cli, file, pairs, named):
    report = evaluate(FAULTS / file, kind="series", at_least=5)
    assert len(report.study.dataset.cases) == pairs
    added = cli("add", FAULTS / file, *OPTIONS)
    assert added.code == cli("check").code == 0
    for phrase in named:
        assert phrase in text_of(report.html)
        assert phrase in added.out


def test_owid_keeps_every_country(load):
    countries = [
        *("Kosovo,OWID_KOS", "Namibia,NAM", "South Africa,ZAF", "Central African Republic,CAF", "USSR,OWID_USS"),
        *("Micronesia (country),FSM", "England,", "American Samoa,ASM", "Sudan (former),OWID_SDN"),
    ]
    groups = ["Africa,", "Asia (excl. China and India),", "Europe,OWID_EUR", "Americas (WHO),WHO_AMR", "Non-OECD,"]
    groups += ["OPEC,", "Non-OPEC,"]
    data = long("Entity,Code,Year,Rate", *((f"{each},{{y}},{{v}}", ONE) for each in countries + groups))
    dataset = load(data + "England,,-10000,3\n")
    assert series(dataset) == {each.split(",")[0]: ONE for each in countries}
    assert (dataset.series.entity, dataset.series.measure) == ("country", "Rate")
    assert len(series(load(data, keep_aggregates=True))) == 16


@pytest.mark.parametrize(
    ("names", "dropped"),
    [
        (["North America", "Europe"], []),
        (["North America", "Europe", "APAC"], []),
        (["North America", "Europe", "APAC", "World"], ["World"]),
        (["North America", "Europe", "World"], ["World"]),
        (["Euro area", "Japan"], []),
        (["World"], []),
        (["NA", "EU", "SAS"], []),
        (["Ghana", "Europe", "World"], ["Europe", "World"]),
    ],
)
def test_regions_in_ones_own_file(load, names, dropped):
    data = long("entity,year,sales", *((f"{name},{{y}},{{v}}", ONE) for name in names))
    assert set(series(load(data))) == set(names) - set(dropped)


SDMX = {
    "codes": (
        "DATAFLOW,LAST UPDATE,freq,unit,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG,CONF_STATUS",
        "ESTAT:X(1.0),01/01/25 11:00:00,A,{unit},{code},{{y}},{{v}},p,F",
    ),
    "labels": (
        "DATAFLOW,LAST UPDATE,freq,unit,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG",
        "ESTAT:X(1.0),01/01/25 11:00:00,Annual,{unit},{name},{{y}},{{v}},",
    ),
    "both in a cell": (
        "DATAFLOW,LAST UPDATE,freq,unit,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG",
        "ESTAT:X(1.0),01/01/25 11:00:00,A:Annual,{unit}:Unit,{code}:{name},{{y}},{{v}},",
    ),
    "both in two columns": (
        "STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,freq,Time frequency,unit,Unit of measure,geo,"
        "Geopolitical entity (reporting),TIME_PERIOD,Time,OBS_VALUE,Observation value,OBS_FLAG",
        "dataflow,ESTAT:X(1.0),Costs,A,Annual,{unit},In {unit},{code},{name},{{y}},,{{v}},,",
    ),
    "data explorer": (
        "STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,ACTION,REF_AREA,Reference area,FREQ,Frequency of observation,"
        "TRANSFORMATION,Transformation,TIME_PERIOD,Time period,OBS_VALUE,Observation value,OBS_STATUS,DECIMALS",
        "DATAFLOW,OECD.SDD:X(1.0),Costs,I,{code},{name},A,Annual,{unit},In {unit},{{y}},,{{v}},,A,2",
    ),
    "data explorer, both in a cell": (
        "STRUCTURE,ACTION,REF_AREA: Reference area,MEASURE: Measure,TIME_PERIOD: Time period,OBS_VALUE: Value",
        "DATAFLOW,I,{code}: {name},{unit}: In {unit},{{y}},{{v}}",
    ),
    "oecd.stat": (
        "COUNTRY,Country,SERIES,Series,TIME,Time,PowerCode Code,PowerCode,Value,Flag Codes,Flags",
        "{code},{name},{unit},In {unit},{{y}},{{y}},0,Units,{{v}},,",
    ),
    "oecd charts": (
        "LOCATION,INDICATOR,SUBJECT,MEASURE,FREQUENCY,TIME,Value,Flag Codes",
        "{code},CPI,TOT,{unit},A,{{y}},{{v}},",
    ),
}
AREAS = {"AT": "Austria", "NA": "Namibia", "EA20": "Euro area – 20 countries (from 2023)", "OECD": "OECD - Total"}


def sdmx(layout, **units):
    header, line = SDMX[layout]
    lines = [
        (line.format(unit=unit, code=code, name=name), values)
        for unit, values in units.items()
        for code, name in AREAS.items()
    ]
    return long(header, *lines)


@pytest.mark.parametrize("layout", SDMX)
def test_long_files_of_eurostat_and_the_oecd(load, layout):
    assert series(load(sdmx(layout, PC=ONE))) in ({"AT": ONE, "NA": ONE}, {"Austria": ONE, "Namibia": ONE})
    two_units = sdmx(layout, IDX=TWO, PC=ONE)
    found = [list(series(load(two_units, **keys)).values()) for keys in answers(load, two_units)]
    assert found == [[TWO, TWO], [ONE, ONE]]


def test_an_aggregate_that_was_downloaded_alone_is_kept(load):
    header, line = SDMX["codes"]
    assert series(load(long(header, (line.format(unit="PC", code="EA20"), ONE)))) == {"EA20": ONE}


@pytest.mark.parametrize(("column", "flag"), [("OBS_FLAG", "bf"), ("OBS_STATUS", "F"), ("OBS_FLAG", "forecast")])
def test_a_value_flagged_as_a_forecast(load, column, flag):
    data = long(f"geo,TIME_PERIOD,OBS_VALUE,{column}", ("AT,{y},{v},e", ONE)) + f"AT,2022,9,{flag}\n"
    dataset = load(data)
    assert (series(dataset), dataset.account.left_out["were projections"]) == ({"AT": ONE}, 1)


def test_eurostat_tsv_with_two_units(cli, load):
    def line(key, values, last):
        return "\t".join([key, last, *(f"{value}.0 bp" for value in values[::-1])])

    header = "\t".join(["unit,geo,sex\\time", *(f"{year} " for year in [2022, *YEARS[::-1]])])
    lines = [line("PC,AT,T", ONE, "9 f"), line("PC,EU28,T", ONE, ": "), line("IDX,AT,T", TWO, ": @C")]
    path = write("two.tsv", "\n".join([header, *lines]))
    assert [series(load(path, **keys)) for keys in answers(load, path)] == [{"AT": TWO}, {"AT": ONE}]
    assert [cli(*words).code for words in offered(cli("report", path, *OPTIONS, "--json"))] == [0, 0]


@pytest.mark.parametrize("with_codes", [False, True])
@pytest.mark.parametrize("flags_beside", [False, True])
def test_eurostat_spreadsheet(load, tmp_path, with_codes, flags_beside):
    def row(code, label, values, flags=(None,) * 13):
        cells = [cell for pair in zip(values, flags, strict=True) for cell in pair] if flags_beside else values
        return [code, label, *cells] if with_codes else [label, *cells]

    top = [
        ["Data extracted on 05/09/2024 06:14:51 from [ESTAT]"],
        ["Dataset: ", "Invented prices [demo]"],
        ["Last updated: ", "05/09/2024 11:00"],
        [],
        ["Time frequency", None, "Annual"],
        ["Unit of measure", None, "Annual average rate of change"],
        [],
        row("TIME", "TIME", [str(year) for year in [*YEARS, 2022]]),
        row("GEO (Codes)", "GEO (Labels)", [None] * 13),
    ]
    body = [
        row("EU27_2020", "European Union - 27 countries (from 2020)", [*ONE, ":"], ["d"] * 13),
        row("AT", "Austria", [*ONE, 9 if flags_beside else ":"], [None] * 12 + ["f"]),
        row("XK", "Kosovo*", [*TWO, ":"], ["p"] * 13),
    ]
    legend = [[], ["Special value"], [":", "not available"], ["Observation flags:"], ["f", "forecast"]]
    sheets = {
        "Summary": [["Invented prices [demo]"], [], [None, "Contents", "Time frequency"], [None, "Sheet 1", "Annual"]],
        "Structure": [["Structure"], [], ["Dimension", "Position", "Label"], ["Time", None, "2010"]],
        "Sheet 1": top + body + legend,
        "Flags 1": [*top, row("AT", "Austria", ["p"] * 13)],
    }
    with pd.ExcelWriter(tmp_path / "demo.xlsx") as book:
        for name, rows in sheets.items():
            grid(rows).to_excel(book, sheet_name=name, index=False, header=False)
    dataset = load(tmp_path / "demo.xlsx")
    assert (series(dataset), dataset.series.vintage) == ({"Austria": ONE, "Kosovo*": TWO}, "05/09/2024")
    assert series(load(tmp_path / "demo.xlsx", **dataset.columns, include="Austria")) == {"Austria": ONE}


def test_letters_after_a_number_are_flags_only_for_eurostat(load):
    with pytest.raises(InputError, match="6 bn"):
        load(long("year,value", ("{y},{v}", ONE)) + "2022,6 bn\n")


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
def test_the_imfs_outlook_database(load, tmp_path, encoding):
    header = ["WEO Country Code", "ISO", "WEO Subject Code", "Country", "Subject Descriptor", "Units", "Scale"]
    rows = [
        [*header, *YEARS, 2022, "Estimates Start After", ""],
        [1, "AAA", "PCPIPCH", "Northland", "Inflation", "Percent change", "", *ONE, 9, 2020, ""],
        [1, "AAA", "NGDP", "Northland", "GDP", "National currency", "Billions", *TWO, "1,234.567", 2021, ""],
        [2, "UVK", "PCPIPCH", "Kosovo", "Inflation", "Percent change", "", "n/a", "--", *TWO[2:], 9, "", ""],
        [],
        ["International Monetary Fund, World Economic Outlook Database, April 2022"],
    ]
    path = write(tmp_path / "WEOApr2022all.xls", "\r\n".join("\t".join(map(str, row)) for row in rows).encode(encoding))
    assert answers(load, path) == [{"indicator": "NGDP"}, {"indicator": "PCPIPCH"}]
    assert series(load(path, indicator="NGDP")) == {"Northland": TWO}
    dataset = load(path, indicator="PCPIPCH")
    assert (series(dataset), dataset.series.measure) == ({"Northland": ONE[:-1], "Kosovo": TWO[2:]}, "Inflation")


def test_the_imfs_data_portal(load):
    rows = [
        ["SERIES_CODE", "COUNTRY", "INDICATOR", "FREQUENCY", "LATEST_ACTUAL_ANNUAL_DATA", *YEARS, 2022],
        ["AAA.PCPIPCH.A", "Northland", "Costs, percent change", "Annual", "FY2021/22", *ONE, 9],
        ["BBB.PCPIPCH.A", "Southland", "Costs, percent change", "Annual", "2021", *TWO, 9],
        ["G001.PCPIPCH.A", "World", "Costs, percent change", "Annual", "", *TWO, 9],
    ]
    assert series(load(rows)) == {"Northland": ONE, "Southland": TWO}


def test_datamapper(load):
    title = "Inflation rate, average consumer prices (Annual percent change)"
    groups = ["Africa (Region)", "Pacific Islands ", "ASEAN-5", "Major advanced economies (G7)", "Western Europe"]
    rows = [[title, *YEARS, 2022, 2023], [], ["West Bank and Gaza", "no data", *ONE[1:], 9, 9]]
    rows += [*([name, *TWO, 9, 9] for name in ["South Africa", *groups]), [], ["©IMF, 2022"]]
    dataset = load(rows)
    assert series(dataset) == {"West Bank and Gaza": ONE[1:], "South Africa": TWO}
    assert (dataset.series.measure, dataset.series.entity) == (title, "country")


def test_the_oecds_outlook_is_cut_by_its_edition_or_asks(load):
    header = "STRUCTURE_ID,STRUCTURE_NAME,REF_AREA,TIME_PERIOD,OBS_VALUE"
    data = long(header, ("OECD.ECO.MAD:DSD_EO@DF_EO(1.0),Economic Outlook No 108,AUT,{y},{v}", ONE))
    assert series(load(data)) == {"AUT": ONE[:-2]}  # December 2020
    unnamed = data.replace("Economic Outlook No 108", "")
    assert series(load(unnamed, **answers(load, unnamed)[1])) == {"AUT": ONE[:-2]}


def test_a_publishers_future_is_a_projection(load):
    assert series(load(long("observation_date,GDPPOT", ("{y}-01-01,{v}", ONE)) + "2190-01-01,9")) == {"GDPPOT": ONE}


def test_units_that_differ_between_entities_are_not_mixed_unasked(load):
    data = long("country,unit,year,value", ("A,percent,{y},{v}", ONE), ("B,points,{y},{v}", TWO))
    found = [series(load(data, **keys)) for keys in answers(load, data)]
    assert found == [{"A": ONE}, {"B": TWO}, {"A": ONE, "B": TWO}]
    assert len(answers(load, data, where=["country = A|B"])) == 3


def test_measures_are_not_taken_for_entities(load):
    data = long("year,measure,value", ("{y},prices,{v}", ONE), ("{y},wages,{v}", TWO))
    found = [series(load(data, **keys)) for keys in answers(load, data)]
    assert found == [{"The series": ONE}, {"The series": TWO}, {"prices": ONE, "wages": TWO}]


def test_breakdowns_are_asked_one_after_another(load):
    lines = [(f"A,{sex},{age},{{y}},{{v}}", TWO) for sex, age in ("fy", "my", "mo")]
    data = long("country,sex,age,year,value", ("A,f,o,{y},{v}", ONE), *lines)
    keys = answers(load, data, **answers(load, data)[0])[0]
    assert (keys, series(load(data, **keys))) == ({"where": ["sex = f", "age = o"]}, {"A": ONE})


def test_an_empty_value_column_is_not_replaced_by_another():
    data = pd.DataFrame({"year": YEARS, "value": None, "population": ONE})
    assert evaluate(data, **KEYS).results["rows"]["left_out"] == 12


def test_a_missing_entity_column_is_named_as_the_cause(load):
    with pytest.raises(InputError, match="no column was found that names their entities"):
        load(long("country,year,value", (",{y},{v}", ONE), (",{y},{v}", TWO)))


def test_years_and_quarters_are_not_mixed(load):
    data = long("country,period,value", ("A,{y},{v}", ONE))
    data += "".join(f"B,{2010 + step // 4}-Q{step % 4 + 1},{value}\n" for step, value in enumerate(TWO))
    assert [series(load(data, **keys)) for keys in answers(load, data)] == [{"A": ONE}, {"B": TWO}]
    with pytest.raises(InputError, match="mix years and quarters"):
        load([["country", *map(str, YEARS), "2022Q2"], ["A", *ONE, 3]])


def test_two_columns_for_a_role(load):
    data = pd.DataFrame({"country": np.repeat(["A", "B"], 12), "year": YEARS * 2, "rate": ONE + TWO})
    one_reading = {"region": "North", "name": data.country + " land", "date": data.year.astype(str) + "-12-31"}
    assert series(load(data.assign(**one_reading, copy=data.rate))) == {"A": ONE, "B": TWO}
    published = data.assign(date=(data.year + 1).astype(str) + "-03-15")
    assert answers(load, published) == [{"time": "date"}, {"time": "year"}]
    assert answers(load, data.assign(wages=TWO + ONE)) == [{"value": "rate"}, {"value": "wages"}]
    swapping = data.assign(name=["x", "y"] * 6 + ["y", "x"] * 6)
    assert answers(load, swapping) == [{"entity": "country"}, {"entity": "name"}]


def fred(start, end, frequency):
    days = pd.date_range(start, end, freq=frequency)
    noise = np.random.default_rng(0).random(len(days))
    return pd.DataFrame({"observation_date": days, "DGS10": (3 + 3 * (days.month % 2) + noise).round(2)})


@pytest.mark.parametrize(
    ("start", "end", "frequency", "partial"),
    [
        ("2020-01-01", "2022-04-29", "B", []),  # a Friday, and the month's last working day
        ("2020-01-01", "2022-04-28", "B", ["2022-04"]),
        ("2020-01-01", "2022-04-29", "D", ["2022-04"]),
        ("2020-01-15", "2022-04-30", "D", ["2020-01"]),
        ("2020-01-01", "2022-04-30", "W-THU", []),
        ("2020-01-01", "2022-04-25", "W-THU", ["2022-04"]),
    ],
)
def test_days_and_weeks_are_averaged_to_whole_months(load, start, end, frequency, partial):
    data = fred(start, end, frequency)
    holidays = data.observation_date.isin(pd.to_datetime(["2020-01-01", "2020-11-26"]))
    data.loc[holidays, "DGS10"] = np.nan
    months = {}
    for day, value in data.dropna().itertuples(index=False):
        months.setdefault(f"{day:%Y-%m}", []).append(value)
    dataset = load(data.sample(frac=1, random_state=0))
    whole = [sum(values) / len(values) for month, values in months.items() if month not in partial]
    assert series(dataset)["DGS10"] == pytest.approx(whole)
    assert "averaged to months" in said(dataset)
    assert all(json.dumps(month) in said(dataset) for month in partial)
    assert dataset.account.left_out["covered only part of a month"] == sum(len(months[month]) for month in partial)


def test_a_true_duplicate_is_not_averaged(load):
    days, months = fred("2020-01-01", "2022-04-29", "B"), fred("2020-01-01", "2022-04-29", "MS")
    with pytest.raises(InputError, match="two values for 2020-01-08"):
        load(pd.concat([days, days[5:6]]))
    with pytest.raises(InputError, match="two values for 2020-01"):
        load(pd.concat([months, days[5:6]]))
    with pytest.raises(InputError, match="two values for 2020-01"):
        load(pd.concat([months, months]))


def test_days_without_a_value_do_not_make_a_month_whole(load):
    data = fred("2020-01-01", "2022-04-29", "B")
    assert load(data.assign(DGS10=data.DGS10[:-10])).series.last == "2022-03"
    assert load(data.assign(DGS10=data.DGS10[:-1])).series.last == "2022-04"
