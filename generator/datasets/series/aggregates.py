"""Regions and groups of countries, which statistical files list among the countries."""

import re

import numpy as np

from generator.cases import Flags

# The World Bank's: those without a region in its country metadata, and INX ("Not classified").
_BANK_CODES = (
    "AFE|AFW|ARB|CEB|CSS|EAP|EAR|EAS|ECA|ECS|EMU|EUU|FCS|HIC|HPC|IBD|IBT|IDA|IDB|IDX|INX|LAC|LCN|LDC|LIC|"
    "LMC|LMY|LTE|MEA|MIC|MNA|NAC|OED|OSS|PRE|PSS|PST|SAS|SSA|SSF|SST|TEA|TEC|TLA|TMN|TSA|TSS|UMC|WLD"
)
# Our World in Data's own prefix also marks countries, such as Kosovo (OWID_KOS), so its aggregates are listed.
_OWID_CODES = r"OWID_(WRL|AFR|ASI|EUR|NAM|OCE|SAM|PYA|MNS|NH|SH|EU\d+|HIC|LIC|LMC|UMC)|(WB|WHO|UN[A-Z\d]*)_\w+"
# Eurostat, the OECD and the IMF number their groups: EU27_2020, EA20, G-7, G001.
_GROUP_CODES = r"(EU|EA|EEA)([\d_]\w*)?|EFTA|(WX)?OECD\w*|OAVG|G-?(7|20)|GX?\d{3}|G4E|A5M|ONM|NAFTA|USMCA|W"
_CODES = re.compile("|".join([_BANK_CODES, _OWID_CODES, _GROUP_CODES]))
# Publishers rename their groups, so these are the parts of names that last.
_GROUPS = re.compile(
    r"^(arab )?world\b|^euro ?(area|zone)|^european (union|economic area|free trade)|^not classified$|\boecd\b"
    r"|\bincome$|\b(countries|economies)\b|small states$|demographic dividend$|^(ida|ibrd) |^fragile and |^emerging "
    r"|^(major (five|seven)|four big) |^international (aviation|shipping|transport)|^australia and new zealand$"
    r"|^(middle east|asean|(non-)?opec|brics|g-?7|g-?20)\b|\((wb|who|un|fao|ei|gcp|ilo|ember|un [\w ]+)\)$"
)
_CONTINENT = r"africa|americas?|asia|europe|oceania|caribbean|pacific|hemisphere|caucasus|melanesia|polynesia"
_QUALIFIER = r"(north|south|east|west)+(ern)?|central|middle|latin|sub|saharan|islands|baltics|other|and|the"
_REGION = re.compile(rf"(({_QUALIFIER}) )*({_CONTINENT})( ({_CONTINENT}|{_QUALIFIER}))*")


def is_aggregate(name: str, code: str) -> bool:
    return _is_group(name, code) or _is_region(name)


def aggregates_among(names: list[str], codes: list[str], from_a_publisher: bool) -> Flags:
    """Regions are aggregates only beside countries. In someone's own file, they may be just what is compared."""
    pairs = list(zip(names, codes, strict=True))
    world = np.array([name.lower() == "world" or code in ("WLD", "OWID_WRL") for name, code in pairs], bool)
    found = np.array([is_aggregate(*pair) for pair in pairs], bool)
    named = np.array([bool(name) for name in names], bool)
    if not (named & ~found).any():
        # The file has no countries, so its regions stay. So does the world, if it is all there is.
        return world if (named & ~world).any() else np.zeros_like(world)
    has_the_banks_codes = any(re.fullmatch(_BANK_CODES, code) and is_aggregate(name, "") for name, code in pairs)
    if from_a_publisher or has_the_banks_codes:
        return found
    from babel import Locale

    countries = {name for code, name in Locale("en").territories.items() if code.isalpha()}
    lists_more_than_regions = any(name in countries or _is_group(name, "") for name in np.array(names)[~world])
    return found if world.any() and lists_more_than_regions else world


def _is_group(name: str, code: str) -> bool:
    return bool(_CODES.fullmatch(code.upper()) or _CODES.fullmatch(name.upper()) or _GROUPS.search(name.lower()))


def _is_region(name: str) -> bool:
    words = " ".join(re.findall("[a-z]+", name.lower().partition("(")[0]))
    return words not in ("south africa", "america") and bool(_REGION.fullmatch(words))
