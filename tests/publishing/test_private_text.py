"""Comments, front matter, drafts and the notes of a dataset that is gone reach nothing on the site."""

import shutil
from pathlib import Path

import pytest
from digests import configure, git, isolate_git
from helpers import text_of, tree, write
from hypothesis import given
from hypothesis import strategies as st

from generator.publishing.comments import without_comments
from generator.publishing.dialect import parser
from generator.publishing.front_matter import read_front_matter
from generator.publishing.server import Preview


@pytest.fixture
def digest(cli, monkeypatch):
    isolate_git(monkeypatch)
    configure("one", "two")


def stripped(source):
    return "\n".join(without_comments(dict(enumerate(source.split("\n"), 1)), "a.md").values())


def leaks(folder="site"):
    return [name for name, data in tree(folder).items() if b"secret" in name.encode() + data]


@pytest.mark.parametrize(
    ("source", "left"),
    [
        ("a <!-- secret --> b", "a  b"),
        ("a <!-- secret --> <!--secret-->\nb", "a\nb"),
        ("a\n<!-- secret\n\n```\nsecret\n-->\nb\n\n```\n<!-- code -->\n```", "a\nb\n\n```\n<!-- code -->\n```"),
        ("<!-- secret\n-->     # Title", "# Title"),
        ("<!-- a ` secret --> b <!-- a ` secret -->", "b"),
        ("- a\n\n    <!-- secret -->\n- b", "- a\n\n- b"),
        ("- a\n\n<!-- secret -->\n\n    b <!-- secret -->", "- a\n\n\n    b"),
        ("a `\n\n<!-- secret -->\n\n` b", "a `\n\n\n` b"),
        ("\\`<!-- secret -->\\`", "\\`\\`"),
        ("```\n<!-- secret -->", "```"),
        ("a<!-->b<!---->c", "abc"),
        ("`<!--` a <!-- secret --> `-->`", "`<!--` a  `-->`"),
        ("a\n\n    <!-- code -->", "a\n\n    <!-- code -->"),
        ("~~~html\n<!-- code\n~~~", "~~~html\n<!-- code\n~~~"),
    ],
)
def test_comments_go_and_code_stays(source, left):
    assert stripped(source) == left


BLOCKS = ["Words.", "# Title", "- a\n- b", "a | b\n-|-\n1 | 2", "```\n<!-- code -->\n```", "`<!--`", "> Said."]
INSIDE = st.lists(
    st.sampled_from(["secret", "\n", "\n\n", "`", "\n```\n", "# ", "    ", "<!-- ", "{{ x }}"]), max_size=6
)


@given(st.lists(st.tuples(st.sampled_from(BLOCKS), INSIDE), max_size=5))
def test_a_text_reads_as_if_its_comments_had_never_been_written(parts):
    commented = "\n\n".join(f"<!-- {''.join(inside)} -->\n{block}" for block, inside in parts)
    assert parser().convert(stripped(commented)) == parser().convert("\n\n".join(block for block, _ in parts))


@pytest.mark.parametrize(
    "top",
    [
        "---\nauthor: secret\ntags:\n  - secret\n\n# secret\n---",
        "\ufeff\r\n---\r\nnote: |\r\n  secret <!--\r\ndraft: false\r\n...",
        "<!-- secret -->\n+++\nauthor = 'secret'\n[more]\ndraft = true\n+++",
    ],
)
def test_nothing_of_them_reaches_the_site(cli, digest, top):
    write("content/secret.pdf", "a file")
    body = (
        "\n# Title\n\n## Limits\n\nShown <!-- secret\n\n[it][pdf] [it](secret.pdf) {{ no }} -->\n\n[pdf]: secret.pdf\n"
    )
    for name in ("index", "one", "about"):
        write(f"content/{name}.md", top + body + "[//]: # (secret)\n")
    assert (cli("build").code, leaks()) == (0, [])
    for name in ("index.html", "about.html", "one/index.html", "one/model-card.html", "one/model-card.md"):
        assert "Shown" in Path("site", name).read_text()


