"""Numbers, money and dates, written and read. The expected forms are CLDR's."""

from datetime import date

import pytest
from bot.understanding.glossed_reader import GlossedReader
from hypothesis import given, settings
from hypothesis import strategies as st

from actions.languages.folders import preferred
from actions.languages.language import language_of
from actions.systems.catalogue import Catalogue
from tests.running import with_demos


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """What a message on German credit says of each feature."""
    system = Catalogue(with_demos(tmp_path_factory.mktemp("home"))).get("german_credit")
    about = system.description
    readers = {
        code: GlossedReader(code, about, system.terms_and_rules, own, {}) for code, own in about.languages.items()
    }

    def mentions(code, text):
        return [(*one.features, one.relation, one.value) for one in readers[code].read(text).whole.mentions]

    return mentions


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
    ("code", "text", "said"),
    [
        ("de", "was wäre, wenn der Betrag 4.000 wäre", ("amount", "is", 4000)),
        ("de", "hätte ich mit 50 Jahren eine Chance gehabt", ("age", "is", 50)),
        ("de", "Kreditsumme viertausendfünfhundert", ("amount", "is", 4500)),
        ("de", "und mit einer Laufzeit von 1,5 Jahren?", ("duration", "is", 18)),
        ("de", "laufzeit hoechstens 24 monate", ("duration", "at_most", 24)),
        ("de", "der Betrag darf nicht unter 8.000 DM liegen", ("amount", "at_least", 8000)),
        ("de", "ein Betrag unter 5000 bringt mir nix", ("amount", "at_least", 5000)),
        ("es", "un importe de menos de 5000 no me sirve", ("amount", "at_least", 5000)),
        ("de", "den Betrag um 2000 senken", ("amount", "plus", -2000)),
        ("de", "mein Girokotno ist überzogen", ("checking_account", "is", "overdrawn")),
        ("es", "¿y si el importe fuera 4.000?", ("amount", "is", 4000)),
        ("es", "un importe de cuatro mil quinientos", ("amount", "is", 4500)),
        ("es", "con un plazo de 1,5 anos", ("duration", "is", 18)),
        ("es", "plazo de 24 meses como maximo", ("duration", "at_most", 24)),
        ("es", "el importe no puede ser menos de 8.000", ("amount", "at_least", 8000)),
        ("es", "bajar el importe en 2000", ("amount", "plus", -2000)),
    ],
)
def test_a_value_is_read_as_the_language_means_it(read, code, text, said):
    assert read(code, text) == [said]


@pytest.mark.parametrize(("code", "label"), [("de", "Kreditbetrag"), ("es", "importe")])
@settings(max_examples=40, derandomize=True, deadline=None)
@given(amount=st.integers(250, 18_000))
def test_what_a_reply_writes_is_read_back(read, code, label, amount):
    assert read(code, f"{label} {language_of(code).amount(amount, 'DM')}") == [("amount", "is", amount)]


@pytest.mark.parametrize(
    ("tags", "code"), [("de-AT,de;q=0.9,en;q=0.8", "de"), ("fr-FR, es-419;q=0.8", "es"), ("EN_gb", "en"), ("fr", None)]
)
def test_the_first_language_on_offer_is_taken(tags, code):
    assert preferred(tags) == code


@pytest.mark.parametrize(("code", "word", "slip"), [("es", "dudas", "deudsa"), ("de", "Miene", "Mieete")])
def test_a_slip_is_mended_and_a_real_word_is_not(read, code, word, slip):
    assert (read(code, word), len(read(code, slip))) == ([], 1)
