"""Every phrase by which a system's features, levels and outcomes can be named."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from actions.systems.description import Description
from actions.systems.terms import level_key
from bot.understanding import english
from bot.understanding.scales import Scale
from bot.understanding.short_names import core_of, names_anyone, short_phrases
from bot.understanding.tokens import STOPS, tokenize

Kind = Literal["level", "feature", "outcome", "system", "topic", "hint", "plain"]
STATED, ALTERNATIVE, SYNONYM, HEAD, PART, RELATED = range(6)
PRONOUNS = ("my", "his", "her", "their", "the", "")


@dataclass(frozen=True)
class Entry:
    """One meaning of a phrase. A topic is a word such as "loan", which names a feature only in "a shorter loan".

    A hint never names one, but draws a number to it.
    """

    phrase: str
    kind: Kind
    name: str | None = None
    """The feature, outcome or system."""
    value: Any = None
    """The level, or whether the outcome is favourable."""
    rank: int = STATED
    """Of several meanings, those of the lowest rank count."""


def entries_of(
    description: Description | None, scales: Mapping[str, Scale], systems: Mapping[str, Sequence[str]]
) -> list[Entry]:
    stated = [entry for scale in scales.values() for entry in (*_names(scale), *_levels(scale))]
    named = [*stated, *_synonyms(stated)]
    return [
        *named,
        *_pointers(named, english.RELATED, "feature"),
        *_pointers(named, english.HINTS, "hint"),
        *_topics(stated, scales),
        *_outcomes(description),
        *(Entry(phrase, "system", name, rank=SYNONYM) for name, said in systems.items() for phrase in (name, *said)),
        *(Entry(idiom, "plain") for idiom in english.IDIOMS),
    ]


def spellings(phrase: str) -> Iterator[list[str]]:
    """A phrase's words, with and without its hyphens and commas, and in each person: "time at her address"."""
    variants = {phrase, re.sub(r"(?<=[a-z])-(?=[a-z])", "", phrase), phrase.replace(",", "")}
    variants.add(phrase.replace(" of the ", " of "))
    for variant in sorted(variants):
        words = tokenize(variant)
        if not set(words) <= STOPS:
            yield words
        if len(words) > 2 and {"your", "my"} & set(words[1:-1]):
            for pronoun in PRONOUNS:
                yield [said for word in words if (said := pronoun if word in ("your", "my") else word)]


def _names(scale: Scale) -> Iterator[Entry]:
    term = scale.term
    if scale.is_rule:
        yield from (Entry(phrase, "feature", term.name) for phrase in (term.label, *term.described.words))
        return
    for phrase in (term.name, term.label, *term.described.words):
        yield Entry(phrase, "feature", term.name)
        if len(words := tokenize(phrase)) == 2 and words[0] not in english.FUNCTION_WORDS:
            yield Entry(f"{words[1]} of the {words[0]}", "feature", term.name, rank=ALTERNATIVE)
    yield from (Entry(phrase, "feature", term.name, rank=ALTERNATIVE) for phrase in short_phrases(term.name))
    # "Income" is `gross_income` before it is `debt_to_income_ratio`.
    heads = set(core_of(term.name)[-1:]) - english.FUNCTION_WORDS
    for word in {*tokenize(term.name), *tokenize(term.label)[-1:]}:
        # Half the name of a yes-or-no feature says something else: "employed" is not "self-employed".
        is_misleading = (scale.yes is not None and word.endswith("ed")) or names_anyone(word)
        if len(word) > (2 if word in heads else 3) and not is_misleading:
            yield Entry(word, "feature", term.name, rank=HEAD if word in heads else PART)


