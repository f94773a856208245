"""The manual's examples run, nothing is left out of it, and the layers are as it draws them."""

import ast
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, invented_log, invented_panel, write

from generator.cli.arguments import parser
from generator.cli.dataset_options import OPTIONS
from generator.config import prices, schema, site
from generator.evaluation.metrics import METRICS
from generator.figures.binary.metrics import WORDING

DOCS = {path.stem: path.read_text() for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def examples(page, language):
    found = re.findall(rf"(?s)```{language}\n(.*?)```", DOCS[page])
    assert found
    return found


def undocumented(names, page):
    return sorted(name for name in set(names) if not re.search(rf"`{re.escape(name)}[` ]", DOCS[page]))


def test_every_command_option_key_metric_and_figure_is_documented(shipped):
    commands = parser()._subparsers._group_actions[0].choices
    options = {flag for command in commands.values() for flag in command._option_string_actions} - {"-h", "--help"}
    options -= {f"--no-{flag[2:]}" for flag in options}
    assert undocumented([*commands, *options, *WORDING], "commands") == []
    keys = [each for module in (schema, prices, site) for each in vars(module).values()]
    sections = [each for each in keys if isinstance(each, type) and issubclass(each, schema.Keys)]
    assert undocumented((key for section in sections for key in section.model_fields), "config") == []
    assert (
        undocumented(
            re.findall(r'data-figure="([\w-]+)"', "".join(path.read_text() for path in shipped.rglob("*.html"))),
            "writing",
        )
        == []
    )
    assert set(METRICS) <= set(WORDING)


def test_every_key_of_a_log_has_an_option():
    nested = {"cost": schema.Cost, "words": schema.WordsConfig, "require": schema.Require, "limit": schema.Limit}
    nested["outcomes"] = schema.Outcomes
    keys = set(schema.LogConfig.model_fields) - {"file", *nested} | {
        f"{name}.{key}" for name, section in nested.items() for key in section.model_fields
    }
    assert keys <= {option.key for option in OPTIONS}


@pytest.mark.parametrize("page", DOCS)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", re.sub("`[^`]*`", "", DOCS[page])):
        path = ROOT / ("" if page == "README" else "docs") / (target or f"{page}.md")
        assert path.exists()
        headings = re.findall("(?m)^#+ (.*)", path.read_text()) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_getting_started(cli, monkeypatch):
    def put_files():
        log = invented_log(4000)
        log[:25].assign(expected="yes")[["date", "expected", "actual"]].to_excel("data/on-time.xlsx", index=False)
        log.assign(
            fraud=log.actual, new=log.probability, old=log.probability[::-1].to_numpy(), amount=log.amount / 3
        ).to_csv("data/payments.csv", index=False)
        log[:400].rename(columns={"actual": "defaulted"}).to_csv("data/loans.csv", index=False)
        log.to_csv("data/forecasts.csv", index=False)
        with zipfile.ZipFile("data/inflation.zip", "w") as archive:
            archive.writestr(
                "API.csv", invented_panel(0).pivot(index="country", columns="date", values="value").to_csv()
            )

    for line in "".join(examples("getting-started", "sh")).splitlines():
        words = shlex.split(line)
        if words[0] == "cd":
            monkeypatch.chdir(words[1])
            put_files()
        # This one runs until it is stopped, and has tests of its own.
        elif words[3] != "serve":
            ran = cli(*words[3:])
            assert ran.code == 0, ran.err + ran.out
    assert Path("site/loans/model-card.md").exists()


def test_your_own_log(cli, monkeypatch):
    for words in map(shlex.split, "".join(examples("own-log", "sh")).splitlines()):
        if words[0] == "cd":
            monkeypatch.chdir(words[1])
        else:
            assert cli(*words[3:]).code == 0
    assert len(cli("resolve", "log").out.splitlines()) == 2


def test_the_other_examples(cli):
    shutil.copytree(ROOT / "data", "data")
    write("digest.toml", examples("config", "toml")[0])
    write("content/story.md", examples("writing", "markdown")[0])
    write("templates/base.html", examples("writing", "jinja")[0])
    assert cli("build").code == cli("check").code == 0
    assert "noindex" in Path("site/parcels/index.html").read_text()
    for line in examples("README", "sh")[-1].splitlines():
        assert cli(*shlex.split(line, comments=True)[3:]).code == 0
    exec(examples("commands", "python")[0], {})
    assert Path("parcels.html").exists()


def test_the_example_of_a_large_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scores").mkdir()
    log = invented_log(12_000).rename(columns={"actual": "fraud", "probability": "new"})
    log.assign(old=log.new**2, amount=np.arange(12_000) % 300, country="DE").to_parquet("scores/1.parquet")
    exec(examples("large-logs", "python")[0], {})
    assert "DuckDB counted every row" in Path("fraud.html").read_text(encoding="utf-8")


def test_imports_run_one_way():
    rows = re.findall(r"(?m)^\| (`.*?`) \|", DOCS["architecture"])
    level = {part: place for place, row in enumerate(rows) for part in re.findall(r"`(\w+)`", row)}
    for path in (ROOT / "generator").rglob("*.py"):
        own = path.relative_to(ROOT / "generator").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("generator") and not own.startswith("__"):
                part = [*node.module.split("."), node.names[0].name][1]
                assert part == own or level[part] < level[own], f"{path} imports {part}"
