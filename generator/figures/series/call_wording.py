"""The sentences that the list of calls, the front page and an entity's page share."""

from generator.evaluation.analyses.calls import Call, NextCall
from generator.figures.figure import Text
from generator.pipeline.series import SeriesStudy
from generator.wording.advice import course
from generator.wording.formats import counted, fixed, joined, number, sentence, times
from generator.wording.words import Words


def is_advised(study: SeriesStudy) -> bool:
    return study.evaluation.decision.use == study.chosen


def said(call: Call, words: Words) -> str:
    return words.yes if call.call else words.no


def headline(study: SeriesStudy, found: NextCall) -> str:
    words, due = study.words, found.due
    if len(found.calls) == 1:
        return one_headline(study, found.calls[0])
    called = sum(each.call for each in due)
    share = f"{number(called) if called else 'none'} of {counted(len(due), words.entity)}"
    if is_advised(study):
        return sentence(f"{share} called {words.yes} for {found.period}")
    return f"The model calls {share} {words.yes} for {found.period}, but is not the best bet"


def one_headline(study: SeriesStudy, call: Call) -> str:
    what, when = call.entity, f" for {call.period}"
    if len(study.dataset.questions.panel.names) == 1:
        what, when = call.period, ""
    if is_advised(study):
        return f"{what} is called {said(call, study.words)}{when}"
    return f"The model calls {what} {said(call, study.words)}{when}, but is not the best bet"


def rule(study: SeriesStudy, found: NextCall) -> str:
    words = study.words
    if found.threshold > 1:
        return f"At these prices no chance is enough for a call of {words.yes}."
    threshold = _printed_threshold(study, found)
    in_per_cent = fixed(float(threshold) * 100, 10, trim=True)
    return f"A call of {words.yes} takes a chance of {threshold} ({in_per_cent}%) or more."


def chance(study: SeriesStudy, found: NextCall, call: Call) -> str:
    """In whole per cent, or with as many digits as keep it on its own side of the printed threshold."""
    threshold = float(_printed_threshold(study, found))
    if call.chance < 0.01 <= threshold:
        return "<1%"
    if call.chance > 0.99 >= threshold:
        return ">99%"
    agreeing = (digits for digits in range(2, 15) if (round(call.chance, digits) >= threshold) == call.call)
    digits = next(agreeing, 15)
    return fixed(round(call.chance, digits) * 100, digits - 2) + "%"


def caution(study: SeriesStudy) -> list[Text]:
    """The calls never stand as advice against the best bet."""
    if is_advised(study):
        return []
    best_bet = course(study.names, study.evaluation, study.evaluation.decision.use)
    return [
        Text(f"The best bet is still to {best_bet}. Read the model’s chances only as a guide to the risk.", "strong")
    ]


def usual_cost(study: SeriesStudy, found: NextCall, calls: list[bool]) -> str:
    """What the record says of calls of yes, of no, or of both."""
    words, counts, record, priced = study.words, study.evaluation.best.matrix, [], []
    sides = {
        True: (words.yes, found.cost_of_a_yes, counts.fp, counts.tp),
        False: (words.no, found.cost_of_a_no, counts.fn, counts.tn),
    }
    for word, cost, wrong, right in (sides[call] for call in calls):
        if wrong + right:
            record.append(f"calls of {word} were wrong {times(wrong)} in {number(wrong + right)}")
            priced.append(f"A call of {word} cost {words.money.ranged(cost)} on average.")
    return f"In {words.dates(study.cases)}, {joined(record)}. {' '.join(priced)}" if record else ""


def _printed_threshold(study: SeriesStudy, found: NextCall) -> str:
    return repr(found.threshold) if found.threshold > 1 else study.names.threshold(found.threshold, study.chosen)
