"""The requests that the form sends, to a server that the test starts."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from helpers import write
from keeper import LOG, own_file, serving

PLAIN = "what,expected,happened\n<b>tax</b>,yes,\nslides,no,\n"


@pytest.fixture
def client(cli):
    own_file(PLAIN)
    with serving() as (address, preview), httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        client.headers["Origin"], client.preview = address, preview
        yield client


def form(client, marker, **typed):
    page = client.get("/log/").text
    found = next(each for each in re.findall(r"(?s)<form.*?</form>", page) if marker in each)
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', found)) | typed


def guess(client):
    return form(client, "logbook-guess", what="new", answer="no")


def test_only_its_own_pages_may_write(client):
    fields, port = guess(client), client.base_url.port
    for headers, token in [
        ({"Origin": "http://example.org"}, fields["token"]),
        ({"Origin": f"http://127.0.0.1:{port + 1}"}, fields["token"]),
        ({"Origin": "null"}, fields["token"]),
        ({"Origin": f"http://example.org:{port}", "Host": f"example.org:{port}"}, fields["token"]),
        ({}, "é"),
        ({}, ""),
    ]:
        assert client.post("/log/", data=fields | {"token": token}, headers=headers).status_code == 403
    origin = client.headers.pop("Origin")
    assert client.post("/log/", data=fields).status_code == 403
    assert LOG.read_text() == PLAIN
    assert client.post("/log/", data=fields, headers={"Origin": origin}).status_code == 303
    assert client.get("/log/").headers["X-Frame-Options"] == "SAMEORIGIN"


def test_a_request_that_comes_twice_adds_one_row(client):
    fields = guess(client)
    with ThreadPoolExecutor() as pool:
        assert [reply.status_code for reply in pool.map(lambda _: client.post("/log/", data=fields), "ab")] == [303] * 2
    assert LOG.read_text() == PLAIN + "new,no,\n"


def test_a_row_that_has_moved_is_not_resolved(client):
    fields = form(client, 'data-row="2"', outcome="yes")
    write(LOG, moved := "what,expected,happened\nslides,no,\n<b>tax</b>,yes,\n")
    reply = client.post("/log/", data=fields)
    assert (reply.status_code, LOG.read_text()) == (409, moved) and "has changed" in reply.text


def test_a_broken_dataset_elsewhere_loses_no_row(client):
    write("digest.toml", Path("digest.toml").read_text() + '[datasets.other]\nfile = "gone.csv"\n')
    client.preview.refresh()
    assert client.post("/log/", data=guess(client)).status_code == 303
    page = client.get("/log/").text
    assert "gone.csv" in page and "Row 4 is open" in page and LOG.read_text() == PLAIN + "new,no,\n"


def test_the_form_is_added_to_any_template_and_to_no_file_of_the_site(client):
    write("templates/dataset.html", "<p>Mine")
    client.preview.refresh()
    page = client.get("/log/").text
    assert "&lt;b&gt;tax" in page and "logbook-guess" in page and "__version" in page
    assert not any(b"logbook" in data for data in client.preview.state[1].values())
