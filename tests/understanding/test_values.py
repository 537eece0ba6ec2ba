import json

import pandas as pd
import pytest
from bot.understanding.reader import Reader

from actions.systems.description import Description
from actions.systems.terms import terms_of

GERMAN_CREDIT = {
    "does my age matter": [("age", None, None)],
    "why doesn't the telephone count": [("telephone", None, None)],
    "is the amount more important than my savings": [("amount", None, None), ("savings", None, None)],
    "tell me more about my savings": [("savings", None, None)],
    "does my job lower my chances": [("job", None, None)],
    "what if I borrowed 8,000": [("amount", "is", 8000)],
    "amount of twelve thousand five hundred": [("amount", "is", 12500)],
    "what if I paid it back in two years": [("duration", "is", 24)],
    "a year and a half": [("duration", "is", 18)],
    "borrow 2k less over 3 years": [("amount", "plus", -2000), ("duration", "is", 36)],
    "a loan of 5000 DM": [("amount", "is", 5000)],
    "reduce the amount by 1.5k": [("amount", "plus", -1500)],
    "reduce the amount to 1500": [("amount", "is", 1500)],
    "change the duration from 48 to 24": [("duration", "is", 24)],
    "duration 24 instead of 48": [("duration", "is", 24)],
    "an amount under 5000 gets me nowhere": [("amount", "at_least", 5000)],
    "an amount under 5000 is no problem": [("amount", "below", 5000)],
    "over 36 months no thanks": [("duration", "at_most", 36)],
    "halve the amount": [("amount", "times", 0.5)],
    "twice the duration": [("duration", "times", 2)],
    "cut the amount by 10%": [("amount", "times", 0.9)],
    "average amount of people older than 50": [("amount", None, None), ("age", "above", 50)],
    "a year longer": [("duration", "plus", 12)],
    "if I were ten years older": [("age", "plus", 10)],
    "if I were younger": [("age", "less", None)],
    "I'm 45 and I rent": [("age", "is", 45), ("housing", "is", "rented")],
    "a shorter loan": [("duration", "less", None)],
    "a smaller loan": [("amount", "less", None)],
    "what if I saved more": [("savings", "more", None)],
    "savings of 700": [("savings", "is", "500 to 999 DM")],
    "savings of at least 600": [("savings", "at_least", "500 to 999 DM")],
    "savings over 2000": [("savings", "is", "1000 DM or more")],
    "no savings": [("savings", "is", "none or unknown")],
    "employed for 5 years": [("employed_for", "is", "4 to 6 years")],
    "an instalment share of 22%": [("instalment_share", "is", "20% to 24%")],
    "amount under 200 DM": [("amount", "below", 200)],
    "the amount can't go below 8000": [("amount", "at_least", 8000)],
    "duration no more than 5 years": [("duration", "at_most", 60)],
    "duration between 2 and 3 years": [("duration", "at_least", 24), ("duration", "at_most", 36)],
    "if I had a phone and a guarantor": [("telephone", "is", "yes"), ("other_debtors", "is", "guarantor")],
    "if I weren't a foreign worker": [("foreign_worker", "is", "no")],
    "if it wasn't for a used car": [("purpose", "not", "used car")],
    "explain it properly, in simple terms, for the bank": [],
    "which one is it": [],
    "what if I earned more": [],
    "what if I took 5000 over 24 months": [("amount", "is", 5000), ("duration", "is", 24)],
    "if I had worked there for 8 years": [("employed_for", "is", "7 years or more")],
    "I could lower the duration but need at least 12": [("duration", "less", None), ("duration", "at_least", 12)],
    "was the loan too long": [("duration", None, None)],
    "it takes a long time": [],
    "has the model been checked": [],
    "why was my credit refused": [],
}
HOME_LOAN = {
    "wat if she wasnt maried": [("married", "is", "no")],
    "incme 4500": [("applicant_income", "is", 4500)],
    "what if he earned more": [("applicant_income", "more", None)],
    "what if her partner's income was $2,000 a month": [("coapplicant_income", "is", 2000)],
    "an income of 60k a year": [("applicant_income", "is", 5000)],
    "the co-applicant has an income of 3000": [("coapplicant_income", "is", 3000)],
    "if her credit history was good": [("credit_history", "is", "yes")],
    "what if he was employed": [],
    "3 kids": [("dependents", "is", "3+")],
    "five children": [("dependents", "is", "3+")],
    "one child": [("dependents", "is", "1")],
    "no dependants": [("dependents", "is", "0")],
    "loan amount 150": [("loan_amount", "is", 150)],
    "loan amount 150k": [("loan_amount", "is", 150)],
    "loan amount $150,000": [("loan_amount", "is", 150)],
    "a 30-year term": [("loan_term", "is", 360)],
    "she isn't a graduate": [("education", "is", "not graduate")],
    "he is self-employed and doesn't have a credit history": [
        ("self_employed", "is", "yes"),
        ("credit_history", "is", "no"),
    ],
    "is credit history important": [("credit_history", None, None)],
    "a house in a semi-urban area": [("property_area", "is", "semiurban")],
    "married is no": [("married", "is", "no")],
    "a woman rather than a man": [("gender", "is", "female")],
    "should this lady get the loan": [],
    "they only wanted 90k": [("loan_amount", "is", 90)],
    "what if he made 5000 a month": [("applicant_income", "is", 5000)],
    "what if he makes more money": [("applicant_income", "more", None)],
    "what if he earns more money": [("applicant_income", "more", None)],
    "what if the loan was over 10 years": [("loan_term", "is", 120)],
    "how many have a term over 10 years": [("loan_term", "above", 120)],
    "make it 5000": [("", "is", 5000)],
    "his wife's income": [("coapplicant_income", None, None)],
    "their combined income": [("applicant_income|coapplicant_income", None, None)],
    "he has bad credit": [("credit_history", "is", "no")],
    "is he a good credit risk": [],
    "the lack of a credit history": [("credit_history", "is", "no")],
    "Credit_History = 1": [("credit_history", "is", "yes")],
    "not self emplyed 1 dependent": [("self_employed", "is", "no"), ("dependents", "is", "1")],
    "he has a job": [("self_employed", None, None)],
    "is the loan too big": [("loan_amount", None, None)],
    "is the loan high risk": [],
}
ADULT = {
    "what if I worked 50 hours a week": [("hours_per_week", "is", 50)],
    "with a PhD": [("education", "is", "Doctorate")],
    "at least a bachelor's degree": [("education", "at_least", "Bachelors")],
    "women over 50": [("sex", "is", "Female"), ("age", "above", 50)],
    "is that too technical": [],
    "ten hours less a week": [("hours_per_week", "plus", -10)],
    "what is the policy": [],
}
CASES = [
    (system, text, expected)
    for system, cases in (("german_credit", GERMAN_CREDIT), ("home_loan", HOME_LOAN), ("adult", ADULT))
    for text, expected in cases.items()
]


