"""An analyst's questions, labelled by real Rasa, and an applicant's that only sound like them."""

import csv

import pytest

from tests.browsing import Chat


@pytest.mark.parametrize(
    ("text", "intents"),
    [
        ("for borrowers over 50, what does the model mostly go by and how often is it right?", ["why", "how_reliable"]),
        ("where does it slip up with applicants over 50", ["mistakes"]),
        ("any features that only matter in combination, among people over 50?", ["interactions"]),
        ("if people over 50 borrowed 500 less, how many would be approved?", ["what_if"]),
    ],
)
def test_each_question_is_about_the_group(after, credit, text, intents):
    talk = after(case=None)
    requests = talk.say(text)["understood"]["requests"]
    assert [one["intent"] for one in requests] == intents
    assert {str(one["group"]) for one in requests} == {str([{"feature": "age", "is": ">", "value": 50}])}
    assert f"{(credit.cases['age'] > 50).sum()} applicants with age over 50 years" in talk.text


@pytest.mark.parametrize("text", ["why did they reject me", "why do people like me get rejected"])
def test_an_applicant_stays_on_their_own_case_after_a_group(after, text):
    talk = after("how many people over 50 are approved?")
    (request,) = talk.say(text)["understood"]["requests"]
    assert (request["group"], "your application" in talk.text.lower()) == ([], True)


def test_a_table_is_downloaded_as_csv(page, server, credit):
    page.goto(server.url)
    Chat(page).say("how many people over 50 are approved?")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    rows = list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    approved = credit.model.predict(credit.cases.query("age > 50")) == "good"
    assert rows[0] == ["Outcome", "Applicants", "Share"]
    assert ["Approved", str(approved.sum()), str(approved.mean())] in rows
