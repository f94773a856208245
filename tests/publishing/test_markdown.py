"""Markdown as people type it: lists, links, the lines in messages, and what reaches the model card."""

import re
from pathlib import Path

import pytest
from digests import configure
from helpers import text_of, write
from hypothesis import given
from hypothesis import strategies as st
from markdown import markdown

from generator.publishing.content import read_content
from generator.publishing.dialect import parser


def tight(html):
    return re.sub(r"\s*\n\s*", "", html)


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("Two:\n- a\n- b", "<p>Two:</p><ul><li>a</li><li>b</li></ul>"),
        ("Two:\n1. a\n2. b", "<p>Two:</p><ol><li>a</li><li>b</li></ol>"),
        ("Two:\n  * a\n  * b", "<p>Two:</p><ul><li>a</li><li>b</li></ul>"),
        ("1. a\n   - b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"),
        ("1. a\n- b", "<ol><li>a</li></ol><ul><li>b</li></ul>"),
        ("- a\n\n  b\n  - c", "<ul><li><p>a</p><p>b</p><ul><li>c</li></ul></li></ul>"),
        ("> Two:\n> - a\n>   - b", "<blockquote><p>Two:</p><ul><li>a<ul><li>b</li></ul></li></ul></blockquote>"),
        ("- a\n# b\nc\n  - d", "<ul><li>a</li></ul><h1>b</h1><p>c</p><ul><li>d</li></ul>"),
    ],
)
def test_lists(source, html):
    assert tight(parser().convert(source)) == html


@pytest.mark.parametrize(
    "source",
    [
        "It began in\n2019. Then it grew.",
        "a | b\n- | -\n- | 2",
        "a\n\n* * *\n\nb",
        "```\na\n- b\n  - c\n```",
        "a\n\n    b\n    - c\n      - d",
        "- a\n    - b\n\n        c\n\n- d\n\n        code\n        - e\n          - f",
        "a[^n]\n\n[^n]: b\n\n    - c",
        "> a\n>\n>     code\nb",
    ],
)
def test_the_rest_reads_as_in_plain_markdown(source):
    plain = markdown(source, extensions=["tables", "fenced_code", "footnotes", "sane_lists"])
    assert parser().convert(source) == plain


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8), st.sampled_from([2, 3, 4]), st.sampled_from(["-", "1."]))
def test_any_indent_nests_as_four_spaces_do(wanted, width, marker):
    depths = [0]
    for depth in wanted:
        depths.append(min(depth, depths[-1] + 1))

    def typed(spaces):
        return "\n".join(f"{' ' * spaces * depth}{marker} item {place}" for place, depth in enumerate(depths))

    assert tight(parser().convert(f"Said:\n{typed(width)}")) == tight(markdown(f"Said:\n\n{typed(4)}"))


def card_of(tmp_path, source):
    write(tmp_path / "log.md", source)
    return read_content(tmp_path, ["log"]).notes["log"].for_the_card().source


@pytest.mark.parametrize(
    "heading",
    [
        "## Use and limits",
        "## Limits:",
        "#### Known limitations",
        "## **Intended uses & limitations**",
        "## 3. Caveats and recommendations",
        "## ⚠️ Limits of this model ##",
        "## Bias, risks, and limitations",
        "## Out-of-scope use",
        "##Limits",
        "Limits\n------",
        "**Limits**",
        "**Limits:**",
        "Limits:",
    ],
)
def test_the_card_finds_its_section(tmp_path, heading):
    card = card_of(tmp_path, f"Before.\n\n{heading}\n\nFirst.\n\n- Second.\n\nThanks\n------\n\nAfter.")
    assert card.strip() == f"{heading}\n\nFirst.\n\n- Second."