@pytest.mark.parametrize(
    "top",
    [
        "---\ndraft: true\n---",
        "---\n\n  Draft: 'Yes'  # for now\n  title: A: b\n---",
        "---\npublished: false\n---",
        "+++\ndraft = true\n+++",
        "----\ndraft: true\n----",
        "---yaml\ndraft: true\n---",
    ],
)
def test_a_draft_is_not_published(cli, digest, top):
    write("content/secret.pdf", "a file")
    for name in ("index", "one", "secret", "guide"):
        write(f"content/{name}.md", f"{top}\n# A secret\n\n## Limits\n\n[secret](secret.pdf) <!--")
    assert (cli("build").code, leaks()) == (0, [])


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Costs: a look # secret", "Costs: a look"),
        ('"No. #1 \\"x\\"" # secret', 'No. #1 "x"'),
        ("'It''s'", "It's"),
        (">-\n  Two\n  lines", "Two lines"),
    ],
)
def test_titles(line, title):
    assert read_front_matter(f"---\ntitle: {line}\nnote: secret\n---\n", "a.md").title == title


def test_a_title_names_the_page_and_a_rule_is_not_front_matter(cli, digest):
    write("content/a.md", '+++\ntitle = "Cats & <dogs>"\n+++\nWords.')
    write("content/index.md", "---\n\nFirst words.\n\nNote: more.\n\n---\n")
    assert cli("build").code == 0
    assert "<h1>Cats &amp; &lt;dogs&gt;</h1>" in Path("site/a.html").read_text()
    front = text_of(Path("site/index.html").read_text())
    assert ("Cats & <dogs>" in front, "First words. Note: more." in front) == (True, True)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("---\na: gone.md\n---\n<!--\n[a](gone.md)\n-->\n## Limits\nb <!--\n--> [a](gone.md)", 9),
        ("<!--\n-->\n\n<!-- secret", 4),
        ("\n---\ndraft: true\n\nsecret", 2),
        ("---\ndraft: maybe\n---\nsecret", 1),
        ("---\n{draft: true}\n---\nsecret", 1),
        ("+++\ndraft: true\n+++\nsecret", 1),
    ],
)
def test_errors_give_the_line_in_the_file(cli, digest, source, line):
    write("content/one.md", source)
    ran = cli("build")
    assert (ran.code, ran.err.count("\n"), f"content/one.md, line {line}:" in ran.err) == (2, 1, True)


@pytest.mark.parametrize("options", [[], ["--no-cache"], ["--no-cache", "--out", "elsewhere"]])
@pytest.mark.parametrize("names", [["one"], ["one", "renamed"]])
def test_notes_do_not_become_a_page(cli, digest, names, options):
    write("content/two.md", "# A secret")
    assert cli("build", *options).code == 0
    configure(*names)
    for _ in range(2):
        ran = cli("build", *options)
        assert (ran.code, "_two.md" in ran.err, "page: true" in ran.err) == (2, True, True)
    assert not list(Path().rglob("two.html"))
    write("content/two.md", "---\npage: true\n---\n# A secret")
    assert cli("build", *options).code == 0
    assert list(Path().rglob("two.html"))


def test_nor_in_the_preview(digest):
    write("content/two.md", "# A secret")
    preview = Preview(Path("digest.toml"), print)
    preview.refresh()
    for names in (["one"], ["one", "other"]):
        configure(*names)
        preview.refresh()
        assert (preview.state[1], "content/two.md" in preview.state[2][0]) == ({}, True)


def test_nor_when_only_the_file_shows_it(cli, digest):
    write("content/gone.md", "# A secret\n\n{{ number bill }}")
    ran = cli("build")
    assert (ran.code, "_gone.md" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "config",
    [
        '[datasets.two]\nfile = "log.csv"',
        '[datasets]\n"two" = { kind = "log", file = "log.csv" }',
        '[datasets]\ntwo.file = "log.csv"',
        'datasets.two.file = "log.csv"',
    ],
)
def test_nor_when_only_the_config_or_its_history_shows_it(cli, digest, config):
    write("digest.toml", config)
    write("content/two.md", "# A secret")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(*arguments)
    configure("one")
    assert 'a dataset "two"' in cli("build").err
    shutil.rmtree(".git")
    write("digest.toml", Path("digest.toml").read_text() + "# [datasets.two]\n")
    assert 'a dataset "two"' in cli("build").err


def test_other_files_are_still_pages(cli, digest):
    write("content/about.md", "About\n=====")
    write("content/plain.md", "No title, no embeds, and no earlier site.")
    write("content/posts/two.md", "No title.")
    write("content/story.md", "No title, but {{ number one.bill }}.")
    assert cli("build").code == 0
    write("content/later.md", "No title, but the last site had no such dataset.")
    assert cli("build").code == 0
    assert {"about.html", "plain.html", "posts/two.html", "story.html", "later.html"} <= set(tree("site"))
