"""A reviewer's day, in a real browser on a phone."""

import json
import re
from datetime import date

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from actions.store.tables import ReviewRow
from bot.settings import Settings
from tests.browsing import PATIENCE_MS, PHONE, Chat, assert_accessible
from tests.desk.team import PDF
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


def test_from_a_dispute_with_a_payslip_through_the_desk_to_an_approved_page(browser, server, lender, desk):
    person = browser.new_page(viewport=PHONE, reduced_motion="reduce")
    person.goto(lender.link(case="LN-disputed"))
    chat, decision = Chat(person), person.get_by_role("region", name="Decision")
    attach = person.get_by_role("button", name="Attach a file")
    expect(decision).to_contain_text("Rejected")
    expect(attach).to_be_hidden()
    chat.say("I want a person")
    chat.say("my income is actually 52,000")
    reference = re.search(r"(?s)reference is (\w+).*An answer is due by", chat.say("yes"))[1]
    files = person.get_by_role("group", name="Files for your request")
    expect(files).to_contain_text("Up to 5 PDFs or photos of 10 MB each")
    with person.expect_file_chooser() as choosing:
        attach.click()
    contents = {"Zoë's payslip.pdf": PDF, "page.pdf": b"<html>", "scan.pdf": PDF.ljust(10 * 2**20 + 1)}
    choosing.value.set_files(
        [{"name": name, "mimeType": "application/pdf", "buffer": one} for name, one in contents.items()]
    )
    told = re.compile(f"is attached to your request {reference}.*not a PDF.*larger than 10 MB")
    expect(files).to_contain_text(told, timeout=PATIENCE_MS)
    assert_accessible(person)

    desk.goto(f"{server.url}/review#{reference}")
    desk.get_by_role("button", name="Take it").click()
    expect(desk.get_by_role("status")).to_have_text(f"The request is with {lender.name}.")
    with desk.expect_download() as downloading:
        desk.get_by_role("button", name="Download").click()
    saved = downloading.value
    assert (saved.suggested_filename, saved.path().read_bytes()) == ("Zoë_s payslip.pdf", PDF)
    desk.get_by_label("A new note").fill("The <b>payslip</b> is genuine.")
    desk.get_by_role("button", name="Add the note").click()
    expect(desk.locator(".notes")).to_contain_text("The <b>payslip</b> is genuine.")
    for typed, answer in (
        ("plenty", "plenty"),
        ("30,000", re.compile("23,417 → 30,000.*“rejected”, as on record", re.DOTALL)),
    ):
        desk.get_by_label("Correct Income to").fill(typed)
        expect(desk.locator(".preview")).to_contain_text(answer)
    desk.get_by_role("button", name="Use theirs").click()
    desk.get_by_label("Your answer").fill("We have corrected your income.")
    desk.get_by_role("button", name="Answer and close").click()  # no outcome is chosen yet, so it stays a draft
    desk.reload()
    expect(desk.locator(".preview")).to_contain_text("answers “approved”, where the record has “rejected”")
    assert_accessible(desk)
    desk.get_by_label("Change to: approved").check()
    desk.get_by_role("button", name="Answer and close").click()
    expect(desk.locator(".history li")).to_have_text(
        [re.compile("rejected, by the model"), re.compile(f"approved, by {lender.name}.*Income: 23,417 → 52,000")]
    )

    person.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(decision.locator(".outcome")).to_have_text("Approved", timeout=PATIENCE_MS)
    expect(person.get_by_role("definition")).to_have_text(["52,000", "5,000"])
    expect(chat.log).to_contain_text("We have corrected your income.")
    expect(attach).to_be_hidden()
    assert "genuine" not in chat.log.inner_text()
    chat.say("give me a copy of all my data")
    address = person.get_by_role("link", name="Download my data").get_attribute("href")
    with person.expect_download() as downloading:
        person.goto(address)
    copy = json.loads(downloading.value.path().read_text())
    assert (downloading.value.suggested_filename, len(copy["stored"]["attachments"])) == ("my-data.json", 1)
    person.close()

    desk.get_by_role("link", name="Who did what on this case").click()
    for deed in ("Made a link", "Viewed", "Assigned", "Downloaded a file", "Added a note", "Answered"):
        expect(desk.locator("tbody")).to_contain_text(deed)
    assert_accessible(desk)


def test_the_queue_parts_out_what_is_overdue_and_what_is_mine(server, lender, desk):
    late, mine = (request_review(server.open(link=lender.link())) for _ in range(2))
    store = Settings(home=server.home, database_url=None).store()
    with store.sessions.begin() as session:
        session.execute(update(ReviewRow).filter_by(reference=late).values(due_on=date(2020, 1, 2)))
    store.desk.assign(store.reviews.find(mine), lender.name, "somebody")
    desk.reload()
    for share, listed, other in (("Mine", mine, late), ("Overdue (1)", late, mine)):
        desk.get_by_role("link", name=share).click()
        expect(desk.locator("tbody a", has_text=re.compile(f"{listed}|{other}"))).to_have_text([listed])
    expect(desk.locator("tbody tr")).to_contain_text(re.compile("Overdue.*2020"))
    assert_accessible(desk)


def test_like_messages_are_grouped_lead_to_their_conversation_and_are_marked_as_done(server, lender, desk):
    talk = server.open(link=lender.link())
    for text in ("did my horoscope matter?", "who won the football", "what if my horoscope were higher?"):
        talk.say(text)
    desk.get_by_role("link", name="Not understood").click()
    expect(desk.locator("tbody tr")).to_have_text(
        [re.compile("horoscope.*1 more.*unknown word"), re.compile("football")]
    )
    assert_accessible(desk)
    desk.get_by_role("link", name="who won the football").click()
    expect(desk.locator(".marked")).to_have_text("who won the football")
    desk.go_back()
    desk.get_by_role("button", name="Mark as done").first.click()
    expect(desk.locator("tbody tr")).to_have_text([re.compile("football")])
    desk.get_by_role("link", name="Show those that are done").click()
    expect(desk.locator("tbody tr")).to_have_text([re.compile("horoscope")])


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
