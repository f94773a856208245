"""What the pages hold: cost lines, links, the author's text, and nothing private."""

import csv
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from helpers import invented_log, results_of, text_of, tree, write
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from markdown import markdown

from generator import evaluate


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.ids, self.costs, self.faults, self._figure, self._in_cost = [], [], [], [], None, False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.links += [attributes[key] for key in ("href", "src") if key in attributes]
        self.ids += [attributes["id"]] if "id" in attributes else []
        if tag == "figure":
            self._figure = attributes["data-figure"]
            self.costs.append("")
        elif tag in ("svg", "table") and not self._figure:
            self.faults.append(f"a {tag} outside a figure")
        self._in_cost |= bool(self._figure) and attributes.get("class") == "cost"

    def handle_data(self, data):
        if self._in_cost:
            self.costs[-1] += data

    def handle_endtag(self, tag):
        if tag == "figure":
            if not re.search(r"\d", self.costs[-1]):
                self.faults.append(f"{self._figure} has no cost")
            self._figure, self._in_cost = None, False


def faults_in(site):
    pages = {path.resolve(): Page(path.read_text()) for path in Path(site).rglob("*.html")}
    faults = [fault for page in pages.values() for fault in page.faults]
    for path, page in pages.items():
        faults += ["a repeated id"] * (len(page.ids) - len(set(page.ids)))
        for link in {link for link in page.links if not link.startswith("data:")}:
            parts = urlsplit(link)
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            is_inside = not parts.netloc and not link.startswith("/") and target.is_relative_to(Path(site).resolve())
            if not (is_inside and target.is_file()) or (parts.fragment and parts.fragment not in pages[target].ids):
                faults.append(f"broken link {link}")
    return faults


def test_every_figure_has_a_cost_line_of_its_own_and_no_link_is_broken(shipped):
    assert faults_in(shipped) == []
    for path in shipped.glob("*/index.html"):
        costs = Page(path.read_text() + path.with_name("workings.html").read_text()).costs
        assert len(set(costs)) == len(costs) >= 7


def test_the_walk_can_fail(tmp_path):
    write(tmp_path / "index.html", '<table></table><figure data-figure="x"><svg></svg></figure><a href="gone.html">')
    assert faults_in(tmp_path) == ["a table outside a figure", "x has no cost", "broken link gone.html"]


def test_pages_are_light(shipped):
    assets = sum(map(len, tree(shipped / "assets").values()))
    assert max(path.stat().st_size for path in shipped.glob("*/*.html")) + assets <= 250_000
    for rows in (200, 200_000):
        assert len(evaluate(invented_log(rows), slices="region", miss=5).html.encode()) <= 250_000


def test_the_front_page_puts_what_needs_attention_first(shipped):
    names = re.findall(r'<h2><a href="([^/]+)/index.html"', (shipped / "index.html").read_text())
    # The dataset with a focus leads, and then the one that has stopped paying.
    assert names[:2] == ["world", "churn"]
    verdicts = [results_of(shipped, name)["verdict"]["outcome"] for name in names[2:]]
    assert len(set(verdicts)) > 1
    assert verdicts == sorted(verdicts, key=["worse", "unclear", "better"].index)


@settings(max_examples=30, phases=[Phase.generate])
@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from([0, 0.02, 0.3, 0.5, 0.9, 1]), st.sampled_from([0, 1, 250.5])),
        min_size=1,
        max_size=14,
    ),
    st.sampled_from(
        [
            {},
            {"scale": "score"},
            {"threshold": "tuned"},
            {"threshold": 1},
            {"thresholds": [0.5]},
            {"predicted": ["predicted", "other"]},
        ]
    ),
    st.sampled_from([{"miss": 5, "unit": "hours"}, {"miss": 0}, {"false_yes": 0}, {"miss": "amount", "unit": "€"}]),
)
def test_any_small_log_reads_well(rows, keys, cost):
    log = dict(zip(["actual", "predicted", "amount"], zip(*rows, strict=True), strict=True))
    log |= {"other": log["predicted"][::-1], "date": [f"2024-{1 + row // 3:02}-15" for row in range(len(rows))]}
    page = evaluate(log, **keys, **cost).html
    assert Page(page).faults == []
    slips = (
        r"\b(nan|inf|None(?! of))\b|(?<![\d.,])(?<!to )1 (cases|misses|false "
        r"alarms|hours|times|alarms|rows)\b|\.\.|−0(?![.\d])|\d\.0 (case|miss)"
    )
    assert re.findall(slips, text_of(page)) == []


