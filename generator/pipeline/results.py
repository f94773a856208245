"""results.json: the same numbers that the page shows, unrounded."""

import json
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from generator.evaluation.costs import Costs
from generator.evaluation.evaluation import PICKED_IN_ROUNDS, Evaluation
from generator.evaluation.ranking import AtThreshold
from generator.evaluation.uncertainty.estimate import Estimate, Why
from generator.evaluation.verdict import Verdict
from generator.pipeline.deciding import described
from generator.pipeline.study import Scored, Study
from generator.wording.reasons import reason

FORMAT = 1


def results(study: Study) -> dict[str, Any]:
    account = study.dataset.account
    rows = {"read": account.read, "usable": account.usable, "pending": account.pending}
    found: dict[str, Any] = {"format": FORMAT, "rows": rows | {"left_out": account.left_out.total()}}
    if outcomes := account.outcomes:
        found["outcomes"] = {"read": outcomes.read, "joined": outcomes.usable, "left_out": dict(outcomes.left_out)}
    if account.unsettled:
        found["unsettled"] = plain(account.unsettled)
    if (counted := study.dataset.counted) and (pooled := study.dataset.cases.pooled):
        bins = {name: len(each.means) for name, each in pooled.bins.items() if each.is_wide.any()}
        found["counted"] = {"engine": counted.engine, "bins": bins}
    if not isinstance(study, Scored):
        nothing = plain(Estimate.refused(Why.NO_CASES))
        verdict = {"predictor": None, "against": None, "saving": nothing, "outcome": "unclear"}
        return found | {"periods": {}, "reported_on": "test", "predictors": {}, "baselines": {}, "verdict": verdict}
    evaluation = study.evaluation
    found |= {
        "periods": {
            name: {"rows": cases.size, "yes": cases.yeses if cases.is_yes_no else None}
            for name, cases in study.folds.named.items()
        },
        "reported_on": "validation" if study.folds.test is None else "test",
        "predictors": {name: _score(study, name) for name in evaluation.predictors},
        "baselines": {name: _score(study, name) for name in evaluation.baselines},
        "scored": _scored(study),
        "decision": _decision(evaluation),
        "rule": described(study),
        "limit": study.limit_kept,
        "lately": _lately(study),
        "verdict": evaluation.verdict,
        "picked_in_rounds": evaluation.picked_in_rounds and evaluation.cost(PICKED_IN_ROUNDS),
        "controls": {name: _score(study, name) for name in evaluation.shown_controls},
        "verdict_in_use": evaluation.verdict_in_use,
        "analyses": {name: analysis for name, analysis in study.analyses.items() if analysis},
    }
    found = {key: value for key, value in found.items() if value} | study.own_results
    return {key: plain(value) for key, value in found.items()}


def as_json(found: dict[str, Any]) -> str:
    return json.dumps(found, allow_nan=False, indent=1) + "\n"


def plain(value: Any) -> Any:
    """A result as the dicts, lists and numbers of JSON."""
    match value:
        case Estimate():
            value = {"value": value.value, "low": value.low, "high": value.high, "why": reason(value)}
            return {key: plain(part) for key, part in value.items() if part != ""}
        case Verdict():
            return {key: plain(getattr(value, key)) for key in ("predictor", "against", "saving", "outcome")}
        case AtThreshold():
            return {"threshold": value.threshold, **value.matrix._asdict(), "cost": value.bill}
        case Costs():
            return {"miss": value.miss, "false_yes": value.false_yes}
        case np.generic():
            return str(value) if isinstance(value, np.datetime64) else value.item()
        case dict():
            return {key: plain(part) for key, part in value.items()}
        case list() | tuple():
            return plain(value._asdict()) if hasattr(value, "_asdict") else [plain(part) for part in value]
    return plain(vars(value)) if is_dataclass(value) else value


def _decision(evaluation: Evaluation) -> dict[str, Any]:
    return evaluation.decision._asdict() | {"is_settled": evaluation.is_settled}


def _lately(study: Scored) -> dict[str, Any] | None:
    if (found := study.lately) is None:
        return None
    return {
        "from": found.start,
        "rows": found.recent.cases.size,
        "verdict": found.recent.verdict,
        "decision": _decision(found.recent),
        "has_stopped_paying": found.has_stopped_paying,
    }


def _score(study: Scored, name: str) -> dict[str, Any]:
    evaluation, answers = study.evaluation, study.evaluation[name]
    others = [other for other in (*evaluation.baselines, *evaluation.predictors) if other != name]
    score = {
        "rule": answers.rule.kind,
        "threshold": answers.rule.threshold,
        "matrix": _matrix(study, name),
        "thresholds": study.sweep(name),
        "cost": evaluation.cost(name),
        "savings": {other: evaluation.saving(name, other) for other in others},
        "metrics": study.metrics(name),
    }
    if study.perfect_bill is not None:
        score["whole_bill"] = study.perfect_bill + evaluation.bill(name)
    if study.settings.limit:
        score["breaks_limit"] = name in evaluation.ruled_out
    if name in evaluation.predictors:
        score["all_rows"] = {"matrix": _matrix(study.whole, name), "cost": study.whole.evaluation.bill(name)}
    return score


def _matrix(study: Scored, name: str) -> Any:
    answers = study.evaluation[name]
    if study.cases.is_yes_no:
        return answers.matrix
    return {"labels": study.dataset.classes, "counts": answers.counts.astype(int).tolist()}


def _scored(study: Scored) -> dict[str, Any]:
    folds = study.folds
    start = None if folds.start is None else str(folds.start)
    return {"rows": study.cases.size, "from": start, "cut_by": folds.cut_by, "rounds": len(folds.rounds)}
