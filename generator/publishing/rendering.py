"""A study's figures, drawn and set in HTML and Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from generator.figures import catalogue, facts, summary
from generator.figures.chart import Chart
from generator.figures.common import verdict
from generator.figures.common.card import card
from generator.figures.downloads import downloads
from generator.figures.drawing import specification
from generator.figures.figure import Block, Control, Figure, Folded, Grid, Missing
from generator.figures.quotes import quotes
from generator.figures.rows import rows_line
from generator.figures.series.entity_pages import EntityPage, entity_pages
from generator.pipeline.results import as_json, results
from generator.pipeline.study import Scored, Study
from generator.publishing.compiled import chart_shape
from generator.publishing.engine import engine
from generator.publishing.plain_svg import plain_svg
from generator.publishing.rendered import FROM_THE_ROOT, RenderedDataset, RenderedEntity, Section
from generator.publishing.theme import Theme

_SVG = Markup('<svg viewBox="{}" role="img" aria-label="{}">{}</svg>')
_ENTITY_LINK = re.compile(r'<a href="entity:([^"]*)">([^<]*)</a>')


def start_rendering(study: Study, name: str, theme: Theme, stands_alone: bool = False) -> Callable[[], RenderedDataset]:
    """Sends the charts to the engine. The function returned waits for them, so other work can go between."""
    study = study.public()
    fragments = _Fragments(theme, None if stands_alone else name)
    made = []
    for section, item in catalogue.items(study, study.words):
        made.append((section, item))
        if isinstance(item, Missing) and item.quotable and not stands_alone:
            fragments.send_charts(item.quotable)
        if isinstance(item, Figure):
            fragments.send_charts(item)
    items, extent, prices = (
        catalogue.arranged(study, made),
        facts.extent(study, study.words),
        facts.stated_prices(study),
    )
    front = card(study, study.words) if isinstance(study, Scored) else verdict.nothing_yet(study, "card")
    rendered = RenderedDataset(
        question=facts.question(study, name),
        subtitle=" · ".join(filter(None, [extent, prices])),
        extent=extent,
        prices=prices,
        summary=summary.advice(study, study.words),
        is_worsening=isinstance(study, Scored) and study.is_worsening,
        outcome=study.evaluation.verdict.outcome if isinstance(study, Scored) else front.outcome,
        sections=[],
        html=fragments.html,
        markdown=fragments.markdown,
        quotes=quotes(study, study.words) if isinstance(study, Scored) and not stands_alone else {},
        data_facts=[*facts.data_facts(study, study.words)],
        predictor_facts=[*facts.predictor_facts(study, study.words)],
        entities=[] if stands_alone else [_entity(page, theme) for page in entity_pages(study, study.words)],
        has_focus=bool(getattr(study.dataset.config, "focus", None)),
        files={} if stands_alone else {"results.json": as_json(results(study))} | downloads(study),
        terminal=[*_terminal_lines(study)],
    )

    def finish() -> RenderedDataset:
        rendered["sections"] = [fragments.add_section(*section) for section in items.items()]
        fragments.add(front)
        return rendered

    return finish


def single_page(study: Study, name: str, theme: Theme | None = None) -> str:
    """One file that holds its own styles and script."""
    theme = theme or Theme()
    finish = start_rendering(study, name, theme, stands_alone=True)
    return theme.render("dataset.html", site=None, dataset=finish(), prose=None)


def _entity(page: EntityPage, theme: Theme) -> RenderedEntity:
    svg = partial(plain_svg, theme=theme)
    html = "".join(theme.render("figure.html", figure=figure, svg=svg) for figure in page.figures)
    summary = f"{page.figures[0].title}. {page.figures[0].cost}"
    return RenderedEntity(name=page.name, slug=page.slug, summary=summary, html=html)


def _terminal_lines(study: Study) -> Iterator[str]:
    yield summary.one_line(study, study.words)
    yield rows_line(study)
    if isinstance(study, Scored):
        yield f"publishes {facts.published_columns(study)}"
    yield from study.dataset.hints


class _Fragments:
    """Figures set in HTML and Markdown, by their ids."""

    def __init__(self, theme: Theme, folder: str | None) -> None:
        """`folder` is the dataset's in the site. A page that stands alone has none."""
        self._theme, self._folder, self._with_markdown = theme, folder, folder is not None
        self._drawn: dict[int, Future[dict[str, Any]]] = {}
        self.html: dict[str, str] = {}
        self.markdown: dict[str, str] = {}

    def send_charts(self, figure: Figure) -> None:
        for chart in _charts(figure.body):
            self._drawn[id(chart)] = engine().draw(specification(chart, chart_shape(chart.x.scale, chart.y.scale)))

    def add_section(self, name: str, items: list[catalogue.Item]) -> Section:
        missing = [item for item in items if isinstance(item, Missing)]
        for figure in (item.quotable for item in missing if item.quotable and self._with_markdown):
            self.add(figure)
        shown, lines = (
            [self.add(item) for item in items if not isinstance(item, Missing)],
            [each.line for each in missing],
        )
        return Section(name=name, figures=shown, missing=lines, in_brief=name in catalogue.BRIEF)

    def add(self, item: Figure | Control) -> str:
        """Returns its key in `html`."""
        if isinstance(item, Control):
            return self._add_control(item)
        self.html[item.id] = self._html(item)
        if self._with_markdown:
            self.markdown[item.id] = self._theme.render("figure.md", figure=item)
        return item.id

    def _add_control(self, control: Control) -> str:
        """The page holds every stop ready-made, so its script only swaps them."""
        for figure in control.stops[control.start].figures:
            self.add(figure)
        with_blanks = control.typed.views if control.typed else []
        views = ["".join(map(self._html, view)) for view in (*(stop.figures for stop in control.stops), *with_blanks)]
        key = f"{control.name}-control"
        self.html[key] = self._theme.render(
            "control.html", control=control, view=Markup(views[control.start]), packed=_packed(views)
        )
        return key

    def _html(self, figure: Figure) -> str:
        def svg(chart: Chart) -> Markup:
            drawn = self._drawn[id(chart)].result()
            return _SVG.format(drawn["view_box"], chart.description, Markup(drawn["marks"]))

        return _ENTITY_LINK.sub(self._addressed, self._theme.render("figure.html", figure=figure, svg=svg))

    def _addressed(self, link: re.Match[str]) -> str:
        slug, text = link.groups()
        return text if self._folder is None else f'{FROM_THE_ROOT}{quote(self._folder)}/{slug}/index.html">{text}</a>'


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
