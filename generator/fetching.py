"""Refreshes a series' file from the World Bank's API (version 2)."""

import codecs
import csv
import io
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import httpx

from generator.config.schema import SeriesConfig
from generator.errors import InputError, listed
from generator.publishing.output import replace_file

API = "https://api.worldbank.org/v2"
_TRIES, _PER_PAGE, _MOST_PAGES = 4, 10_000, 2_000
FIRST_WAIT = 1.0


class _FetchedRow(NamedTuple):
    """The cells that fetch writes, in the order of its columns."""

    country: str
    code: str
    date: str
    value: str
    indicator: str
    title: str
    updated: str


class _NotOursError(Exception):
    """Says why a file is not one that fetch may write to."""


def fetch(config: SeriesConfig, path: Path, api: str = API) -> str:
    """Returns a line on what was done. The file changes only once the whole answer is in hand, and loses no row."""
    names = _FetchedRow(
        config.entity or "country",
        "countryiso3code",
        config.time or "date",
        config.value or "value",
        "indicator code",
        "indicator name",
        "last updated",
    )
    try:
        table, encoding = _stored(path, names, str(config.indicator))
    except _NotOursError as reason:
        # No error: `indicator` also picks a series out of a download, and the Pages workflow must go on to build.
        return f"skipped, because {config.file} {reason}. To fetch {config.indicator}, point `file` at a new .csv file."
    fresh = _download(config, api)
    kept = _merge(table, names, fresh)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    replace_file(path, text.getvalue().encode(encoding))
    line = f"{len(fresh):,} values of {config.indicator} fetched into {config.file}"
    if fresh[0].updated:
        line += f" (last updated {fresh[0].updated})"
    if kept:
        line += f". Rows that were added by hand, or that the Bank no longer has, were kept: {kept:,} of them"
    return line


def _stored(path: Path, names: _FetchedRow, indicator: str) -> tuple[list[list[str]], str]:
    """The file's rows, header first, and its encoding. The columns that only fetch writes show whose file it is."""
    if path.suffix.lower() != ".csv":
        raise _NotOursError("is not a .csv file")
    try:
        data = path.read_bytes() if path.is_file() else b""
        table = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}).") from None
    except (UnicodeError, csv.Error):
        raise _NotOursError("is not CSV in UTF-8, as fetch writes it") from None
    if not any(table):
        return [list(names)], "utf-8"
    header = table[0]
    if not {names.code, names.indicator, names.title, names.updated} <= set(header):
        raise _NotOursError("does not have the columns that fetch writes")
    if missing := [name for name in names if name not in header]:
        # `entity`, `time` or `value` has changed in the config. Rename the columns, unless the file holds more.
        holds_nothing_else = len(header) == len(names) and all(
            indicator.casefold() in map(str.casefold, row) for row in table[1:]
        )
        if not holds_nothing_else or header[4:] != list(names[4:]):
            raise _NotOursError(f"has no column {listed(missing)}")
        table[0] = list(names)
    return table, "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"


def _merge(table: list[list[str]], names: _FetchedRow, fresh: list[_FetchedRow]) -> int:
    """Updates the cells that fetch wrote and appends what is new. Returns how many rows of the series stay as is."""
    width, places = len(table[0]), [table[0].index(name) for name in names]
    # The Bank renames countries, and gives some aggregates no code, so a row is known by either.
    by_name = {(row.country, row.date): row for row in fresh}
    by_code = {(row.code, row.date): row for row in fresh if row.code}
    unplaced, kept = dict.fromkeys(fresh), 0

    def fill(cells: list[str], row: _FetchedRow) -> list[str]:
        for place, cell in zip(places, row, strict=True):
            cells[place] = cell
        return cells

    for cells in filter(None, table[1:]):
        cells.extend([""] * (width - len(cells)))
        old = _FetchedRow(*(cells[place] for place in places))
        if old.indicator.casefold() != fresh[0].indicator.casefold():
            continue
        new = by_name.get((old.country, old.date)) or by_code.get((old.code, old.date))
        # Fetch fills in the indicator's name on every row, so a row without it is the user's.
        if new in unplaced and old.title:
            fill(cells, new)
        else:
            kept += 1
        if new:
            unplaced.pop(new, None)
    table.extend(fill([""] * width, row) for row in unplaced)
    return kept


def _download(config: SeriesConfig, api: str) -> list[_FetchedRow]:
    source = {"source": config.indicator_source} if config.indicator_source else {}
    url = f"{api.rstrip('/')}/country/all/indicator/{config.indicator}"
    try:
        with httpx.Client(timeout=60, follow_redirects=True, params=source) as client:
            header, rows = _page(client, url, 1)
            for number in range(2, min(int(header["pages"]), _MOST_PAGES) + 1):
                rows += _page(client, url, number)[1]
        if len(rows) != (total := int(header["total"])):
            raise InputError(f"the World Bank announced {total:,} rows and sent {len(rows):,}. Try again later.")
        fresh = [
            _FetchedRow(
                row["country"]["value"],
                row.get("countryiso3code") or "",
                row["date"],
                str(row["value"]),
                row["indicator"]["id"],
                row["indicator"]["value"] or row["indicator"]["id"],
                header.get("lastupdated") or "",
            )
            for row in rows
            if row["value"] is not None
        ]
        fresh.sort(key=lambda row: (row.country, row.date))
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError("the World Bank's answer is not in the form expected. Try again later.") from None
    if not fresh:
        raise InputError(f"the World Bank has no values for {config.indicator}. Check `indicator`.")
    return fresh


def _page(client: httpx.Client, url: str, number: int) -> tuple[dict[str, Any], list[Any]]:
    trouble = ""
    for attempt in range(_TRIES):
        time.sleep(FIRST_WAIT * 2 ** (attempt - 1) if attempt else 0)
        try:
            response = client.get(url, params={"format": "json", "page": number, "per_page": _PER_PAGE})
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            trouble = f"cannot be reached ({error or type(error).__name__}). Are you offline? Building needs no network"
            continue
        match _body(response):
            # An error can come with HTTP 200, and asking again will not change it.
            case [{"message": [{"value": reason}, *_]}]:
                raise InputError(
                    f"the World Bank refused the request: {str(reason).strip().rstrip('.')}. "
                    "Check `indicator`, and `indicator_source` if it is in another of the Bank's databases."
                )
            case [dict() as header, list() | None as rows] if response.is_success:
                return header, rows or []
        trouble = f"answered with HTTP {response.status_code} and no data. Try again later"
        if response.is_client_error and response.status_code != httpx.codes.TOO_MANY_REQUESTS:
            break
    raise InputError(f"the World Bank's API {trouble}.")


def _body(response: httpx.Response) -> Any:
    """Some errors come as XML, though JSON was asked for. They are given the shape of the others."""
    with suppress(ValueError):
        return response.json()
    with suppress(ElementTree.ParseError):
        if reason := ElementTree.fromstring(response.content).findtext("{*}message"):
            return [{"message": [{"value": reason}]}]
    return None
