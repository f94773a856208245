"""The sentences of a decision."""

from generator.evaluation.evaluation import Evaluation
from generator.wording.formats import counted, named
from generator.wording.names import Names


def course(names: Names, evaluation: Evaluation, name: str) -> str:
    """What to do, as an order."""
    words = names.words
    if name in evaluation.predictors and evaluation[name].rule.kind == "cheapest":
        return "give the answer with the lowest expected cost"
    if old := names.retuned_of(name):
        return f"keep {named(old)}, but retune it"
    if name in evaluation.predictors:
        verb = {None: "follow", name: "keep"}.get(evaluation.in_use, "switch to")
        return f"{verb} {names.who(name)}"
    if name == "same_as_last":
        if (horizon := getattr(names.dataset.config, "horizon", 1)) > 1:
            return f"expect no change over {counted(horizon, words.period)}"
        return f"expect each {words.period} to be like the last"
    if names.dataset.classes:
        return names.who(name).replace("always saying", "always say", 1)
    word = words.yes if name == "always_yes" else words.no
    if names.dataset.series:
        return f"always forecast {word}"
    return f"always say {word}" if word.lower() in ("yes", "no") else f"treat every {words.row} as {word}"


def odds(chance: float) -> str:
    if chance > 0.99:
        return "over 99 chances in 100"
    if chance >= 0.95:
        return f"about {round(chance * 100)} chances in 100"
    tenths = max(round(chance * 10), 1)
    return "about 1 chance in 10" if tenths == 1 else f"about {tenths} chances in 10"
