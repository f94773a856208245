"""Which cases the reported numbers come from."""

from generator.pipeline.study import Scored
from generator.wording.words import moment


def scope(study: Scored) -> str:
    """As the opening of a sentence."""
    folds, words, cases = study.folds, study.words, study.words.cases(study.cases.size)
    if study.dataset.series:
        return f"On the {cases} of {words.dates(study.cases)}"
    if folds.start is not None:
        return f"On the {cases} from {moment(folds.start, 'day')} on"
    if folds.is_held_out and not folds.rounds:
        return f"On the {cases} held back"
    return f"On all {cases}" if study.cases.size > 2 else f"On {cases}"


def how_scored(study: Scored, *predictors: str) -> str:
    """What kept the scored cases from flattering these predictors, if anything had to."""
    folds, words, evaluator = study.folds, study.words, study.evaluator
    picks = any(policies[name].picks for policies in (evaluator.policies, *evaluator.by_round) for name in predictors)
    if not (picks or study.dataset.models):
        return ""
    learned = "model and threshold" if study.dataset.models else "threshold"
    if folds.rounds:
        others = "earlier" if folds.cut_by == "time" else "other"
        return f"Each {words.row} was scored by a {learned} chosen on {others} {words.rows} alone."
    if folds.is_held_out:
        return f"These {words.rows} had no part in choosing the {learned}."
    return f"These {words.rows} also chose the threshold, so the counts flatter it." if picks else ""
