"""The trained parser: that it is the one of these examples, and that it reads any text."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actions.requests.reading import Parse
from bot.rasa_project.components.network import WORD
from tests.running import ROOT
from tests.without_rasa import Askwhy, network
from training.examples import LABELS, digest, every_example

WORDS = [
    *"what if not no I had a or than to by over under half double less loan amount savings kids age years k".split(),  # noqa: SIM905
    *'% $ + - : , . 0 1 3 2.5 700 8,000 99999999999999999999999999999 ² ٣ one million realism > top /why{ "'.split(),  # noqa: SIM905
]
TEXTS = st.text(min_size=1, max_size=200) | st.lists(st.sampled_from([*WORDS, "\n"]), max_size=25).map(" ".join)


@pytest.fixture(scope="module")
def askwhy(tmp_path_factory):
    return Askwhy(tmp_path_factory.mktemp("home"))


def test_it_was_trained_on_the_examples_as_they_are():
    assert network().card["digest"] == digest(), "The examples have changed. Run `make train`."


def test_onnx_runtime_gives_what_pytorch_gave():
    assert network().card["witnesses"]
    for text, heads in network().card["witnesses"].items():
        scores = network().scores(WORD.findall(text), "start")
        for name, trained in heads.items():  # the learned weights are stored in half precision
            np.testing.assert_allclose(scores[name][-1, :40], trained, atol=0.03)


def test_every_label_has_examples():
    acts = [act for one in every_example() for act in one.acts]
    assert {act.label for act in acts} == set(LABELS["acts"])
    assert {tag for act in acts for tag in act.tags} == set(LABELS["tags"])
    assert {piece.role for act in acts for piece in act.pieces} == set(LABELS["roles"])


def test_no_measured_message_of_some_length_is_an_example():
    lines = [line for file in ROOT.glob("benchmarks/understanding/*.jsonl") for line in file.read_text().splitlines()]
    measured = {tuple(WORD.findall(json.loads(line)["text"].lower())) for line in lines}
    assert {one for one in measured if len(one) > 8} & {
        tuple(WORD.findall(one.text.lower())) for one in every_example()
    } == set()


@settings(max_examples=150, deadline=None, derandomize=True)
@given(text=TEXTS)
def test_each_word_is_in_one_act(text):
    acts = Parse(**network().parse(text, "start")).acts
    assert [word for act in acts for word in WORD.findall(text[act.start : act.end])] == WORD.findall(text)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(text=TEXTS.filter(str.strip), label=st.sampled_from(["what_if", "limit_changes", "fact", "set_requirements"]))
def test_any_text_gets_a_reply(askwhy, text, label):
    assert askwhy.open("german_credit", "286").say(text.replace("\0", " "), label)["messages"]


@pytest.mark.parametrize("unit", ["9", "a", "1,", '"', "\0", "one ", "amount 5 or ", "case 1-", "not ", "ﷺ", "a:"])
def test_the_longest_and_oddest_messages_are_read(askwhy, unit):
    assert askwhy.open("german_credit", "286").say(f"x{unit * 2000}"[:2000])["messages"]
