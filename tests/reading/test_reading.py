"""Files as people save and type them give the clean file's result, or a message that names the cause."""

import csv
import gzip
import io
import uuid
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import assert_same, cells, chosen, invented_log, text_of, write
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from generator import InputError, evaluate
from generator.reading import limits
from generator.reading.dates import read_date

LOG = invented_log(40).assign(amount=lambda log: (log.amount * 100).round(2))
KEYS = {"predicted": "probability", "miss": "amount", "false_yes": 900, "slices": "region", "test_from": "2024-06-15"}
CSV = LOG.to_csv(index=False)
HEADER, BODY = CSV.split("\n", 1)


def changed(**columns):
    return LOG.assign(**{name: LOG[name].map(change) for name, change in columns.items()}).to_csv(index=False)


def dated(pattern):
    return changed(date=lambda date: pd.Timestamp(date).strftime(pattern))


def answered(yes, no):
    return changed(actual={"yes": yes, "no": no}.get)


def saved(method, **options):
    file = io.BytesIO()
    getattr(LOG.assign(date=pd.to_datetime(LOG.date)), method)(file, **options)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


VARIANTS = {
    "json lines of mixed types": LOG.to_json(orient="records", lines=True).replace('"yes"', "true", 3),
    "semicolons and decimal commas": LOG.to_csv(index=False, sep=";", decimal=","),
    "tabs": LOG.to_csv(index=False, sep="\t"),
    "pipes": LOG.to_csv(index=False, sep="|"),
    "sep line": "sep=;\n" + LOG.to_csv(index=False, sep=";"),
    "all quoted": LOG.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "index column": LOG.to_csv(),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "cp1251": answered("да", "нет").encode("cp1251"),
    "cp1252": answered("sim", "não").encode("cp1252"),
    "title": "My log\nExported,2024-12-31\n\n" + CSV,
    "padded title": "My log,,,,\n,,,,\n" + CSV,
    "empty rows": CSV.replace("\n", "\n\n,,,,\n", 7),
    "totals": CSV + "Total,17,13.2,,9000\n",
    "footnote": CSV + "\nSource: my notebook\n",
    "units row": HEADER + "\n,,(0-1),,[EUR]\n" + BODY,
    "repeated header": CSV + HEADER,
    "spaces": CSV.replace(",", " , "),
    "upper case": CSV.upper(),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",,\n"),
    "multi-line notes": LOG.assign(note='one\n"two", three').to_csv(index=False),
    "mixed case": CSV.replace(",yes,", ",YES,", 3).replace(",no,", ",No ,", 5),
    **{
        f"{yes} and {no}": answered(yes, no)
        for yes, no in [
            "yn",
            "✓✗",
            "✔x",
            ("TRUE", "FALSE"),
            ("1.0", "0.0"),
            ("1.000e+00", "0.000e+00"),
            ("Ja", "Nein"),
            ("oui", "non"),
            ("✔️", "❌"),
        ]
    },
    "per cent signs": changed(probability=lambda p: f"{p:.1%}"),
    "0 to 100": changed(probability=lambda p: round(p * 100, 1)),
    "currency": changed(amount=lambda amount: f"${amount:,.2f}"),
    "continental money": changed(amount=lambda amount: f"{amount:,.2f} €".replace(",", "\u00a0").replace(".", ",")),
    **{
        pattern: dated(pattern)
        for pattern in [
            "%d/%m/%Y",
            "%m/%d/%y",
            "%d.%m.%Y",
            "%Y%m%d",
            "%d-%b-%y",
            "%B %d, %Y",
            "%a, %d %b %Y 10:30:00 GMT",
            "%Y-%m-%dT09:05:00Z",
            "%m/%d/%Y 3:04:5 PM",
        ]
    },
    "serial dates": changed(date=lambda date: (pd.Timestamp(date) - pd.Timestamp("1899-12-30")).days),
    "reversed": LOG[::-1].to_csv(index=False),
    "gzip": gzip.compress(CSV.encode()),
    "zip": zipped(Metadata="about", data=CSV),
    "xlsx": saved("to_excel", index=False, startrow=2, startcol=1, engine="openpyxl"),
    "ods": saved("to_excel", index=False, engine="odf"),
    "parquet": saved("to_parquet"),
    "json lines": LOG.to_json(orient="records", lines=True),
    "json": LOG.to_json(orient="records", indent=2),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_clean_result(tmp_path, name):
    found = evaluate(write(tmp_path / "log", VARIANTS[name]), **KEYS).results
    assert found["rows"]["usable"] == 40
    assert found["periods"]["test"]["rows"] == (LOG.date >= "2024-06-15").sum()
    for part in found["analyses"]["slices"]["region"]["parts"]:
        part["name"] = part["name"].replace("NORTH", "north").replace("SOUTH", "south")
    if name == "0 to 100":
        # The rule is for scores as the file writes them.
        found["rule"]["score"]["times"] *= 100
    assert_same(found | {"rows": None}, evaluate(LOG, **KEYS).results | {"rows": None})