def _levels(scale: Scale) -> Iterator[Entry]:
    term = scale.term
    for level in term.levels:
        key = level_key(level)
        said = list(term.described.level_words.get(key, ()))
        # A band is left to the reading of numbers: "under 200 DM" may be said of another feature.
        said += [text for text in (key, term.described.level_labels.get(key, key)) if not scale.reads_as_band(text)]
        if key.lower() in english.YES | english.NO:
            said += sorted(english.YES if key.lower() in english.YES else english.NO)
        for phrase in dict.fromkeys(said):
            yield Entry(phrase, "level", term.name, level)
            for part in re.split(r",? or |, |/", phrase):
                bare = re.sub(r"^(?:an?|the) ", "", part)
                ends = {*bare.split()[:1], *bare.split()[-1:]}
                if bare != phrase and not ends & english.FUNCTION_WORDS - {"none"} and not re.search(r"\d", phrase):
                    yield Entry(bare, "level", term.name, level, ALTERNATIVE)


def _synonyms(stated: list[Entry]) -> Iterator[Entry]:
    by_phrase: dict[str, list[Entry]] = {}
    by_word: dict[str, list[Entry]] = {}
    for entry in stated:
        words = tokenize(entry.phrase)
        if entry.rank < HEAD:
            by_phrase.setdefault(" ".join(words), []).append(entry)
        if entry.rank >= HEAD or (entry.kind == "level" and not english.NEGATIONS.intersection(words[:1])):
            for word in words:
                by_word.setdefault(word, []).append(entry)
    for group in english.SYNONYMS:
        keys = [" ".join(tokenize(phrase)) for phrase in group]
        meant = [entry for key in keys for entry in by_phrase.get(key, ())]
        within = [entry for entry in by_word.get(keys[0], ()) if group[0] in english.TELLING]
        meant = meant or [entry for entry in within if entry.rank == HEAD] or within
        yield from (replace(entry, phrase=phrase, rank=SYNONYM) for entry in meant for phrase in group)


def _pointers(named: list[Entry], table: Mapping[str, Sequence[str]], kind: Kind) -> Iterator[Entry]:
    """The table's words, for the features that its keys name or are a level of."""
    for key, said in table.items():
        meant = dict.fromkeys(entry.name for entry in named if entry.phrase == key and entry.rank < HEAD)
        yield from (Entry(phrase, kind, name, rank=RELATED) for name in meant for phrase in said)


def _topics(stated: list[Entry], scales: Mapping[str, Scale]) -> Iterator[Entry]:
    for entry in stated:
        words = tokenize(entry.phrase)
        scale = scales[entry.name or ""]
        is_its_name = entry.rank == STATED or (entry.rank == ALTERNATIVE and words[:1] in (["loan"], ["credit"]))
        if entry.kind == "feature" and is_its_name and scale.term.numeric and len(words) == 2:
            if scale.is_rule:
                continue
            topics: Iterable[str] = [] if words[0] in english.CASE_NOUNS else words[:1]
            if words[0] in ("loan", "credit"):
                topics = ("loan", "credit", "mortgage", *(english.REPAID if scale.is_duration else english.ASKED_FOR))
            yield from (Entry(topic, "topic", entry.name) for topic in topics)
        elif entry.kind == "feature" and entry.rank == STATED and words == ["credit", "history"]:
            yield Entry("credit", "topic", entry.name)


def _outcomes(description: Description | None) -> Iterator[Entry]:
    outcomes = description.outcomes if description else {}
    for key, outcome in outcomes.items():
        for phrase in (key, outcome.label or key, *outcome.words):
            if not phrase.isdigit():
                yield Entry(phrase, "outcome", key, outcome.favourable)
    for favourable, said in ((True, english.FAVOURABLE), (False, english.UNFAVOURABLE)):
        keys = [key for key, outcome in outcomes.items() if outcome.favourable == favourable]
        meant = keys[0] if len(keys) == 1 else None
        yield from (Entry(phrase, "outcome", meant, favourable, SYNONYM) for phrase in said)
    yield from (Entry(phrase, "outcome", None, True, SYNONYM) for phrase in english.MERIT)
