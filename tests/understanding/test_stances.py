import pytest


@pytest.mark.parametrize(
    ("text", "expected", "only"),
    [
        ("I can't change jobs but I could borrow less", {"job": "fixed", "amount": "free"}, False),
        ("I won't touch my savings or the duration", {"savings": "fixed", "duration": "fixed"}, False),
        ("my job and my savings are fixed", {"job": "fixed", "savings": "fixed"}, False),
        ("I can change the amount but not the duration", {"amount": "free", "duration": "fixed"}, False),
        ("I can change my job after all", {"job": "free"}, False),
        ("what can I do without changing the amount", {"amount": "fixed"}, False),
        ("I can't get a guarantor", {"other_debtors": "fixed"}, False),
        ("I can change anything except my job", {"job": "fixed"}, False),
        ("anything but my job", {"job": "fixed"}, False),
        ("not my job", {"job": "fixed"}, False),
        ("I have no control over my savings", {"savings": "fixed"}, False),
        ("I can only change the amount and the duration", {"amount": "free", "duration": "free"}, True),
        ("I can't change anything except the amount", {"amount": "free"}, True),
        ("I can't borrow less than 8000", {"amount": None}, False),
        ("how much can I borrow", {"amount": None}, False),
    ],
)
def test_each_feature_takes_the_stance_of_its_clause(readers, text, expected, only):
    reading = readers["german_credit"].clause(text)
    assert {mention.features[0]: mention.stance for mention in reading.mentions} == expected
    assert (reading.only, reading.stance) == (only, None)


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("I can't change that", "fixed"),
        ("that's not an option", "fixed"),
        ("forget those limits", "free"),
        ("actually I can do that", "free"),
        ("what could I change", None),
    ],
)
def test_a_message_with_no_feature_has_a_stance_of_its_own(readers, text, stance):
    assert readers["german_credit"].clause(text).stance == stance
