"""Tells a message that opens a conversation from one that continues it."""

import re

from actions.languages.folders import CODES
from actions.languages.words import bare
from actions.replies.templates import render
from actions.store.tokens import TOKEN_LENGTH, hashed
from bot.gateway.inputs import LONGEST_MESSAGE

START = r"/start(?:@\w+)?"
TOKEN = re.compile(rf"(?:%23|(?<![0-9a-z]))([0-9a-f]{{{TOKEN_LENGTH}}})(?![0-9a-z])")
DAMAGED_LINK = re.compile(rf"(?:/case(?:#|%23)|^{START}\s+)(\S+)")
"""Cut short in copying, perhaps. It opens nothing, but is still most of a secret."""
ASKED_ANEW = "|".join(re.escape(bare(render("channels.new_conversation", code))) for code in CODES)
NEW_CONVERSATION = re.compile(rf"{START}|(?:{ASKED_ANEW})[.!]?")


def as_stored(text: str) -> tuple[str, str]:
    """A message's kind (`link`, `start` or `text`), and what is kept of it. Of one with a link, that is a hash."""
    plain = text.strip().lower()
    if link := TOKEN.search(plain) or DAMAGED_LINK.search(plain):
        return "link", hashed(link[1])
    if NEW_CONVERSATION.fullmatch(bare(plain)):
        return "start", ""
    # One character too many is enough for it to be refused. No database takes half a surrogate pair.
    return "text", text[: LONGEST_MESSAGE + 1].replace("\0", " ").encode(errors="replace").decode()
