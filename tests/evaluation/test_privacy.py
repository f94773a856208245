"""No hidden amount follows from the numbers on a site."""

import html
import json
import re

import numpy as np
import pytest
from helpers import chosen, invented_log, tree, write

from generator.cases import Cases
from generator.evaluation.privacy import singles_out_a_row

CENTS = 100


def log_with(rows, seed):
    random = np.random.default_rng(seed)
    log = invented_log(rows, seed)
    other = (log.probability + random.normal(0, 0.05, rows)).clip(0, 1).round(3)
    # Seven digits each, so that no two published numbers differ by an amount by luck.
    amounts = (random.lognormal(10, 0.7, rows).round(1) + 0.03).round(2)
    return log.assign(amount=amounts, other=other, input=log.probability)


def site_for(cli, log, keys):
    log.to_csv("log.csv", index=False)
    cost = 'cost = { miss = "amount", false_yes = 20000 }'
    write("digest.toml", f'[datasets.log]\nfile = "log.csv"\nactual = "actual"\nslices = "region"\n{cost}\n{keys}')
    assert cli("build").code == 0
    return tree("site")


def recovered(site, log):
    """The amounts that equal a published number, or the difference of two, once whole false alarms are taken off."""
    text = html.unescape(" ".join(data.decode() for name, data in site.items() if not name.startswith("assets")))
    found = {float(number.replace(",", "")) for number in re.findall(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.?\d*", text)}
    numbers = np.array([0, *(number for number in found if number > 1000)])
    gaps = np.abs(numbers[:, None] - numbers).ravel() % 20_000
    cents = set(np.rint(gaps[np.abs(gaps * CENTS - np.rint(gaps * CENTS)) < 1e-4] * CENTS))
    return [amount for amount in log.amount[log.actual == "yes"] if round(amount % 20_000 * CENTS) in cents]


@pytest.mark.parametrize("rows", [8, 30, 200])
@pytest.mark.parametrize(
    "keys",
    [
        'predicted = "probability"',
        'predicted = "probability"\nthreshold = 0.5',
        'predicted = ["probability", "other"]\nthreshold = "tuned"',
    ],
)
def test_no_amount_can_be_subtracted_out(cli, rows, keys):
    log = log_with(rows, seed=rows)
    assert recovered(site_for(cli, log, keys + '\nscores_mean = "event"'), log) == []


def test_nor_from_a_table(cli):
    log = log_with(200, 1)
    assert recovered(site_for(cli, log, 'kind = "table"\nfeatures = ["input", "other"]'), log) == []


def test_the_subtraction_works_where_the_amounts_are_shown(cli):
    log = log_with(200, 200)
    assert len(recovered(site_for(cli, log, 'predicted = "probability"\nshow = "amount"'), log)) > 20


def test_the_bill_stays_exact_and_the_rest_within_half_a_step(cli):
    log = log_with(200, 0)
    site = site_for(cli, log, 'predicted = "probability"\nthreshold = 0.5')
    score, is_yes = chosen(json.loads(site["log/results.json"])), log.actual == "yes"

    def bill(threshold):
        said = log.probability >= threshold
        return log.amount[is_yes & ~said].sum() + 20_000 * (said & ~is_yes).sum()

    assert score["cost"]["value"] == pytest.approx(bill(0.5))
    assert b"is rounded to 50,000" in site["log/index.html"]
    assert all(abs(row["cost"] - bill(row["threshold"])) <= 25_000 for row in score["thresholds"][30:])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [(5, 5, False), (5, 8, False), (5, 6, True), (5, 7, True), (1, 8, True), (5, 11, True), (0, 12, False)],
)
def test_a_row_is_singled_out_when_few_lie_between_two_bills(first, second, expected):
    cases = Cases(np.ones(12, bool), {}, np.arange(12), miss_amount=np.arange(12) + 1.0)
    assert singles_out_a_row(cases, [np.arange(12) < first, np.arange(12) < second], (0, 10)) is expected
