"""The demo page and its chat, in Chromium, through real Rasa."""

from playwright.sync_api import expect

from tests.browsing import PATIENCE_MS, PHONE, Chat, assert_accessible


def test_limits_and_what_ifs_are_shown_across_a_reload_and_removed_one_at_a_time(page, server):
    page.set_viewport_size(PHONE)
    page.goto(server.url)
    chat, chips = Chat(page), page.get_by_role("list", name="Limits and what-ifs in force").get_by_role("listitem")
    expect(chips).to_have_count(0)
    for text in ("I can't change my savings", "what if I borrowed 2000", "and what if the period were 12 months"):
        chat.say(text)
    expect(chips).to_contain_text(["savings", "2,000 DM", "12 months"])
    page.reload()
    expect(chips).to_contain_text(["savings", "2,000 DM", "12 months"])
    assert_accessible(page)

    chips.filter(has_text="2,000 DM").get_by_role("button", name="Remove").click()
    expect(chips).to_have_count(2, timeout=PATIENCE_MS)
    chips.filter(has_text="savings").get_by_role("button", name="Remove").press("Enter")
    expect(chips).to_have_count(1, timeout=PATIENCE_MS)
    expect(chips).to_contain_text("12 months")
    expect(page.get_by_role("textbox", name="Your message")).to_be_focused()
    page.get_by_role("button", name="New conversation").click()
    expect(chips).to_have_count(0)