@pytest.fixture
def digest(cli):
    invented_log(60).to_csv("log.csv", index=False)
    write("digest.toml", '[datasets.log]\nfile = "log.csv"\nthreshold = 0.5\ncost = { miss = 2 }\n')


def test_markdown_embeds_figures_and_numbers_with_their_cost(cli, digest):
    write("content/pictures/dot.png", b"picture")
    write("content/unused.csv", "private")
    write(
        "content/posts/story.md",
        "# A story\n\nWe missed {{ number log.misses }}. "
        "`{{ as typed }}`\n\n{{ figure log.roc }}\n\n![A dot](../pictures/dot.png) [Data](../log.md)",
    )
    write("content/log.md", "Not for the card.\n\n## Limits\n\nOnly {{ number rows }} rows.\n\n## Thanks\n\nNor this.")
    assert cli("build").code == 0
    log = invented_log(60)
    misses = ((log.actual == "yes") & (log.probability < 0.5)).sum()
    story = Path("site/posts/story.html").read_text()
    assert f"We missed {misses} (costing {2 * misses})" in text_of(story)
    assert "{{ as typed }}" in story
    assert re.search(r'(?<!<p>)<figure data-figure="roc">', story)
    assert faults_in("site") == []
    assert "unused.csv" not in tree("site")
    assert "A story" in Path("site/index.html").read_text()
    for card in (Path("site/log/model-card.html").read_text(), markdown(Path("site/log/model-card.md").read_text())):
        assert "Only 60 (bill" in text_of(card)
        assert not re.search("Not for the card|Nor this", card)


def test_a_card_invents_nothing(cli, digest):
    cli("build")
    assert "The author has written nothing" in Path("site/log/model-card.md").read_text()


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("{{ number log.recal }}", 'Did you mean "recall"'),
        ("{{ figure lgo.matrix }}", 'Did you mean "log"'),
        ("See {{ figure log.matrix }} here", "a line of its own"),
        ("{{ 7 * 7 }}", "figure DATASET.NAME"),
        ("[a](gone.md)", "neither a page"),
        ("[a](log.md#metrix)", 'Did you mean "metrics"'),
        ("[a](#nowhere)", "no heading"),
        ("[a](../log.csv)", "neither a page"),
        ("[a](javascript:alert)", "a link may start with"),
        ("![a](https://example.org/a.png)", "other hosts"),
    ],
)
def test_a_fault_in_markdown_names_file_and_line(cli, digest, written, message):
    write("content/about.md", f"# About\n\n{written}\n")
    ran = cli("build")
    assert (ran.code, "content/about.md, line 3: " in ran.err, message in ran.err) == (2, True, True)


@pytest.mark.parametrize("written", ["{{ no_such_thing }}", '{{ "%q" % 1 }}', "{% if %}", '{% include "guide.html" %}'])
def test_a_broken_template_names_file_and_line(cli, digest, written):
    write("templates/guide.html", f"\n{written}")
    assert "templates/guide.html, line 2" in cli("build").err


