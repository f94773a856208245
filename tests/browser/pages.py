"""The invented pages that the browser tests visit, and ways to read them."""

import os

import numpy as np
import pandas as pd
import pytest
from helpers import invented_log, invented_panel, text_of

from generator import evaluate

SHIPPED = ["world", "inflation", "inflation-lesson", "parcels", "digits", "tumours", "churn"]
AWKWARD = ["log.html", "classes.html", "series.html"]
BESIDE = [*AWKWARD, "answers.html", "troubled.html", "world.html", "twenty.html", "wide.html"]


def needed(found, what):
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"{what} is not installed")
    return found


def figure(page, name):
    return text_of(page.locator(f'[data-figure="{name}"]').evaluate("figure => figure.outerHTML"))


def troubled_log():
    """Much stands out: the scores fail lately, one region makes the bill, and the probabilities are too bold."""
    log, random = invented_log(6000), np.random.default_rng(1)
    is_blind = (log.date > "2024-10") | (log.region == "north")
    chance = log.probability.where(~is_blind, random.permutation(log.probability))
    return log.assign(probability=(chance**2 / (chance**2 + (1 - chance) ** 2)).round(3))


def write_briefs(folder):
    log = invented_log(25)
    answers = pd.DataFrame({"date": log.date, "actual": log.actual, "predicted": log.probability > 0.4})
    evaluate(answers, miss=3, unit="hours").save(folder / "answers.html")
    evaluate(troubled_log(), miss=40, false_yes=15, unit="£", slices="region").save(folder / "troubled.html")
    models = {"model": {"type": "logistic"}}
    evaluate(invented_panel(0, 170, 30), kind="series", at_least=10, miss=5, models=models).save(folder / "world.html")
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.standard_normal((300, 30)), columns=[f"gauge {index:02}" for index in range(30)])
    evaluate(table.assign(actual=table.sum(axis=1) > 0), kind="table", models=models).save(folder / "wide.html")
    actual = random.integers(0, 20, 3000)
    said = np.where(random.random(3000) < 0.7, actual, random.integers(0, 20, 3000))
    names = np.array([f"kind{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"])
    evaluate(names[actual], names[said], kind="classes").save(folder / "twenty.html")
