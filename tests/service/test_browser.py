"""The main job, in Chromium, through real Rasa."""

import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler

from playwright.sync_api import expect

from tests.browsing import PATIENCE_MS, Chat
from tests.lender import Lender
from tests.serving import served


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
    with served(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as url:
        page.goto(url)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    chat = Chat(page)
    page.keyboard.type("why")
    page.keyboard.press("Enter")
    expect(chat.log.locator("[data-chart=bars]")).to_be_visible(timeout=PATIENCE_MS)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_from_a_private_link_through_a_dispute_and_its_answer_to_erasure(page, browser, server, tmp_path):
    lender = Lender(server, tmp_path, "browsed_loans")
    page.clock.install()
    page.goto(lender.link(case="case-quokka", values={"income": 31_313, "debt": 12_121}))
    chat = Chat(page)
    assert "Your income: 31,313" in chat.say("why")
    chat.say("that's wrong")
    assert "would have answered “approved”" in chat.say("my income is 58,585, my <b>wombat</b> farm counts too")
    reference = re.search(r"reference is (\w+)", chat.say("yes"))[1]

    desk = browser.new_page()
    desk.goto(f"{server.url}/review")
    desk.get_by_label("Key").fill("askwhy_guessed")
    desk.get_by_role("button", name="Sign in").click()
    expect(desk.get_by_role("status")).to_contain_text("valid operator's key")
    desk.get_by_label("Key").fill(lender.key)
    desk.get_by_role("button", name="Sign in").click()
    desk.get_by_role("link", name=reference).click()
    expect(desk.locator("blockquote")).to_contain_text("<b>wombat</b>")
    expect(desk.get_by_role("row", name="Income 31,313 58,585")).to_be_visible()
    desk.get_by_label("Your answer").fill("You are right about the <i>numbat</i>. We will decide again.")
    desk.get_by_role("button", name="Answer and close").click()
    expect(desk.get_by_role("status")).to_contain_text("closed")
    desk.get_by_role("link", name="Open requests").click()
    expect(desk.get_by_text("Nobody is waiting.")).to_be_visible()

    page.clock.fast_forward(15_000)
    expect(chat.log).to_contain_text("the <i>numbat</i>", timeout=PATIENCE_MS)
    chat.say("what do you think of echidnas")
    desk.get_by_role("link", name="Not understood").click()
    expect(desk.get_by_role("cell", name="what do you think of echidnas")).to_be_visible()
    desk.close()
    chat.say("can I have this in writing")
    with page.expect_popup() as notice:
        page.get_by_role("link", name="Open the written notice").click()
    expect(notice.value.get_by_role("heading", level=1)).to_contain_text("case-quokka")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this conversation").click()
    downloaded = json.loads(download.value.path().read_text())
    assert "why" in [message["text"] for message in downloaded["messages"]]

    traces = [downloaded["id"], "case-quokka", "wombat", "numbat", "echidnas", "31,313", "58,585", reference]

    def found():
        files = [*server.home.glob("askwhy.db*"), *server.home.glob("logs/*"), server.log]
        return {trace for file in files for trace in traces if trace.encode() in file.read_bytes()}

    assert server.run("erase", "--case", "case-quokka", typed="n\n").returncode == 1
    assert found() == set(traces)
    assert server.run("erase", "--case", "case-quokka", "--yes").returncode == 0
    assert found() == set()
    page.reload()
    expect(page.get_by_text("Your case and its conversations have been erased")).to_be_visible()
