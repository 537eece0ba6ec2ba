"""Numbers, money and dates, written and read. The expected forms are CLDR's."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actions.grounding.amounts import amounts_in
from actions.languages.folders import preferred
from actions.languages.language import language_of
from actions.languages.words import words_of


@pytest.mark.parametrize(
    ("value", "unit", "written"),
    [
        (10722, "DM", ["10,722 DM", "10.722 DM", "10.722 DM"]),
        (12345.5, "€", ["€12,345.50", "12.345,50 €", "12.345,50 €"]),
        (-0.25, "", ["-0.25", "-0,25", "-0,25"]),
        (1, "months", ["1 month", "1 Monat", "1 mes"]),
        (47, "months", ["47 months", "47 Monate", "47 meses"]),
        (3.5, "%", ["3.5%", "3,5 %", "3,5 %"]),
    ],
)
def test_an_amount_is_written_as_each_language_writes_it(value, unit, written):
    assert [language_of(code).amount(value, unit).replace("\xa0", " ") for code in ("en", "de", "es")] == written


def test_dates_and_lists():
    german, spanish, day = language_of("de"), language_of("es"), date(2026, 3, 1)
    assert (german.date(day), spanish.date(day)) == ("1. März 2026", "1 de marzo de 2026")
    assert (german.listed("abc"), spanish.listed("abc", "or")) == ("a, b und c", "a, b o c")
    assert (spanish.listed(["plazo", "importe"]), spanish.listed(["7", "8"], "or")) == ("plazo e importe", "7 u 8")


@pytest.mark.parametrize(
    ("code", "text", "value", "unit"),
    [
        ("en", "8,000", 8000, None),
        ("en", "1.5k", 1500, None),
        ("en", "twelve thousand five hundred", 12500, None),
        ("en", "a couple of hundred quid", 200, "money"),
        ("en", "half a million", 500_000, None),
        ("en", "4'000", 4000, None),
        ("en", "4 500", 4500, None),
        ("en", "$1,234.50", 1234.5, "money"),
        ("en", "a year and a half", 1.5, "year"),
        ("en", "two and a half years", 2.5, "year"),
        ("en", "2 years and 6 months", 2.5, "year"),
        ("en", "half a year", 0.5, "year"),
        ("en", "10%", 10, "percent"),
        ("en", "double", 2, "factor"),
        ("en", "three quarters", 0.75, "factor"),
        ("de", "4.000", 4000, None),
        ("de", "viertausendfünfhundert", 4500, None),
        ("de", "1,5 Jahren", 1.5, "year"),
        ("de", "einem halben Jahr", 0.5, "year"),
        ("de", "die Hälfte", 0.5, "factor"),
        ("es", "cuatro mil quinientos", 4500, None),
        ("es", "1,5 anos", 1.5, "year"),
        ("es", "año y medio", 1.5, "year"),
        ("es", "8 mil euros", 8000, "money"),
    ],
)
def test_an_amount_is_read_as_the_language_means_it(code, text, value, unit):
    amount = amounts_in(text, words_of(code))[0]
    assert (amount.value, amount.unit) == (value, unit)


@pytest.mark.parametrize(("code", "text"), [("en", "$150 a month"), ("de", "150 monatlich"), ("es", "150 al mes")])
def test_a_period_makes_a_rate_and_no_length_of_time(code, text):
    (amount,) = amounts_in(text, words_of(code))
    assert (amount.value, amount.per) == (150, "month")


def test_a_lone_mark_before_three_digits_is_read_both_ways_and_the_languages_first():
    readings = [[one.value for one in amounts_in("8.500", words_of(code))] for code in ("en", "de")]
    assert readings == [[8.5, 8500], [8500, 8.5]]


@pytest.mark.parametrize("code", ["en", "de", "es"])
@settings(max_examples=100, derandomize=True, deadline=None)
@given(cents=st.integers(1, 10**9))
def test_what_a_reply_writes_is_read_back(code, cents):
    written = language_of(code).amount(cents / 100, "€", exact=True)
    assert amounts_in(written, words_of(code))[0].value == cents / 100


@pytest.mark.parametrize(
    ("tags", "code"), [("de-AT,de;q=0.9,en;q=0.8", "de"), ("fr-FR, es-419;q=0.8", "es"), ("EN_gb", "en"), ("fr", None)]
)
def test_the_first_language_on_offer_is_taken(tags, code):
    assert preferred(tags) == code
