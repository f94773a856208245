"""kind = "classes", with many classes or absent ones."""

import numpy as np
import pytest
from helpers import chosen, text_of

from generator import InputError, evaluate


def test_a_hundred_classes_stay_readable():
    random = np.random.default_rng(0)
    actual = random.integers(0, 100, 20_000)
    said = np.where(random.random(20_000) < 0.8, actual, random.integers(0, 100, 20_000))
    report = evaluate(actual, np.where(actual == 42, 17, said), kind="classes")
    assert chosen(report.results)["matrix"]["labels"] == [str(code) for code in range(100)]
    assert "“42” taken for “17”" in text_of(report.html, "confusions")
    assert "Of 100 classes, 9 are shown" in text_of(report.html, "matrix")
    assert len(report.html.encode()) < 250_000


def test_a_class_that_never_occurs():
    keys = {"kind": "classes", "cost": {"pairs": [{"actual": "d", "said": "a", "price": 9}]}}
    with pytest.raises(InputError, match="labels"):
        evaluate(list("abc"), list("abb"), **keys)
    assert "Never occurred: “d”" in text_of(evaluate(list("abc"), list("abb"), labels="d", **keys).html, "per-class")
