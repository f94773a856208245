"""Holds a study to its `require` table.

A likely leak, a broken limit and a predictor that has stopped paying fail with or without one.
"""

from dataclasses import dataclass

from generator.errors import listed, setting
from generator.evaluation.verdict import Verdict
from generator.pipeline.study import Scored, Study
from generator.wording.limits import limit_value
from generator.wording.reasons import reason


@dataclass(frozen=True)
class Finding:
    limit: str
    holds: bool
    detail: str


def check(study: Study) -> list[Finding]:
    findings = _limits(study)
    if isinstance(study, Scored):
        findings += _as_it_runs(study)
    if leaks := study.dataset.leaks:
        detail = (
            f"the outcome is given away by {listed(leaks)}. Leave a leak out of `features`; "
            f"clear a feature that is none with {setting('known_beforehand', leaks)}"
        )
        findings.append(Finding("leak", False, detail))
    return findings


def _as_it_runs(study: Scored) -> list[Finding]:
    findings = []
    if (lately := study.lately) and lately.has_stopped_paying and study.dataset.config.require.pays_lately:
        earlier, now = (
            study.words.money(each.against_no_skill.saving.number / each.cases.size)
            for each in (study.before_lately, lately.recent)
        )
        detail = (
            f"{lately.predictor} has stopped paying since {lately.start}: "
            f"its saving over using no model fell from {earlier} to {now} a {study.words.row}"
        )
        findings.append(Finding("pays_lately", False, detail))
    if limit := study.limit_kept:
        did = limit_value(limit.name, limit.reached, study.words, study.cases.size)
        detail = f"{study.evaluation.shown} {did}; the limit is {limit.wanted:g}"
        findings.append(Finding(limit.name, not limit.is_clearly_broken, detail))
    return findings


def _limits(study: Study) -> list[Finding]:
    require = study.dataset.config.require
    asked = {
        "max_cost_per_row": require.max_cost_per_row is not None,
        "beats_baseline": require.beats_baseline,
        "beats_against": require.beats_against,
    }
    if not isinstance(study, Scored):
        return [
            Finding(limit, False, "cannot be counted: no row has an outcome yet") for limit in asked if asked[limit]
        ]
    evaluation, findings = study.evaluation, []
    if require.max_cost_per_row is not None:
        per_row = evaluation.bill() / study.cases.size
        detail = f"{evaluation.chosen} costs {per_row:.6g} a row; the limit is {require.max_cost_per_row:g}"
        findings.append(Finding("max_cost_per_row", per_row <= require.max_cost_per_row * (1 + 1e-12), detail))
    for limit, verdict in (("beats_baseline", evaluation.verdict), ("beats_against", evaluation.verdict_in_use)):
        if asked[limit] and verdict and verdict.against in evaluation.ruled_out:
            findings.append(Finding(limit, True, f"{verdict.against} breaks the limit, and so is no rival"))
        elif asked[limit] and verdict:
            findings.append(Finding(limit, verdict.outcome == "better", _described(verdict)))
    return findings


def _described(verdict: Verdict) -> str:
    return f"{verdict.predictor} against {verdict.against}: {verdict.outcome}; {_gap(verdict)}"


def _gap(verdict: Verdict) -> str:
    saving = verdict.saving
    gap = saving if saving.number >= 0 else saving.negated()
    span = f"no range: {reason(gap)}" if gap.low is None else f"95% range {gap.low:,.2f} to {gap.high:,.2f}"
    return f"it costs {gap.number:,.2f} {'less' if saving.number >= 0 else 'more'} ({span})"
