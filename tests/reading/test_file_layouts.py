"""Where the table is in a file, and what its bytes and cells stand for."""

import json

import pandas as pd
import pytest
from helpers import FAULTS, TRUTH, cells, chosen, offered, write
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from generator import InputError, evaluate
from generator.reading.files import Source, read_sheet
from generator.reading.typed import from_columns

LOG = pd.DataFrame(json.loads((FAULTS / "wrapped.json").read_text())["data"])
RECORDS = LOG.to_dict("records")


def sheet_of(path):
    return read_sheet(Source(path, "log", None, None, bool, {"actual", "predicted"}.__contains__))


def texts(sheet, name):
    column = sheet.column(name)
    return [column.texts[code] for code in column.distinct[0]]


def matrix(path):
    return cells(chosen(evaluate(path, threshold=0.5).results))


@pytest.mark.parametrize(
    "command",
    [
        "row_like_a_header.csv --yes late --actual happened --predicted expected",
        "repeated_column.csv",
        "r_row_names.tsv",
        "wrapped.json",
        "pandas_default.json",
    ],
)
def test_an_awkward_file_gives_the_truth(cli, command):
    file, *options = command.split()
    assert cells(chosen(cli("report", FAULTS / file, *options, "--threshold", 0.5, "--json").json)) == TRUTH


@pytest.mark.parametrize(("separator", "quote"), [(" ", '"'), (",", '"'), (";", '"'), ("\t", ""), ("  ", "")])
def test_row_names_as_r_writes_them(tmp_path, separator, quote):
    rows = [
        [f"{quote}{index + 1}{quote}", str(row["actual"]), str(row["probability"])] for index, row in enumerate(RECORDS)
    ]
    lines = map(separator.join, [[f"{quote}{name}{quote}" for name in LOG], *rows])
    assert matrix(write(tmp_path / "log", "\n".join(lines))) == TRUTH


@pytest.mark.parametrize("text", ["case,actual,p\n1,1,0,7\n2,0,0,2\n", "id\tactual\tp\n1\t1\t0\tok\n2\t0\t0\tbad\n"])
def test_other_long_rows_are_not_shifted(tmp_path, text):
    with pytest.raises(InputError, match="row 2: 4 cells"):
        sheet_of(write(tmp_path / "log", text))


def test_ditto_marks_swallow_no_rows(cli):
    ran = cli("report", FAULTS / "ditto_marks.csv")
    assert ran.code == 2
    assert "row 6: a quote" in ran.err


@pytest.mark.parametrize(
    "rows", ['1,",0\n0,",1\n', '1,0,"\n0,1,"\n', '1,"oops,0\n0,b,1\n0,c,1\n1,12",0\n'], ids=["middle", "last", "inches"]
)
@pytest.mark.parametrize("before", [1, 3000])
def test_stray_quotes_in_any_column(tmp_path, rows, before):
    with pytest.raises(InputError, match=f"row {before + 2}: a quote"):
        sheet_of(write(tmp_path / "log", "actual,b,c\n" + "1,1,1\n" * before + rows + "1,1,1\n"))


@pytest.mark.parametrize("remark", ["Hi, Bob\nThanks, Al", "\nindented\n", "a\nb\nc\nd\ne"])
def test_a_remark_of_several_lines_is_one_cell(tmp_path, remark):
    sheet = sheet_of(write(tmp_path / "log", f'actual,note,predicted\n1,"{remark}",0\n0,plain,0\n'))
    assert texts(sheet, "note") == [remark.strip(), "plain"]


@pytest.mark.parametrize(
    ("encoding", "city"),
    [
        *[("utf-8", city) for city in ("Zürich", "Gdańsk", "Уфа")],
        *[("cp1252", city) for city in ("Zürich", "São Paulo", "Málaga", "Köln", "Besançon")],
        ("cp1251", "Москва"),
    ],
)
def test_a_short_file_with_one_accented_word(tmp_path, encoding, city):
    path = write(tmp_path / "log", f"actual,predicted,city\nyes,no,Paris\nno,no,{city}\n".encode(encoding))
    assert texts(sheet_of(path), "city") == ["Paris", city]


def test_polish_in_its_windows_encoding():
    assert set(texts(sheet_of(FAULTS / "polish_cp1250.csv"), "city")) == {"Gdańsk", "Łódź"}


