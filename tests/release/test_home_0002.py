"""People and operators go on with what they began on the release of schema 0002."""

import json

import pytest

from tests.channels.stand_in import Person
from tests.release.home import REFUSED, lost
from tests.release.replies import WAYS, advised, explained, request_for, ways


@pytest.fixture
def home(homes):
    return homes["0002"]


def test_limits_still_hold_and_are_lifted_one_by_one(home):
    talk = home.resume("limits")
    assert advised(talk.say("what could I change")) == ways("income")
    assert advised(talk.say("I can change my savings")) == ways("income", "savings")
    # The debt may still go down to 500, which is not enough by itself.
    talk.say("I can't change my savings")
    both = advised(talk.say("my income can't go above 3200"))
    assert both.keys() == {"income", "debt"} and both["debt"] >= 500 and both["income"] <= 3200


@pytest.mark.parametrize(
    ("conversation", "label", "left"),
    [
        ("advice", "I can't change my income", ways("debt", "savings")),
        ("which_limit", "Debt", ways("income", "savings")),
        ("blocked", "I can change my debt", ways("debt")),
        ("blocked_too", "Forget my limits", WAYS),
        ("context_only", "Only my savings", ways("savings")),
    ],
)
def test_an_old_button_sets_or_lifts_its_limit(home, conversation, label, left):
    talk = home.resume(conversation)
    assert advised(talk.press_old(label)) == left
    assert advised(talk.say("what could I change")) == left


def test_the_next_what_if_builds_on_the_one_under_way(home):
    talk = home.resume("what_if")
    talk.say("and if my age were 45")
    assert explained(talk.say("why?")) == (REFUSED | {"income": 3000, "debt": 400, "age": 45}, "approved")


def test_the_old_buttons_of_a_what_if_explain_it_and_try_its_last_change_alone(home):
    talk = home.resume("what_if_buttons")
    assert explained(talk.press_old("Why would that be?")) == (REFUSED | {"income": 3000, "debt": 400}, "approved")
    talk.press_old("Try this change alone")
    assert explained(talk.say("why?")) == (REFUSED | {"debt": 400}, "rejected")


def test_an_old_choice_between_features_keeps_the_value_that_was_typed(home):
    talk = home.resume("ambiguous")
    talk.press_old("Debt")
    assert explained(talk.say("why?")) == (REFUSED | {"debt": 1200}, "rejected")


@pytest.mark.parametrize(
    ("conversation", "label", "feature"),
    [("which_feature", "Savings", "Savings"), ("defined", "Did my income matter?", "Income")],
)
def test_an_old_button_asks_about_its_feature_after_another_question(home, conversation, label, feature):
    talk = home.resume(conversation)
    talk.say("why was I rejected")
    talk.press_old(label)
    assert [curve["label"] for curve in talk.chart["curves"]] == [feature]


def test_a_correction_holds_until_the_old_button_goes_back_to_the_record(home):
    talk = home.resume("corrected")
    assert explained(talk.say("why")) == (REFUSED | {"income": 3900}, "approved")
    talk.press_old("Back to the record")
    assert explained(talk.say("why")) == (REFUSED, "rejected")


def test_yes_accepts_what_was_proposed(home):
    talk = home.resume("proposal")
    assert "What was decided?" in talk.old_buttons
    talk.say("yes")
    assert "rejected" in talk.text


@pytest.mark.parametrize("answer", ["typed", "pressed"])
def test_the_context_form_answers_the_question_that_waited(home, answer):
    talk = home.resume(f"context_waiting_{answer}")
    talk.say("1") if answer == "typed" else talk.press_old("Use application 1")
    assert "3,900" in talk.text
    assert explained(talk.say("why?")) == (REFUSED | {"income": 3900}, "approved")


def test_an_old_button_chooses_the_system(home):
    talk = home.resume("context_system")
    talk.press_old("Loans")
    assert explained(talk.say("why was application 1 rejected")) == (REFUSED, "rejected")


def test_an_old_button_chooses_the_model_in_general(home):
    talk = home.resume("context_focus")
    talk.press_old("The model in general")
    talk.press("Skip")
    assert talk.press("Skip")["explanation"]["context"]["focus"] == "global"


def test_old_buttons_give_the_profile_and_the_objective(home):
    talk = home.resume("context_objective")
    talk.press_old("Auditor")
    context = talk.press_old("Challenge a decision")["explanation"]["context"]
    assert (context["profile"], context["objective"], context["point"]) == ("auditor", "challenge", REFUSED)


