"""On a system that decides on texts: a text that is handed over, and the words that a question is about."""

import re

from bot.understanding import english
from bot.understanding.pieces import FEATURE
from bot.understanding.tokens import words
from explain_engine.text.pieces import words as words_of_a_text

INTRODUCTION = (
    r"\W*(?:(?:please|now|and|ok|can you|could you) )*(?:check|try|test|classify|judge|is|would|what about|how about"
    r"|what if|why|here is|here's|my)(?: (?:this|that|the|a|it|my|one|another|new|is|was|were|said|says|i|wrote|send"
    r"|sent|be|get|for me|out|message|text|sms|email|spam|blocked|flagged|marked as|instead|please)){0,7}"
)
"""Words about a text, and none of its own. A longer list would take the start of some spam for an introduction."""
HANDED_OVER = re.compile(
    rf"""(?:{INTRODUCTION}[?:,]? )?["“](?P<quoted>[^"”\s]+(?:\s+[^"”\s]+){{2,}})["”](?: (?:spam|instead|ok))?\W*"""
    rf"|{INTRODUCTION}(?: ?:|\?)\s+(?P<introduced>\S+\s+\S.*)",
    re.DOTALL | re.IGNORECASE,
)
MARKED_WORD = re.compile(r"""(?<!\w)["“‘'„«`]([^\s"”]+?)[,.]?["”’'“»`](?!\w)|(?<=\bthe word )(\w+)""")
IN_ANY_QUESTION = english.FUNCTION_WORDS - words("call now") | words("""
    change count keep leave matter message need remove removed removing delete deleted drop dropped word words spam t
    took
""")


def handed_over(text: str) -> str | None:
    found = HANDED_OVER.fullmatch(text.strip())
    return found and (found["quoted"] or found["introduced"])


def take_marked_words(text: str) -> tuple[str, list[str]]:
    """The text with a placeholder for each word in quotes, and those words."""
    marked = [(quoted or introduced).lower() for quoted, introduced in MARKED_WORD.findall(text)]
    return MARKED_WORD.sub(f" {FEATURE} ", text), marked


def content_words(text: str) -> list[str]:
    return [word.key for word in words_of_a_text(text) if word.key.isalnum() and word.key not in IN_ANY_QUESTION]
