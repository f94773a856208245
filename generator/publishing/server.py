"""`serve`: the site on loopback, from memory, rebuilt and reloaded when its sources change."""

import mimetypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from uuid import uuid4

from generator.config.digest_toml import read_digest_toml
from generator.errors import InputError
from generator.publishing.build import build
from generator.publishing.cache import stamp
from generator.publishing.datasets import Studies, warm_up
from generator.publishing.failures import describe_failure
from generator.publishing.look import theme_sources
from generator.publishing.theme import Theme

_VERSION_PATH = "__version"
# A page that is being typed in puts the reload off by cancelling the event.
_RELOAD = """<script>(async function watch() {
  const version = await fetch("/%s").then((reply) => reply.text(), () => null);
  const isOutdated = version !== null && version !== "%s";
  if (isOutdated && dispatchEvent(new Event("outdated", { cancelable: true }))) location.reload();
  else setTimeout(watch, 100);
})()</script>"""
_POLL_SECONDS, _PAUSE_SECONDS, _MOST_PAUSES = 0.03, 0.005, 100
_Stamps = list[tuple[Path, int, int, int]]


class Preview:
    def __init__(self, config: Path, say: Callable[[str], None]) -> None:
        self.config, self._say = config, say
        # A version, the site's files, and its errors. One tuple, so that a request never sees half of an update.
        self.state: tuple[str, dict[str, bytes], list[str]] = ("", {}, [])
        self._seen: object = None
        self._last_built: set[str] = set()
        self._studies: Studies = {}
        self._building = threading.Lock()

    def refresh(self) -> None:
        """Rebuilds if a source has changed since the last look."""
        with self._building:
            if (sources := self._sources()) != self._seen:
                self._seen = self._once_saved(sources)
                self._rebuild()

    def warm_up(self) -> None:
        """After a start from the cache, the first change would wait for the libraries to load."""
        with self._building:
            warm_up()
            import_module("generator.publishing.rendering")

    def _rebuild(self) -> None:
        try:
            built = build(self.config, earlier=self._last_built, studies=self._studies)
        except Exception as error:
            shown = error if isinstance(error, InputError) else InputError(describe_failure(error))
            self.state, lines = (uuid4().hex, {}, shown.lines(label="")), shown.lines()
        else:
            self.state, lines = (uuid4().hex, built.files, []), list(built.summary())
            self._last_built = set(built.files)
        for line in lines:
            self._say(line)

    def _once_saved(self, sources: _Stamps) -> _Stamps:
        """Many editors empty a file before they write it. One that never stops changing is built as it is."""
        for _ in range(_MOST_PAUSES):
            time.sleep(_PAUSE_SECONDS)
            earlier, sources = sources, self._sources()
            if sources == earlier:
                break
        return sources

    def _sources(self) -> _Stamps:
        """Polling these few files also follows data that lies outside the folder, or is saved by replacing it."""
        folder = self.config.parent
        paths = [self.config]
        # Whatever is wrong with these files, it is for the build to report.
        with suppress(Exception):
            paths += [*(folder / "content").rglob("*"), *(folder / "templates").rglob("*")]
            toml = read_digest_toml(self.config)
            paths += [file for name in toml.tables["datasets"] for file in toml.data_files(name)]
        with suppress(Exception):
            paths += theme_sources(read_digest_toml(self.config))
        return [(path, *stamp(path)) for path in paths]


class Handler(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, *arguments: Any) -> None:
        self.preview = preview
        super().__init__(*arguments)

    @property
    def is_for_localhost(self) -> bool:
        """A web page elsewhere could point its own name at this machine."""
        return self.headers.get("Host", "localhost").rsplit(":", 1)[0] in ("localhost", "127.0.0.1")

    def do_GET(self) -> None:
        version, files, problems = self.preview.state
        path = unquote(urlsplit(self.path).path).lstrip("/")
        if not self.is_for_localhost:
            return self.reply(403, "refused.txt", b"This preview answers only to localhost.")
        if path == _VERSION_PATH:
            return self.reply(200, "version.txt", version.encode())
        if f"{path}/index.html" in files:
            return self.reply(302, "moved.txt", b"", {"Location": f"/{urlsplit(self.path).path.lstrip('/')}/"})
        if not path or path.endswith("/"):
            path += "index.html"
        if problems:
            status, body = 500, Theme().render("error.html", site=None, problems=problems).encode()
        elif path not in files:
            status, body = 404, files["404.html"]
        elif path.endswith(".html"):
            status, body = 200, files[path]
        else:
            return self.reply(200, path, files[path])
        # An author's own template may leave the body unclosed.
        before, closing, after = body.rpartition(b"</body>") if b"</body>" in body else (body, b"", b"")
        return self.send_page(status, path, before + (_RELOAD % (_VERSION_PATH, version)).encode() + closing + after)

    do_HEAD = do_GET

    def send_page(self, status: int, path: str, page: bytes) -> None:
        """`path` is what was asked for. With an error, the page stands in its place."""
        self.reply(status, "page.html", page)

    def log_message(self, format: str, *args: Any) -> None:
        """Quiet: the page asks for the version several times a second."""

    def reply(self, status: int, name: str, body: bytes, headers: dict[str, str] | None = None) -> None:
        kind = mimetypes.guess_type(name)[0] or "text/plain"
        if kind.startswith("text/"):
            kind += "; charset=utf-8"
        always = {"Content-Type": kind, "Content-Length": str(len(body)), "Cache-Control": "no-store"}
        with suppress(ConnectionError):
            self.send_response(status)
            for header in (always | (headers or {})).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)


def listen(port: int, handler: Callable[..., Handler]) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None


def serve(server: ThreadingHTTPServer, preview: Preview) -> None:
    """Until Ctrl+C."""
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with suppress(KeyboardInterrupt):
        preview.warm_up()
        while not threading.Event().wait(_POLL_SECONDS):
            preview.refresh()
    server.shutdown()
