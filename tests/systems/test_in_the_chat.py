"""Each kind of model, added to the running service and asked as a person would."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.svm import LinearSVC

from actions.operations.checking import check_system
from actions.systems.catalogue import Catalogue
from tests.systems.workbench import ADVICE, FEATURES, OUTCOMES, fitted

QUESTIONS = (
    "what was the decision?",
    "why?",
    "what if my income were 5900?",
    "what could I change?",
    "how does my income affect the decision?",
    "how does the model work in general?",
    "how accurate is the model?",
)


@pytest.fixture
def conversation(server, bench):
    """The replies to all the questions, about the case with the lowest income."""

    def hold(name, table, estimator, rest, *, expert=False, **keys):
        rest = f"public = true\nunseen = true\n{rest}{ADVICE}[features.rate]\nchange = 'down'\n"
        Catalogue(server.home).register(check_system(bench.write(table, estimator, rest, name=name, **keys)))
        talk, replies = server.open(name, table["id"][table["income"].idxmin()]), []
        if expert:
            talk.say("I am a data scientist")
        for question in QUESTIONS:
            talk.say(question)
            assert "went wrong" not in talk.text, question
            replies.append(talk.text)
        return replies

    return hold


def test_a_regressor_says_its_figure_with_enough_digits(conversation, table):
    risks = table.assign(outcome=0.04 - table["income"] / 200_000)
    bands = (
        "[prediction]\nlabel = 'expected loss'\n[outcomes.approved]\nfavourable = true\nbelow = 0.02\n"
        "[outcomes.rejected]\nat_least = 0.02\n"
    )
    line = LinearRegression().fit(risks[["income", "rate"]], risks["outcome"])
    decision, why, what_if, advice, *_, accuracy = replies = conversation("losses", risks, line, bands)
    own = f"{risks['outcome'].max():.3g}"
    assert (
        f"was rejected. The model puts the expected loss at {own}. To be approved, it must be under 0.02." in decision
    )
    assert "Your income" in why
    assert f"would be approved. The model's figure for the expected loss goes from {own} to 0.0105." in what_if
    assert re.search("would be approved if your income were 4,0[05]0", advice)
    assert "off by no more than" in accuracy
    assert not re.search("probab|chance", " ".join(replies))


def test_the_third_of_three_grades_is_explained(conversation, table):
    graded = table.assign(outcome=np.select([table["income"] > 4200, table["income"] > 2400], ["A", "B"], "C"))
    outcomes = "".join(f"[outcomes.{grade}]\nlabel = 'graded {grade}'\n" for grade in "CBA") + "favourable = true\n"
    decision, why, what_if, advice, *_ = conversation("grades", graded, fitted(graded), outcomes)
    assert "was graded C" in decision
    assert re.search(r"was graded C.*1\. Your income", why, re.DOTALL)
    assert ("would be graded A" in what_if, "would be graded A if your income" in advice) == (True, True)


def test_a_model_that_gives_only_labels_claims_no_certainty(conversation, bench, table):
    (bench.folder / "policy.py").write_text(
        "def decide(rows):\n    return (rows.income >= 3000).map({True: 'approved', False: 'rejected'})\n"
    )
    decision, _, what_if, advice, *_ = conversation("policy", table, None, OUTCOMES, model="policy:decide")
    assert decision == "Your application was rejected."
    assert ("would be approved" in what_if, "your income were 3,000" in advice) == (True, True)


def test_an_expert_is_never_told_that_a_score_is_a_probability(conversation, table):
    replies = conversation("margins", table, fitted(table, LinearSVC()), OUTCOMES, expert=True)
    assert "was rejected" in replies[0]
    assert not re.search("probab|chance", " ".join(replies))


def test_an_expert_is_told_the_cutoff(conversation, table, model):
    decision, *_ = conversation("strict", table, model, f"{OUTCOMES}cutoff = 0.7\n", expert=True)
    assert model.predict_proba(table[FEATURES])[table["income"].idxmin(), 0] < 0.7
    assert "Being approved takes a probability of at least 70%." in decision
