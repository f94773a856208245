"""A workbook stores 6% as 0.06, and calamine does not tell a cell's format. So such cells are made text beforehand."""

import io
import re
import zipfile
from xml.etree import ElementTree

# The built-in formats 0% and 0.00%.
_BUILT_IN = {"9", "10"}
_NUMBER = rb"(-?\d+\.?\d*(?:[eE][-+]?\d+)?)"
_SHEETS = re.compile(r"content\.xml|xl/worksheets/[^/]*\.xml")


def with_percent_signs(archive: zipfile.ZipFile) -> bytes | None:
    """The xlsx or ods file with "6%" in those cells, as its CSV would have. None if it has none."""
    names = archive.namelist()
    if "xl/styles.xml" in names and (styles := _percent_styles(archive.read("xl/styles.xml"))):
        sheets = {name: _xlsx_sheet(archive.read(name), styles) for name in filter(_SHEETS.fullmatch, names)}
    elif "content.xml" in names and b'value-type="percentage"' in (content := archive.read("content.xml")):
        sheets = {"content.xml": _ods_content(content)}
    else:
        return None
    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w") as copy:
        for name in dict.fromkeys(names):
            copy.writestr(name, sheets.get(name) or archive.read(name))
    return rewritten.getvalue()


def _percent_styles(xml: bytes) -> list[int]:
    styles = ElementTree.fromstring(xml)
    formats = set(_BUILT_IN)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        # A sign in quotes or after a backslash is mere text: it does not multiply by 100.
        if "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*\]', "", custom.get("formatCode", "")):
            formats.add(custom.get("numFmtId", ""))
    return [
        index for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in formats
    ]


def _xlsx_sheet(xml: bytes, styles: list[int]) -> bytes:
    def as_text(cell: re.Match[bytes]) -> bytes:
        attributes = cell[2].replace(b' t="n"', b"")
        if b' t="' in attributes:
            return cell[0]
        return b'%b%b t="str">%b%b' % (cell[1], attributes, cell[3], _percentage(cell[4]))

    style = "|".join(map(str, styles)).encode()
    opening = rb'(<(?:\w+:)?c)(\b[^>/]* s="(?:%b)"[^>/]*)>' % style
    formula = rb"(?:<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</(?:\w+:)?f>))?"
    return re.sub(rb"%b(\s*%b\s*<(?:\w+:)?v>)%b(?=<)" % (opening, formula, _NUMBER), as_text, xml)


def _ods_content(xml: bytes) -> bytes:
    def as_text(cell: re.Match[bytes]) -> bytes:
        tag = cell[0].replace(b'value-type="percentage"', b'value-type="string"')
        return re.sub(
            b'office:value="%b"' % _NUMBER, lambda value: b'office:string-value="%b"' % _percentage(value[1]), tag
        )

    return re.sub(rb'<table:table-cell [^>]*value-type="percentage"[^>]*>', as_text, xml)


def _percentage(stored: bytes) -> bytes:
    # Spreadsheets keep 15 digits, so 0.07000000000000001 is 7%.
    return b"%.15g%%" % (float(stored) * 100)
