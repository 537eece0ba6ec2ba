import json
import subprocess
import sys
from importlib.util import find_spec
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from explain_engine import Context, Explainer, ExplainError, Limit, Options, Requirements, samplers

PRIZE = "WINNER! Claim your free prize now, don't wait: call today for a FREE ticket."
TEXTS = ["see you at lunch", "call me when you are home", "claim a free prize", "are you free today"] * 30
WISHES = ["simpler", "more_detail", "more_general", "more_realistic", "other_format", "actionable"]


class Keywords:
    """Each keyword adds its own amount to the probability of spam. It takes a list of strings."""

    classes_ = np.array(["ham", "spam"])

    def __init__(self, **amounts):
        self.amounts = amounts

    def predict_proba(self, texts):
        assert isinstance(texts, list)
        spam = np.array([0.05 + sum(a for word, a in self.amounts.items() if word in text.lower()) for text in texts])
        return np.column_stack([1 - spam, spam])

    def predict(self, texts):
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]


@pytest.fixture
def keywords():
    return Explainer(Keywords(prize=0.35, claim=0.3, free=0.2, call=0.06), TEXTS, "ham")


@pytest.fixture(scope="module")
def messages(spam):
    return Explainer(spam.model, spam.data, "ham", text="text")


def test_words_get_their_planted_weights_and_the_spans_spell_the_text(keywords):
    told = keywords.explain(Requirements(format="importance", simplicity=3, point=PRIZE))
    assert told.weights.to_dict() == pytest.approx({"prize": 0.35, "Claim": 0.3, "free": 0.2})
    assert [one.feature for one in told.left_out] == ["call"]
    assert "".join(span.text for span in told.spans) == PRIZE
    assert [PRIZE[span.start : span.end] for span in told.spans if span.weight] == ["Claim", "free", "prize", "FREE"]


def test_the_fewest_words_are_removed_wherever_they_occur(keywords):
    advice = keywords.explain(Requirements(format="counterfactual", point=PRIZE))
    assert [(change.feature, change.needed) for change in advice.alternatives[0].changes] == [
        ("prize", None),
        ("Claim", None),
    ]
    assert advice.points["text"][1] == "WINNER! Claim your now, don't wait: call today for a ticket."


@pytest.mark.parametrize("protection", [{"limits": {"PRIZE": Limit("never")}}, {"actionable": ["claim", "free", "x"]}])
def test_a_word_can_be_protected(keywords, protection):
    advice = keywords.explain(Requirements(format="counterfactual", point=PRIZE, **protection))
    assert [[change.feature for change in one.changes] for one in advice.alternatives] == [["Claim", "free"]]


def test_removals_from_real_spam_are_as_few_as_brute_force_finds(spam, messages):
    texts = spam.data["text"][spam.model.predict(spam.data) == "spam"]
    plain = [words for text in texts if len(words := [w for w in text.lower().split() if w.isalpha()]) <= 11]
    checked = 0
    for words in (list(dict.fromkeys(words)) for words in plain[:25]):
        kept = [kept for size in range(len(words), -1, -1) for kept in combinations(words, size)]
        decisions = spam.model.predict(pd.DataFrame({"text": [" ".join(one) for one in kept]}))
        if decisions[0] == "spam":
            advice = messages.counterfactuals(" ".join(words))
            assert advice.size == len(words) - len(kept[list(decisions).index("ham")])
            assert set(spam.model.predict(advice.points)) == {"ham"}
            checked += 1
    assert checked >= 10


@pytest.mark.parametrize("realism", [1, 2, 3])
def test_a_rule_names_the_word_that_decides(realism):
    rule = Explainer(Keywords(prize=0.9), TEXTS).explain(Requirements(format="rule", realism=realism, point="a prize"))
    assert rule.precision == 1
    assert rule.covers(pd.DataFrame({"text": ["A PRIZE!", "surprized"]})).tolist() == [True, False]


def test_a_global_question_gives_the_most_influential_words(keywords):
    told = keywords.explain(Context())
    # The amount of each word, times the share of texts that have it.
    assert told.weights.to_dict() == pytest.approx({"free": 0.2 / 2, "prize": 0.35 / 4, "claim": 0.3 / 4})


