"""The training phrases, the held-out ones, and the reader that masks both."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
import yaml
from bot.understanding.tokens import words

from actions.languages.folders import CODES
from actions.resolver.requests import VARIANTS
from bot.rasa_host.setup import PROJECT

MESSAGES = Path(__file__).parents[2] / "benchmarks" / "messages"
LABELLED = sorted(path for path in MESSAGES.glob("*.jsonl") if path.stem.partition("_")[0] not in CODES)
SYSTEMS = ("german_credit", "adult", "home_loan")
INTENTS = words("""
    decision why how_it_works feature_effect what_if what_to_change limit_changes compare ask_data give_case show_case
    define how_reliable simpler more_detail more_general more_realistic other_format set_context show_requirements
    set_requirements go_back start_over contest in_writing help small_talk affirm deny skip out_of_scope
    crisis hardship fraud erase_me review_status download refuse_advice mistakes interactions fairness upset
""") | set(VARIANTS)
ROLE = re.compile(r"\[(\S+)\]\((?:old|aside|condition)\)")
FILLINGS = {
    "german_credit": {"@feature": "savings", "@value": "overdrawn"},
    "adult": {"@feature": "occupation", "@value": "divorced"},
    "home_loan": {"@feature": "salary", "@value": "rural"},
    None: {},
}
ANYWHERE = {
    "@number": "$700",
    "@approved": "approved",
    "@rejected": "declined",
    "@case": "H0012",
    "@option": "option 2",
    "@system": "census",
    "@nothing": "?",
}


@pytest.fixture(scope="module")
def phrases():
    return [
        (path.stem, block["intent"], ROLE.sub(r"\1", line.removeprefix("- ")))
        for path in sorted((PROJECT / "data" / "nlu").glob("*.yml"))
        for block in yaml.safe_load(path.read_text(encoding="utf-8"))["nlu"]
        for line in block["examples"].splitlines()
    ]


def test_every_intent_has_phrases_and_no_phrase_comes_twice(phrases):
    by_intent = Counter(intent for _, intent, _ in phrases)
    assert set(by_intent) == INTENTS
    assert min(by_intent.values()) >= 30
    assert [phrase for phrase, count in Counter(phrase for *_, phrase in phrases).items() if count > 1] == []


def masked_again(readers, system, phrase):
    filling = ANYWHERE | FILLINGS[system]
    return readers[system].clause(" ".join(filling.get(word, word) for word in phrase.split())).masked


@pytest.mark.parametrize("system", [*SYSTEMS, None])
def test_a_phrase_filled_with_real_words_is_masked_back_to_itself(readers, phrases, system):
    # These topics use words that some system has as features, and are for the systems that do not.
    own = [
        phrase
        for topic, _, phrase in phrases
        if topic != "everyday_words" and (topic in ("unknown_features", "off_topic")) == (system is None)
    ]
    assert {phrase: masked for phrase in own if (masked := masked_again(readers, system, phrase)) != phrase} == {}


def test_a_phrase_that_systems_mask_differently_is_right_for_one_of_them(readers, phrases):
    own = [phrase for topic, _, phrase in phrases if topic == "everyday_words"]
    assert [one for one in own if all(masked_again(readers, system, one) != one for system in SYSTEMS)] == []


@pytest.mark.parametrize("path", LABELLED, ids=lambda path: path.stem)
def test_no_held_out_message_is_trained_on(readers, phrases, path):
    reader = readers.get(path.stem.removesuffix("_fresh"), readers["german_credit"])
    messages = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    assert {intent for message in messages for intent in message["intents"]} <= INTENTS | {"unclear"}
    assert {reader.clause(one["text"]).masked for one in messages} & {phrase for *_, phrase in phrases} == set()
