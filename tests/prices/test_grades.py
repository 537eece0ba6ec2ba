"""Three grades, a subject that is the person, and words that suit any field."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from actions.languages.folders import CODES
from actions.operations.replay import checked, replayed
from actions.replies.templates import templates_of
from tests.languages.english import spoken_words
from tests.prices.conftest import office_of
from tests.systems.workbench import Workbench, fitted
from tests.without_rasa import Askwhy

MARKS = ["exam", "essay", "interview"]
GRADES = """public = true
[outcomes.admit]
label = "admitted"
favourable = true
rank = 1
[outcomes.waitlist]
label = "waitlisted"
rank = 2
[outcomes.reject]
label = "rejected"
rank = 3
[features.essay]
change = "up"
range = [0, 100]
"""
WAITLISTED, REJECTED, HOPELESS = (95, 10, 60), (60, 10, 50), (30, 10, 35)
"""Cases 1 to 3. Admission takes 190 in all, and the waiting list 130."""


def university(bench, estimator=None, rest=GRADES, **keys):
    marks = np.vstack([WAITLISTED, REJECTED, HOPELESS, np.random.default_rng(0).integers(0, 101, (600, 3))])
    table = pd.DataFrame(marks, columns=MARKS).assign(id=range(1, len(marks) + 1))
    table["outcome"] = np.select([marks.sum(axis=1) >= 190, marks.sum(axis=1) >= 130], ["admit", "waitlist"], "reject")
    model = fitted(table, LogisticRegression(C=1000, max_iter=500) if estimator is None else estimator, MARKS)
    bench.add(table, model, rest, name="places", **keys)
    return Askwhy(bench.home, demos=False)


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    return university(Workbench(tmp_path_factory.mktemp("places")))


def told(talk, marked):
    talk.mean(marked)
    return talk.text


@pytest.mark.parametrize(
    ("estimator", "rest"),
    [
        (None, GRADES),
        (None, re.sub(r"rank = \d\n", "", GRADES)),
        (RandomForestClassifier(20, random_state=0), GRADES),
        (HistGradientBoostingClassifier(max_iter=30), GRADES),
        (KNeighborsClassifier(), GRADES),
    ],
    ids=["linear", "unranked", "forest", "boosted", "sampled"],
)
def test_the_reasons_are_what_held_it_back_and_never_its_best_mark(bench, estimator, rest):
    askwhy = university(bench, estimator, rest)
    talk = askwhy.open("places", "1")
    assert re.search(
        r"waitlisted\. .* hold it back from being admitted.*\n\n1\. Your essay: 10", told(talk, "<why> why")
    )
    assert {bar["label"]: bar["tone"] for bar in talk.chart["bars"]}.items() >= {("Essay", "bad"), ("Exam", "good")}
    assert "Your exam (95) counted in your favour" in told(talk, "<feature_effect> did my [exam](name) count")
    rows = askwhy.store.explanations(talk.id)
    assert [replayed(row, askwhy.catalogue) for row in rows] == [[]] * len(rows)
    assert all(claim.holds for claim in checked(rows[0], askwhy.catalogue))


def test_the_reasons_are_about_the_next_grade_or_the_one_asked_about(places):
    talk = places.open("places", "2")
    assert "back from being waitlisted" in told(talk, "<why> why was I [rejected](bad)")
    for asked in ("why wasn't I [admitted](good)", "why was I [not admitted](bad)", "why not [admitted](bad)"):
        talk = places.open("places", "2")
        assert told(talk, f"<why> {asked}").startswith("Your application was rejected.")
        assert "back from being admitted" in talk.text
    assert "and not admitted" in told(talk, "<simpler> simpler")


def essay_needed(talk):
    return talk.state.discussed.advice[0]["essay"]


def test_advice_says_that_it_is_only_the_next_step_and_aims_at_the_grade_asked_for(places):
    talk = places.open("places", "2")
    assert "That is the next step up, and not yet admitted." in told(talk, "<what_to_change> what can I do")
    assert essay_needed(talk) == pytest.approx(130 - 110, abs=2)
    talk.press("What would it take to be admitted?")
    assert ("would be admitted if" in talk.text, essay_needed(talk)) == (True, pytest.approx(190 - 110, abs=2))
    text = told(talk, "<limit_changes> my [essay](name) can't go over [50](max<)")
    assert "no change that would get your application admitted" in text


def test_a_grade_that_is_out_of_reach_reached_or_unknown_is_said_to_be(places):
    talk = places.open("places", "3")
    talk.say("what would it take to be admitted?")
    assert "would get your application admitted. I did find a way to the next step up." in talk.text
    assert essay_needed(talk) == pytest.approx(130 - 65, abs=2)
    talk = places.open("places", "1")
    assert "is waitlisted by the model already" in told(talk, "<what_to_change> how to be [waitlisted](aim)")
    assert "admitted, waitlisted or rejected" in told(talk, "<what_to_change> how to get [a scholarship](aim)")


def test_a_good_outcome_in_other_words_is_the_one_favourable_grade(places):
    talk = places.open("places", "2")
    assert "would be admitted" in told(talk, "<what_to_change> I want to [get in](good)")


@pytest.mark.parametrize("marked", ["<what_to_change> what now", "<how_much> what [essay](name) do I need"])
def test_a_way_to_the_next_grade_comes_with_one_to_the_best(places, marked):
    text = told(places.open("places", "2"), marked)
    assert int(re.search(r"To be admitted takes more: .* were (\d+)", text)[1]) == pytest.approx(190 - 110, abs=2)
    assert "I found no way to be admitted" in told(places.open("places", "3"), marked)
    assert "takes more" not in told(places.open("places", "1"), marked)


def test_a_close_call_between_grades_says_on_which_side(places):
    sums = places.catalogue.get("places").cases[MARKS].sum(axis=1)
    low, high = (str(sums.index[sums.between(*ends)][0]) for ends in ((133, 150), (170, 187)))
    assert "being rejected was nearer than being admitted" in told(places.open("places", low), "<how_close> close?")
    assert "nearer" not in told(places.open("places", high), "<how_close> close?")


def test_a_subject_may_be_the_person(bench):
    askwhy = university(bench, subject="student")
    office = office_of(askwhy, bench.home, "places")
    talk = office.talk("S-1", dict(zip(MARKS, REJECTED, strict=True)))
    assert "You were rejected." in talk.text
    assert "hold you back" in told(talk, "<why> why")
    assert "You would be waitlisted if" in told(talk, "<what_to_change> what can I do")
    for marked in ("<what_if> [essay](name) [90](set<)", "<how_close> ?", *["<other_format> ?"] * 3, "<decision> ?"):
        talk.mean(marked)
    notice = office.notice(office.ask_for_notice(talk))
    assert ("You were rejected." in notice, "held you back from being waitlisted" in notice) == (True, True)
    said = " ".join([*talk.transcript, notice])
    assert re.findall(r"(?i)your student|real student|you (?:was|is|fits)\b|\N{INVISIBLE SEPARATOR}", said) == []


MONEY = {
    "en": r"loans?|money|debts?|credit|banks?|lenders?|borrow\w*|incomes?|cards?",
    "de": r"kredit\w*|darlehen|geld\w*|schuld\w*|bank|auskunftei\w*|einkommen|karten\w*",
    "es": r"préstamos?|dinero|deudas?|crédito|banco|ingresos|tarjetas?",
}


@pytest.mark.parametrize("code", CODES)
def test_no_standard_sentence_assumes_money_or_a_loan(code):
    said = {
        key: re.findall(rf"\b(?:{MONEY[code]})\b", spoken_words(one).lower()) for key, one in templates_of(code).items()
    }
    assert {key: found for key, found in said.items() if found} == {}
