"""Puts a written notice into the chat itself, where its page would be out of the person's reach."""

from collections.abc import Iterator, Mapping
from typing import Any

from actions.notices.notice import Details, Notice, Section
from actions.store.repository import Store

ROUTE = "/notices/"


def with_notice_inline(message: Mapping[str, Any], store: Store, public_url: str | None) -> Mapping[str, Any]:
    """The message, with the notice's text in place of its own if it links to a notice that is not at `public_url`."""
    site, route, token = message["link"]["url"].rpartition(ROUTE) if message.get("link") else ("", "", "")
    if not route or (public_url and site == public_url.rstrip("/")):
        return message
    stored = store.notice(token.removeprefix("#"))
    return {**message, "text": notice_text(Notice(**stored)), "link": None} if stored else message


def notice_text(notice: Notice) -> str:
    paragraphs = [
        "\n".join(notice.sender),
        notice.heading,
        notice.decision,
        *_paragraphs(notice.reasons, numbered=True),
        *(_paragraphs(notice.advice) if notice.advice else ()),
        *_paragraphs(notice.contest),
        *(_details(notice.details) if notice.details else ()),
        *notice.paragraphs,
        notice.footer,
    ]
    return "\n\n".join(filter(None, paragraphs))


def _paragraphs(section: Section, *, numbered: bool = False) -> Iterator[str]:
    items = (f"{place}. {item}" if numbered else f"• {item}" for place, item in enumerate(section.items, start=1))
    yield "\n".join([section.heading, *items])
    yield section.note


def _details(details: Details) -> Iterator[str]:
    yield "\n".join([details.heading, *(f"• {label}: {value}" for label, value in details.rows)])
    yield details.note
