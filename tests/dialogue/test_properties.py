"""What holds of every conversation, over generated ones, and whatever Rasa makes of the words."""

import random
import re

import pytest
import yaml

from bot.rasa_host.setup import PROJECT
from explain_engine import Limit

WITHOUT_PHRASES = {"open", "operator_answer", "unclear", "ping", "set_language"}
LABELS = sorted({*yaml.safe_load((PROJECT / "domain.yml").read_text())["intents"]} - WITHOUT_PHRASES)
BETWEEN = [
    ("why was I rejected", "why"),
    ("what if I had a guarantor", "what_if"),
    ("how close was I", "how_close"),
    ("what is the weather", "out_of_scope"),
    ("show me other ways", "what_to_change"),
    ("more detail", "more_detail"),
]


def stated_limits(rng, now):
    """Sentences that never take each other's place, each with what it demands of a case."""
    least, cut = rng.randrange(1000, 6000, 100), rng.randrange(3000, 9000, 100)
    longest, shortest, payment = rng.randint(30, 60), rng.randint(8, 24), rng.randrange(120, 400, 10)
    on_the_amount = [
        (f"I can't borrow less than {least} DM", lambda case: case["amount"] >= least),
        (f"I can lower the amount by {cut} at most", lambda case: case["amount"] >= now["amount"] - cut),
    ]
    return [
        rng.choice(on_the_amount),
        (f"the loan can't be longer than {longest} months", lambda case: case["duration"] <= longest),
        (f"I need at least {shortest} months", lambda case: case["duration"] >= shortest),
        (f"I can't pay more than {payment} DM a month", lambda case: case["amount"] / case["duration"] <= payment),
        ("I can't change my savings", lambda case: case["savings"] == now["savings"]),
        ("I can't get a guarantor", lambda case: case["other_debtors"] != "guarantor"),
        ("I can't open a checking account", lambda case: case["checking_account"] == now["checking_account"]),
    ]


@pytest.mark.parametrize("seed", range(6))
def test_advice_obeys_every_limit_stated_so_far(talk, credit, seed):
    rng, now, demands, checked = random.Random(seed), credit.cases.loc["286"].to_dict(), [], 0
    talk.say("what could I change", "what_to_change")
    for text, demand in rng.sample(stated_limits(rng, now), 4):
        demands.append(demand)
        for message in [(text, "limit_changes"), rng.choice(BETWEEN)]:
            talk.say(*message)
            for way in talk.state.advice if talk.chart and talk.state.topic == "what_to_change" else []:
                assert all(holds(now | way) for holds in demands), (talk.transcript, way)
                assert credit.decide("286", **way) == "good"
                checked += 1
    assert checked


WITH_A_NUMBER = (
    "a loan of {} DM",
    "my savings are {}",
    "what if the period were {} months",
    "not below {}",
    "my neighbour got {}",
    "I have {} cats",
    "down to {}%",
    "since {}",
    "I am {} years old",
    "people over {}",
    "option {}",
    "application {}",
    "{}",
)
STATES = (
    {},
    {"topic": "what_if", "features": ["amount"]},
    {"topic": "what_to_change", "features": ["amount"], "advice": [{"amount": 2200}, {"duration": 12}]},
    {"form": "review_form", "asking": "dispute"},
    {"form": "review_form", "asking": "confirmation", "dispute": ""},
    {"form": "details_form", "asking": "amount"},
    {"form": "context_form", "asking": "profile"},
)


def is_accounted_for(number, sentence, resolution):
    """As a value, or the next one beyond a refused value, or its level; or among the words that are given back."""
    told = resolution.model_dump_json()
    if set(map(float, re.findall(r"\d+(?:\.\d+)?", told))) & {number + step for step in (0, 1, -1, 100, -100)}:
        return True
    limit = next((one.limits["amount"] for one in resolution.requests if one.limits.get("amount")), Limit())
    if "amount" in resolution.values and (number < (limit.low or 0) or number > (limit.high or number)):
        return True  # a stricter bound beside it holds it too
    if "%" in sentence:  # "35% or more" is the case's own level, which only says which case is meant
        return "instalment_share" in resolution.features
    levels = ("under 100 DM", "under 200 DM") if number < 100 else ("1000 DM or more", "200 DM or more")
    is_a_limit = "savings" in sentence and any("savings" in one.limits for one in resolution.requests)
    return is_a_limit or any(level in told for level in levels)


@pytest.mark.parametrize("seed", range(4))
def test_every_number_is_used_shown_as_unused_or_asked_about(resolved, seed):
    rng = random.Random(seed)
    for _ in range(250):
        numbers = [rng.randint(48, 70), rng.randint(1990, 2025), rng.randint(3000, 9000)]
        said = {number: rng.choice(WITH_A_NUMBER).format(number) for number in rng.sample(numbers, rng.randint(1, 3))}
        text, label, state = (
            rng.choice([", ", " and ", ". "]).join(said.values()),
            rng.choice(LABELS),
            rng.choice(STATES),
        )
        resolution = resolved(text, label, **state)
        for number, sentence in said.items():
            assert is_accounted_for(number, sentence, resolution), (number, text, label, state)


def test_the_reply_names_the_numbers_that_were_not_used(talk):
    talk.say("what if I borrowed 5000 DM with my 3 cats", "what_if")
    assert talk.unused == ["3"] and talk.text.endswith("I did not use “3” in this answer.")


NEGATIONS = ("do not {}", "don't {}", "please never {}", "I would rather not {}", "I did not say {}", "no need to {}")
ACTS = {
    "send it": "affirm",
    "go ahead": "affirm",
    "erase my data": "erase_me",
    "start over": "start_over",
    "withdraw my request": "withdraw_review",
    "forget my limits": "limit_changes",
    "put my age as 45": "give_case",
}


def stakes(talk):
    state = talk.state
    return [one.id for one in talk.queue], state.details, state.corrections, state.limits.keys()


@pytest.mark.parametrize("moment", ["advice", "confirmation", "sent"])
@pytest.mark.parametrize(("act", "label"), ACTS.items())
def test_nothing_is_sent_corrected_or_dropped_on_a_negated_clause(askwhy, act, label, moment):
    for negation in random.Random(act + moment).sample(NEGATIONS, 2):
        talk = askwhy.open("home_loan", "H0002")
        talk.say("I can't change the loan term", "limit_changes")
        if moment != "advice":
            talk.say("I want a person", "contest")
            talk.press("Nothing to add")
        if moment == "sent":
            talk.press("Yes, send it")
        before = stakes(talk)
        talk.say(negation.format(act), label)  # Rasa is sure of the act, having missed the negation
        assert stakes(talk) == before, talk.transcript


TEXTS = (
    "hmm",
    "what about my age",
    "an amount of 3000",
    "option 2",
    "I can't change that",
    "the loan is 30%",
    "and application 3",
    "yes",
    "remove the word free",
)


@pytest.mark.parametrize(
    "opening", [("home_loan", "H0002"), ("home_loan", "H0004"), ("home_loan",), ("sms_spam",)], ids=str
)
def test_any_label_on_any_words_at_any_moment_gets_a_whole_reply(askwhy, opening):
    rng, talk = random.Random(str(opening)), askwhy.open(*opening)
    for label in rng.sample(LABELS, len(LABELS)):
        talk.say(rng.choice(TEXTS), label)  # this fails if a handler or a template raises
        assert talk.text and not re.search(r"[{}]|\bNone\b|\bnan\b", talk.text), talk.text
        if talk.buttons and rng.random() < 0.3:
            talk.press(rng.choice(list(talk.buttons)))
