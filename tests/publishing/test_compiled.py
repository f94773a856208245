"""What is compiled once for each user changes no page."""

import os
import subprocess
import sys
from pathlib import Path

from helpers import ROOT, invented_log, needs_posix, tree

REPORT = (
    "import sys; from generator.cli import main; "
    "assert main(['report', 'log.csv', '--out', 'log.html']) == 0; print('altair' in sys.modules)"
)


def report(cache):
    """Whether it loaded Altair, and the page."""
    settings = os.environ | {"XDG_CACHE_HOME": str(Path(cache).absolute()), "PYTHONPATH": str(ROOT)}
    ran = subprocess.run([sys.executable, "-c", REPORT], env=settings, capture_output=True, text=True, check=True)
    return ran.stdout.split()[-1] == "True", Path("log.html").read_bytes()


@needs_posix
def test_the_page_is_the_same_with_a_new_warm_damaged_or_unusable_folder(cli):
    invented_log().assign(region="secret place").to_csv("log.csv", index=False)
    loaded, page = report("cache")
    assert loaded
    assert report("cache") == (False, page)
    assert not any(b"secret" in data for data in tree("cache").values())
    for file in filter(Path.is_file, Path("cache").rglob("*")):
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert report("cache") == (True, page)
    assert report("log.csv") == (True, page)
