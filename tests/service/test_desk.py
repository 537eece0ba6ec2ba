"""A reviewer's day, in a real browser on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible
from tests.lender import Lender


@pytest.fixture(scope="module")
def lender(server, tmp_path_factory):
    return Lender(server, tmp_path_factory.mktemp("lender"), "desk_loans")


@pytest.fixture
def desk(page, server, lender):
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}/review")
    page.get_by_label("Key").fill("schlüssel")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("status")).to_have_text(re.compile("^That is not a valid operator's key"))
    page.get_by_label("Key").fill(lender.key)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Open requests")).to_be_visible()
    return page


def request_review(talk, first="I want a person"):
    talk.say(first)
    if "Ask for a person" in talk.buttons:
        talk.press("Ask for a person")
    else:
        talk.say("you left out my second job")
    talk.press("Yes, send it")
    return re.search(r"reference is (\w+)", talk.text)[1]


def test_from_the_queue_through_a_draft_and_a_closed_link_to_a_search(server, lender, desk):
    link = lender.link(case="LN-2026-17")
    talk = server.open(link=link)
    ordinary = request_review(talk)
    talk.say("my income is actually 52,000")
    urgent = request_review(server.open(link=lender.link()), "my husband died last week and I can't cope")
    desk.reload()
    expect(desk.locator("tbody a")).to_have_text([urgent, ordinary])
    expect(desk.locator("tbody tr").first).to_contain_text(re.compile("Urgent: hardship.*just now"))
    assert_accessible(desk)

    desk.get_by_role("link", name=ordinary).click()
    expect(desk.locator("blockquote").nth(1)).to_contain_text("my income is actually 52,000")
    expect(desk.get_by_role("row", name="Income 23,417 52,000")).to_be_visible()
    desk.get_by_label("Your answer").fill("We will look again.")
    desk.go_back()
    expect(desk.locator("tbody tr").last).to_contain_text("Draft")
    server.run("revoke", link)
    desk.reload()
    desk.get_by_role("link", name=ordinary).click()
    expect(desk.get_by_label("Your answer")).to_have_value("We will look again.")
    assert_accessible(desk)
    desk.get_by_role("button", name="Answer and close").click()
    expect(desk.get_by_role("status")).to_contain_text("They cannot see an answer")
    desk.get_by_role("button", name="Make a new link").click()
    assert "We will look again." in server.open(link=desk.get_by_label("Send them this link").input_value()).text
    assert desk.evaluate("Object.keys(localStorage)") == []

    desk.get_by_role("link", name="Closed requests").click()
    expect(desk.locator("tbody a")).to_have_text([ordinary])
    for typed, found in (("ln 2026/17", [ordinary]), (urgent[2:].lower(), [urgent]), ("%", [])):
        desk.get_by_label("Reference or case").fill(typed)
        desk.get_by_role("button", name="Search").click()
        expect(desk.get_by_role("heading", name="Search results")).to_be_visible()
        expect(desk.locator("tbody a")).to_have_text(found)


def test_like_messages_are_grouped_lead_to_their_conversation_and_are_marked_as_done(server, lender, desk):
    talk = server.open(link=lender.link())
    for text in ("did my takehome matter?", "who won the football", "what if my takehome were higher?"):
        talk.say(text)
    desk.get_by_role("link", name="Not understood").click()
    expect(desk.locator("tbody tr")).to_have_text(
        [re.compile("takehome.*1 more.*unknown word"), re.compile("football")]
    )
    assert_accessible(desk)
    desk.get_by_role("link", name="who won the football").click()
    expect(desk.locator(".marked")).to_have_text("who won the football")
    desk.go_back()
    desk.get_by_role("button", name="Mark as done").first.click()
    expect(desk.locator("tbody tr")).to_have_text([re.compile("football")])
    desk.get_by_role("link", name="Show those that are done").click()
    expect(desk.locator("tbody tr")).to_have_text([re.compile("takehome")])


def test_a_draft_goes_with_its_erased_request_and_all_go_at_signing_out(server, lender, desk):
    references = [request_review(server.open(link=lender.link(case=case))) for case in ("LN-erased", "LN-kept")]
    for reference in references:
        desk.goto(f"{server.url}/review#{reference}")
        expect(desk.get_by_role("heading", name=f"Request {reference}")).to_be_visible()
        desk.get_by_label("Your answer").fill("About your divorce")
    server.run("erase", "--case", "LN-erased", "--system", lender.name, "--yes")
    desk.get_by_role("link", name="Open requests").click()
    expect(desk.get_by_role("heading", name="Open requests")).to_be_visible()
    assert desk.evaluate("Object.keys(localStorage)") == [f"askwhy:draft:{references[1]}"]
    desk.get_by_role("button", name="Sign out").click()
    assert desk.evaluate("localStorage.length + sessionStorage.length") == 0