DOCUMENTS = {
    **{orient: LOG.to_json(orient=orient) for orient in ("columns", "index", "split", "table")},
    "named rows": LOG.rename(index="case {}".format).to_json(orient="index", indent=1),
    "named rows by column": LOG.rename(index="case {}".format).to_json(),
    "lists": json.dumps(LOG.to_dict("list")),
    "wrapped twice": json.dumps({"ok": True, "result": {"count": 40, "items": RECORDS}}, indent=2),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_table_in_one_json_document(tmp_path, name):
    assert matrix(write(tmp_path / "log", DOCUMENTS[name])) == TRUTH


def test_each_list_and_each_sheet_is_offered(cli):
    write("log.json", json.dumps({"old": RECORDS[:10], "new": RECORDS}))
    with pd.ExcelWriter("log.xlsx") as writer:
        LOG[:10].to_excel(writer, sheet_name="old", index=False)
        LOG.to_excel(writer, sheet_name="new", index=False)
    for file in ("log.json", "log.xlsx"):
        commands = offered(cli("report", file, "--json"))
        assert [cli(*command).json["rows"]["read"] for command in commands] == [10, 40]


@pytest.mark.parametrize("joined", ["{}\n{}", "[{},{}]"])
def test_nested_records_are_flattened_and_lists_are_json(tmp_path, joined):
    vector = {"type": 1, "values": [0.3, 0.7]}
    record = {"result": {"label": "é"}, "scores": [{"label": "é", "score": 0.7}], "vector": vector}
    sheet = sheet_of(write(tmp_path / "log", joined.format(json.dumps(record), '{"result": null}')))
    assert texts(sheet, "result.label") == ["é", ""]
    assert texts(sheet, "scores") == ['[{"label": "é", "score": 0.7}]', ""]
    assert json.loads(texts(sheet, "vector")[0]) == vector


def test_lists_of_mixed_types_are_json():
    assert texts(from_columns({"a": [[1, "b"], {"c": None}]}, "log"), "a") == ['[1, "b"]', '{"c": null}']


def test_a_series_of_percent_cells(cli):
    assert texts(sheet_of(FAULTS / "percent_cells.xlsx"), "inflation")[:3] == ["1%", "6%", "7%"]
    dataset = evaluate(FAULTS / "percent_cells.xlsx", kind="series", at_least=5).study.dataset
    assert (len(dataset.cases), dataset.cases.actual.sum()) == (22, 11)


@pytest.mark.parametrize(("form", "shown"), [("0%", "36%"), ("0.0%;[Red]-0.0%", "36%"), ('0.00"%"', "0.36")])
def test_probabilities_formatted_in_xlsx(tmp_path, form, shown):
    book = Workbook()
    book.active.append(list(LOG))
    for record in RECORDS:
        book.active.append(list(record.values()))
    for cell in book.active["B"]:
        cell.number_format = form
    book.save(tmp_path / "log.xlsx")
    assert texts(sheet_of(tmp_path / "log.xlsx"), "probability")[0] == shown
    assert matrix(tmp_path / "log.xlsx") == TRUTH


def test_probabilities_formatted_in_ods(tmp_path):
    table, book = Table(name="log"), OpenDocumentSpreadsheet()
    table.addElement(header := TableRow())
    for name in LOG:
        header.addElement(cell := TableCell(valuetype="string"))
        cell.addElement(P(text=name))
    for record in RECORDS:
        table.addElement(row := TableRow())
        row.addElement(TableCell(valuetype="float", value=record["actual"]))
        row.addElement(cell := TableCell(valuetype="percentage", value=record["probability"]))
        cell.addElement(P(text=f"{record['probability']:.2%}"))
    book.spreadsheet.addElement(table)
    book.save(tmp_path / "log.ods")
    assert texts(sheet_of(tmp_path / "log.ods"), "probability")[0] == "36%"
    assert matrix(tmp_path / "log.ods") == TRUTH


def test_semicolons_in_a_quoted_cell_of_several_lines_are_no_separators(cli):
    note = '"first; second\nthird; fourth\nfifth; sixth\nseventh; eighth"'
    write("log.csv", f"actual,predicted,note\nyes,yes,{note}\nno,yes,{note}\n")
    assert cells(chosen(cli("report", "log.csv", "--json").json)) == (0, 1, 0, 1)
