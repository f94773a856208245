"""Further series as features."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import chosen, invented_panel, text_of, write

from generator import InputError, evaluate

PANEL = invented_panel(0, entities=10, periods=36).assign(code=lambda data: "L" + data.country.str[5:])
KEYS = {"kind": "series", "at_least": 9, "miss": 2, "models": {"m": {"type": "logistic"}}}
OPTIONS = ("--kind", "series", "--at-least", 9)


@pytest.fixture
def joined(tmp_path):
    """The main series, with the extra one as the models see it."""

    def run(extra, data=PANEL, **keys):
        file = write(tmp_path / "extra.csv", extra.to_csv(index=False))
        questions = evaluate(data, **KEYS, replay=0, extra={"x": {"file": file, **keys}}).study.dataset.questions
        return data.assign(x=questions.features(["x"])[:, 0])

    return run


def test_rows_meet_by_code_before_name_and_gaps_stay_gaps(joined):
    extra = PANEL.assign(value=np.arange(len(PANEL)) + 0.5).sample(frac=0.7, random_state=0).query("code != 'L3'")
    expected = PANEL.merge(extra, how="left", on=["code", "date"]).value_y
    swapped = extra.assign(country=extra.country.replace({"land 1": "land 2", "land 2": "land 1", "land 4": "Terre"}))
    np.testing.assert_array_equal(joined(swapped).x, expected)
    np.testing.assert_array_equal(
        joined(extra.drop(columns="code").assign(country=extra.country.str.upper())).x, expected
    )
    np.testing.assert_array_equal(joined(extra.drop(columns="country")).x, expected)


def test_an_apostrophe_may_be_curled_and_each_entity_may_have_a_column(joined):
    data = PANEL.drop(columns="code").replace({"land 0": "d'Ivoire"})
    curled = data.assign(country=data.country.where(data.date % 2 == 0, data.country.str.replace("'", "’")))
    found = joined(curled, data.assign(country=data.country.str.replace("'", "’")))
    np.testing.assert_allclose(found.x, data.value)
    wide = data.pivot(index="date", columns="country", values="value").reset_index()
    np.testing.assert_allclose(joined(wide, data, include=list(data.country.unique())).x, data.value)


def test_a_level_becomes_a_rate_and_one_series_serves_every_entity(joined):
    oil = pd.DataFrame({"year": range(1975, 2030), "price": 100 * 1.1 ** np.arange(55)})
    np.testing.assert_allclose(joined(oil, yearly_rate=True).x, 10)


def test_another_frequency_gives_only_what_was_over(joined):
    monthly = invented_panel(0, 2, 96, monthly=True)
    found = joined(pd.DataFrame({"year": range(1979, 1986), "value": range(1979, 1986)}), monthly)
    dates = pd.to_datetime(found.date)
    over = dates.dt.year - (dates.dt.month < 12)
    np.testing.assert_array_equal(found.x, over.where(over <= 1985))
    months = pd.period_range("1980-01", "2020-12", freq="M")
    found = joined(pd.DataFrame({"date": months.astype(str), "value": months.year * 100 + months.month}))
    np.testing.assert_array_equal(found.x, found.date * 100 + 12)


@pytest.mark.parametrize("cut", [{}, {"train_until": 1998, "validate_until": 2004}])
def test_each_saving_is_the_bill_without_it_less_the_bill_with_it(tmp_path, cut):
    noise = np.random.default_rng(0).normal(size=len(PANEL))
    tables = {"lead": PANEL.groupby("country").value.shift(-1) + noise / 2, "noise": noise[::-1]}
    extra = {
        name: {"file": write(tmp_path / f"{name}.csv", PANEL.assign(value=each).to_csv(index=False))}
        for name, each in tables.items()
    }
    report = evaluate(PANEL, **KEYS, **cut, extra=extra)
    saved = report.results["analyses"]["extras"]
    for name, other in (("lead", "noise"), ("noise", "lead")):
        without = evaluate(PANEL, **KEYS, **cut, extra={other: extra[other]}).results
        assert saved[name]["value"] == chosen(without)["cost"]["value"] - chosen(report.results)["cost"]["value"]
    assert saved["lead"]["value"] > chosen(report.results)["cost"]["value"]
    assert saved["noise"]["low"] < 0
    assert f"Having “lead” saves {saved['lead']['value']:.0f} " in text_of(report.html, "extras")


def test_what_is_wrong_with_an_extra_series_is_named(joined):
    with pytest.raises(InputError, match=r'extra\.x: .* shares no entity .* "far land 0"'):
        joined(PANEL.drop(columns="code").assign(country="far " + PANEL.country))
    with pytest.raises(InputError, match=r"no value for a period of the series\. It runs from 1880 to 1915"):
        joined(PANEL.assign(date=PANEL.date - 100))
    two = PANEL.rename(columns={"value": "a"}).assign(b=1.5)
    with pytest.raises(InputError) as error:
        joined(two)
    assert '  extra.x.value = "b" (--extra "x.value=b")' in error.value.lines()
    assert (joined(two, value="b").x == 1.5).all()
    with pytest.raises(InputError, match='unknown feature "y"'):
        evaluate(PANEL, **KEYS | {"models": {"m": {"type": "logistic", "features": ["y"]}}}, extra={"x": {"file": "x"}})


def test_the_options_of_report_and_add(cli):
    write("a.csv", PANEL.query("date < 1995").to_csv(index=False))
    write("b.csv", invented_panel(1).assign(value=lambda data: data.value + 50).to_csv(index=False))
    options = (*OPTIONS, "--focus", "l4", "--extra", "b=b.csv", "--extra", "b.yearly_rate=true")
    assert list(cli("report", "a.csv", *options, "--json").json["analyses"]["extras"]) == ["b"]
    assert "land 4" in cli("report", "a.csv", *options).out
    assert cli("add", "a.csv", *options, "--config", write("mine/digest.toml", "")).code == 0
    table = tomllib.loads(Path("mine/digest.toml").read_text())["datasets"]["a"]
    assert (table["extra"], table["focus"]) == ({"b": {"file": "../b.csv", "yearly_rate": True}}, ["l4"])
    assert "Did you mean" in cli("report", "a.csv", *OPTIONS, "--focus", "lnd 4").err
    assert "as in --extra money=money.csv" in cli("report", "a.csv", *OPTIONS, "--extra", "b.csv").err


def test_a_second_indicator_is_refused(cli, capsys):
    with pytest.raises(SystemExit):
        cli("report", "a.csv", *OPTIONS, "--indicator", "A", "--indicator", "B")
    assert '"A" and "B". Keep one. To learn from the other too, add --extra' in capsys.readouterr().err
