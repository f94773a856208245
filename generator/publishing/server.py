"""`serve`: the site on loopback, from memory, rebuilt and reloaded when its sources change."""

import mimetypes
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from uuid import uuid4

from generator.config.digest_toml import read_digest_toml
from generator.errors import InputError
from generator.publishing.build import build, stamp
from generator.publishing.failures import describe_failure
from generator.publishing.look import theme_sources
from generator.publishing.theme import Theme

_VERSION_PATH = "__version"
_RELOAD = """<script>setInterval(() => fetch("/%s").then((reply) => reply.text())
.then((version) => version === "%s" || location.reload(), () => {}), 400)</script></body>"""
_POLL_SECONDS = 0.2


class Preview:
    def __init__(self, config: Path, say: Callable[[str], None]) -> None:
        self._config, self._say = config, say
        # A version, the site's files, and its errors. One tuple, so that a request never sees half of an update.
        self.state: tuple[str, dict[str, bytes], list[str]] = ("", {}, [])
        self._seen: object = None
        self._last_built: set[str] = set()

    def refresh(self) -> None:
        """Rebuilds if a source has changed since the last look."""
        if (sources := self._sources()) == self._seen:
            return
        self._seen = sources
        try:
            built = build(self._config, earlier=self._last_built)
        except Exception as error:
            shown = error if isinstance(error, InputError) else InputError(describe_failure(error))
            self.state, lines = (uuid4().hex, {}, shown.lines(label="")), shown.lines()
        else:
            self.state, lines = (uuid4().hex, built.files, []), list(built.summary())
            self._last_built = set(built.files)
        for line in lines:
            self._say(line)

    def _sources(self) -> list[tuple[Path, int, int]]:
        """Polling these few files also follows data that lies outside the folder, or is saved by replacing it."""
        folder = self._config.parent
        paths = [self._config]
        # Whatever is wrong with these files, it is for the build to report.
        with suppress(Exception):
            paths += [*(folder / "content").rglob("*"), *(folder / "templates").rglob("*")]
            toml = read_digest_toml(self._config)
            paths += [file for name in toml.tables["datasets"] for file in toml.data_files(name)]
        with suppress(Exception):
            paths += theme_sources(read_digest_toml(self._config))
        return [(path, *stamp(path)) for path in paths]


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, *arguments: Any) -> None:
        self._preview = preview
        super().__init__(*arguments)

    def do_GET(self) -> None:
        version, files, problems = self._preview.state
        path = unquote(urlsplit(self.path).path).lstrip("/")
        # A web page elsewhere could point its own name at this machine and read the preview.
        if self.headers.get("Host", "localhost").rsplit(":", 1)[0] not in ("localhost", "127.0.0.1"):
            return self._reply(403, "refused.txt", b"This preview answers only to localhost.")
        if path == _VERSION_PATH:
            return self._reply(200, "version.txt", version.encode())
        if f"{path}/index.html" in files:
            return self._reply(302, "moved.txt", b"", Location=f"/{urlsplit(self.path).path.lstrip('/')}/")
        if not path or path.endswith("/"):
            path += "index.html"
        if problems:
            status, path, body = 500, "error.html", Theme().render("error.html", site=None, problems=problems).encode()
        else:
            status, path = (200, path) if path in files else (404, "404.html")
            body = files[path]
        if path.endswith(".html"):
            body = body.replace(b"</body>", (_RELOAD % (_VERSION_PATH, version)).encode())
        return self._reply(status, path, body)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Quiet: the page asks for the version several times a second."""

    def _reply(self, status: int, name: str, body: bytes, **headers: str) -> None:
        kind = mimetypes.guess_type(name)[0] or "text/plain"
        if kind.startswith("text/"):
            kind += "; charset=utf-8"
        headers |= {"Content-Type": kind, "Content-Length": str(len(body)), "Cache-Control": "no-store"}
        with suppress(ConnectionError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)


def serve(config: Path, port: int, say: Callable[[str], None]) -> None:
    preview = Preview(config, say)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, preview))
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None
    preview.refresh()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    say(f"Serving at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)")
    with suppress(KeyboardInterrupt):
        while not threading.Event().wait(_POLL_SECONDS):
            preview.refresh()
    server.shutdown()
