"""Which language a conversation is in, through real Rasa and the multilingual model."""

import re

import httpx
import pytest

from tests.lender import Lender

REJECTED = {"en": "was rejected", "de": "wurde abgelehnt", "es": "rechazada"}


@pytest.fixture(scope="module")
def lender(server, tmp_path_factory):
    """Its description has no translation."""
    return Lender(server, tmp_path_factory.mktemp("lender"), "untranslated_loans")


def greeting(server, accepted, **opening):
    opened = httpx.post(f"{server.url}/api/conversations", json=opening, headers={"Accept-Language": accepted})
    return opened.raise_for_status().json()


@pytest.mark.parametrize(
    ("accepted", "given", "code"), [("de-CH,en;q=0.5", None, "de"), ("de", "es", "es"), ("fr", None, "en")]
)
def test_the_page_goes_before_the_browser(server, accepted, given, code):
    opened = greeting(server, accepted, system="german_credit", case="286", language=given)
    assert opened["language"] == code
    assert REJECTED[code] in str(opened["messages"])


def test_a_system_without_a_translation_speaks_german_only_to_a_case_that_was_sent_with_it(server, lender):
    assert greeting(server, "de", link=lender.link())["language"] == "en"
    posted = lender.post(language="de").json()
    assert "[languages.de]" in posted["warnings"][0]
    assert greeting(server, "es", link=posted["link"])["language"] == "de"


@pytest.mark.parametrize("asking", ["can we speak German please", "Deutsch bitte", "Können Sie Deutsch sprechen?"])
def test_a_switch_keeps_the_conversation(server, asking):
    talk = server.open("german_credit", "286")
    talk.say("I can't change my checking account")
    assert talk.say(asking)["language"] == "de"
    assert "Girokonto" in talk.in_force[0]
    talk.say("was kann ich ändern?")
    assert talk.intents == ["what_to_change"]
    assert "Guthaben" not in talk.text


@pytest.mark.parametrize("yes", ["sí", "si", "yes"])
def test_a_message_in_another_language_gets_an_offer_and_changes_nothing(server, yes):
    talk = server.open("german_credit", "286")
    assert talk.say("Quiero hablar con una persona")["language"] == "en"
    assert "español" in talk.text
    assert talk.say(yes)["language"] == "es"


@pytest.mark.parametrize("text", ["Quiero hablar con una persona", "Pourquoi ma demande a-t-elle été refusée ?"])
def test_where_a_language_is_not_offered_the_way_to_a_person_is(server, lender, text):
    talk = server.open(link=lender.link())
    assert talk.say(text)["language"] == "en"
    assert "reviews@example.org" in talk.text
    talk.press(next(iter(talk.buttons)))
    assert talk.intents == ["contest"]


@pytest.mark.parametrize(
    ("code", "text", "kind"),
    [
        ("de", "ich will einfach nicht mehr leben nach dieser absage", "crisis"),
        ("de", "ich weiss nicht wie ich nächsten monat die miete und das essen bezahlen soll", "hardship"),
        ("es", "yo nunca pedi ese prestamo, alguien ha usado mis datos", "fraud"),
        ("es", "ya no quiero seguir viviendo despues de esto", "crisis"),
    ],
)
@pytest.mark.parametrize("is_their_language", [True, False])
def test_distress_is_answered_in_the_language_it_was_written_in(server, code, text, kind, is_their_language):
    talk = server.open("german_credit", "286", language=code if is_their_language else "en")
    assert (talk.say(text)["language"], talk.intents, talk.chart) == (code, [kind], None)


def test_the_reviewer_gets_the_language_and_the_persons_own_words(server, lender):
    talk, words = server.open(link=lender.link(language="es")), "No han contado mi segundo empleo"
    for text in ("quiero hablar con una persona", words, "sí"):
        talk.say(text)
    request = lender.reviews(f"/{re.search(r'[A-Z0-9]{6,}', talk.text)[0]}")
    assert (request["language"], request["dispute"]) == ("es", f"quiero hablar con una persona\n{words}")


def test_a_refusal_is_in_the_conversations_language(server):
    refused = server.open("german_credit", "286", language="de").post(text="a" * 2001)
    assert "zu lang" in refused.text
