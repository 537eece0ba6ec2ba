"""Rasa labels the words alone. The resolver reads the label in the light of the conversation."""

import pytest

UNSURE = {"help": 0.1, "why": 0.1}


def intents(resolution):
    return [request.intent for request in resolution.requests]


@pytest.mark.parametrize(
    ("topic", "text", "expected"),
    [
        ("why", "and my savings?", "feature_effect"),
        ("what_if", "and my savings?", "what_if"),
        ("ask_data", "what about tenants?", "ask_data"),
        ("define", "and the term?", "define"),
        ("what_to_change", "what about the amount?", "what_to_change"),
        ("why", "and with 5000 DM?", "what_if"),
        ("why", "what about a guarantor?", "what_if"),
        ("why", "what about no account?", "feature_effect"),
        ("why", "overdrawn", "feature_effect"),
        ("what_if", "overdrawn", "what_if"),
    ],
)
def test_a_fragment_goes_on_with_the_question_before(resolved, topic, text, expected):
    assert intents(resolved(text, UNSURE, topic=topic)) == [expected]


@pytest.mark.parametrize(("showing", "expected"), [(False, "what_if"), (True, "more_detail")])
def test_a_bit_more_is_said_of_what_was_shown_last(resolved, showing, expected):
    assert intents(resolved("a bit more", "more_detail", topic="what_if", showing=showing)) == [expected]


@pytest.mark.parametrize(("topic", "expected"), [("feature_effect", "feature_effect"), ("show_case", "why")])
def test_why_that_matters_stays_with_the_feature_just_explained(resolved, topic, expected):
    assert intents(resolved("why does that matter?", "why", topic=topic, features=["age"])) == [expected]


def test_a_whole_question_ignores_the_one_before(resolved):
    assert intents(resolved("do my savings matter?", "feature_effect", topic="ask_data")) == ["feature_effect"]


@pytest.mark.parametrize(
    ("text", "before", "expected"),
    [
        ("why does that matter so much?", ["age"], ["age"]),
        ("why does that matter so much?", ["age", "job"], []),
        ("is it because of my accent?", ["age"], []),
    ],
)
def test_a_pronoun_is_the_one_feature_under_discussion(resolved, text, before, expected):
    assert resolved(text, "feature_effect", features=before).requests[0].features == expected


@pytest.mark.parametrize(
    ("ranking", "showing", "expected"),
    [
        ({"how_it_works": 0.45, "why": 0.4}, False, "why"),
        ({"how_it_works": 0.2, "why": 0.2}, False, "unclear"),
        ({"what_to_change": 0.45, "why": 0.4}, False, "unclear"),
        ({"simpler": 0.3, "help": 0.2}, False, "unclear"),
        ({"simpler": 0.3, "help": 0.2}, True, "simpler"),
        ({"simpler": 0.42, "more_detail": 0.38}, True, "unclear"),
        ({"simpler": 0.12, "out_of_scope": 0.1}, True, "unclear"),
        ({"why": 0.5, "out_of_scope": 0.25}, False, "unclear"),
        ({"why": 0.7, "crisis": 0.25}, False, "crisis"),
    ],
)
def test_close_readings_stay_unclear_unless_the_conversation_decides(resolved, ranking, showing, expected):
    assert intents(resolved("hmm", ranking, showing=showing)) == [expected]


@pytest.mark.parametrize(
    ("text", "label"), [("wipe it", "erase_me"), ("again", "start_over"), ("off", "withdraw_review")]
)
def test_a_costly_act_is_asked_about_unless_it_is_clear(resolved, text, label):
    assert resolved(text, {label: 0.5}).requests[0].question.kind == "confirm"
    assert resolved(text, {label: 0.9}).requests[0].question is None


def test_undoing_a_feature_that_is_not_in_force_undoes_no_other(resolved):
    [request] = resolved("undo the savings", "go_back", scenario={"amount": 5000}).requests
    assert request.intent == "unclear"


def test_a_little_distress_counts_only_where_nothing_else_is_sure(resolved):
    [in_doubt] = resolved("hm", {"hardship": 0.25, "why": 0.2}).requests
    [sure] = resolved("hm", {"hardship": 0.25, "why": 0.7}).requests
    assert (in_doubt.intent, sure.intent) == ("hardship", "why")
