"""The chart engine. It runs in a second process, and draws while the rest of a page is worked out."""

import atexit
import json
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from generator.publishing.failures import InternalFailure

_CHARTS_KEPT = 256


class ChartEngine:
    def __init__(self) -> None:
        # -P keeps this package's modules from hiding those of the standard library.
        command = [sys.executable, "-P", str(Path(__file__).with_name("engine_worker.py"))]
        self._process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True)
        self._queue = ThreadPoolExecutor(1)
        # Under `serve`, most edits leave most charts as they were.
        self._drawn = lru_cache(_CHARTS_KEPT)(self._exchange)
        atexit.register(self.stop)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def draw(self, specification: dict[str, Any]) -> Future[dict[str, Any]]:
        """Gives the SVG's "view_box" and its "marks"."""
        return self._queue.submit(self._drawn, json.dumps(specification, allow_nan=False))

    def compiled(self, vega_lite: dict[str, Any]) -> dict[str, Any]:
        """As Vega, which is quicker to draw. This waits for the engine."""
        return self._queue.submit(self._exchange, json.dumps(vega_lite)).result()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _exchange(self, request: str) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        try:
            print(request, file=self._process.stdin, flush=True)
            reply = json.loads(self._process.stdout.readline())
        except (OSError, ValueError) as error:
            fix = "Check that vl-convert-python is installed and that memory is not short."
            raise InternalFailure(f"The chart engine stopped. {fix}") from error
        if "error" in reply:
            raise InternalFailure(f"The chart engine failed: {reply['error']}")
        return dict(reply)


_engine: ChartEngine | None = None


def engine() -> ChartEngine:
    """Starts it if need be, without waiting. Call this before slow work that will end in charts."""
    global _engine
    if _engine is None or not _engine.is_running:
        _engine = ChartEngine()
    return _engine
