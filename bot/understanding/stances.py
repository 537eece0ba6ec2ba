"""What a person says they can and cannot change, clause by clause."""

import re
from itertools import groupby
from typing import Literal

from bot.understanding import english
from bot.understanding.pieces import FEATURE, VALUE, Pieces
from bot.understanding.tokens import STOPS, words

Stance = Literal["fixed", "free"]

LIFTED = (
    r"\b(?:forget|ignore|remove|lift|drop|clear|reset|undo|cancel|scrap|no|without|never mind)(?: \S+){0,4}"
    r" (?:limit|restriction|constraint|condition)|\b(?:unlock|unfreeze|no longer fixed|not fixed|not mind)"
    r"|\bforget what i said"
    r"|\b(?:limit|restriction|constraint|condition)s?(?: \S+){0,4}"
    r" (?:no longer|(?:is|are) (?:gone|lifted|off|over)|(?:does|do) not (?:apply|hold|matter|count)|can go)\b"
)
FIXED = (
    r"\b(?:can|could|will|would) (?:\S+ )?(?:not|never)\b"
    r"|\b(?:not? can|unable|impossible|fixed|stuck|locked|freeze|frozen)\b"
    r"|\bnot (?:\S+ )?(?:able|willing|want|going to|possible|an option|realistic|feasible|negotiable|doable|prepared)"
    r"|\b(?:not|never|without|stop|avoid) (?:chang|touch|suggest|mov|alter|lower|rais|increas|reduc|tell me to|ask me)"
    r"|\b(?:no way|rather not|refuse to|out of the question|off the table|off limits|non negotiable|out of my)\b"
    r"|\b(?:(?<!can only )(?<!could only )(?<!can )keep|keeping|leave|leaving|exclude|stays?|remains?|no control)\b"
    r"|\b(?:not (?:\S+ )?enough|too (?:\w+ )?(?:little|much|low|high|small|big|short|long)|do not have|have not got)\b"
)
FREE = (
    r"(?:\b(?:i|we|he|she|they|it|that|you)|@feature) (?:\S+ )?(?:can|could|might|may)\b"
    r"|\b(?:willing|able|happy|ready|prepared|open|free|fine|ok|okay) (?:to|with)\b"
    r"|\b(?:flexible|negotiable|changeable|adjustable|allow)\b|\bis (?:possible|an option|doable)"
    r"|\b(?:only|just) (?:chang|adjust|use|touch)|\bchang\w+ only\b|^(?:can|could) (?:change|only)"
)
EXCEPTION = r"\b(?:except|apart from|other than|besides|aside from)\b|(?:anything|everything|nothing) but\b"
LISTING = english.ARTICLES | STOPS | words("and or nor also too either both maybe perhaps only just") | {FEATURE, VALUE}


def stances(row: Pieces) -> tuple[dict[int, Stance], bool]:
    """The stance of each clause that has one, and whether the free features are the only ones."""
    clauses = {
        clause: [piece.word for piece in pieces if piece.word not in STOPS]
        for clause, pieces in groupby(row.pieces, key=lambda piece: piece.clause)
    }
    found: dict[int, Stance] = {}
    only = False
    previous: Stance | None = None
    previous_text = ""
    waiting: list[int] = []
    for clause, said in clauses.items():
        text = " ".join(said)
        stance = _stated(text)
        is_list = set(said) <= LISTING
        if re.search(EXCEPTION, f"{previous_text.rpartition(' ')[2]} {text}") and FEATURE in said:
            # An exception turns the rule round: "I can change nothing except the amount".
            rule = "fixed" if "nothing" in f"{previous_text} {text}" else stance or previous
            stance = "free" if rule == "fixed" else "fixed"
            only |= stance == "free"
        elif stance is None and {"not", FEATURE} <= set(said) <= LISTING | {"but", "not"}:
            stance = "fixed"
        elif stance is None and is_list:
            stance = previous or ("free" if {"only", "just"} & set(said) and FEATURE in said else None)
        only |= stance == "free" and bool({"only", "just"} & set(said))

        if stance:
            found |= dict.fromkeys([*waiting, clause], stance)  # "my job and my savings are fixed"
        waiting = [*waiting[-20:], clause] if is_list and not stance else []
        previous, previous_text = stance, text
    return found, only


def _stated(text: str) -> Stance | None:
    if re.search(LIFTED, text):
        return "free"
    if re.search(r"\bwhy\b", text):
        return None
    if re.search(FIXED, text):
        return "fixed"
    is_question = re.match(r"(?:and |but |so )?(?:what|how|which|is there)\b(?! i can)", text) and " if " not in text
    return "free" if re.search(FREE, text) and not (is_question and "only" not in text) else None