@pytest.mark.parametrize(
    ("text", "keys", "phrases"),
    [
        ("actual,predicted\nyes,no\nmaybe,no\n\n0.5,yes", {}, ["rows 3, 5", '"maybe"', "ignore = [", "--ignore"]),
        ("actual,predicted\ncat,dog\ndog,dog", {}, ["which is yes", "--yes"]),
        ("actual,predicted\nlate,late\non time,late", {"yes": "lte"}, ['Did you mean "late"']),
        ("actual,predicted\nlate,late\nok,late\nok,ok\nlost,ok", {"yes": "late"}, ["row 5", '"lost"']),
        ("actual,predicted\nx,x\n,x", {}, ['"x" or empty', "--blank-means", "--yes"]),
        ("actual,predicted\nyes,ys\nno,no", {}, ["row 2", '"ys"']),
        ("a,b,c\nyes,no,no\nno,no,yes", {}, ['"a", "b", "c"', "--actual"]),
        ("actual,prob_a,prob_b\n1,0.2,0.8\n0,0.6,0.4", {}, ["--predicted"]),
        ("actual,predicted\n1,1", {"actual": "actul"}, ['Did you mean "actual"']),
        ("actual,actual,predicted\n1,0,1", {"actual": "actual"}, ["2 columns are named"]),
        ("date,actual,predicted\n01/02/2024,1,1\n03/04/2024,0,1", {}, ["day-first or month-first", "date_order"]),
        ("date,actual,predicted\n13/02/2024,1,1\n14/02/2024,1,1\n02/13/2024,0,1", {}, ["row 4", "one order"]),
        ("date,actual,predicted\n2024-02-30,1,1", {"time": "date"}, ["row 2", "not a date"]),
        ("actual,score\n1,70\n0,20", {}, ["percentage or a score", "scale"]),
        ("actual,probability\n1,0.7\n0,0.2\n1,70", {}, ["row 4", "from 0 to 1"]),
        ("actual,probability\n1,70\n0,20\n1,0.7", {}, ["row 4", "ambiguous"]),
        ("actual,probability\n1,0.7\n0,inf", {}, ["row 3"]),
        ("actual,predicted,n\n1,1,2.5", {"count": "n"}, ["row 2", "whole number"]),
        ('actual,predicted,fee\n1,0,"1,250"', {"miss": "fee"}, ["thousands", "--decimal"]),
        ("actual,predicted,fee\n1,0,-3", {"miss": "fee"}, ["row 2", "negative"]),
        ("actual,probability\n1,0.7\n0,0,2\n1,0.4", {}, ["row 3", "3 cells"]),
        ('actual,predicted,note\n1,1,"oops\n0,0,b\n0,1,c\n', {}, ["row 2", "never closed"]),
        ('{"actual": 1, "predicted": 1}\n{"actual": 0,', {}, ["row 2", "JSON"]),
        ("", {}, ["empty"]),
        ("actual,predicted\nyes,yes\nmaybe,no", {"yes": "yes"}, ['"maybe"', "--ignore"]),
        ("actual,predicted\n1,1\n0.5,0", {"yes": 1}, ['"0.5"', "--ignore"]),
        ("actual,predicted\nlate,late\n?,late", {"yes": "late"}, ['"?"', "--ignore"]),
        ("prediction,correct\nyes,yes\nno,yes\nno,no", {}, ["whether the prediction was right"]),
        ("y_true,proba_0\n1,0.1\n0,0.8", {}, ["chance of no", "--scores-mean"]),
        ("prediction,probability,outcome\nno,90%,no\nyes,70%,yes", {}, ["confidence", "--scores-mean"]),
        ("likelihood (1-5),outcome\n4,1\n2,0\n5,1", {}, ["rating", "--scale"]),
        ("date,actual,predicted\n24-01-05,1,1\n24-01-20,1,1\n24-02-11,0,0", {}, ["year or a day"]),
        ("date,actual,predicted\nJan-05,1,1\nJan-06,1,1\nFeb-11,0,0", {}, ["year or a day"]),
        ("actual,predicted,fee\n1,0,1.200 €\n1,0,30 €", {"miss": "fee"}, ["--decimal"]),
        ("actual,probability\n1,70%", {"where": "probability > 0.5"}, ["50%"]),
        ("actual,predicted,id\n1,1,a", {"group": "id", "show": "id"}, ["never published"]),
        ("actual,predicted\n1,1", {"where": "actual = 7"}, ["no row meets"]),
        ("actual,predicted\nA,a\na,b\nb,b", {"kind": "classes"}, ["match_case"]),
    ],
)
def test_a_refusal_names_the_cause_and_the_fix(tmp_path, text, keys, phrases):
    with pytest.raises(InputError) as caught:
        evaluate(write(tmp_path / "log.csv", text), **keys)
    assert [phrase for phrase in phrases if phrase not in str(caught.value)] == []


