"""The entities of a file, and which of them are in use."""

import re
from dataclasses import dataclass

import numpy as np

from generator.cases import Codes, Flags
from generator.config.schema import SeriesConfig
from generator.datasets.series.aggregates import aggregates_among
from generator.datasets.series.known_headers import CODE, first_named
from generator.datasets.series.publishers import OWN_FILE, Publisher
from generator.errors import InputError, listed, quoted, setting, suggestion
from generator.reading.labels import read_labels
from generator.reading.sheet import Column, Sheet
from generator.reading.vocabulary import fold

_CODE_AND_NAME = re.compile(r"([\w-]+): ?(.+)")


@dataclass(frozen=True)
class Entities:
    of_row: Codes
    names: list[str]
    codes: list[str]


def entity_key(name: str) -> str:
    """A spreadsheet may curl the apostrophe of Côte d'Ivoire."""
    return fold(name).replace("’", "'")


def read_entities(sheet: Sheet, entity: Column, publisher: Publisher) -> Entities:
    labels, code = read_labels(entity, entity_key), first_named(sheet, (*publisher.code, *CODE))
    # SDMX-CSV can put both in one cell, as in "AT:Austria".
    both = [found for name in labels.names if (found := _CODE_AND_NAME.fullmatch(name))]
    if publisher is not OWN_FILE and len(both) == len(labels.names):
        return Entities(labels.codes, [each[2] for each in both], [each[1] for each in both])
    first_rows = np.unique(labels.codes, return_index=True)[1]
    return Entities(labels.codes, labels.names, [code.text_at(row) if code else "" for row in first_rows])


def without_unwanted(sheet: Sheet, entities: Entities, config: SeriesConfig, publisher: Publisher) -> Sheet:
    aggregates = np.zeros(len(entities.names), bool)
    if not config.keep_aggregates and not config.include:
        aggregates = aggregates_among(entities.names, entities.codes, publisher is not OWN_FILE)
    if aggregates.any():
        names = [entities.names[place] for place in np.flatnonzero(aggregates)]
        sheet.ledger.assume(
            f"Aggregates are not countries, and were left out: {listed(names, 12)}. "
            f"To keep them, use {setting('keep_aggregates', True)}."
        )
    unwanted = ~chosen(entities.names, entities.codes, config, sheet.file)[entities.of_row]
    is_aggregate = aggregates[entities.of_row]
    sheet = sheet.without(is_aggregate, "were aggregates")
    return sheet.without(unwanted[~is_aggregate], "belonged to an entity that is not included")


def chosen(names: list[str], codes: list[str], config: SeriesConfig, file: str) -> Flags:
    """Which entities `include` and `exclude` let through."""
    included, excluded = (places_of(getattr(config, key), key, names, codes, file) for key in ("include", "exclude"))
    places = np.arange(len(names))
    return np.isin(places, included if config.include else places) & ~np.isin(places, excluded)


def places_of(wanted: list[str], key: str, names: list[str], codes: list[str], file: str) -> list[int]:
    """Of the entities that a config key gives by name or code, in its order."""
    known = [(entity_key(name), entity_key(code)) for name, code in zip(names, codes, strict=True)]
    found = {name: [place for place, pair in enumerate(known) if entity_key(name) in pair] for name in wanted}
    if unknown := [name for name, places in found.items() if not places]:
        hints = {name: suggestion(name, names) or " Use a name or code from the file." for name in unknown}
        raise InputError(*(f"{key}: {file} has no {quoted(name)}.{hint}" for name, hint in hints.items()))
    return list(dict.fromkeys(place for places in found.values() for place in places))
