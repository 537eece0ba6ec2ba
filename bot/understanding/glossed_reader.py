"""Reads another language through a gloss, so that units, bounds and negations are worked out in one place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, product

from actions.requests.reading import Clause, Reading
from actions.systems.description import Description, Translation
from actions.systems.terms import Term, level_key
from bot.understanding import clauses, english, texts
from bot.understanding.cases import LookUp
from bot.understanding.glossary import WORD, Glossary, glossary_of
from bot.understanding.glossing import Gloss, Glosser
from bot.understanding.lexicon import Entry
from bot.understanding.pieces import FEATURE, SYSTEM, VALUE
from bot.understanding.reader import MOST_CLAUSES, Reader, readable
from bot.understanding.records import with_column_names

PLACEHOLDERS = {"feature": FEATURE, "level": VALUE, "system": SYSTEM}
FEWEST_KNOWN = 0.3
"""The share of a message's words under which it is in some other language."""


class GlossedReader:
    """Each of a system's own phrases is glossed as a made-up word, which the English reader is taught."""

    def __init__(
        self,
        language: str,
        description: Description | None,
        terms: Mapping[str, Term],
        translation: Translation,
        systems: Mapping[str, Sequence[str]],
    ) -> None:
        self._glossary, self._is_textual = glossary_of(language), bool(description and description.text)
        self._terms = {name: term for name, term in terms.items() if not term.made_of}
        entries = [*_translated(translation, description, terms), *_untranslated(terms, self._glossary)]
        entries += [Entry(phrase, "system", name) for name, said in systems.items() for phrase in said]
        entries = [one for one in entries if _is_a_name(one, self._glossary)]
        made_up = dict(zip(dict.fromkeys(one.phrase.lower() for one in entries), _made_up_words(), strict=False))
        own = [(one.phrase, (made_up[one.phrase.lower()], PLACEHOLDERS.get(one.kind))) for one in entries]
        self._glosser = Glosser(
            self._glossary, [*own, *([(translation.subject, ("case", None))] if translation.subject else [])]
        )
        taught = [replace(one, phrase=made_up[one.phrase.lower()]) for one in entries]
        self._reader = Reader(description, terms, {}, taught)

    def read(self, text: str, look_up: LookUp | None = None) -> Reading:
        text = readable(text)
        gloss = self._glosser.gloss(with_column_names(text, self._terms), keeps_quotes=self._is_textual)
        ids = self._reader.ids_in(gloss.english, look_up)
        split = clauses.split(gloss.english)
        parts = gloss.cut_like(split) if len(split) > 1 else []
        return Reading(
            self._clause(gloss, ids).model_copy(update={"text": text}),
            [self._clause(part, ids) for part in parts[:MOST_CLAUSES]],
            " ".join(part.typed for part in parts[MOST_CLAUSES:]),
            self._handed_over(text) if self._is_textual else None,
            self._glossary.language.code,
            self._reordered(gloss.english),
        )

    def _clause(self, gloss: Gloss, ids: Mapping[str, str]) -> Clause:
        clause = self._reader.clause(self._reordered(gloss.english), ids)
        for mention in clause.mentions:
            mention.words = gloss.as_typed(mention.words)
        words = [one for one in gloss.segments if one.own.isalpha()]
        is_foreign = len(words) > 2 and self._share_of_the_language(gloss) < FEWEST_KNOWN
        quoted = {
            name: list(map(gloss.as_typed, getattr(clause, name))) for name in ("dates", "option_words", "unknown")
        }
        return clause.model_copy(
            update={
                "text": gloss.typed,
                "native": gloss.masked,
                "plain": gloss.plain,
                "glossed": gloss.share_known,
                "cues": clause.cues - {"foreign"} | ({"foreign"} if is_foreign else set()),
                "content": [one.own for one in words if not one.is_known] if self._is_textual else [],
                **quoted,
            }
        )

    def _share_of_the_language(self, gloss: Gloss) -> float:
        known = [one.is_known or one.own in self._glossary.proper for one in gloss.segments if one.own]
        return sum(known) / len(known)

    def _reordered(self, gloss: str) -> str:
        for pattern, replacement in self._glossary.rewrites:
            gloss = pattern.sub(replacement, gloss)
        return gloss

    def _handed_over(self, text: str) -> str | None:
        """Only what leads up to a text is glossed."""
        lead, mark, rest = (*re.split(r"""(:|["„«])""", text, maxsplit=1), "", "")[:3]
        rest = f": {rest.strip()}" if mark == ":" else ' "' + re.sub("[“»]", '"', rest)
        return texts.handed_over(f"{self._glosser.gloss(lead).english}{rest}".strip()) if mark else None


def _translated(own: Translation, description: Description | None, terms: Mapping[str, Term]) -> Iterator[Entry]:
    for name in (name for name in own.features if name in terms):
        told = own.features[name]
        yield from (Entry(phrase, "feature", name) for phrase in (told.label, *told.words) if phrase)
        for level in terms[name].levels:
            key = level_key(level)
            said = (told.level_labels.get(key), *told.level_words.get(key, ()))
            yield from (Entry(phrase, "level", name, level) for phrase in said if phrase)
    for key, outcome in (description.outcomes if description else {}).items():
        said = (own.outcomes[key].label, *own.outcomes[key].words) if key in own.outcomes else ()
        yield from (Entry(phrase, "outcome", key, outcome.favourable) for phrase in said if phrase)


def _untranslated(terms: Mapping[str, Term], glossary: Glossary) -> Iterator[Entry]:
    """The table's own names, which a person may paste, or have read in a reply. A word of the language is none."""
    for name, term in terms.items():
        named = [Entry(phrase, "feature", name) for phrase in (name, term.label) if not term.made_of]
        named += [Entry(said, "level", name, level) for level in term.levels for said in (str(level), term.show(level))]
        yield from (one for one in named if one.phrase.lower() not in glossary.proper)


def _is_a_name(entry: Entry, glossary: Glossary) -> bool:
    """A band is left to the reading of numbers, and a level such as "none" or "other" to that of small words."""
    if re.search(r"[\d_]", entry.phrase) or not WORD.search(entry.phrase):
        return False
    forms = [glossary.forms(word) for word in WORD.findall(entry.phrase)]
    length, _, meanings = glossary.words.longest(forms)
    return entry.kind != "level" or length < len(forms) or meanings[0] not in english.EVERYDAY


def _made_up_words() -> Iterator[str]:
    return ("qz" + "".join(letters) for length in count(3) for letters in product("bcdfghjkmnpqtvwz", repeat=length))
