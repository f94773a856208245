"""The parts of a dataset's notes that belong on its model card: those on use and limits."""

import re
from collections.abc import Iterator

from generator.publishing.outline import Block, Outline, Span

_TOPIC = re.compile(
    r"((the|its|known|main|key|some|model|data|intended|appropriate|recommended|direct|out of scope) )*"
    r"(uses?|usage|use cases?|limits?|limitations?|caveats?|out of scope)( (of|on|to) .*)?"
)
# A paragraph such as **Limits** or Limits: serves as a heading, below all the real ones.
_BOLD_LINE, _LABEL_LINE = 7, 8
_LONGEST_LABEL = 40


def card_text(source: str, outline: Outline) -> str:
    """The source with everything else blanked out. Each line keeps its number."""
    is_kept = [False] * len(source)

    def keep(start: int, end: int, value: bool = True) -> None:
        is_kept[start:end] = [value] * (end - start)

    def kept() -> str:
        return "".join(each for each, wanted in zip(source, is_kept, strict=True) if wanted or each == "\n")

    for start, end in _sections(source, outline.blocks):
        keep(start, end)
    for definition in outline.definitions:
        keep(definition.start, definition.end, False)
    # Footnotes go first, since they may use links by name.
    for definition in sorted(outline.definitions, key=_is_a_link):
        keep(definition.start, definition.end, f"[{definition.text}]".lower() in kept().lower())
    return kept()


def _is_a_link(definition: Span) -> bool:
    return not definition.text.startswith("^")


def _sections(source: str, blocks: list[Block]) -> Iterator[tuple[int, int]]:
    for place, block in enumerate(blocks):
        level = _level(block)
        name = block.text if block.tag != "p" else block.bold or block.text[: block.text.find(":") + 1]
        if not _is_on_use_or_limits(name) or (block.tag == "p" and len(name) > _LONGEST_LABEL):
            continue
        if level:
            ends = (later.start for later in blocks[place + 1 :] if 0 < _level(later) <= min(level, _BOLD_LINE))
            yield block.start, next(ends, len(source))
        else:
            # As in "Limits: summer only", which is the whole of its section.
            yield block.start, block.start + len(re.split(r"\n\s*\n|\n#", source[block.start :])[0])


def _level(block: Block) -> int:
    """0 for an ordinary paragraph."""
    if block.tag != "p":
        return int(block.tag[1])
    first_line = block.text.partition("\n")[0].strip()
    if block.bold and block.bold.strip(": ") == first_line.strip(": "):
        return _BOLD_LINE
    return _LABEL_LINE if first_line.endswith(":") and first_line.count(":") == 1 else 0


def _is_on_use_or_limits(heading: str) -> bool:
    parts = re.split(r"\band\b|&amp;|[&,/:(]", heading.lower())
    return any(_TOPIC.fullmatch(" ".join(re.findall(r"[^\W\d_]+", part))) for part in parts)
