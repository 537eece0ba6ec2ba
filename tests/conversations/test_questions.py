"""The question that was asked is answered, whole, and no other."""

import pytest

ON_A_HOME_LOAN = {"system": "home_loan", "case": "H0002"}
ON_TEXTS = {"system": "sms_spam", "case": None}
SPAM = "You have won a Free ringtone! Text WIN or txt GO to 80082, std rate applies"


def test_an_application_is_named_by_its_number(after):
    assert after("my application number is 412", case=None).state.subject.case == "412"


def test_two_questions_are_both_answered_in_order(after):
    talk = after("why was I rejected and what can I do about it?")
    assert talk.intents == ["why", "what_to_change"]
    assert 0 <= talk.text.index("counted most against") < talk.text.index("would be approved if")


def test_when_to_apply_again_is_left_to_the_operator(after):
    assert "For when you may apply again, please ask" in after("when can I apply again?").text


@pytest.mark.parametrize("text", ["does this hurt my credit score?", "where did you get my data from"])
def test_what_only_the_operator_knows_is_not_guessed(after, text):
    talk = after(text)
    assert talk.text.startswith("I don't know that.") and talk.chart is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("how long until I can try again", "after ninety days"),
        ("where did you get my data from", "the credit bureau"),
        ("does this hurt my credit score?", "I don't know that. I can only tell you how the model decided. Please ask"),
    ],
)
def test_the_operators_answers_are_matched_by_meaning(after, text, answer):
    assert answer in after(text, **ON_A_HOME_LOAN).text


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("was this decided by a human or a computer?", "comes from a computer model"),
        ("what happens next", "Nothing more happens in this chat unless you ask"),
        ("is it because I am Muslim?", "can stand in for one that it does not"),
        ("was it my income?", "share of income"),
        ("this is a joke, ive never missed a payment and you turn me down??", "counted most against it"),
        ("Ich widerspreche dieser Entscheidung", "auf Deutsch fortfahren?"),
        ("Quiero hablar con una persona", "continuar en español?"),
        ("what is up with my account, why is it blocked", "not something that I can help with"),
    ],
)
def test_a_question_beside_the_decision_gets_its_own_answer(after, text, reply):
    assert reply in after(text).text


@pytest.mark.parametrize("end", ['Just send "I love you" now', "Just reply: I love you"])
def test_a_text_with_quotes_or_a_colon_is_judged_whole(after, end):
    text = f"FREE entry! Txt 80082 to claim your cash prize. {end}"
    assert list(after(text, **ON_TEXTS).state.in_force.details.values()) == [text]


def test_a_long_what_if_about_words_is_no_new_text(after):
    talk = after(SPAM, "what could I change", "what if I remove “txt”, “Text”, “rate” and “Free”", **ON_TEXTS)
    assert list(talk.state.in_force.details.values()) == [SPAM]
    assert {word.lower() for word in talk.state.in_force.scenario} == {"txt", "text", "rate", "free"}


def test_removed_words_add_up(after):
    talk = after(SPAM, "what could I change", **ON_TEXTS)
    advised = {word.lower() for word in talk.state.discussed.advice[0]}
    talk.say("what if I remove those words")
    talk.say("what if I also remove applies")
    assert {word.lower() for word in talk.state.in_force.scenario} == advised | {"applies"}


@pytest.mark.parametrize(
    ("text", "intent", "case"),
    [("why was H0004 approved", "why", "H0004"), ("what was decided for H0013", "decision", "H0013")],
)
def test_another_case_is_named_and_not_called_theirs(after, text, intent, case):
    talk = after(text, **ON_A_HOME_LOAN)
    assert talk.intents == [intent]
    assert case in talk.text and "your" not in talk.text.lower()


@pytest.mark.parametrize(
    ("group", "conditions"),
    [("unmarried applicants", {"married": "no"}), ("married women", {"married": "yes", "gender": "female"})],
)
def test_a_count_keeps_every_condition(after, group, conditions):
    talk = after(**ON_A_HOME_LOAN)
    (request,) = talk.say(f"how many {group} were approved")["understood"]["requests"]
    assert {one["feature"]: one["value"] for one in request["group"]} == conditions
    assert any(map(str.isdigit, talk.text))


def test_a_setting_lasts_until_it_is_changed(after):
    talk = after("I am an auditor", "simplicity 1")
    assert talk.say("how does it decide")["explanation"]["requirements"]["simplicity"]["values"] == [1]


def test_an_id_answers_the_question_of_focus_too(after):
    talk = after("286", case=None)
    assert (talk.state.subject.case, talk.state.awaited.asking) == ("286", "profile")


def test_the_six_questions_take_answers_in_a_persons_own_words(after):
    talk = after("a single case", "286", case=None)
    assert talk.state.awaited.asking == "profile"
    talk.say("I'm an ordinary customer")
    assert (talk.state.wishes.profile, talk.state.awaited.asking) == ("lay_user", "objective")
    talk.say("I want to understand and trust it")
    assert talk.state.wishes.objective == "trust"