@pytest.mark.parametrize(
    ("source", "card"),
    [
        ("Limits: summer\nonly.\n\nAfter.", "Limits: summer\nonly."),
        ("**Limits**\n\nSummer.\n\n**Thanks**\n\nAfter.", "**Limits**\n\nSummer."),
        ("## Limits\n\n### Time\n\nNote: summer.\n\n# After", "## Limits\n\n### Time\n\nNote: summer."),
        ("## Limits\n[0, 1]: nothing lies outside", "## Limits\n[0, 1]: nothing lies outside"),
        ("## Credit limits\n\nUse it well.\n\n```\n## Limits\n```\n\n    ## Limits", ""),
    ],
)
def test_and_no_more(tmp_path, source, card):
    assert card_of(tmp_path, source).strip() == card


def test_only_links_are_taken_for_links(cli):
    configure("log")
    write("content/my file.pdf", "a file")
    text = "Scores lie in [0, 1]: nothing else, and f[0] \\[1](x) too."
    links = "[a](<my file.pdf>) [b][up] [c](#later) [d](?miss=4) note[^n]"
    ending = "## Later\n\n[up]: index.md\n[^n]: See [e][far].\n\n[far]: guide.md"
    write("content/log.md", f"## Limits\n\n{text}\n\n    [code](gone.md) {{{{ code }}}}\n\n{links}\n\n{ending}")
    assert cli("build").code == 0
    as_html = markdown(Path("site/log/model-card.md").read_text(), extensions=["extra"])
    for card in (Path("site/log/model-card.html").read_text(), as_html):
        assert "in [0, 1]: nothing else" in text_of(card)
        assert "[code](gone.md) {{ code }}" in card
        assert {name: target for target, name in re.findall(r'<a href="([^"]*)">(\w)</a>', card)} == {
            "a": "../my%20file.pdf",
            "b": "../index.html",
            "c": "index.html#later",
            "d": "index.html?miss=4",
            "e": "../guide.html",
        }


def test_the_card_carries_the_decision_and_points_to_notes_it_could_not_place(cli):
    configure("log")
    write("content/log.md", "## Ограничения\n\nТолько летом.")
    assert cli("build").code == 0
    decision = text_of(Path("site/log/index.html").read_text(), "decision")
    assert re.search(r"chances? in \d+.* wrong.*\d", decision)
    assert text_of(Path("site/log/model-card.html").read_text(), "decision") == decision
    as_html = markdown(Path("site/log/model-card.md").read_text())
    assert all(phrase in text_of(as_html) for phrase in re.findall(r"\d+ chances? in \d+|If .*? wrong.*?\d+", decision))
    for card in (Path("site/log/model-card.html").read_text(), as_html):
        assert ("written nothing" in card, "index.html#from-the-author" in card) == (False, True)


def test_a_link_keeps_its_price(cli):
    configure("log")
    write("content/about.md", "[a](log.md?miss=0.2) [b](log/?miss=2&x=1#the-answer) [c](log.md?miss=3#about-the-data)")
    assert cli("build").code == 0
    assert re.findall(r'href="(log/[^"]*)"', Path("site/about.html").read_text()) == [
        "log/index.html?miss=0.2",
        "log/index.html?miss=2&amp;x=1#the-answer",
        "log/workings.html?miss=3#about-the-data",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "We moved gone.md away.\n\n\n\n[a](gone.md)",
        "[a](https://example.org/gone.md)\n\n    [a](gone.md)\n\n[a](gone.md)",
        "# About\n\nSome\nwords\n[a](gone\\_away.md)",
        "gone.md\n\n[a][b]\n\n[b]: <gone.md>",
        "a.png\n- a\n  - b\n  - c\n  - ![a](a.png 'Title')",
        "`<ftp://example.org>`\n\n\n\n<ftp://example.org>",
        "## nowhere\n\n\n\n[a](#now)",
        "The number log.recal\n\n    {{number log.recal}}\n\n{{number log.recal}}",
    ],
)
def test_a_fault_is_reported_on_its_own_line(cli, source):
    configure("log")
    write("content/about.md", source)
    assert re.findall(r"content/about.md, line (\d+)", cli("build").err) == ["5"]