@pytest.mark.parametrize(
    ("text", "keys", "matrix"),
    [
        ("expected,happened\nyes,no\nno\nyes,yes", {}, (0, 1, 0, 1)),
        (
            "prediction_id,forecast date,prediction notes,expected "
            "loss,probability,outcome\n101,2024,,5,0.8,0\n102,2024,,9,0.7,1",
            {},
            (0, 1, 0, 1),
        ),
        (",expected,happened\nMon,Y,N\nTue,Y,Y", {}, (0, 1, 0, 1)),
        ("item,expected,happened,\na,Y,N,oh\nb,Y,Y,good", {}, (0, 1, 0, 1)),
        ("My predictions,Jan\nexpected,happened\nyes,no\nyes,yes", {}, (0, 1, 0, 1)),
        ("Month,2024-01\nmine,real\nyes,no\nyes,yes", {"predicted": "mine"}, (0, 1, 0, 1)),
        ("Report,Q1 review,Alice\n\nday,expected,happened\nMon,yes,no\nTue,yes,yes", {}, (0, 1, 0, 1)),
        ("who,expected,happened\nTotal,1,1\na,1,0\nSubtotal,1,1\nb,1,1\nOverall,1,1\nHit rate,,0.67", {}, (0, 1, 0, 1)),
        ("expected,happened\nrain,none\nnone,none\nnone,rain", {"yes": "rain", "no": "none"}, (1, 1, 1, 0)),
        ("expected,happened\nS,N\nS,S", {}, (0, 1, 0, 1)),
        ("expected,happened\n1,-1\n1,1", {}, (0, 1, 0, 1)),
        ("chance (%),outcome\n1,1\n0,0", {}, (1, 0, 1, 0)),
        (
            "date,actual,predicted\n2023-05-01,0,0\n2024-01-31 10:00,1,1\n2024-02-01,1,0",
            {"where": ["date > 2023", "date <= 2024-01-31"]},
            (0, 0, 0, 1),
        ),
        ("y_pred,y_true\n1,0\n1,1", {}, (0, 1, 0, 1)),
        ("rained,hunch\nno,0.8\nyes,0.7", {}, (0, 1, 0, 1)),
        ("ожидал;случилось\nда;нет\nда;да", {}, (0, 1, 0, 1)),
        ("actual,predicted,confidence\nno,no,0.9\nyes,yes,0.6", {}, (1, 0, 0, 1)),
        ("actual,predicted\nlate,yes\non time,no\nlate,on time", {"yes": "late"}, (1, 0, 1, 1)),
        ("actual,predicted\nlate,yes\nno,no\nok,late", {"words": {"yes": "late", "no": "ok"}}, (1, 1, 0, 1)),
        ("actual,predicted\n0,0\n0,1\n1,1\n1,1", {"yes": 0}, (2, 0, 1, 1)),
        ("actual,predicted\n1,1\n-1,1\n-1,-1", {"yes": 1}, (1, 1, 0, 1)),
        ("actual,predicted\n2,2\n1,2\n1,1", {"yes": 2}, (1, 1, 0, 1)),
        ("actual,probability\n1,1\n0,0.3\n1,0\n0,70%", {}, (1, 1, 1, 1)),
        ("actual,predicted\n1,1\n0,0\n1,0\n0,0.7", {}, (1, 1, 1, 1)),
        ("actual,predicted,n\n1,1,1.250\n0,0,3", {"count": "n"}, (3, 0, 0, 1250)),
        ("actual,predicted,note\nyes,yes,a\nno,no,Total mess", {}, (1, 0, 0, 1)),
        ("note,actual,predicted\na,1,1\nTotal eclipse seen,0,0", {}, (1, 0, 0, 1)),
        ("actual,predicted,size\n1,1,5\n0,1,50\n0,0,9", {"where": ["size < 10", "actual = 1|0"]}, (1, 0, 0, 1)),
    ],
)
def test_what_is_evident_is_read_right(tmp_path, text, keys, matrix):
    assert cells(chosen(evaluate(write(tmp_path / "log.csv", text), **keys).results)) == matrix


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "note", ["plain", "a, b", "two\nlines", "x" * 9000 + "\ny"], ids=["plain", "comma", "lines", "long"]
)
def test_a_long_file_is_read_like_a_short_one(tmp_path, line_end, note):
    log = invented_log(900).assign(note=["plain"] * 899 + [note])
    text = "Title\n\n" + log.to_csv(index=False) + "2024-05-05\nTotal,3\n"
    report = evaluate(write(tmp_path / "log.csv", text.replace("\n", line_end)), miss="amount")
    assert report.results["rows"] == {"read": 902, "usable": 900, "pending": 1, "left_out": 1}
    assert report.study.dataset.row_numbers.tolist() == list(range(4, 904))
    assert_same(report.results["predictors"], evaluate(log, miss="amount").results["predictors"])


