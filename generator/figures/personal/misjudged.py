"""Numbers against numbers: by how much the guesses tend to be off."""

from generator.figures.figure import Figure, Text
from generator.pipeline.log import LogStudy
from generator.wording.formats import joined, number, sentence, times
from generator.wording.words import Words


def misjudged(study: LogStudy, words: Words) -> Figure | None:
    if (found := study.misjudged) is None:
        return None
    usual, whose = found.usual_error, "your guesses" if words.is_personal else "the predictions"
    size, side = (usual, "low") if usual.number >= 0 else (usual.negated(), "high")
    title = f"{sentence(whose)} are typically off by {number(found.usual_size)}, with no clear lean either way"
    sides = {"low": found.too_low, "high": found.too_high}
    counts = [f"too {each} {times(count)}" if count else f"never too {each}" for each, count in sides.items()]
    text = f"They were {joined(counts)}."
    if usual.low is None:
        title = f"So far {whose} are typically off by {number(found.usual_size)}"
    if size.above_zero:
        title = f"{sentence(whose)} tend to be {number(size.number)} too {side}"
    if size.low is not None and size.high is not None and size.number:
        span = f"95% range {number(size.low)} to {number(size.high)}"
        text += f" The middle error is {number(size.number)} too {side} ({span})."
    cost = f"Taken as they stand, they cost {words.money(found.bill_as_said)}."
    if found.bill_if_adjusted != found.bill_as_said:
        cost += f" Correcting each by the usual error up to then would have cost {words.money(found.bill_if_adjusted)}."
    return Figure("misjudged", title, [Text(text)], cost)
