"""The brief as Markdown, for a pull request or a CI job's summary. It draws no chart."""

import re
from collections.abc import Sequence
from dataclasses import replace

from generator.figures import catalogue, facts
from generator.figures.figure import Control, Figure
from generator.pipeline.requirements import Finding, check
from generator.pipeline.study import Study
from generator.publishing.theme import Theme

# GitHub finds mentions, references and emoji after it has read any backslash. A space of no width stops them.
_LIVE_ON_GITHUB = re.compile(r"@(?=\w)|#(?=\d)|(?i:\bGH-)(?=\d)|:(?=[\w+\\-]+:(?!\d))")
_NO_WIDTH = "&#8203;"


def markdown_brief(study: Study, name: str, theme: Theme | None = None) -> str:
    return _for_github(_brief(study, name, theme or Theme()))


def markdown_summary(studies: dict[str, Study], unread: Sequence[str], theme: Theme) -> str:
    """What held and what failed, then each dataset's brief. `unread` names those that could not be evaluated."""
    findings = [(name, finding) for name, study in studies.items() for finding in _public_findings(study)]
    findings.sort(key=lambda pair: pair[1].holds)
    briefs = [_brief(study, name, theme) for name, study in studies.items()]
    return _for_github(theme.render("check.md", findings=findings, unread=unread, briefs=briefs))


def _public_findings(study: Study) -> list[Finding]:
    """The exact bills decide, but only those that a site may show are printed."""
    details = {finding.limit: finding.detail for finding in check(study.public())}
    return [replace(finding, detail=details.get(finding.limit, "")) for finding in check(study)]


def _brief(study: Study, name: str, theme: Theme) -> str:
    study = study.public()
    sections = catalogue.arranged(study, list(catalogue.items(study, study.words)))
    figures: list[Figure] = []
    for item in (item for section, items in sections.items() if section in catalogue.BRIEF for item in items):
        if isinstance(item, Control):
            figures += item.stops[item.start].figures
        elif isinstance(item, Figure):
            figures.append(item)
    return theme.render(
        "brief.md",
        question=facts.question(study, name),
        subtitle=" · ".join(filter(None, [facts.extent(study, study.words), facts.stated_prices(study)])),
        figures=figures,
        facts=dict(facts.data_facts(study, study.words)),
    )


def _for_github(text: str) -> str:
    lines = []
    for line in _LIVE_ON_GITHUB.sub(rf"\g<0>{_NO_WIDTH}", text).splitlines():
        # Two dollar signs make a formula, unless the second starts an amount. GitHub's escape for one is a span.
        could_be_formula = re.search(r"\$.*\$(?!\d)", line)
        lines.append(line.replace("$", "<span>$</span>") if could_be_formula else line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"
