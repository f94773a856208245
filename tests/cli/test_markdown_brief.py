"""The brief as Markdown, from `report`, from Python and from `check --summary`."""

import html
import re
import subprocess
import sys
from pathlib import Path

import markdown
from helpers import ROOT, invented_log, text_of, write

from generator import evaluate

LOG = invented_log()
CONFIG = """
[datasets.fine]
file = "log.csv"
require.max_cost_per_row = 1
[datasets.dear]
file = "log.csv"
require.max_cost_per_row = 0.01
"""


def test_it_holds_the_figures_of_the_brief_with_amounts_as_private():
    report = evaluate(LOG, miss="amount", false_yes=9, slices="region")
    brief = re.sub(r"(?s)<script\b.*?</script>", "", report.html).partition('id="workings"')[0]
    figures = re.findall(r"(?s)<figure data-figure.*?<h3>(.*?)</h3>.*?Error cost</b>(.*?)</figcaption>", brief)
    shown = text_of(markdown.markdown(report.markdown, extensions=["tables"]))
    assert len(figures) == report.markdown.count("**Error cost.**") > 1
    assert all(text_of(part) in shown for figure in figures for part in figure)
    assert "to keep single amounts private" in shown


def test_the_users_text_stays_text():
    word = "a|b <b>c</b> @team #12 $x$ :fire: *d*"
    text = evaluate(LOG, question=word, words={"yes": word}, unit="$").markdown
    page = markdown.markdown(text, extensions=["tables"])
    assert html.unescape(re.sub("</?span>|&#8203;", "", re.search("<h2>(.*)</h2>", page)[1])) == word
    assert not re.search(r"@\w|#12|\$x|:fire:|<b>", text)
    assert {row.count("<td>") for row in page.split("<tr>")} == {0, 4}


def test_it_replaces_only_its_own_file(cli):
    log = write("log.csv", LOG.to_csv(index=False))
    assert cli("report", log, "--out", "brief.md").code == 0
    first = Path("brief.md").read_text()
    assert evaluate(log).save("brief.md").read_text() == first
    assert cli("report", log, "--out", write("README.md", "mine")).code == 2
    assert Path("README.md").read_text() == "mine"


def test_it_needs_no_chart_engine(tmp_path):
    log = write(tmp_path / "log.csv", LOG.to_csv(index=False))
    program = f"""
import sys, generator.cli, generator.cli.commands
generator.cli.commands.engine = None
assert generator.cli.main(["report", {str(log)!r}, "--out", {str(tmp_path / "x.md")!r}]) == 0
assert not {{"altair", "vl_convert", "pandas"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True, capture_output=True)


def test_a_summary_is_appended_and_leads_with_what_failed(cli):
    write("log.csv", LOG.to_csv(index=False))
    write("digest.toml", CONFIG)
    assert cli("check", "--summary", write("summary", "An earlier step")).code == 1
    text = Path("summary").read_text()
    assert text.startswith("An earlier step\n\n## The check failed\n")
    assert (
        text.index("| **Failed** | dear") < text.index("| Held | fine") < text.index("## Fine") < text.index("## Dear")
    )
    write("digest.toml", CONFIG.replace("log.csv", "gone.csv", 1))
    assert cli("check", "--summary", "second").code == 2
    assert "| **Not checked** | fine" in Path("second").read_text()
    assert "left untouched" in cli("check", "--summary", "log.csv").err
