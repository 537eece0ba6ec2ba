"""Every phrase by which a system's features, levels and outcomes are known, and how well a span fits each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from actions.grounding.amounts import amounts_in
from actions.grounding.scales import Scale
from actions.languages.folders import ENGLISH
from actions.languages.words import Words, bare, tokens, words_of
from actions.requests.reading import Span
from actions.systems.describing.description import (
    SIDES,
    Description,
    FeatureDescription,
    FeatureTranslation,
    OutcomeTranslation,
    Translation,
)
from actions.systems.describing.terms import Term, level_key

NOT = "¬"
"""Stands for any negation, so that "unmarried" is "not married", and is not like "married"."""
LABEL, SYNONYM, A_PART = 1.15, 0.9, 0.5
"""The fit of a label, of a synonym, and at least of a part of a phrase. Any other whole phrase has 1."""
SURE_LENGTH = 0.8
"""A shorter meaning is one of which the parser is unsure, and it is like no phrase in full."""
LITERAL = 0.85
"""Beside a sure meaning, the words by themselves count for less: in "the biggest loan", it is the loan's amount."""
POINTING, POINTS = "that", 0.7
"""The gloss of a word that points back to a detail, and how much of it a span's meaning must have."""
MOST_LEVELS_BY_MEANING = 60
SHORTEST_MENDED = 5


class Sense(NamedTuple):
    feature: str
    level: Any = None


class Lexicon:
    def __init__(self, description: Description, terms: Mapping[str, Term], own: Translation, language: str) -> None:
        """`description` and `terms` are in the original, and `own` is their translation."""
        self.words: Words = words_of(language)
        self.scales = {name: Scale(term) for name, term in terms.items()}
        self._description = description
        self._outcomes = {
            self.key(phrase): key
            for key, one in description.outcomes.items()
            for told in [own.outcomes.get(key, OutcomeTranslation())]
            for phrase in filter(None, (one.label or key, *one.words, told.label, *told.words))
        }
        if description.priced:
            told = description.prediction
            names = (
                told.label,
                *told.words,
                own.sentences.get(told.label),
                own.prediction.label,
                *own.prediction.words,
            )
            self._outcomes |= dict.fromkeys(map(self.key, filter(None, names)), "")  # the figure, on neither side
            size = 3 * abs(description.outcomes[SIDES[0]].below or 0)
            self._price = Scale(Term("", FeatureDescription(label=told.label, unit=told.unit), (), (0, size)))
        self._phrases: dict[frozenset[str], dict[Sense, float]] = defaultdict(dict)
        meant: list[tuple[Sense, str]] = []
        for name, scale in self.scales.items():
            for sense, phrase, by_meaning in _phrases(scale, own.features.get(name, FeatureTranslation())):
                key, is_its_label = self.key(phrase), phrase in (name, scale.term.label)
                self._phrases[key][sense] = max(self._phrases[key].get(sense, 0), LABEL if is_its_label else 1)
                # To an embedding, a phrase is much like its own negation.
                meant += [(sense, " ".join(tokens(phrase)))] if by_meaning and NOT not in key else []
        for group in self.words.synonyms:
            keys = list(map(self.key, group))
            senses = [sense for key in keys for sense, fit in self._phrases.get(key, {}).items() if fit >= 1]
            meant += [(sense, group[0]) for sense in senses if NOT not in keys[0]]
            for key in keys if senses else ():
                self._phrases[key] = self._phrases[key] or dict.fromkeys(senses, SYNONYM)
        self._holding: dict[str, list[frozenset[str]]] = defaultdict(list)
        for key in self._phrases:
            for stem in key - {NOT}:
                self._holding[stem].append(key)
        self._meant = list(dict.fromkeys(meant))
        self.embeddings: Any = None
        """Of `phrases`, once a message has needed them."""

    @property
    def phrases(self) -> list[str]:
        return [*(phrase for _, phrase in self._meant), POINTING]

    def points_back(self, span: Span) -> bool:
        is_known = self.embeddings is not None and bool(span.meaning)
        return is_known and float(self.embeddings[-1] @ np.array(span.meaning)) >= POINTS

    def known_words(self, text: str) -> list[str]:
        """Those that are in the description's names. They help the parser to find a detail that it never saw."""
        said = {word for word in re.findall(r"\w[\w'’]{2,}", text.lower()) if word[0].isalpha()}
        stems = {word: self.key(word) for word in said if bare(word) not in self.words.lists["small"]}
        return sorted(word for word, key in stems.items() if any(self._known(one)[-1] in self._holding for one in key))

    def topics(self, text: str) -> list[str]:
        """The features that a word of the text names by itself, whether the parser has marked it or not."""
        fits = map(self.by_words, sorted(self.known_words(text), key=text.lower().rfind))
        named = [{sense.feature for sense, fit in own.items() if fit >= A_PART} for own in fits]
        return list(dict.fromkeys(min(own) for own in named if len(own) == 1))

    def outcome_in(self, text: str) -> str | None:
        """Among three outcomes or more, the only one that the text names."""
        said = self.key(text)
        named = {name for key, name in self._outcomes.items() if key <= said}
        return named.pop() if len(named) == 1 and len(self._description.outcomes) > 2 else None

    def by_words(self, text: str) -> dict[Sense, float]:
        joined = self.key("".join(tokens(text)).replace("-", ""))  # "semi-urban"
        said = frozenset(known for stem in self.key(text) for known in self._known(stem))
        said = joined if joined in self._phrases else said
        fits: dict[Sense, float] = {}
        for key in {key for stem in said for key in self._holding.get(stem, ())}:
            share = len(key & said) / len(key | said)
            fit = 1 if share == 1 else A_PART + 0.3 * share if key < said or said < key else A_PART * share
            for sense, own in self._phrases[key].items() if NOT not in key ^ said else ():
                fits[sense] = max(fits.get(sense, 0), fit * own)
        return fits

    def has_phrase(self, text: str) -> bool:
        """Whether the words are a whole phrase of the description, or a synonym of one."""
        return max(self.by_words(text).values(), default=0) >= SYNONYM

    def by_meaning(self, span: Span) -> dict[Sense, float]:
        cosines: dict[Sense, float] = defaultdict(float)
        for meaning in filter(None, (span.meaning, span.literal)) if self.embeddings is not None else ():
            direction = np.array(meaning) / max(float(np.linalg.norm(meaning)), SURE_LENGTH)
            direction *= LITERAL if meaning is span.literal and np.linalg.norm(span.meaning) >= SURE_LENGTH else 1
            for (sense, _), cosine in zip(self._meant, (self.embeddings[:-1] @ direction).tolist(), strict=True):
                cosines[sense] = max(cosines[sense], cosine)
        return cosines

    def outcome(self, text: str, *, favourable: bool | None) -> str | None:
        """The one with these words, or else the only one that is as favourable as the parser found."""
        alike = [key for key, one in self._description.outcomes.items() if one.favourable == favourable]
        return self._outcomes.get(self.key(text), alike[0] if len(alike) == 1 else None)

    def aim(self, text: str, role: str) -> float | str | None:
        """The figure, or among three outcomes or more the one, that is to be reached. Words that fit none stay."""
        if self._description.priced:
            amounts = amounts_in(text, self.words) if role == "aim" else []
            taken = [self._price.number(one) for one in amounts if self._price.takes(one) and one.unit != "factor"]
            return taken[0] if taken else text if amounts else None
        said = self.key(text)
        is_a_figure = role == "aim" and self._description.banded and any(map(str.isdecimal, text))
        if len(self._description.outcomes) < 3 and not is_a_figure:
            return None
        alike = {name for key, name in self._outcomes.items() if key <= said - {NOT} or said - {NOT} <= key}
        found = self._outcomes.get(said, alike.pop() if len(alike) == 1 else None)
        if role == "bad" and NOT not in said:  # it is what they got, unless it is the best, which they must have missed
            return found if found and self._description.outcomes[found].favourable else None
        is_telling = any(bare(one) not in self.words.lists["small"] for one in tokens(text))
        return found or {"aim": text if is_telling else None, "good": self.outcome(text, favourable=True)}.get(role)

    def is_only_an_outcome(self, text: str) -> bool:
        said = self.key(text) - {NOT}
        is_one = any(said == key - {NOT} or (len(said) > 1 and said < key) for key in self._outcomes)
        return is_one and not self.has_phrase(text)

    def key(self, text: str) -> frozenset[str]:
        """The stems of its telling words."""
        lists, said = self.words.lists, tokens(text)
        telling = [one for one in said if one[0].isalnum() and bare(one) not in lists["small"]] or said
        negations = lists["negations"] if len(telling) > 1 else ()  # alone, "poor" and "none" are levels
        return frozenset(NOT if bare(one) in negations else self.words.stem(one) for one in telling)

    def _known(self, stem: str) -> list[str]:
        """The description's own stems that it is: with a negating prefix, with a slip, or as a compound."""
        if stem in self._holding or len(stem) < SHORTEST_MENDED:
            return [stem]
        for prefix in self.words.lists["negating_prefixes"]:
            if stem.removeprefix(prefix) in self._holding:
                return [NOT, stem.removeprefix(prefix)]
        near = process.extractOne(stem, self._holding.keys(), scorer=OSA.distance, score_cutoff=1 + (len(stem) > 9))
        if near and near[0][0] == stem[0] and len(near[0]) >= SHORTEST_MENDED:
            return [near[0]]
        halves = ([stem[:at], stem[at:]] for at in range(2, len(stem) - 2))
        return next((two for two in halves if all(one in self._holding for one in two)), [stem])


