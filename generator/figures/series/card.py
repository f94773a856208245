"""A series on the front page leads with its calls."""

from generator.figures.figure import Block, Icons, Text
from generator.figures.series import call_wording as wording
from generator.figures.series.entity_links import linked
from generator.pipeline.series import SeriesStudy
from generator.wording.formats import joined
from generator.wording.words import Words

_MOST_NAMED, _MOST_ICONS = 5, 100


def calls_on_the_card(study: SeriesStudy, words: Words) -> tuple[str, list[Block]] | None:
    if (found := study.next_call) is None or not found.calls:
        return None
    due, body = found.due, list[Block]()
    called = [each.entity for each in due if each.call]
    if 1 < len(due) <= _MOST_ICONS:
        groups = [("called", len(called), words.yes), ("tn", len(due) - len(called), words.no)]
        body.append(Icons([group for group in groups if group[1]]))
    if 0 < len(called) < len(due):
        more = [f"{len(called) - _MOST_NAMED} more"] if len(called) > _MOST_NAMED else []
        names = called[:_MOST_NAMED] + more
        # As in "Iran, Islamic Rep."
        listing = "; ".join(names) if any("," in name for name in names) else joined(names)
        body.append(Text(f"{listing.removesuffix('.')}."))
    for call in (each for each in found.calls if each.entity in study.dataset.focus[:_MOST_NAMED]):
        chance = wording.chance(study, found, call)
        line = f"{call.entity}: {wording.said(call, words)}. The chance of {words.yes} is {chance}."
        body.append(Text(linked(study, call.entity, line)))
    return wording.headline(study, found), body