@pytest.mark.parametrize("row", [5, 500, 898])
def test_a_stray_quote_in_a_long_file_swallows_no_rows(tmp_path, row):
    text = invented_log(900).assign(note="plain").to_csv(index=False).split("\n")
    text[row - 1] = text[row - 1].replace("plain", '"oops')
    with pytest.raises(InputError, match=f"row {row}: a quote"):
        evaluate(write(tmp_path / "log.csv", "\n".join(text)))


def test_every_row_is_accounted_for(tmp_path):
    text = "actual,predicted,keep\nyes,yes,1\n,no,1\nNA,no,1\n\nmaybe,no,1\nno,,1\nno,no,0\nno,no,1\nTotal,3,6"
    results = evaluate(write(tmp_path / "log.csv", text), ignore="Maybe", where="keep = 1").results
    assert results["rows"] == {"read": 8, "usable": 2, "pending": 2, "left_out": 4}


def test_columns_of_any_type(tmp_path):
    log = LOG.assign(id=[uuid.UUID(int=row) for row in range(40)], band=pd.cut(LOG.probability, 2), blob=b"\xff")
    sliced = evaluate(log, slices=["band", "blob"]).results
    assert list(sliced["analyses"].pop("slices")) == ["band", "blob"]
    assert sliced == evaluate(LOG).results
    with pytest.raises(InputError, match="one dimension"):
        evaluate([1, 0], 0.5)


def test_a_last_row_of_the_class_average_is_no_total(tmp_path):
    path = write(tmp_path / "log.csv", ",actual,predicted\nann,low,low\nbo,high,high\n,average,low")
    assert evaluate(path, kind="classes").results["rows"]["usable"] == 3


def test_na_is_a_slice_value(tmp_path):
    assert " NA " in text_of(evaluate(write(tmp_path / "log.csv", CSV), slices="region").html, "slices")


def test_row_numbers_are_those_of_the_spreadsheet(tmp_path):
    text = 'Title\n\nactual,predicted,note\nyes,yes,"two\nlines"\n\nno,yes,here\n'
    assert "Row 6" in text_of(evaluate(write(tmp_path / "log.csv", text)).html, "mistakes")


def test_an_id_is_a_group_only_if_its_repeats_share_an_outcome():
    log = {"question_id": [1, 1, 2, 2], "outcome": [1, 1, 0, 0], "probability": [0.6, 0.7, 0.1, 0.4]}
    assert evaluate(log).study.dataset.columns["group"] == "question_id"
    assert "group" not in evaluate(log | {"outcome": [1, 0, 0, 0]}).study.dataset.columns