def test_formats_that_a_text_lacks_are_skipped_or_refused(keywords):
    shown = [keywords.explain(Requirements(point=PRIZE))]
    for _ in range(3):
        shown.append(keywords.refine(shown[-1], "other_format"))
    assert [told.format for told in shown] == ["importance", "rule", "counterfactual", "importance"]
    for asked in (Requirements(format="tree", point=PRIZE), Options(format="dependence", point=PRIZE)):
        with pytest.raises(ExplainError, match="A text has no"):
            keywords.explain(asked)


@pytest.mark.parametrize(("profile", "objective"), [("lay_user", "trust"), ("lay_user", "action"), ("auditor", None)])
def test_every_refinement_of_a_text_replays_from_json(keywords, profile, objective):
    first = keywords.explain(Context(profile, objective, point=PRIZE))
    assert not first.empty
    for told in (first, *(keywords.refine(first, wish) for wish in WISHES)):
        if "unchanged" not in told.notes:
            assert keywords.replay(json.loads(json.dumps(told.to_dict(), allow_nan=False))) == told
            assert [claim for claim in keywords.check(told.to_dict()) if not claim.holds] == []


def test_a_text_of_one_word_gives_that_word_the_weight(spam, messages):
    chances = spam.model.predict_proba(pd.DataFrame({"text": ["txt", ""]}))[:, 1]
    assert messages.shapley("txt").weights.to_dict() == pytest.approx({"txt": chances[0] - chances[1]})


@pytest.mark.parametrize("format", ["importance", "rule", "counterfactual"])
@pytest.mark.parametrize("text", ["", " \n", None])
def test_an_empty_text_has_nothing_to_show(messages, format, text):
    assert messages.explain(Requirements(format=format, point={"text": text})).empty


@pytest.mark.parametrize("method", ["shapley", "qii", "lime", "lemna"])
@pytest.mark.parametrize("sampler", ["real_rows", "replace_words"])
def test_an_empty_text_has_no_weights_against_any_samples(keywords, method, sampler):
    assert keywords.run(method, "", sampler=sampler, samples=200).weights.empty


@pytest.mark.parametrize("method", ["qii", "lime"])
def test_other_methods_find_the_planted_weights_of_words(keywords, method):
    weights = keywords.run(method, PRIZE).weights
    assert weights[weights != 0].to_dict() == pytest.approx({"prize": 0.35, "Claim": 0.3, "free": 0.2, "call": 0.06})


def test_a_text_of_2000_characters_is_explained_within_bounds(spam, messages):
    text = " ".join(spam.data["text"][spam.model.predict(spam.data) == "spam"])[:2000]
    reasons = messages.explain(Requirements(format="importance", simplicity=3, point=text))
    advice = messages.counterfactuals(text)
    assert reasons.size == 3
    assert "".join(span.text for span in reasons.spans) == text
    assert set(spam.model.predict(advice.points)) == {"ham"}
    assert "budget" in advice.notes
    assert max(reasons.cost.rows, advice.cost.rows) < 6000


def watched(texts):
    """A model that keeps what it is asked."""
    seen = []

    def model(batch):
        seen.extend(batch)
        return [int("dog" in text) for text in batch]

    explainer = Explainer(model, texts)
    explainer.shapley("dog")
    seen.clear()
    return explainer, seen


def test_replacements_come_from_the_population():
    explainer, seen = watched(["red green", "blue dog"])
    explainer.run("shapley", "big dog barks", sampler="replace_words")
    assert {len(text.split()) for text in seen} == {3}
    assert {word for text in seen for word in text.split()} == {"big", "dog", "barks", "red", "green", "blue"}


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="spaCy's tagger en_core_web_sm is not installed")
def test_a_word_gives_way_to_one_of_the_same_part_of_speech():
    explainer, seen = watched(["The teacher opened a window", "A child painted the dog"])
    explainer.run("shapley", "The dog chased a ball", sampler="same_part_of_speech")
    _, subjects, verbs, articles, _ = map(set, zip(*(text.lower().split() for text in seen), strict=True))
    assert subjects == {"dog", "teacher", "window", "child"}
    assert verbs == {"chased", "opened", "painted"}
    assert articles == {"a", "the"}


def test_without_a_tagger_the_sampler_says_what_to_install(keywords):
    with pytest.raises(ExplainError, match="needs the spaCy pipeline 'absent_tagger'"):
        keywords.run("shapley", PRIZE, sampler=samplers.SamePartOfSpeech(tagger="absent_tagger"))


def test_importing_the_engine_does_not_import_spacy():
    check = "import sys, explain_engine; sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
