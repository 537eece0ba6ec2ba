"""Makes each pass over the examples differ: other names and numbers, slips of typing, and acts joined into messages."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.rasa_project.components.network import WORD
from training.examples import LABELS, Example, MarkedAct, Piece

PADDING = ("talk", "talk", "talk", "greeting", "thanks", "upset", "fact")
ONLY_ALONE = ("affirm", "deny", "skip", "same_again", "pasted", "chat", "new_case", "go_back", "set_requirements")
ON_ANY_ADVICE = ("limit_changes", "what_if", "what_to_change", "lift_limit", "about_advice")
JOINTS = (". ", ". ", ". ", ". ", "? ", "? ", " ", "\n")
JOINED, RENAMED, MISTYPED, UNPUNCTUATED = 0.2, 0.25, 0.15, 0.2
"""The share of examples that each befalls."""
KNOWN_DETAILS, KNOWN_TALK = 0.6, 0.4


class Variety:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self._examples, self._random = examples, random.Random(seed)
        self._names: dict[str, list[Piece]] = defaultdict(list)
        self._joinable: dict[tuple[str, str], list[Example]] = defaultdict(list)
        for example in examples:
            if not example.contexts:
                self._names[example.language] += [one for act in example.acts for one in act.pieces if _is_noun(one)]
            if _is_joinable(example):
                self._joinable[example.language, example.acts[0].label].append(example)
                self._joinable[example.language, "any"].append(example)
        pieces = [piece for example in examples for act in example.acts for piece in act.pieces]
        inside = Counter(word for piece in pieces if _is_a_detail(piece) for word in _words(piece))
        everywhere = Counter(word for piece in pieces for word in _words(piece))
        self._in_details = {word: inside[word] / count for word, count in everywhere.items()}
        self._names = {code: list(dict.fromkeys(names)) for code, names in self._names.items()}

    def drawn(self) -> Iterator[Example]:
        chance = self._random
        for example in self._examples:
            acts = self._joined(example) if chance.random() < JOINED and _is_joinable(example) else example.acts
            acts = tuple(self._varied(act, example) for act in acts)
            context = chance.choice(example.contexts or _contexts_for(acts))
            is_plain = not any(_is_a_detail(piece) for act in acts for piece in act.pieces)
            if context == "advice" and is_plain and acts[0].label in ON_ANY_ADVICE and chance.random() < 0.2:
                context = "text"  # which is the context of a text's advice too
            known = frozenset(() if context == "text" else self._known(acts))
            yield Example(example.language, (context,), acts, known)

    def _known(self, acts: Sequence[MarkedAct]) -> Iterator[str]:
        """As a description would: it has most of the words that name a detail, and some that are only talk here."""
        for piece in (piece for act in acts for piece in act.pieces):
            is_known = self._random.random() < (KNOWN_DETAILS if _is_a_detail(piece) else KNOWN_TALK)
            for word in _words(piece) if is_known else ():
                share = self._in_details.get(word, 1 if _is_a_detail(piece) else 0)
                share = 1 if piece.role.endswith(("good", "bad")) else share  # "no diabetes" beside "diabetes pedigree"
                yield from [word] if self._random.random() < 5 * share else []

    def _joined(self, example: Example) -> tuple[MarkedAct, ...]:
        chance, acts = self._random, list(example.acts)
        for _ in range(chance.choice((1, 1, 1, 1, 2, 2, 3, 6))):
            others = self._joinable[example.language, chance.choice((*PADDING, "any", "any", "any", "any"))]
            for act in chance.choice(others).acts if others else ():
                if all(act.label != one.label for one in acts):
                    acts.insert(chance.randint(0, len(acts)), act)
        for at, act in enumerate(acts[:-1]):
            joint = " " if act.pieces[-1].text.endswith((".", "?", "!")) else chance.choice(JOINTS)
            acts[at] = replace(act, pieces=(*act.pieces, Piece(joint)))
        return tuple(acts)

    def _varied(self, act: MarkedAct, example: Example) -> MarkedAct:
        chance, pieces = self._random, list(act.pieces)
        for at, piece in enumerate(pieces):
            if _is_noun(piece) and not example.contexts and chance.random() < RENAMED:
                other = chance.choice(self._names[example.language])
                pieces[at] = replace(other, text=other.text.replace(" ", chance.choice("    _")), gloss=_gloss(other))
            elif piece.role != "option" and chance.random() < 0.5:
                pieces[at] = replace(piece, text=re.sub(r"[2-9]", lambda _: chance.choice("23456789"), piece.text))
        if chance.random() < MISTYPED:
            at = chance.choices(range(len(pieces)), [len(piece.text) for piece in pieces])[0]
            pieces[at] = replace(pieces[at], text=self._mistyped(pieces[at].text), gloss=_gloss(pieces[at]))
        if chance.random() < UNPUNCTUATED:
            pieces = [replace(one, text=_bare(one.text)) if one.role == "none" else one for one in pieces]
        elif act is example.acts[-1] and re.search(r"\w$", example.text) and chance.random() < 0.4:
            pieces.append(Piece(chance.choice(("?", "?", ".", ".", "!", "??", "...")) + " "))
        return replace(act, pieces=tuple(pieces))

    def _mistyped(self, text: str) -> str:
        places = [found.start() for found in re.finditer(r"(?<=[^\W\d])(?=[^\W\d]{3})", text)]
        if not places:
            return text
        at = self._random.choice(places)
        one, other = text[at], text[at + 1]
        slip = self._random.choice((other + one, other, one + one + other, self._random.choice("aeiosn") + other))
        return text[:at] + slip + text[at + 2 :]


def _is_a_detail(piece: Piece) -> bool:
    return piece.role not in ("none", "or", "case", "option", "top") and not piece.role.endswith(("good", "bad"))


def _words(piece: Piece) -> list[str]:
    return [word for word in WORD.findall(piece.text.lower()) if len(word) > 2 and word[0].isalpha()]


def _is_noun(piece: Piece) -> bool:
    """Whether it is a name for which any other can stand. A gloss shows that it may be a verb or a clause."""
    return piece.role == "name" and not piece.gloss


def _gloss(piece: Piece) -> str:
    return piece.gloss or (piece.text if piece.role != "none" and not re.search(r"\d", piece.text) else "")


def _is_joinable(example: Example) -> bool:
    act = example.acts[0]
    is_single = len(example.acts) == 1 and not example.contexts and len(example.text.split()) > 1
    return is_single and act.label not in ONLY_ALONE and "many" not in act.tags


def _contexts_for(acts: Sequence[MarkedAct]) -> list[str]:
    """Not one in which it would mean something else: a text to be judged, or a "why" about a what-if."""
    is_a_text = any(act.label in ("out_of_scope", "talk", "fact", "chat", "hardship", "fraud", "upset") for act in acts)
    is_bare = acts[0].label == "why" and len("".join(piece.text for piece in acts[0].pieces).split()) < 4
    unfit = {"text": is_a_text, "what_if": is_bare}
    return [one for one in (*LABELS["contexts"], "start", "reasons", "advice") if not unfit.get(one)]


def _bare(text: str) -> str:
    """As typed in haste, with no punctuation or accents."""
    return re.sub(r"(?<!\d)[.,]|[?!¿¡'’\u0301]", "", unicodedata.normalize("NFD", text))