def test_a_fatebook_export(cli):
    header = (
        "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created "
        "at,Resolution,Question notes"
    )
    rows = [
        "Rain?,,Me,0.9,2024-03-02 10:15:7,YES,",
        "Rain?,,Me,0.2,2024-03-02 9:15:30,YES,",
        "Snow?,,Me,0.1,2024-03-04 08:00:0,NO,",
        "Hail?,,Me,0.5,2024-03-05 08:00:0,AMBIGUOUS,",
        "Fog?,,Me,0.5,2024-03-06 08:00:0,,",
    ]
    write("export.csv", "\n".join([header, *rows]))
    ran = cli("report", "export.csv", "--json", "--latest", "Question title")
    assert ran.json["rows"] == {"read": 5, "usable": 2, "pending": 1, "left_out": 2}
    assert cells(chosen(ran.json)) == (1, 0, 0, 1)
    assert 'Took "Resolution"' in ran.err


def test_the_sheet_is_found_or_asked_for(tmp_path):
    def book(**sheets):
        with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
            for name, frame in sheets.items():
                frame.to_excel(writer, sheet_name=name, index=False)
        return tmp_path / "book.xlsx"

    assert evaluate(book(Notes=pd.DataFrame({"about": ["mine"]}), Data=LOG)).results["rows"]["read"] == 40
    with pytest.raises(InputError, match="--sheet"):
        evaluate(book(Old=LOG, New=LOG[:10]))
    assert evaluate(tmp_path / "book.xlsx", sheet="new").results["rows"]["read"] == 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5 марта 2024", "2024-03-05"),
        ("1. März 2024", "2024-03-01"),
        ("3 juillet 2024", "2024-07-03"),
        ("March 3rd, 2024", "2024-03-03"),
        ("2024Q3", "2024-07"),
        ("2024M02", "2024-02"),
        ("2024-03-01T23:30:00-02:00", "2024-03-01T23:30"),
        ("1709251200", "2024-03-01"),
    ],
)
def test_date_spellings(text, expected):
    assert read_date(text, "key", None) == np.datetime64(expected)


def repeated_cells():
    cell = '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    content = (
        f'<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    )
    return zipped(**{"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def far_cell():
    book, file = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "actual"
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "keys", "limit"),
    [
        (lambda: gzip.compress(b"1,1\n" * 30_000_000, 6), {}, "unpacked"),
        (lambda: zipped(data=b"1,1\n" * 30_000_000), {}, "unpacked"),
        (lambda: ",".join(f"c{index}" for index in range(2001)), {}, "2,000 columns"),
        (far_cell, {}, "2,000 columns"),
        (repeated_cells, {}, "30,000,000 cells"),
        (lambda: ",".join(f"c{index}" for index in range(2000)) + "\n" * 200_000, {}, "300,000,000 cells"),
        (
            lambda: "actual,predicted\n" + "".join(f"c{index},c0\n" for index in range(1001)),
            {"kind": "classes"},
            "1,000 classes",
        ),
    ],
)
def test_limits(tmp_path, make, keys, limit):
    with pytest.raises(InputError, match=limit):
        evaluate(write(tmp_path / "big", make()), **keys)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit"):
        evaluate(tmp_path / "big.csv")


SCRAPS = st.sampled_from(
    [b'"', b",", b";", b"\n", b"\r", b"\0", b"\xff", b"-", b"%", b"e999", b"nan", b" ", b"", b"9" * 30, "²".encode()]
)
DAMAGE = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), SCRAPS), min_size=1, max_size=4)


@settings(max_examples=400)
@given(
    st.sampled_from(
        [
            "title",
            "semicolons and decimal commas",
            "utf-16",
            "currency",
            "%d/%m/%Y",
            "gzip",
            "zip",
            "xlsx",
            "ods",
            "parquet",
            "json lines",
        ]
    ),
    DAMAGE,
)
def test_a_damaged_file_gives_a_result_or_a_clear_error(tmp_path_factory, name, damage):
    data = VARIANTS[name] if isinstance(VARIANTS[name], bytes) else VARIANTS[name].encode()
    for share, length, scrap in damage:
        place = int(share * len(data))
        data = data[:place] + scrap + data[place + length :]
    try:
        rows = evaluate(write(tmp_path_factory.getbasetemp() / "damaged", data), **KEYS).results["rows"]
    except InputError as error:
        assert all(problem.endswith((".", "?")) for problem in error.problems)
    else:
        assert min(rows.values()) >= 0
        assert rows["read"] == rows["usable"] + rows["pending"] + rows["left_out"]
