"""The author's colours, pictures and static files; the navigation; and what a shared link shows."""

import html
import re
from pathlib import Path

import pytest
from digests import configure
from helpers import ROOT, needs_posix, text_of, tree, write

from generator.publishing.server import Preview

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'


def themed(keys, top=""):
    configure("log")
    write("digest.toml", f"{top}\n{Path('digest.toml').read_text()}[theme]\n{keys}\n")


def tags(page):
    found = re.findall(r'<meta (?:name|property)="([^"]*)" content="([^"]*)">', Path(page).read_text())
    return {name: html.unescape(value) for name, value in found}


@pytest.mark.parametrize("tag", ['{% extends "theme/NAME" %}', "{%- include 'theme/NAME' %}", '{% extends "NAME" %}'])
def test_styles_and_script_can_be_extended(cli, tag):
    configure("log")
    own = {"digest.css": "@media print{#main{color:red}}", "digest.js": "if (1) {{ go() }}"}
    for name, text in own.items():
        write(f"templates/{name}", f"{tag.replace('NAME', name)}\n{text}")
    assert cli("build").code == 0
    for name, text in own.items():
        assert Path("site/assets", name).read_text().startswith(f"{(ROOT / 'templates' / name).read_text()}\n{text}")


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('{% extends "theme/digest.css" %}\n{% block colours %}{% endblock %}', "templates/digest.css, line 2"),
        ('{% extends "theme/digets.css" %}', "digets.css"),
    ],
)
def test_what_cannot_work_in_styles_is_refused(cli, written, message):
    configure("log")
    write("templates/digest.css", written)
    ran = cli("build")
    assert (ran.code, message in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('colours = { accent = "red; }" }', 'theme.colours.accent: write a colour as in "#17607d"'),
        ('colors = { accent = "#000" }', 'Did you mean "colours"'),
        ('colours = { acent = "#000" }', 'Did you mean "accent"'),
        ('logo = "gone.svg"', 'theme.logo: there is no file "gone.svg"'),
        ('logo = "log.csv"', "theme.logo: name a picture"),
        ('static = "gone"', 'theme.static: there is no folder "gone"'),
        ('static = "."', "would publish digest.toml"),
        ('static = "content"', "would publish content"),
        ('static = "clash"', 'already uses "Index.html", "log"'),
        ('static = "linked"', 'Put a copy in the place of "rows.csv"'),
    ],
)
@needs_posix
def test_a_fault_names_its_key(cli, keys, message):
    themed(keys)
    for file in ("content/about.md", "clash/Index.html", "clash/log", "linked/a.txt"):
        write(file, "Words.")
    Path("linked/rows.csv").symlink_to("../log.csv")
    ran = cli("build")
    assert (ran.code, message in ran.err) == (2, True), ran.err


def test_static_files_are_published_only_when_asked(cli):
    for name in ("fonts/a.woff2", ".env", "_draft.txt", ".git/config", "fonts/_old/b.woff2"):
        write(f"static/{name}", name)
    configure("log")
    cli("build")
    plain = set(tree("site"))
    themed('static = "static"')
    write("content/index.md", "[The font](fonts/a.woff2)")
    assert cli("build").code == 0
    assert set(tree("site")) - plain == {"fonts/a.woff2"}
    Path("log.csv").rename("static/log.csv")
    write("digest.toml", Path("digest.toml").read_text().replace("log.csv", "static/log.csv"))
    assert "would publish log.csv" in cli("build").err


def test_the_cache_and_the_preview_notice_each_change(cli):
    keys = 'logo = "logo.svg"\nstatic = "static"\ncolours.accent = '
    themed(keys + '"#123456"')
    write("logo.svg", LOGO)
    write("static/a.txt", "a")
    preview = Preview(Path("digest.toml"), print)
    preview.refresh()
    for file, text, built, sign in [
        ("logo.svg", LOGO + "new", "assets/logo.svg", b"new"),
        ("static/a.txt", "changed", "a.txt", b"changed"),
        ("static/more/b.txt", "added", "more/b.txt", b"added"),
        ("digest.toml", Path("digest.toml").read_text().replace("123456", "abc"), "assets/digest.css", b"#abc;"),
    ]:
        write(file, text)
        preview.refresh()
        assert sign in preview.state[1][built]


def test_a_report_takes_the_theme_and_stays_one_file(cli):
    themed('logo = "logo.svg"\ncolours.accent = "#123456"')
    write("logo.svg", LOGO)
    assert cli("report", "log.csv", "--theme", "digest.toml").code == 0
    page = Path("log.html").read_text()
    assert ("--bill: #123456" in page, '<img src="data:image/svg+xml;base64,' in page) == (True, True)
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_a_shared_link_shows_the_advice(cli):
    themed('share_image = "card.png"', top='title = "A \\"B\\" & C"')
    write("card.png", b"picture")
    write("content/my page.md", '# Costs\n\nWe "paid" <much> & *more*.\n\nLater.')
    cli("build")
    found = tags("site/log/index.html")
    assert found["og:description"] == found["twitter:description"] == found["description"]
    assert found["og:description"].startswith("Best bet")
    assert found["og:description"] in text_of(Path("site/log/workings.html").read_text())
    assert (found["og:site_name"], {"og:url", "og:image"} & set(found)) == ('A "B" & C', set())
    themed('share_image = "card.png"', top='url = "https://example.org/digest"')
    cli("build")
    found = tags("site/my page.html")
    assert (found["og:title"], found["og:description"]) == ("Costs", 'We "paid" <much> & more.')
    assert found["og:url"] == "https://example.org/digest/my%20page.html"
    assert found["og:image"] == "https://example.org/digest/assets/share-image.png"
    assert Path("site/assets/share-image.png").read_bytes() == b"picture"
    assert 'rel="icon" href="../assets/icon.svg"' in Path("site/log/index.html").read_text()
    assert Path("site/assets/icon.svg").read_text().startswith("<svg")


def test_pages_are_listed_as_people_count(cli):
    configure("log")
    for week in range(1, 15):
        write(f"content/week-{week}.md", "Words.")
    cli("build")
    assert re.findall(r">Week (\d+)<", Path("site/index.html").read_text()) == [str(week) for week in range(1, 15)]
