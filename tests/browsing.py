"""What the browser tests share: the chat as a person uses it, and the checks that every page must pass."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
PATIENCE_MS = 30_000


class Chat:
    def __init__(self, page):
        self.page, self.log = page, page.get_by_role("log", name="Conversation", exact=True)
        expect(self.log).to_contain_text("automated assistant", timeout=PATIENCE_MS)

    def send(self, text):
        box = self.page.get_by_role("textbox", name="Your message", exact=True)
        box.fill(text)
        box.press("Enter")

    def say(self, text):
        replies = self.log.locator("[data-from=askwhy] .bubble")
        before = replies.count()
        self.send(text)
        expect(replies.nth(before)).to_be_visible(timeout=PATIENCE_MS)
        return "\n".join(replies.all_inner_texts()[before:])


def send_a_request(chat):
    """Asks for a reviewer, and gives the request's reference."""
    chat.say("I want a person")
    chat.say("you left out my second job")
    return re.search(r"reference is (\w+)", chat.say("yes"))[1]


def accessibility_faults(page):
    """What axe-core finds on the page as it is now, shadow roots included, under all its default rules."""
    violations = Axe().run(page).response["violations"]
    return [f"{one['id']}: {node['html']}: {node['failureSummary']}" for one in violations for node in one["nodes"]]


def assert_accessible(page):
    """The page passes axe-core in the light scheme and in the dark one, and does not scroll sideways."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults = accessibility_faults(page)
        assert not faults, "\n".join([f"In the {scheme} scheme:", *faults])
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
