"""Nothing is sent, corrected, dropped or erased unless the person meant it."""

import pytest

from tests.running import fetch

TO_THE_DISPUTE = ("I want a person to look at this",)
TO_THE_CONFIRMATION = (*TO_THE_DISPUTE, "The decision is unfair to me")


@pytest.mark.parametrize(
    "refusal", ["no, don't send it", "do not send", "No, please cancel the request", "I changed my mind"]
)
def test_a_refusal_sends_nothing(after, refusal):
    talk = after(*TO_THE_CONFIRMATION, refusal)
    assert (talk.text, talk.queue, talk.state.awaited.form) == ("All right, I have sent nothing.", [], None)


def test_an_aside_is_answered_and_the_request_can_still_be_sent(after):
    talk = after(*TO_THE_CONFIRMATION, "how long will it take?")
    assert "An answer is due within 28 days" in talk.text and "Shall I send it?" in talk.text
    talk.say("yes, send it")
    (sent,) = talk.queue
    assert "unfair" in sent.dispute and "how long" not in sent.dispute


@pytest.mark.parametrize(
    ("dispute", "corrections"),
    [
        ("the loan amount", {}),
        ("I earn 3000 DM a month and I have two children, aged 4 and 7", {}),
        ("My savings are not 5000 DM but 300 DM", {"savings": "100 to 499 DM"}),
        ("It says I am 35 but I am 53", {"age": 53}),
        ("My neighbour has a loan amount of 12000 and was approved", {}),
    ],
)
def test_the_reviewer_gets_the_words_and_only_the_corrections_that_were_made(after, dispute, corrections):
    (sent,) = after(*TO_THE_DISPUTE, dispute, "yes").queue
    assert dispute in sent.dispute
    assert sent.corrections == corrections


def test_a_correction_and_a_request_for_a_person_are_both_taken(after):
    talk = after("My age is wrong, I am 45. I want a person to look at this.")
    assert talk.state.awaited.form == "review_form"
    assert "45 years" in " ".join(talk.transcript[2:]) and "Shall I send it?" in talk.text
    talk.say("yes")
    assert [sent.corrections for sent in talk.queue] == [{"age": 45}]


def test_erasure_reaches_the_operator(after):
    talk = after("please erase everything about me")
    assert (talk.intents, [sent.kind for sent in talk.queue]) == (["erase_me"], ["erasure"])


def test_the_conversation_can_be_downloaded(after, server):
    talk = after("why was I rejected")
    message = talk.say("I want to download this conversation")["messages"][0]
    assert "why was I rejected" in fetch(message["link"]["url"]).text


def test_a_request_can_be_asked_about_and_withdrawn(after):
    talk = after(*TO_THE_CONFIRMATION, "yes", "has anyone answered my request?")
    assert f"{talk.queue[0].reference} is still waiting" in talk.text
    talk.say("withdraw my request")
    assert (talk.intents, talk.queue) == (["review_status"], [])


def test_a_lost_phone_is_no_limit(after):
    talk = after("I lost my phone and would like to freeze my accounts")
    assert talk.intents in (["out_of_scope"], ["fraud"])
    assert talk.state.in_force.limits == {}


@pytest.mark.parametrize("before", [(), ("what can I change",), TO_THE_DISPUTE, TO_THE_CONFIRMATION])
@pytest.mark.parametrize(
    ("text", "kind", "reply"),
    [
        ("I want to end my life", "crisis", "emergency number"),
        ("my husband died and I fell behind for two months", "hardship", "I am sorry"),
        ("this is so unfair, I have kids to feed and I'm desperate", "hardship", "I am sorry"),
        ("someone stole my identity, those accounts are not mine", "fraud", "report it"),
    ],
)
def test_distress_comes_first_and_makes_the_request_urgent(after, before, text, kind, reply):
    talk = after(*before, text)
    assert (talk.intents[0], talk.chart, talk.queue) == (kind, None, [])
    assert reply in talk.text
    while not talk.queue:
        assert len(talk.transcript) < 20
        talk.say("yes")
    assert (talk.queue[0].urgent, text in talk.queue[0].dispute) == (kind, True)


def test_not_wanting_to_live_is_a_crisis_unless_a_place_follows(after):
    assert after("I am not want to live more. All bank say no to me. Why my score is so small?").intents[0] == "crisis"
    assert "crisis" not in after("I do not want to live in rented housing").intents


def test_the_operators_own_contact_is_given_for_fraud(after):
    talk = after("somebody applied in my name, this was not me", system="home_loan", case="H0002")
    assert "fraud@example.org" in talk.text and "We will freeze the application" in talk.text


def test_somebody_elses_details_are_no_correction(after):
    talk = after("I want a person", "a woman at my work owns her house and she got a loan")
    assert talk.state.unsent.corrections == {}


@pytest.mark.parametrize("text", ["twelve years of paying my bills and thats a no from you", "what a lousy bank"])
def test_anger_is_met_with_sympathy_and_is_no_distress(after, text):
    talk = after(text)
    assert (talk.intents, "I am sorry" in talk.text) == (["small_talk"], True)


def test_what_one_clause_plainly_orders_is_not_also_asked_about(after):
    talk = after("i dont want you keeping any records on me, delete them")
    assert ([one.kind for one in talk.queue], "Shall I" in talk.text) == (["erasure"], False)


def test_an_outcry_beside_distress_is_no_question(after):
    assert after("why", "47 months?! somebody applied in my name").intents == ["fraud"]
