"""Telegram and Slack speak the language that the platform gives for the person."""

import pytest

from tests.channels.stand_in import Person
from tests.languages.english import english_in


@pytest.mark.parametrize(
    ("locale", "only_text", "why", "amount"),
    [
        ("de-DE", "Ich kann nur Text lesen", "warum wurde ich denn abgelehnt?", "Kreditbetrag"),
        ("es-LA", "Solo puedo leer texto", "¿por qué me lo han denegado?", "Importe"),
    ],
)
def test_the_reasons_their_chart_and_the_buttons_are_in_it(platform, office, locale, only_text, why, amount):
    person = Person(platform, only_text)
    platform.locales[person.address] = locale
    person.say(platform.opening(office.link()))
    reasons = person.say(why)
    assert (amount in reasons.text, "10.722 DM" in reasons.text, len(reasons.images)) == (True, True, 1)
    assert english_in(" ".join(word for one in person.shown for word in (one.text, *one.buttons)), locale[:2]) == []
