"""Cuts a message into the parts that may each ask something of their own."""

import re
from typing import Literal

from bot.understanding.tokens import tokenize

Mood = Literal["question", "order", "ability", "statement"]

WH = r"why|what|whats|how|which|where|who|when(?! (?:i|my|we|he|she)\b)"
AUXILIARY = r"(?:is|are|was|were|am|do|does|did|can|could|would|will|should|has|have)(?:n['’]?t| not)?"
SUBJECT = r"i|you|it|that|this|there|my|the|he|she|they|we|anyone|someone|his|her|your|others?|a|\d[\d,.]*"
QUESTION = rf"(?:{WH})\b|{AUXILIARY} (?:{SUBJECT})\b"
ORDER = (
    r"(?:show|tell|explain|give|let|try|compare|suppose|imagine|send|delete|erase|forget|undo|go back|state|"
    r"list|display|describe|remind me|read (?:me|my|back|out)|remove my|rank|report|say (?:why|what|how|which)|"
    r"start (?:over|again)|put me|connect|withdraw|download|cancel|make it|keep it|get (?:a|an|me|some\w+))\b"
    r"|i(?: also| just| really)?(?: want| need| demand| would like| should (?:also )?like|['’]?d like)"
    r" (?:to|an?|this|it|some\w+|my)\b"
)
RESULTS = (
    r"accuracy|precision|errors|mistakes|interactions|drivers|rationale|headcount|predictions"
    r"|(?:approval|acceptance|decline|rejection|error) rates?|(?:top|main|key) (?:\w+ )?(?:reasons|factors|features)"
)
ASKED_FOR = (
    r"(?:(?:the|any|some) (?:steps|reasons?|grounds|options|ways|changes|tips|advice)|for what reasons?"
    rf"|(?:(?:the|its|their|an?|model['’]?s?|typical|usual|common|overall|summary of|account of) ){{0,5}}"
    rf"(?:{RESULTS}))\b"
)
"""As in "state the grounds and the steps that I could take", or "give the accuracy and the typical errors"."""
ALSO = r"and|plus|as well as|together with|along with"
OPENERS = (
    r"(?:(?:and|but|so|also|then|ok|okay|well|now|please|pls|just|plus|oh|after that|afterwards|secondly|anyway|btw"
    r"|if not|otherwise)\W+)*"
)
ABILITY = r"\b(?:can|could|unable|able|impossible|will not|willing|refuse|fixed)\b"
LEAD_IN = r"with|without|say|for|as|among|of|considering|given|according|regarding|in regards?|when (?:\w+ing|the|you)"
SUPPOSING = re.compile(rf"\b(?:if|suppos\w+|assum\w+|imagine)\b|^{OPENERS}(?:{LEAD_IN})\b", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[?!])\s+(?![?!])|(?<=[?])(?=[a-zA-Z])|(?<=\.)(?<!\bno\.)(?<!\bvs\.)\s+|\s*[;\n]\s*")
LIST_MARK = re.compile(r"(?<!\S)[1-6]\) ")
JOINT = re.compile(
    rf"(?:, ?| \+ |(?<! and),? (?=(?:and|but|also|then|so|plus)\b))(?={OPENERS}(?:{QUESTION}|{ORDER}|{ASKED_FOR}))"
    rf"|,? (?=(?:{ALSO}) {ASKED_FOR})",
    re.IGNORECASE,
)
COORDINATED = rf"(?i)(?:{ALSO}|also|then|but) {OPENERS}(?:{WH}|{ORDER}|{ASKED_FOR}|can i|did)"
UNCUT = re.compile(
    r"""["“][^"”]{0,200}["”]|(?:\bmy \w+, who|, what (?:i|we)) [^,.?!]{1,60}, (?=(?:is|was|has|had)\b)""", re.IGNORECASE
)
"""A quotation, and a clause within another: "my father, who is 67, was my guarantor"."""


def split(text: str) -> list[str]:
    """Statements in a row stay together, since a case is often told in several."""
    parts: list[str] = []
    text = LIST_MARK.sub("\n", text) if "(" not in text else text
    for part in (part for sentence in _cut(text, SENTENCE_END) for part in _clauses(sentence)):
        if not re.search(r"\w", part):
            continue
        if parts and mood(part) in ("ability", "statement") and mood(parts[-1]) == mood(part):
            parts[-1] += f"\n{part}"
        else:
            parts.append(part)
    return parts


def mood(clause: str) -> Mood:
    start = clause.strip()[:80].lower()
    if clause.rstrip(" !").endswith("?") or re.match(rf"\W*{OPENERS}(?:{QUESTION})", start):
        return "question"
    if re.match(rf"\W*{OPENERS}(?:{LEAD_IN})\b[^,]*, {OPENERS}(?:{WH})\b", start):
        return "question"
    if re.match(rf"\W*{OPENERS}(?:{ORDER})|(?:{ALSO}) {ASKED_FOR}", start):
        return "order"
    return "ability" if re.search(ABILITY, " ".join(tokenize(clause[:200]))) else "statement"


def _clauses(sentence: str) -> list[str]:
    """A supposition keeps its first question: "if I had a guarantor, would it pass?"."""
    parts: list[str] = []
    is_open = False
    for part in _cut(sentence, JOINT):
        is_coordinated = re.match(COORDINATED, part)
        is_second_of_two = parts and re.search(r"(?i)\bbetween(?: (?!and )[a-z]+)+$", parts[-1])
        goes_on = part.lower().startswith(("and ", "but ")) and parts and mood(parts[-1]) == "statement"
        if (
            is_second_of_two
            or (is_open and not (is_coordinated and len(part.split()) > 2))
            or (goes_on and re.match(r"(?i)\w+ (?:ha[sv]|is|am|was|are)", part))
        ):
            parts[-1] += f", {part}"  # "I rent and have a guarantor" has no question in it either
        else:
            parts.append(part)
        is_open = bool(SUPPOSING.search(part))
    return parts


def _cut(text: str, pattern: re.Pattern[str]) -> list[str]:
    hidden = UNCUT.sub(lambda found: "_" * len(found[0]), text)
    cuts = [0, *(end for found in pattern.finditer(hidden) for end in found.span()), len(text)]
    return [part for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (part := text[start:end].strip())]
