import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm an auditor", {"profile": "auditor"}),
        ("I am not an expert", {"profile": "lay_user"}),
        ("as a data scientist I want to improve it", {"profile": "technical_expert", "objective": "improve"}),
        ("switch to the census system", {"system": "adult"}),
        ("in general", {"focus": "global"}),
        ("just this case", {"focus": "local"}),
        ("as a flow chart", {"format": "tree"}),
        ("a chart of factors", {"format": "importance"}),
        ("not a tree, a rule", {"format": "rule"}),
        ("tree > rule", {"format": "tree", "preference": ["tree", "rule"]}),
        ("realism 1", {"realism": 1}),
        ("set simplicity to 7 and generality to two", {"simplicity": 7, "generality": 2}),
        ("high realism", {"realism": 3}),
        ("realism 3 > 2 > 1", {"realism": 3, "preference": [3, 2, 1]}),
        ("make realism hard", {"term": "realism", "hard": True}),
        ("use LIME with 2k samples", {"method": "lime", "samples": 2000}),
        ("no percentages", {"nature": False}),
        ("probabilities are fine", {"nature": True}),
        ("actionability off", {"actionability": False}),
        ("the top 3 reasons", {"count": 3}),
        ("how many were there", {"statistic": "count"}),
        ("what percentage got it", {"statistic": "rate"}),
        ("what does fidelity mean", {"term": "fidelity"}),
        ("what is a counterfactul", {"term": "counterfactual"}),
        ("hi, are you a human?", {"talk": "identity"}),
        ("thanks!", {"talk": "thanks"}),
    ],
)
@pytest.mark.parametrize("system", [None, "german_credit"])
def test_askwhys_own_words_make_choices_and_no_mentions(readers, system, text, expected):
    reading = readers[system].clause(text)
    assert expected.items() <= reading.choices.items()
    assert [one for one in reading.mentions if one.role != "setting" or one.features] == []


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("application 12", ["12"]),
        ("compare case #7 with application no. 9", ["7", "9"]),
        ("applications 12 and 13", ["12", "13"]),
        ("why was H0012 refused?", ["H0012"]),
        ("in that case 5000", []),
        ("give the applicant 2 years", []),
    ],
)
def test_cases_keep_their_spelling(readers, text, cases):
    assert readers["home_loan"].clause(text).cases == cases


@pytest.mark.parametrize(
    ("system", "text", "outcome"),
    [
        ("german_credit", "why was I turned down", "bad"),
        ("german_credit", "why wasn't I approved", "bad"),
        ("german_credit", "how do I get aproved", "good"),
        ("german_credit", "is that good", None),
        ("home_loan", "is he not creditworthy", "rejected"),
        ("adult", "who earns over 50k", ">50K"),
    ],
)
def test_the_outcome_is_the_descriptions_key(readers, system, text, outcome):
    assert readers[system].clause(text).outcome == outcome


def test_filters_are_joined_by_or_only_when_it_stands_between_them(readers):
    read = readers["german_credit"].clause
    assert read("how many are tenants or have a guarantor").joined_by == "or"
    assert read("how many have 3 or more kids and a guarantor").joined_by == "and"
