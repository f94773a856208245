"""Playwright cannot drive a stock Firefox, so a page tries the brief in a frame and reports what it saw."""

import json
import queue
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from helpers import write
from pages import needed

PROBE = """<!doctype html><iframe src="repo/parcels/index.html?miss=4" width="390" height="800"></iframe><script>
onload = () => {
  const page = frames[0].document, matrix = () => page.querySelector("[data-figure=matrix] .cost").textContent;
  const seen = { linked: matrix(), overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth };
  const field = page.querySelector("#typed-miss");
  field.value = 7;
  field.dispatchEvent(new Event("input"));
  Object.assign(seen, { typed: matrix(), address: frames[0].location.search });
  fetch("seen", { method: "POST", body: JSON.stringify(seen) });
};
</script>"""


def test_the_brief_works_in_firefox(shipped, tmp_path):
    firefox = needed(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    write(shipped.parent / "probe.html", PROBE)
    # Firefox calls home when it starts. With no names to look up, it reaches only this test's server.
    write(tmp_path / "user.js", 'user_pref("network.dns.disabled", true);')
    reports = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(410)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=shipped.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/probe.html"
        with subprocess.Popen([firefox, "--headless", "--no-remote", "--profile", tmp_path, address]) as running:
            try:
                seen = reports.get(timeout=120)
            finally:
                running.terminate()
                server.shutdown()
    assert "22 hours in all" in seen["linked"]
    assert "37 hours in all" in seen["typed"]
    assert (seen["address"], seen["overflow"]) == ("?miss=7", 0)
