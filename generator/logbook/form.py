"""The form that `serve` puts on each log's page, and the requests that it sends. None of it is in the built site."""

import re
import secrets
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from generator.config.digest_toml import read_digest_toml
from generator.errors import InputError
from generator.publishing.failures import describe_failure
from generator.publishing.server import Handler
from generator.publishing.theme import Theme

if TYPE_CHECKING:
    from generator.logbook.keeping import Change

_MOST_REQUEST_BYTES = 2**16
# Where the form goes: under the page's heading, or as near the top as an author's own template allows.
_PLACES = (rb"</h1>(?:(?!<h\d|<figure|<section).)*?</header>", rb"</h1>", rb"<main\b[^>]*>", rb"<body\b[^>]*>", rb"\Z")


class Desk:
    """What one run of the server remembers. It reads the config afresh, so it works while the build is broken."""

    def __init__(self, config: Path) -> None:
        self._config = config
        self.token = secrets.token_urlsafe()
        self._last_change: dict[str, Change] = {}
        self._done: set[str] = set()
        self._writing = threading.Lock()

    def logs(self) -> dict[str, dict[str, Any]]:
        try:
            tables = read_digest_toml(self._config).tables["datasets"].items()
            return {name: table for name, table in tables if table.get("kind", "log") == "log"}
        # What is wrong with the config is for the build to report.
        except (InputError, KeyError, AttributeError):
            return {}

    def panel(self, name: str) -> str:
        from generator.logbook.log import LogFile
        from generator.logbook.panel import panel_of

        file = LogFile.named(name, read_digest_toml(self._config))
        panel = panel_of(file, self._last_change.get(name))
        return Theme().render("logbook.html", panel=panel, token=self.token, once=secrets.token_hex(8), name=name)

    def write(self, name: str, fields: dict[str, str]) -> None:
        """A request that comes twice, as after a double click, is carried out once."""
        from generator.logbook import keeping
        from generator.logbook.log import LogFile

        file, request = LogFile.named(name, read_digest_toml(self._config)), repr([name, sorted(fields.items())])
        with self._writing:
            if request in self._done:
                return
            match fields:
                case {"do": "guess", "answer": answer}:
                    change = keeping.guess(file, fields.get("what", ""), answer)
                case {"do": "resolve", "row": row, "outcome": outcome, "seen": seen} if row.isdecimal():
                    change = keeping.resolve(file, int(row), outcome, seen)
                case {"do": "undo", "seen": seen} if (last := self._last_change.get(name)) and last.id == seen:
                    change = keeping.undo(file, last)
                case _:
                    raise InputError("This page is out of date, so nothing was written. Load it again.")
            self._last_change[name] = change
            self._done.add(request)


class FormHandler(Handler):
    def __init__(self, desk: Desk, *arguments: Any) -> None:
        self._desk = desk
        super().__init__(*arguments)

    def send_page(self, status: int, path: str, page: bytes) -> None:
        name = path.removesuffix("/index.html")
        if name == path or name not in self._desk.logs():
            return super().send_page(status, path, page)
        try:
            panel = self._desk.panel(name).encode()
        # The page itself says what is wrong.
        except (InputError, OSError):
            return super().send_page(status, path, page)
        place = next(found.end() for pattern in _PLACES if (found := re.search(pattern, page, re.I | re.S)))
        # In another site's frame, its keeper could be tricked into a click.
        return self.reply(status, path, page[:place] + panel + page[place:], {"X-Frame-Options": "SAMEORIGIN"})

    def do_POST(self) -> None:
        fields = self._fields()
        is_own_page = self.is_for_localhost and self.headers.get("Origin") == f"http://{self.headers.get('Host')}"
        if not (is_own_page and secrets.compare_digest(fields.get("token", "").encode(), self._desk.token.encode())):
            return self.reply(403, "refused.txt", b"Only this server's own pages may write. Load the page again.")
        name = unquote(urlsplit(self.path).path).strip("/")
        try:
            self._desk.write(name, fields)
        except InputError as error:
            return self.reply(409, "refused.txt", "\n".join(error.lines(label="")).encode(errors="replace"))
        except Exception as error:
            return self.reply(500, "failed.txt", describe_failure(error).encode(errors="replace"))
        self.preview.refresh()
        return self.reply(303, "written.txt", b"", {"Location": f"/{quote(name)}/"})

    def _fields(self) -> dict[str, str]:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _MOST_REQUEST_BYTES:
            return {}
        return dict(parse_qsl(self.rfile.read(int(length)).decode(errors="replace"), keep_blank_values=True))
