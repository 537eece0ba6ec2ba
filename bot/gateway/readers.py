"""Reads each message with the words of the system that it is about."""

import re
from threading import Lock

from cachetools import LRUCache, cached

from actions.dialogue.state import State
from actions.requests.reading import Reading
from actions.systems.catalogue import Catalogue
from actions.systems.system import System
from bot.understanding.reader import Reader

READERS_KEPT = 64
RASA_COMMAND = re.compile(r"\s*/\S*\s*\{")
"""Rasa never sees it as typed. It is not read as words either, or its payload would set a case or a profile."""
COMMON_NOUN = re.compile(r"\ban? @system(?! (?:system|model|case|record))")
"""As in "I am an adult"."""


class Readers:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        # By key, and not by the system itself, which would keep every version's table and model in memory.
        self._reader = cached(LRUCache(READERS_KEPT), key=_key, lock=Lock())(_reader)

    def read(self, text: str, state: State) -> Reading:
        system = state.system
        reading = self._read("" if RASA_COMMAND.match(text) else text, system, state.version)
        if COMMON_NOUN.search(reading.masked):
            reading.choices.pop("system", None)
        named = reading.choices.get("system", system)
        return reading if named == system or state.access != "public" else self._read(text, named, None)

    def _read(self, text: str, system: str | None, version: str | None) -> Reading:
        offered = self._catalogue.descriptions().items()
        names = tuple((name, (described.title, *described.words)) for name, described in offered)
        return self._reader(self._catalogue.get(system, version) if system else None, names).read(text)


def _key(system: System | None, names: object) -> tuple[object, ...]:
    return system and system.versions.key, names


def _reader(system: System | None, names: tuple[tuple[str, tuple[str, ...]], ...]) -> Reader:
    return Reader(system.description, system.terms, dict(names)) if system else Reader(None, {}, dict(names))
