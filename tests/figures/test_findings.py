"""What the figures call out, and when they keep quiet."""

import numpy as np
from helpers import invented_log, text_of, write
from seen import draw, tables

from generator import evaluate
from generator.figures.common.over_time import cost_over_time
from generator.figures.common.slices import slices


def test_a_slice_is_called_out_only_when_it_stands_out():
    random = np.random.default_rng(0)
    actual, shop = random.random(40_000) < 0.4, random.integers(0, 400, 40_000)

    def finding(error_rate):
        log = {"actual": actual, "predicted": actual ^ (random.random(40_000) < error_rate), "shop": shop}
        return draw(slices, evaluate(log, slices="shop"))[0]

    assert "no part stands out" in finding(0.2).title
    planted = finding(np.where(shop == 77, 0.6, 0.2))
    assert "“77” costs clearly more" in planted.title
    assert [table.rows[-1][0].note for table in tables(planted)] == ["stands out", "389 values"]


def test_a_drifting_cost_is_noticed():
    log = invented_log(3000)
    assert "no clear drift" in draw(cost_over_time, evaluate(log, threshold=0.5)).title
    decayed = log.assign(probability=log.probability.where(log.date < "2024-08", 1 - log.probability))
    assert "rising" in draw(cost_over_time, evaluate(decayed, threshold=0.5)).title


def test_each_mistake_has_its_row_and_a_hint_from_evidence(tmp_path):
    rows = [
        "yes,0.49,0.1,a,x",
        "yes,0.05,0.9,b,x",
        "yes,0.06,0.1,c,x",
        "no,0.9,0.9,d,x",
        "yes,0.9,0.9,d,x",
        "no,0.95,0.1,e,",
    ]
    path = write(tmp_path / "log.csv", "\n".join(["actual,new,old,note,kind", *rows]))
    report = evaluate(path, predicted=["new", "old"], against="old", threshold=0.5, show="note", slices="kind")
    hints = {part.split()[0]: part for part in text_of(report.html, "mistakes").replace("? Row", "?").split("Row ")}
    assert "Threshold?" in hints["2"]
    assert "Model?" in hints["3"]
    assert "Feature?" in hints["4"]
    assert "Label? 6 looks the same" in hints["5"]
    assert "Data?" in hints["7"]