@pytest.mark.parametrize("answer", ["typed", "pressed"])
def test_the_details_form_keeps_its_answers_and_takes_the_rest(home, answer):
    talk = home.resume(f"details_{answer}")
    talk.say("some") if answer == "typed" else talk.press_old("Some")
    talk.say("41")
    assert explained(talk.say("why")) == ({"income": 2000, "debt": 300, "savings": "some", "age": 41}, "approved")


def test_the_review_form_goes_on_from_the_dispute(home):
    talk = home.resume("dispute")
    talk.say("my debt is 100, not 800")
    assert talk.say("yes")["under_review"]
    request = request_for(home, "private", "dispute")
    assert (request["dispute"], request["corrections"]) == ("I want a person\nmy debt is 100, not 800", {"debt": 100})


def test_the_review_form_goes_on_from_the_confirmation(home):
    talk = home.resume("confirmation")
    assert talk.press_old("Yes, send it")["under_review"]
    request = request_for(home, "private", "confirmation")
    assert request["dispute"] == "I want a person\nmy income is 3900, not 2400"
    assert request["corrections"] == {"income": 3900}
    assert request["reference"] in talk.text


def test_a_decision_by_policy_is_not_put_down_to_the_model(home):
    talk = home.resume("policy")
    assert talk.say("why was I rejected")["explanation"] is None
    assert "Your address could not be confirmed" in talk.text


def test_a_case_link_still_reaches_no_other_case(home):
    talk = home.resume("notice")
    assert talk.say("why was application 2 rejected")["explanation"] is None
    own = talk.say("why was I rejected")["explanation"]
    assert own["features"][0] == "income" and "options" not in own


def test_an_expert_is_still_answered_as_one(home):
    talk = home.resume("expert")
    assert talk.say("why was it rejected")["explanation"]["context"]["profile"] == "technical_expert"


def test_an_old_button_keeps_a_word_of_a_text(home):
    talk = home.resume("text")
    assert talk.say("what could I change")["explanation"]["features"] == ["prize"]
    talk.press_old("I can't remove “prize”")
    kept = talk.say("what could I change")["explanation"]
    assert (kept["options"]["limits"]["prize"]["change"], kept["alternatives"]) == ("never", [])


def test_the_operators_wording_is_still_used(home):
    talk = home.resume("overview")
    talk.say("what's the weather like")
    assert "The lender's own words on Loans." in talk.text


def test_a_telegram_chat_goes_on_with_its_case_its_limit_and_its_buttons(home):
    person, chat = Person(home.telegram), home.shown["chat"]
    person.address = chat["address"]
    assert "3,700" in person.say("what could I change").text
    assert "150" in person.press("I can't change my income", among=chat["buttons"]).text
    # With the savings free, this would leave a way.
    assert "plenty" not in person.say("I can't change my debt").text
    assert "I can change my savings" in person.buttons
    assert home.telegram.broken_rules == []


def test_the_open_review_has_its_evidence_and_its_answer_reaches_the_person(home):
    then, talk = home.shown["review"], home.resume("under_review")
    path = f"/api/reviews/{then['reference']}"
    assert then["reference"] in [one["reference"] for one in json.loads(home.run("reviews", "--json"))]
    assert lost(then, home.request("GET", path).json()) == []
    assert talk.say("what was decided?")["under_review"]

    closed = home.request("POST", f"{path}/answer", {"answer": "We have corrected your income."}).json()
    assert closed["closed_at"] and closed["answered_by"] == "all"
    assert talk.history()[-1]["reviewer"] and "We have corrected your income." in talk.history()[-1]["text"]
    assert not talk.say("what was decided?")["under_review"]


@pytest.mark.parametrize(
    ("key", "system", "status"), [("all", "private", 200), ("narrow", "loans", 200), ("narrow", "private", 401)]
)
def test_a_key_keeps_its_systems(home, key, system, status):
    assert home.request("POST", "/api/cases", {"system": system, "values": REFUSED}, key).status_code == status


@pytest.mark.parametrize("key", ["narrow", "revoked"])
def test_a_key_without_the_scope_or_a_revoked_one_is_refused(home, key):
    assert home.request("GET", "/api/reviews", key=key).status_code == 401
