"""A private link's page, and the pages that it leads to, in Chromium, through real Rasa."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from bot.settings import Settings
from tests.browsing import PATIENCE_MS, PHONE, Chat, assert_accessible, send_a_request
from tests.lender import Lender

CONTACT = "reviews@example.org"


@pytest.fixture(scope="module")
def lender(server, tmp_path_factory):
    """Its model has changed since `earlier` was rejected, and would approve that case now."""
    lender = Lender(server, tmp_path_factory.mktemp("lender"), "paged_loans")
    lender.earlier = lender.link(case="P-1", values={"income": 32_323, "debt": 14_141})
    lender.add(least_income=30_000)
    return lender


def revoke(server, link):
    assert Settings(home=server.home, database_url=None).store().links.revoke(link) == 1


def answer(lender, reference, text):
    url = f"{lender.server.url}/api/reviews/{reference}/answer"
    httpx.post(url, json={"answer": text}, headers=lender.headers).raise_for_status()


def test_the_page_shows_the_decision_as_it_was_made_whatever_is_said_in_the_chat(page, lender):
    lender.link(case="P-2", values={"income": 77_777, "debt": 1_234})
    page.goto(lender.earlier)
    chat, decision = Chat(page), page.get_by_role("region", name="Decision")
    expect(decision).to_contain_text("Rejected")
    assert_accessible(page)
    for text in ("what if my income were 60000", "what about case P-2"):
        chat.say(text)
    page.reload()
    expect(decision.get_by_role("heading")).to_contain_text("P-1")
    expect(decision).to_contain_text("Rejected")
    expect(page.get_by_role("definition")).to_have_text(["32,323", "14,141"])
    beside = page.get_by_role("region", name="Askwhy").bounding_box()
    assert beside["x"] > decision.bounding_box()["x"] + decision.bounding_box()["width"]


@pytest.mark.parametrize(
    ("recorded", "told"),
    [({"reasons": ["You are <b>under</b> 18."]}, "You are <b>under</b> 18."), ({}, "model does not account for it")],
)
def test_a_decision_that_the_model_did_not_make_is_shown_as_recorded(page, lender, recorded, told):
    page.goto(lender.link(values=Lender.APPROVED, decision="rejected", **recorded))
    decision = page.get_by_role("region", name="Decision")
    expect(decision).to_contain_text("Rejected", timeout=PATIENCE_MS)
    expect(decision).to_contain_text(told)
    expect(page.get_by_role("heading", level=2)).to_have_text("Details on record")


def test_only_the_conversation_s_token_reads_its_case(server, lender):
    own, other = server.open(link=lender.earlier), server.open(link=lender.link())
    assert httpx.get(f"{own.url}/case", headers=own.headers).json()["case"]["id"] == "P-1"
    assert httpx.get(f"{own.url}/case", headers=other.headers).status_code == 404
    assert httpx.get(f"{own.url}/case").status_code == 401


def test_a_link_opens_with_the_punctuation_that_was_copied_after_it(page, server, lender):
    for end in (".", ")", ").", ",", "%3E", "”", " \n"):
        assert "Your application was rejected" in server.open(link=lender.earlier + end).text
    assert httpx.post(f"{server.url}/api/conversations", json={"link": f"{lender.earlier}0"}).status_code == 404
    page.goto(f"{lender.earlier}).")
    expect(page.get_by_role("heading", level=1)).to_contain_text("P-1", timeout=PATIENCE_MS)


def test_a_revoked_link_gives_one_error_with_the_contact_and_so_does_its_notice(page, server, lender):
    link = lender.link()
    page.set_viewport_size(PHONE)
    page.goto(link)
    chat = Chat(page)
    chat.say("can I have this in writing")
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Open the written notice").click()
    notice = popup.value
    notice.set_viewport_size(PHONE)
    expect(notice.get_by_role("main")).to_contain_text("rejected")
    assert_accessible(notice)

    revoke(server, link)
    errors = chat.log.locator(".notice")
    for _ in range(2):
        with page.expect_response(lambda response: response.status == 404):
            chat.send("why")
        expect(errors).to_have_text([re.compile(f"This link is not valid.*{CONTACT}")])
    expect(page.get_by_role("definition")).to_have_count(0)
    expect(page.get_by_role("textbox")).to_have_value("why")
    assert_accessible(page)

    notice.reload()
    expect(notice.get_by_role("main")).to_contain_text(re.compile(f"no longer available.*{CONTACT}"))
    assert_accessible(notice)


def test_both_devices_on_a_link_get_the_answer_and_learn_of_its_end_without_a_reload(page, browser, server, lender):
    link = lender.link()
    with browser.new_context() as context:
        devices = [page, context.new_page()]
        for device in devices:
            device.clock.install()
            device.goto(link)
        chats = [Chat(device) for device in devices]
        answer(lender, send_a_request(chats[0]), "We counted the dunnart.")
        for chat in chats:
            chat.page.clock.fast_forward(15_000)
            expect(chat.log.get_by_text("We counted the dunnart.")).to_have_count(1, timeout=PATIENCE_MS)
    chats[0].say("why")
    revoke(server, link)
    page.clock.fast_forward(15_000)
    expect(chats[0].log.locator(".notice")).to_contain_text(CONTACT, timeout=PATIENCE_MS)
    expect(chats[0].log.get_by_text("We counted the dunnart.")).to_have_count(1)


def test_an_answer_that_came_just_before_a_question_is_shown_and_only_once_in_a_new_conversation(page, lender):
    page.clock.install()
    page.goto(lender.link())
    chat = Chat(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    reference = send_a_request(chat)
    page.get_by_role("button", name="New conversation").click()
    page.get_by_role("button", name="Start a new one").click()
    expect(chat.log.locator("[data-from=person]")).to_have_count(0)
    expect(chat.log).to_contain_text(reference, timeout=PATIENCE_MS)
    answer(lender, reference, "We counted the bilby.")
    chat.say("why")
    expect(chat.log.get_by_text("We counted the bilby.")).to_have_count(1, timeout=PATIENCE_MS)
