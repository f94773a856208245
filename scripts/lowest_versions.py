"""Prints pip constraints that hold each library at the lowest version that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).resolve().parent.parent / "pyproject.toml").read_text())["project"]
for requirement in project["dependencies"]:
    print(*re.match(r"([\w-]+)>=([\w.]+)", requirement).groups(), sep="==")
