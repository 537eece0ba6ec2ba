"""Finds known phrases among a message's words, with spaCy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.util import filter_spans
from spacy.vocab import Vocab

from bot.understanding.tokens import stem

Meaning = TypeVar("Meaning")
UNKNOWN = "_"


class Matcher(Generic[Meaning]):
    """It never changes once built, so threads can share it and messages cannot make it grow."""

    def __init__(self, entries: Iterable[tuple[Sequence[str], Meaning]]) -> None:
        meanings: dict[tuple[str, ...], list[Meaning]] = defaultdict(list)
        for phrase, meaning in entries:
            if phrase:
                meanings[tuple(map(stem, phrase))].append(meaning)
        self._meanings = dict(meanings)
        self._stems = {word for phrase in meanings for word in phrase}
        self._vocab = Vocab()
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("phrase", [Doc(self._vocab, words=list(phrase)) for phrase in meanings])
        Doc(self._vocab, words=[UNKNOWN])

    def find(self, words: Sequence[str]) -> dict[int, tuple[int, list[Meaning]]]:
        """By its start, the end and the meanings of each phrase. Of two that overlap, the longer is kept."""
        stems = [word if word in self._stems else UNKNOWN for word in map(stem, words)]
        spans = filter_spans(self._matcher(Doc(self._vocab, words=stems), as_spans=True))
        return {span.start: (span.end, self._meanings[tuple(stems[span.start : span.end])]) for span in spans}
