"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum, load_workbook

from generator.errors import Ambiguous, InputError, Reading, listed, quoted, suggestion
from generator.reading import layout, limits
from generator.reading.account import Ledger
from generator.reading.sheet import Sheet
from generator.reading.vocabulary import fold


def read_workbook(
    data: bytes, file: str, wanted: str | None, fits: Callable[[Sheet], bool], expected: layout.Expected
) -> Sheet:
    def as_sheet(grid: list[list[str]]) -> Sheet:
        return layout.from_grid(grid, file, Ledger(), expected)

    try:
        book = load_workbook(io.BytesIO(data))
        if wanted is not None:
            named = [name for name in book.sheet_names if fold(name) == fold(wanted)]
            if not named:
                raise InputError(
                    f"{file}: there is no sheet {quoted(wanted)}.{suggestion(wanted, book.sheet_names)} "
                    f"The sheets are {listed(book.sheet_names)}."
                )
            return as_sheet(_grid(book, named[0]))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: grid for name in visible if (grid := _grid(book, name))}
    except CalamineError as error:
        raise InputError(f"{file}: the workbook cannot be opened ({error}). Save it again, or as CSV.") from None
    if len(grids) <= 1:
        return as_sheet(next(iter(grids.values()), []))
    fitting = [name for name, grid in grids.items() if fits(as_sheet(grid[: layout.HEAD_ROWS]))]
    if len(fitting) != 1:
        choices = fitting or list(grids)
        readings = (Reading(f"the data is on {quoted(name)}", {"sheet": name}) for name in choices)
        raise Ambiguous(f"{file}: the data could be on any of the sheets {listed(choices)}.", *readings)
    sheet = as_sheet(grids[fitting[0]])
    sheet.ledger.assume(f"Of {len(grids)} sheets, the one with the needed columns was read.")
    return sheet


def check_extent(archive: zipfile.ZipFile, file: str) -> None:
    """One stray cell far from the table would make the library allocate the whole rectangle."""
    for member in archive.namelist():
        if member == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]*\.xml", member):
            xml = archive.read(member)
            for rows, columns in _ods_extents(xml) if member == "content.xml" else [_xlsx_extent(xml)]:
                limits.check(file, columns, limits.MOST_COLUMNS, "columns")
                limits.check(file, rows * columns, limits.MOST_WORKBOOK_CELLS, "cells from A1 to the last one used")


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    last_value = max(xml.rfind(b"</v>"), xml.rfind(b"</is>"), 0)
    last_row = re.match(rb'<row r="(\d+)"', xml[max(xml.rfind(b"<row ", 0, last_value), 0) : last_value][:30])
    far_columns = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', xml))
    return int(last_row[1]) if last_row else 0, max(map(_column_number, far_columns), default=26)


def _ods_extents(xml: bytes) -> Iterator[tuple[int, int]]:
    """Equal rows and cells are stored once, with a count. Empty ones count only when something follows them."""
    for table in xml.split(b"<table:table ")[1:]:
        rows = last_row = columns = 0
        for row in table.split(b"<table:table-row")[1:]:
            repeated = re.match(rb'[^>]*number-rows-repeated="(\d{1,15})"', row)
            rows += int(repeated[1]) if repeated else 1
            if (last_value := row.rfind(b"office:value-type")) >= 0:
                used = row[: row.find(b">", last_value)]
                extra = sum(int(count) - 1 for count in re.findall(rb'number-columns-repeated="(\d{1,15})"', used))
                last_row, columns = rows, max(columns, used.count(b"<table:table-cell") + extra)
        yield last_row, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _grid(book: CalamineWorkbook, name: str) -> list[list[str]]:
    return [
        [_text(cell) for cell in row]
        for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    ]


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
