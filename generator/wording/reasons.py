"""Why a number or its range is missing."""

from generator.evaluation.uncertainty.estimate import Estimate, Why
from generator.evaluation.uncertainty.tally import FEWEST_GROUPS
from generator.wording.formats import counted

_SENTENCES = {
    Why.NO_CASES: "no row has both a prediction and an outcome yet",
    Why.NO_YES: "no {row} turned out {yes}",
    Why.NO_NO: "every {row} turned out {yes}",
    Why.NEVER_SAID_YES: "it never said {yes}",
    Why.NEVER_SAID_NO: "it never said {no}",
    Why.NO_FALSE_ALARM: "there was no false alarm to divide by",
    Why.NO_MISS: "there was no miss to divide by",
    Why.NO_CORRECT_NO: "there was no correct no to divide by",
    Why.NO_CLASS_NAMED: "it never named a class that occurred",
    Why.NO_BILL: "there is no bill to share",
    Why.NO_SUCH_CALL: "the record holds no such call",
    Why.ONE_OUTCOME: "it needs cases of both outcomes",
    Why.CERTAIN_AND_WRONG: "{forecasts} certain and wrong, which makes it infinite",
    Why.FEW_CASES: "too few cases for a range",
    Why.FEW_GROUPS: f"a range needs at least {FEWEST_GROUPS} independent groups or periods, not {{count}}",
    Why.FEW_PAIRS: "it needs at least 4 pairs whose values differ",
    Why.FEW_ROWS_MAKE_THE_BILL: "a few rows make most of this amount, so these rows cannot say how large the next "
    "might be",
}


def reason(estimate: Estimate, row: str = "case", yes: str = "yes", no: str = "no") -> str:
    forecasts = counted(estimate.how_many, "forecast was", "forecasts were")
    sentence = _SENTENCES[estimate.why] if estimate.why else ""
    return sentence.format(row=row, yes=yes, no=no, count=estimate.how_many, forecasts=forecasts)
