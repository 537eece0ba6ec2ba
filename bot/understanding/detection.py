"""Which language a message is written in, and which one it asks for. It needs no model."""

import re
from collections.abc import Container
from functools import cache

from actions.languages.folders import CODES, ENGLISH
from actions.languages.language import language_of
from bot.understanding.english import NEGATIONS
from bot.understanding.glossary import WORD, bare, glossary_of
from bot.understanding.phrases import word_counts
from bot.understanding.spelling import english_dictionary
from bot.understanding.tokens import tokenize

NAMES = {str(language_of(ENGLISH).babel.languages[code]).lower(): code for code in CODES}
NAME, SPEAK = f"(?:{'|'.join(NAMES)})", "(?:speak|talk|write|answer|continue|use|prefer|understand)"
ASKING = re.compile(
    rf"^(?:(?:please|ok|just|only) )*{NAME}(?: please| language| only)*$"
    rf"|\b(?:in|into|to|{SPEAK}(?: you)?)(?: only| any| also)? {NAME}\b"
    r"(?! (?:credit|bank|mark|law|people|applicant|citizen|account|city|compan))"
    rf"|\b{NAME} {SPEAK}\b"
)
OF_THE_DECISION = re.compile(r"\b(?:because|matter\w*|count\w*|degree|born|discriminat\w*)\b")
LONE_WORD = 4
"""The fewest letters by which one word shows its language."""


def language_written(text: str, current: str, proposed: str | None = None) -> str:
    """`current`, unless more of the words belong to another alone. For one that was `proposed`, one word is enough."""
    words = set(WORD.findall(text.lower())) if not re.search(r"[:=].*[:=]", text, re.DOTALL) else set()
    if proposed and set(map(bare, words)) == {bare(language_of(proposed).yes)}:
        return proposed
    best, most = current, 0
    for other in (code for code in CODES if code != current):
        theirs, ours = ({one for one in words if one in _vocabulary(code)} for code in (other, current))
        foreign, own = theirs - ours, ours - theirs
        is_telling = other == proposed or any(
            len(one) >= LONE_WORD and one not in english_dictionary() for one in foreign
        )
        is_plain = len(foreign) > max(1, 2 * len(own)) and len(theirs) >= len(words) / 2
        if len(foreign) > most and (is_plain or (is_telling and theirs == words)):
            best, most = other, len(foreign)
    return best


def language_asked_for(english: str) -> str | None:
    """As in "can you speak Spanish?". The text may be a gloss."""
    said = " ".join(tokenize(english)) if re.search(NAME, english, re.IGNORECASE) else ""
    parts = [] if OF_THE_DECISION.search(said) else re.split(r" ?(?:[,.;?!]|\bbut\b) ?", said)
    asked = [found[0] for part in parts if NEGATIONS.isdisjoint(part.split()) and (found := ASKING.search(part))]
    return next((NAMES[word] for one in reversed(asked) for word in one.split() if word in NAMES), None)


@cache
def _vocabulary(language: str) -> Container[str]:
    return word_counts(language) if language == ENGLISH else glossary_of(language).proper