def _phrases(scale: Scale, own: FeatureTranslation) -> Iterator[tuple[Sense, str, bool]]:
    """Each with whether it is worth an embedding."""
    term, described = scale.term, scale.term.described
    names = [term.label, *described.words, *([] if term.made_of else [term.name]), *filter(None, [own.label])]
    yield from ((Sense(term.name), phrase, True) for phrase in names)
    yield from ((Sense(term.name), phrase, False) for phrase in (*own.words, *_initials(term.name)))
    if scale.yes is not None:
        yield from ((Sense(term.name, scale.nothing), f"not {phrase}", True) for phrase in names)
    banded, answers = (
        [band.level for band in scale.bands],
        words_of(ENGLISH).lists["yes"] | words_of(ENGLISH).lists["no"],
    )
    for level in term.levels:
        key, sense, is_few = level_key(level), Sense(term.name, level), len(term.levels) <= MOST_LEVELS_BY_MEANING
        spelt = [] if level in banded else [key, described.level_labels.get(key), own.level_labels.get(key)]
        for phrase in (*filter(None, spelt), *described.level_words.get(key, ())):
            if phrase.lower() not in answers:
                yield sense, phrase, is_few
            elif level == scale.nothing:
                yield sense, f"no {term.label}", False
        others = (*own.level_words.get(key, ()), described.dummies.get(key))
        yield from ((sense, phrase, False) for phrase in others if phrase)


def _initials(name: str) -> list[str]:
    """As "dti" for `debt_to_income_ratio_pct`."""
    letters = "".join(word[0] for word in tokens(name) if word.isalpha())
    return [letters[:length] for length in range(3, len(letters) + 1)]