def said(reading):
    return [
        ("|".join(mention.features), mention.relation, mention.value)
        for mention in reading.mentions
        if mention.role != "old"
    ]


@pytest.mark.parametrize(("system", "text", "expected"), CASES)
def test_what_is_said_of_each_feature(readers, system, text, expected):
    assert said(readers[system].clause(text)) == expected


def test_words_that_fit_two_features_name_both(readers):
    assert said(readers["adult"].clause("what about capital")) == [("capital_gain|capital_loss", None, None)]
    assert said(readers["german_credit"].clause("under 1 year")) == [
        ("employed_for|at_address_for", "is", "under 1 year")
    ]


def test_a_bare_number_is_offered_in_the_terms_of_each_feature(readers):
    (mention,) = readers["german_credit"].clause("and 700?").mentions
    assert (mention.features, mention.value) == ([], 700)
    assert (mention.by_feature["amount"], mention.by_feature["savings"]) == (700, "500 to 999 DM")
    assert readers["home_loan"].clause("and 150k?").mentions[0].by_feature["loan_amount"] == 150


def test_a_bare_bound_or_direction_names_no_feature(readers):
    assert said(readers["german_credit"].clause("not below 8000")) == [("", "at_least", 8000)]
    assert said(readers["german_credit"].clause("a bit more")) == [("", "more", None)]


PASTED = {
    "lines": lambda row: "\n".join(f"{name}: {value}" for name, value in row.items()),
    "pairs": lambda row: ", ".join(f"{name}={value}" for name, value in row.items()),
    "json": json.dumps,
    "cells": lambda row: pd.DataFrame([row]).to_csv(index=False, header=False),
    "table": lambda row: pd.DataFrame([row]).to_csv(index=False, sep="\t"),
}


@pytest.mark.parametrize("system", ["german_credit", "adult", "home_loan"])
@pytest.mark.parametrize("form", PASTED)
def test_a_pasted_row_is_read_back_exactly(readers, tables, terms, system, form):
    for row in tables[system].dropna().sample(60, random_state=0).to_dict("records"):
        mentions = said(readers[system].read(PASTED[form](row)).whole)
        found = {name: value for name, relation, value in mentions if relation == "is" and name}
        assert found == {name: row[name] for name in terms[system]}


@pytest.mark.parametrize("system", ["german_credit", "adult", "home_loan"])
def test_every_level_is_understood_as_the_replies_word_it(readers, terms, system):
    for term in terms[system].values():
        for level in term.levels:
            text = f"{term.label}: {term.show(level)}"
            assert said(readers[system].clause(text)) == [(term.name, "is", level)], text


def test_a_table_with_no_described_features_is_read_from_its_columns():
    table = pd.DataFrame(
        {
            "DriverAge": [19, 70],
            "annual_mileage": [2000, 40000],
            "smoker": [True, False],
            "vehicle_type": ["van", "sports car"],
        }
    )
    description = Description(name="motor", title="Motor", data="", model="")
    reading = Reader(description, terms_of(description, table), {}).clause(
        "what if I was 30, not a smoker, drove a van and my milage was 12k"
    )
    assert said(reading) == [
        ("DriverAge", "is", 30),
        ("smoker", "is", False),
        ("vehicle_type", "is", "van"),
        ("annual_mileage", "is", 12000),
    ]
