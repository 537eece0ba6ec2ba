"""Samplers that hide words of a text, or parts of an email. They differ in what takes the hidden piece's place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator as Random

from explain_engine.errors import Inapplicable
from explain_engine.features.feature import Floats
from explain_engine.sampling.perturbation import Masking
from explain_engine.sampling.sampler import Traits
from explain_engine.scopes.scope import Scope
from explain_engine.text.schema import ABSENT, PRESENT, TextSchema

TAGGED_TEXTS = 500


@dataclass(frozen=True)
class RemoveWords(Masking):
    """Realism 1 for a text."""

    traits = Traits(iterative=True, needs_point=True, data=("text",), realism=1)

    def stand_ins(self, scope: Scope, count: int, rng: Random) -> Floats:
        return np.append(np.full(len(scope.schema) - 1, ABSENT), scope.point[-1])[None]

    def values(self, scope: Scope, position: int, rng: Random) -> Floats:
        return np.array([ABSENT, PRESENT])


@dataclass(frozen=True)
class RemoveParts(RemoveWords):
    """Removes the header, the body or the signature."""

    traits = replace(RemoveWords.traits, unit="part")


@dataclass(frozen=True)
class ReplaceWords(RemoveWords):
    """Realism 2 for a text: a word gives way to one from the population, common words more often than rare ones."""

    traits = replace(RemoveWords.traits, needs_population=True, realism=2)

    def stand_ins(self, scope: Scope, count: int, rng: Random) -> Floats:
        schema = scope.schema
        assert isinstance(schema, TextSchema)
        rows = np.tile(scope.point, (count, 1))
        real = [schema.texts[at] for at in rng.permutation(len(scope.population))[: max(count, TAGGED_TEXTS)]]
        for j, codes in enumerate(self._choices(scope, schema, real)):
            rows[:, j] = rng.choice(codes, count) if len(codes) else ABSENT
        return rows

    def _choices(self, scope: Scope, schema: TextSchema, real: Sequence[Any]) -> list[Floats]:
        """For each feature, the codes of what may take its place."""
        anywhere = schema.substitutes(text[start:end] for text, pieces in real for _, start, end in pieces)
        return [anywhere] * len(schema.seats)


@dataclass(frozen=True)
class ReplaceParts(ReplaceWords):
    """A part gives way to the same part of a real email, or to nothing if that email has none."""

    traits = replace(ReplaceWords.traits, unit="part")

    def _choices(self, scope: Scope, schema: TextSchema, real: Sequence[Any]) -> list[Floats]:
        emails = [{key: text[start:end] for key, start, end in pieces} for text, pieces in real]
        return [schema.substitutes(email.get(part, "") for email in emails) for part in schema.seats]


@dataclass(frozen=True)
class SamePartOfSpeech(ReplaceWords):
    """A word gives way to another from the population with the same part of speech, as in Anchors."""

    tagger: str = "en_core_web_sm"
    """The name or folder of a spaCy pipeline."""

    def _choices(self, scope: Scope, schema: TextSchema, real: Sequence[Any]) -> list[Floats]:
        by_tag = _words_by_tag(self.tagger, tuple(text for text, _ in schema.texts[: len(scope.population)]))
        text, pieces = schema.texts[int(scope.point[-1])]
        tags = {token.idx: token.pos_ for token in _tagger(self.tagger)(text)}
        first = {piece.key: tags.get(piece.start, "") for piece in reversed(pieces)}
        return [
            schema.substitutes(word for word in by_tag.get(first.get(key, ""), ()) if word.lower() != key)
            for key in schema.seats
        ]


@lru_cache(maxsize=4)
def _words_by_tag(tagger: str, texts: tuple[str, ...]) -> dict[str, list[str]]:
    words = defaultdict(list)
    for document in _tagger(tagger).pipe(texts[:: -(-len(texts) // TAGGED_TEXTS)]):
        for token in document:
            words[token.pos_].append(token.text)
    return dict(words)


@cache
def _tagger(name: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(name, exclude=["parser", "ner", "lemmatizer"])
    except OSError:
        raise Inapplicable(
            f"Replacing by part of speech needs the spaCy pipeline {name!r}, which is not installed. "
            f"Install it with `python -m spacy download {name}`, or use the sampler 'replace_words'."
        ) from None
    if not pipeline("Words have tags.").has_annotation("POS"):
        raise Inapplicable(f"The spaCy pipeline {name!r} does not tag parts of speech.")
    return pipeline
