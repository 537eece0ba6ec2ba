import pytest
from actions.routing.follow_ups import in_context

from actions.dialogue.state import State
from actions.dialogue.turn import Turn

DETAILS = {"married": "yes", "property_area": "rural", "applicant_income": 3000}


@pytest.fixture
def heard(readers):
    def turn(text, intent, intent_ranking=(), **state):
        reading, state = readers["home_loan"].read(text), State(details=DETAILS, **state)
        return Turn("", "", text, intent, reading, state, services=None, intent_ranking=intent_ranking)

    return turn


@pytest.mark.parametrize(
    ("topic", "text", "expected"),
    [
        ("why", "and her income?", "feature_effect"),
        ("what_if", "and her income?", "what_if"),
        ("ask_data", "what about women?", "ask_data"),
        ("define", "and the term?", "define"),
        ("what_to_change", "what about the amount?", "what_to_change"),
        ("why", "and with 5000?", "what_if"),
        ("why", "what about urban?", "what_if"),
        ("why", "what about rural?", "feature_effect"),
        ("why", "urban", "feature_effect"),
        ("what_if", "urban", "what_if"),
    ],
)
def test_a_fragment_goes_on_with_the_question_before(heard, topic, text, expected):
    assert in_context(heard(text, "unclear", topic=topic)) == expected


@pytest.mark.parametrize(("showing", "expected"), [(False, "what_if"), (True, "more_detail")])
def test_a_bit_more_is_said_of_what_was_shown_last(heard, showing, expected):
    assert in_context(heard("a bit more", "more_detail", topic="what_if", showing=showing)) == expected


@pytest.mark.parametrize(("topic", "expected"), [("feature_effect", "feature_effect"), ("show_case", "why")])
def test_why_that_matters_stays_with_the_feature_just_explained(heard, topic, expected):
    assert in_context(heard("why does that matter?", "why", topic=topic, features=["married"])) == expected


def test_a_whole_question_ignores_the_one_before(heard):
    assert in_context(heard("does her income matter?", "feature_effect", topic="ask_data")) == "feature_effect"


@pytest.mark.parametrize(
    ("text", "before", "expected"),
    [
        ("why does that matter so much?", ["married"], ["married"]),
        ("why does that matter so much?", ["married", "gender"], []),
        ("is it because of my accent?", ["married"], []),
    ],
)
def test_a_pronoun_is_the_one_feature_under_discussion(heard, text, before, expected):
    turn = heard(text, "feature_effect", features=before)
    in_context(turn)
    assert turn.features == expected


@pytest.mark.parametrize(
    ("intent_ranking", "showing", "expected"),
    [
        ({"how_it_works": 0.45, "why": 0.4}, False, "why"),
        ({"how_it_works": 0.2, "why": 0.2}, False, "unclear"),
        ({"what_to_change": 0.45, "why": 0.4}, False, "unclear"),
        ({"simpler": 0.3, "help": 0.2}, False, "unclear"),
        ({"simpler": 0.3, "help": 0.2}, True, "simpler"),
        ({"simpler": 0.42, "more_detail": 0.38}, True, "unclear"),
        ({"simpler": 0.12, "out_of_scope": 0.1}, True, "unclear"),
    ],
)
def test_close_readings_stay_unclear_unless_the_conversation_decides(heard, intent_ranking, showing, expected):
    turn = heard("hmm", "unclear", [("nlu_fallback", 0.35), *intent_ranking.items()], showing=showing)
    assert in_context(turn) == expected