def test_the_card_keeps_the_authors_section_whole(cli, digest):
    write("content/отчёт.md", "# Cost {{ number log.rows }}\n\n## Итоги")
    section = (
        "## Intended use\n\nSee [this][ref], [that](отчёт.md#итоги) and more[^n].\n\n```\n# a comment\n```\n\nThe end."
    )
    write("content/log.md", f"{section}\n\n## Compared\n\n[ref]: отчёт.md\n[^n]: A footnote.\n")
    assert cli("build").code == 0
    assert faults_in("site") == []
    assert "<title>Cost 60 (bill" in Path("site/отчёт.html").read_text()
    as_html = markdown(Path("site/log/model-card.md").read_text(), extensions=["extra"])
    for card in (Path("site/log/model-card.html").read_text(), as_html):
        assert all(phrase in text_of(card) for phrase in ("See this ,", "# a comment", "The end.", "A footnote."))
        assert [unquote(link) for link in Page(card).links if "#%" in link or "#и" in link] == ["../отчёт.html#итоги"]


def test_nothing_private_is_published(cli, tmp_path):
    log = invented_log(200).assign(
        amount=lambda log: log.amount + 0.00123,
        customer=[f"customer-{row // 2}" for row in range(200)],
        secret_column="secret value",
        region=lambda log: log.region.mask(log.index < 3, "tiny village"),
    )
    log.to_csv("log.csv", index=False)
    config = (
        f'[datasets.log]\nfile = "{tmp_path}/log.csv"\ngroup = "customer"\nslices = ["region"]\nthreshold = 0.5\ncost '
        f'= {{ miss = "amount" }}\n'
    )
    write("digest.toml", config)
    assert "publishes a few mistakes" in cli("build").out
    site = b"".join(tree("site").values()).decode()
    assert not re.search(f"secret|customer-|tiny village|{tmp_path}", site)
    # The one day that it names is the start of the last month, whichever days the rows have.
    assert re.findall(r'(\S*) "?2024-\d\d-\d\d', site) == re.findall(r'("from":) "2024-12-01"', site) == ['"from":']
    assert len(re.findall(r"2024-\d\d-\d\d", site)) == 1
    rows = [int(row) - 2 for row in re.findall(r"Row (\d+)", site) if log.actual[int(row) - 2] == "yes"]
    assert rows
    assert not any(f"{log.amount[row]:.2f}" in text_of(site, "mistakes") for row in rows)
    write("digest.toml", config + 'show = ["amount", "secret_column"]')
    assert "secret_column" in cli("build").out
    shown = text_of(Path("site/log/workings.html").read_text(), "mistakes")
    assert "secret value" in shown
    assert str(log.amount[rows[0]])[:5] in shown


def test_users_text_stays_text(cli):
    attack = "=1+1</script><img src=x>[a](b){{7*7}}|\x1b[2J"
    log = (
        invented_log(80)
        .assign(region=lambda log: log.region + attack, note=attack)
        .rename(columns={"probability": attack})
    )
    log.assign(other=np.linspace(0, 1, 80)).to_csv("log.csv", index=False)
    options = [
        "--scores-mean",
        "event",
        "--predicted",
        attack,
        "--predicted",
        "other",
        "--slice",
        "region",
        "--show",
        "note",
    ]
    options += [
        part for option in ("--question", "--unit", "--word-yes", "--word-row", "--source") for part in (option, attack)
    ]
    printed = cli("add", "log.csv", *options).out + cli("build").out + cli("report", "log.csv", *options).out
    assert "</script>" in printed
    assert "\x1b" not in printed
    write("content/log.md", "<img src=x>")
    assert cli("build").code == 0
    for name, data in tree("site").items():
        text = markdown(data.decode(), extensions=["tables"]) if name.endswith(".md") else data.decode("utf-8-sig")
        if name.endswith((".html", ".md")):
            assert not re.search('<img|1</script>|href="b"', text), name
        elif name.endswith(".csv"):
            assert not any(cell.startswith("=") for row in csv.reader(text.splitlines()) for cell in row)
    assert "</script><img src=x>" in text_of(Path("site/log/workings.html").read_text(), "slices")
