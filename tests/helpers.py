import html
import json
import os
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parent.parent
REAL = ROOT.parent / "shared" / "real"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, terminals, modes or links")
needs_real_files = pytest.mark.skipif(not REAL.is_dir(), reason="other people's files are not part of the project")


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def from_cells(tn, fp, fn, tp):
    return np.repeat([0, 0, 1, 1], [tn, fp, fn, tp]), np.repeat([0, 1, 0, 1], [tn, fp, fn, tp])


def cells(score):
    return tuple(score["matrix"][key] for key in ("tn", "fp", "fn", "tp"))


def chosen(results):
    return results["predictors"][results["verdict"]["predictor"]]


def results_of(site, name):
    return json.loads((Path(site) / name / "results.json").read_text())


def invented_log(rows=400, seed=0):
    """Calibrated probabilities with a date, a slice and an amount."""
    random = np.random.default_rng(seed)
    probability = random.beta(1, 2, rows).round(3)
    return pd.DataFrame(
        {
            "date": (np.datetime64("2024-01-01") + random.integers(0, 360, rows)).astype(str),
            "actual": np.where(random.random(rows) < probability, "yes", "no"),
            "probability": probability,
            "region": random.choice(["north", "south", "NA"], rows),
            "amount": random.lognormal(3, 0.7, rows).round(2),
        }
    )


def invented_panel(seed, entities=8, periods=40, persistence=0.7, monthly=False, common=1.0):
    """Values that wander around 8, with shocks that hit every entity and fade slowly."""
    random = np.random.default_rng(seed)
    shocks = common * random.standard_normal((periods, 1)) + random.standard_normal((periods, entities))
    values = np.zeros_like(shocks)
    for period in range(periods):
        values[period] = persistence * values[period - 1] + shocks[period]
    times = (np.datetime64("1980-01") + np.arange(periods)).astype(str) if monthly else np.arange(periods) + 1980
    names = [f"land {index}" for index in range(entities)]
    return pd.DataFrame(
        {"country": names * periods, "date": np.repeat(times, entities), "value": (8 + 2 * values).ravel()}
    )


def text_of(page, figure=None):
    """What a reader sees of a page, or of one figure on it."""
    page = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", page)
    if figure:
        page = re.search(rf'(?s)<figure data-figure="{figure}">.*?</figure>', page)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def assert_same(found, expected):
    """Equal results, but for the last bits of a sum taken in another order."""
    if isinstance(expected, dict):
        assert found.keys() == expected.keys()
        for key in expected:
            assert_same(found[key], expected[key])
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_same(*pair)
    else:
        assert found == (pytest.approx(expected, rel=1e-6, abs=1e-9) if isinstance(expected, float) else expected)


FAULTS = ROOT / "tests" / "faults"
TRUTH = (17, 5, 3, 15)


def offered(ran):
    """The arguments of each command that a question offers."""
    assert ran.code == 2, ran.out
    return [shlex.split(line)[3:] for line in ran.err.splitlines() if line.startswith("  python -m generator ")]
