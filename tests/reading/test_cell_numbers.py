"""Numbers in cells: each proper spelling has its value, and nothing else has one."""

from decimal import Decimal

import pyarrow as pa
import pytest
from babel.numbers import format_currency, format_decimal
from helpers import FAULTS, TRUTH, cells, chosen, offered, write
from hypothesis import given
from hypothesis import strategies as st

from generator.errors import Ambiguous
from generator.reading.numbers import read_numbers, try_numbers
from generator.reading.typed import from_columns


def column(*values):
    return from_columns({"amount": list(values)}, "log").column("amount")


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "0,7": 0.7,
        "0,125": 0.125,
        ",5": 0.5,
        "０．７": 0.7,
        "70%": 70,
        "70,5 %": 70.5,
        "$1,200.50": 1200.5,
        "1 200,50 €": 1200.5,
        "1\u202f200.50": 1200.5,
        "1.234.567": 1234567,
        "12,34,567.5": 1234567.5,
        "CHF 1'200.50": 1200.5,
        "R$ 1.200,50": 1200.5,
        "PLN 12": 12,
        "12USD": 12,
        "kr.50": 50,
        "100,-": 100,
        "(5)": -5,
        "$(5.50)": -5.5,
        "5-": -5,
        "−1,5": -1.5,
        "-$3": -3,
        "1,5E-3": 0.0015,
        "'0.7": 0.7,
    }.items(),
)
def test_a_spelling_has_its_value(text, value):
    assert read_numbers(column(text, "n/a"), None).values[0] == value


@pytest.mark.parametrize(
    "text",
    ["10 20", "1,23,4", "1.2.3", "12,34.5", "1 200,300.5", "PRO1", "STD1", "TOP10", "ABC 1", "$5%", "(5", "5 kg"],
)
def test_anything_else_is_unreadable(text):
    assert try_numbers(column(text, "1"), None).unreadable.tolist() == [True, False]


@given(
    # Babel 2.19 writes a billion in Swiss German as 1000000'000, which is no proper number.
    st.lists(st.decimals(1 - 10**9, 10**9 - 1, places=2), min_size=1, max_size=20),
    st.sampled_from(["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "pt_BR", "ru_RU", "sv_SE", "nl_NL"]),
)
def test_what_babel_writes_is_read_back(amounts, locale):
    for texts in (
        [format_currency(amount, "EUR", locale=locale) for amount in amounts],
        [format_decimal(amount, "#,##0.00", locale=locale) for amount in amounts],
    ):
        assert read_numbers(column(*texts), None).values.tolist() == list(map(float, amounts))


def test_the_column_settles_a_doubtful_mark():
    assert read_numbers(column("1,250", "3.5"), None).values.tolist() == [1250, 3.5]
    assert read_numbers(column("1,250", "3,5"), None).values.tolist() == [1.25, 3.5]
    assert read_numbers(column("1.250", ""), None).values[0] == 1.25
    assert read_numbers(column("1.000", "3"), None, whole=True).values.tolist() == [1000, 3]
    assert read_numbers(column("1.000", "3.000"), None, whole=True).values.tolist() == [1, 3]
    with pytest.raises(Ambiguous):
        read_numbers(column("1.250", "3"), None, ";")


def test_each_decimal_mark_is_offered(cli):
    write("log.csv", 'actual,predicted,fee\n1,0,"1,250"\n0,0,3\n')
    commands = offered(cli("report", "log.csv", "--miss", "fee", "--json"))
    assert [command[command.index("--decimal") + 1] for command in commands] == [".", ","]
    assert [cli(*command).code for command in commands] == [0, 0]


@pytest.mark.parametrize(
    ("file", "cause"), [("two_currencies.csv", "mixes the currencies"), ("not_a_number.csv", '"10 20" is not')]
)
def test_amounts_that_cannot_be_summed_are_refused(cli, file, cause):
    ran = cli("report", FAULTS / file, "--miss", "amount")
    assert ran.code == 2
    assert cause in ran.err


def test_one_currency_may_be_spelled_in_several_ways():
    assert read_numbers(column("$5", "USD 6", "US$7", "8"), None).values.tolist() == [5, 6, 7, 8]


def test_a_databases_decimals(cli):
    assert cells(chosen(cli("report", FAULTS / "decimal.parquet", "--threshold", 0.5, "--json").json)) == TRUTH
    stored = pa.array(map(Decimal, ["0", "100", "0.70"]), pa.decimal128(38, 18))
    decimals = from_columns({"a": stored}, "log").column("a")
    assert decimals.texts == ["0", "100", "0.7"]
    assert read_numbers(decimals, None).values.tolist() == [0, 100, 0.7]
