"""From a private link to the notice, in Chromium, in each language."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import PATIENCE_MS, PHONE, assert_accessible
from tests.languages.english import english_in

JOURNEYS = {
    "en": [
        "why was I rejected",
        "I can't change my checking account",
        "what if the amount were 4,000",
        *("I want a person", "1 payslip is missing", "yes"),
        "can I have that in writing",
    ],
    "de": [
        "wieso wurde mein Antrag denn bloss abgelehnt",
        "an meinem Girokonto kann ich nichts ändern",
        "was wäre, wenn der Betrag 4.000 wäre?",
        *("ich möchte mit einem Menschen sprechen", "1 Lohnzettel fehlt", "ja"),
        "kann ich das schriftlich bekommen",
    ],
    "es": [
        "por que me han denegado el prestamo",
        "no puedo cambiar mi cuenta corriente",
        "¿y si el importe fuera 4.000?",
        *("quiero hablar con una persona", "falta 1 nómina", "sí"),
        "me lo pueden dar por escrito",
    ],
}
ALL_TEXT = """() => {
  const said = (node) => node.nodeType === Node.TEXT_NODE ? [node.data]
    : ["STYLE", "SCRIPT", "NOSCRIPT"].includes(node.nodeName) || node.lang && node.nodeName === "OPTION" ? []
    : [...["aria-label", "placeholder", "title", "alt"].map((name) => node.getAttribute?.(name) ?? ""),
       ...[...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].flatMap(said)];
  return said(document.documentElement).join(" ");
}"""
REFERENCE = re.compile(r"\b(?=\d*[A-Z])[A-Z0-9]{6,}\b")


def say(page, text):
    replies = page.locator("[data-from=askwhy] .bubble")
    before = replies.count()
    page.locator("textarea").fill(text)
    page.keyboard.press("Enter")
    expect(replies.nth(before)).to_be_visible(timeout=6 * PATIENCE_MS)  # the first one may wait for the model
    return "\n".join(replies.all_inner_texts()[before:])


@pytest.fixture(scope="module")
def journeys(server, browser):
    """By language: the replies, all the text of the page, and that of the notice."""
    found = {}
    for code, messages in JOURNEYS.items():
        page = browser.new_page(viewport=PHONE, locale="en-GB", reduced_motion="reduce")
        page.goto(server.run("link", "german_credit", "286", "--language", code).stdout.strip())
        expect(page.locator("[data-from=askwhy] .bubble").first).to_be_visible(timeout=PATIENCE_MS)
        replies = [say(page, text) for text in messages]
        chat = page.evaluate(ALL_TEXT)
        assert page.evaluate("document.documentElement.lang") == code
        assert_accessible(page)
        notice = page.locator("a[href*='/notices/']").get_attribute("href")
        say(
            page,
            {"en": "withdraw my request", "de": "Ich ziehe meine Anfrage zurück", "es": "retirar mi petición"}[code],
        )
        page.goto(notice)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        found[code] = replies, chat, page.evaluate(ALL_TEXT)
        page.close()
    return found


def figures(text, code):
    group, point = (",", ".") if code == "en" else (".", ",")
    numbers = re.findall(r"\d+(?:[.,]\d+)*", REFERENCE.sub("", text))
    return sorted(float(one.replace(group, "").replace(point, ".")) for one in numbers)


@pytest.mark.parametrize("code", ["de", "es"])
def test_neither_the_page_nor_the_notice_has_an_english_word(journeys, code):
    _, chat, notice = journeys[code]
    assert english_in(f"{chat} {notice}", code) == []
    assert len(english_in(" ".join(journeys["en"][1:]), code)) > 100


@pytest.mark.parametrize("code", JOURNEYS)
def test_each_step_is_true_of_the_model_and_has_the_figures_of_the_english_one(journeys, credit, code):
    (replies, _, notice), (english, _, english_notice) = journeys[code], journeys["en"]
    outcomes = {"en": ("rejected", "approved"), "de": ("abgelehnt", "bewilligt"), "es": ("rechazada", "aprobada")}
    why, _, what_if, *_, sent, _ = replies
    assert credit.cases.loc["286", "amount"] in figures(why, code)
    assert 4000 in figures(what_if, code)
    assert outcomes[code][int(credit.decide("286", amount=4000) == "good")] in what_if
    assert REFERENCE.search(sent)
    assert [figures(one, code) for one in (*replies, notice)] == [
        figures(one, "en") for one in (*english, english_notice)
    ]


def test_the_menu_switches_the_page_and_keeps_what_was_said(page, server):
    page.goto(f"{server.url}/?language=de")
    expect(page.get_by_role("log").first).to_contain_text("abgelehnt", timeout=PATIENCE_MS)
    page.get_by_role("combobox", name="Sprache").select_option("es")
    expect(page.get_by_role("button", name="Enviar", exact=True)).to_be_visible(timeout=PATIENCE_MS)
    page.reload()
    expect(page.get_by_role("combobox", name="Idioma")).to_have_value("es", timeout=PATIENCE_MS)
    expect(page.get_by_role("log").first).to_contain_text("abgelehnt")
