"""The main job, in Chromium, through real Rasa."""

import signal

import psutil
import pytest
from playwright.sync_api import expect

from tests.running import Server, new_home, site, until

PATIENCE_MS = 30_000


class Chat:
    def __init__(self, page):
        self.page, self.log = page, page.get_by_role("log", name="Conversation", exact=True)
        expect(self.log).to_contain_text("automated assistant", timeout=PATIENCE_MS)

    def say(self, text):
        replies = self.log.locator("[data-from=askwhy] .bubble")
        before = replies.count()
        box = self.page.get_by_role("textbox", name="Your message", exact=True)
        box.fill(text)
        box.press("Enter")
        expect(replies.nth(before)).to_be_visible(timeout=PATIENCE_MS)
        return "\n".join(replies.all_inner_texts()[before:])


@pytest.fixture
def page(browser):
    page = browser.new_page(reduced_motion="reduce")
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert faults == []


def test_an_applicant_learns_why_and_what_to_change_across_a_crash(page, credit, tmp_path):
    server = Server(new_home(tmp_path)).start()
    try:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(server.url)
        expect(page.get_by_role("heading", name="Application 286", exact=True)).to_be_visible()
        chat = Chat(page)
        why, simpler, detailed = (chat.say(text) for text in ("why was I rejected", "simpler please", "more detail"))
        reasons = ["checking account", "10,722 DM", "47 months", "loan purpose"]
        assert [[reason in said for reason in reasons].count(True) for said in (why, simpler, detailed)] == [3, 2, 4]
        expect(chat.log.locator("[data-chart=bars]")).to_have_count(3)

        orphans = psutil.Process(server.process.pid).children(recursive=True)
        server.stop(signal.SIGKILL)
        until(lambda: not alive(orphans))
        server.start()
        page.reload()
        chat = Chat(page)
        expect(chat.log.locator("[data-from=person]")).to_have_count(3)
        assert chat.say("simpler please") == why

        assert "would be approved if your checking account were “balance of 200 DM or more”" in chat.say(
            "what could I change"
        )
        assert credit.decide("286", checking_account="200 DM or more") == "good"
        other_way = chat.say("I can't change that")
        assert "repayment period were 11 months" in other_way
        assert "loan amount were 2,200 DM" in other_way
        assert credit.decide("286", duration=11, amount=2200) == "good"
        assert "Keeping your checking account unchanged" in chat.say("I can't change that")
        assert all(url.startswith(server.url) for url in requested)

        children = psutil.Process(server.process.pid).children(recursive=True)
        assert children
        assert server.stop(signal.SIGINT) == 0
        assert not alive(children)
        assert "Training" not in server.log.read_text()
    finally:
        server.stop()


def alive(processes):
    def lives(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if lives(process)]


def test_a_pasted_message_has_its_words_highlighted(page, server):
    page.goto(f"{server.url}/?system=sms_spam&case=")
    chat = Chat(page)
    assert "marked as spam" in chat.say("Claim your <b>free</b> prize today, just reply to this number")
    highlighted = chat.log.locator("[data-chart=words] blockquote")
    expect(highlighted).to_have_text("Claim your <b>free</b> prize today, just reply to this number")
    expect(highlighted.locator("mark")).to_have_count(3)
    assert "would be let through without the word" in chat.say("what could I change")


def test_another_site_embeds_the_widget_and_it_works_by_keyboard_on_a_phone(page, server, tmp_path):
    hostile_style = "<style>div, p, button, textarea { display: none }</style>"
    script = f'<script src="{server.url}/widget.js" data-system="german_credit" data-case="286"></script>'
    (tmp_path / "index.html").write_text(f"<!doctype html>{hostile_style}<body>{script}")
    page.set_viewport_size({"width": 360, "height": 700})
    with site(tmp_path) as url:
        page.goto(url)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    chat = Chat(page)
    page.keyboard.type("why")
    page.keyboard.press("Enter")
    expect(chat.log.locator("[data-chart=bars]")).to_be_visible(timeout=PATIENCE_MS)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
