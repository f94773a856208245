"""A study's figures, drawn and set in HTML and Markdown."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any

from markupsafe import Markup

from generator.figures import catalogue, facts, summary
from generator.figures.chart import Chart
from generator.figures.common import verdict
from generator.figures.downloads import downloads
from generator.figures.drawing import specification
from generator.figures.figure import Block, Control, Figure, Folded, Grid, Missing
from generator.figures.quotes import quotes
from generator.pipeline.results import as_json, results
from generator.pipeline.study import Scored, Study
from generator.publishing.engine import engine
from generator.publishing.rendered import Rendered, Section
from generator.publishing.svg import inline_svg
from generator.publishing.theme import Theme


class Draft:
    """Making one sends its charts to the engine, and `finish` waits for them: other work can go between."""

    def __init__(self, study: Study, name: str, theme: Theme, stands_alone: bool = False) -> None:
        study = study.public()
        words = study.words
        self._theme, self._stands_alone = theme, stands_alone
        self._drawn: dict[int, Future[str]] = {}
        self._items: dict[str, list[catalogue.Item]] = {section: [] for section in catalogue.layout(study)}
        for section, item in catalogue.items(study, words):
            self._items[section].append(item)
            for chart in _charts(item.body if isinstance(item, Figure) else ()):
                self._drawn[id(chart)] = engine().draw(specification(chart))
        numbers, published = {}, []
        if isinstance(study, Scored):
            self._card = verdict.card(study, words)
            numbers = {} if stands_alone else quotes(study, words)
            published = [f"publishes {facts.published_columns(study)}"]
        else:
            self._card = verdict.nothing_yet(study, "card")
        self._rendered = Rendered(
            question=facts.question(study, name),
            subtitle=facts.subtitle(study, words),
            outcome=self._card.outcome,
            sections=[],
            html={},
            markdown={},
            quotes=numbers,
            data_facts=[*facts.data_facts(study, words)],
            predictor_facts=[*facts.predictor_facts(study, words)],
            files={} if stands_alone else {"results.json": as_json(results(study))} | downloads(study),
            terminal=[summary.one_line(study, words), summary.rows_line(study), *published, *study.dataset.hints],
        )

    def finish(self) -> Rendered:
        rendered = self._rendered
        for name, items in self._items.items():
            section = Section(name=name, figures=[], missing=[item.line for item in items if isinstance(item, Missing)])
            for item in items:
                if not isinstance(item, Missing):
                    section["figures"].append(self._add_control(item) if isinstance(item, Control) else self._add(item))
            rendered["sections"].append(section)
        self._add(self._card)
        return rendered

    def _add(self, figure: Figure) -> str:
        self._rendered["html"][figure.id] = self._html(figure)
        if not self._stands_alone:
            self._rendered["markdown"][figure.id] = self._theme.render("figure.md", figure=figure)
        return figure.id

    def _add_control(self, control: Control) -> str:
        """The page holds every stop as Python set it, so the script only swaps them."""
        for figure in control.stops[control.start].figures:
            self._add(figure)
        views = ["".join(map(self._html, stop.figures)) for stop in control.stops]
        key = f"{control.name}-control"
        self._rendered["html"][key] = self._theme.render(
            "control.html", control=control, view=Markup(views[control.start]), packed=_packed(views)
        )
        return key

    def _html(self, figure: Figure) -> str:
        def svg(chart: Chart) -> Markup:
            return inline_svg(self._drawn[id(chart)].result(), chart.description)

        return self._theme.render("figure.html", figure=figure, svg=svg)


def _charts(body: Sequence[Block]) -> Iterator[Chart]:
    for block in body:
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Folded):
            yield from _charts(block.body)
        elif isinstance(block, Grid):
            for panel in block.panels:
                yield from _charts(panel)


def _packed(views: list[str]) -> dict[str, Any]:
    """Views differ in a few numbers, so each is a list of places in one shared list of pieces."""
    pieces: dict[str, int] = {}
    split = (filter(None, re.split(r"((?:<[^>]*>\s*)+)", view)) for view in views)
    places = [[pieces.setdefault(piece, len(pieces)) for piece in view] for view in split]
    return {"pieces": list(pieces), "views": places}
