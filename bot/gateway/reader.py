"""Reads a typed message: Rasa's pipeline parses it, and its spans are tied to the conversation's system."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from actions.dialogue.cases import ids_in_reach
from actions.dialogue.services import Services
from actions.dialogue.situation import Situation, situation_of
from actions.dialogue.state import Person, State, Subject
from actions.grounding.acts import Grounding, has_details
from actions.grounding.choices import system_named
from actions.grounding.lexicon import Lexicon
from actions.grounding.newer_words import with_newer_words
from actions.grounding.records import take_record
from actions.languages.folders import CODES
from actions.languages.words import words_of
from actions.requests.reading import Act, Parse, Reading
from actions.resolver.guard import SURE_OF_A_LANGUAGE
from actions.systems.describing.description import Translation
from actions.systems.system import System
from bot.rasa_host.server import RasaServer

LEXICONS_KEPT = 64
RASA_COMMAND = re.compile(r"\s*/\S*\s*\{")
"""It is read as an empty message, or its payload would set a case or a profile."""
CONTEXTS = {"proposal": "offer", "confirmation": "confirm", "what_to_change": "advice", "feature_effect": "feature"}
CONTEXTS |= {"ask_data": "group", **{one: one for one in ("detail", "context", "dispute", "what_if")}}
"""The parser's name for what the last reply awaits, or else was about."""
SAME_TOPIC = 0.5
"""How far the same usual topic takes the cosine of two questions toward 1."""
SHORTEST_FOREIGN = 8
"""In letters. Fewer show no language."""


class Reader:
    def __init__(self, services: Services, rasa: RasaServer) -> None:
        self._services, self._rasa = services, rasa
        # By key, and not by the system itself, which would keep every version's table and model in memory.
        self._lexicon = cached(LRUCache(LEXICONS_KEPT), key=_key, lock=Lock())(self._new_lexicon)
        self._topics: LRUCache[str, set[str]] = LRUCache(8192)

    async def read(self, text: str, state: State) -> tuple[Reading, Situation]:
        text = "" if RASA_COMMAND.match(text) else text.strip()
        system, lexicon, situation = await asyncio.to_thread(self._setting, text, state)
        record, rest = take_record(text, lexicon) if lexicon and situation.text is None else (None, text)
        known = await asyncio.to_thread(lexicon.known_words, rest) if lexicon else []
        parse = await self._rasa.parse(rest, context_of(situation), known) if rest.strip() else Parse()
        if lexicon and lexicon.embeddings is None and any(map(has_details, parse.acts)):
            lexicon.embeddings = await self._rasa.embed(lexicon.phrases)
        look_up = partial(ids_in_reach, self._services.store, self._services.catalogue, situation.state)
        grounding = Grounding(rest, words_of(state.person.tag), lexicon, situation, look_up)
        acts = await asyncio.to_thread(grounding.acts, parse)
        if situation.answers:
            acts = [await self._compared(act, situation) for act in acts]
        if system:
            acts = [replace(act, choices=act.choices | {"system": system}) for act in acts]
        language = state.person.language if situation.text is not None else _language(parse, rest, state)
        if (
            state.awaited.proposal
            and state.awaited.proposal.choices.get("language") == language
            and acts[0].label != "affirm"
        ):
            # To go on in the language is to accept the offer of it.
            acts.insert(0, Act("set_language", ranking={"set_language": 1}, choices={"language": language}))
        return Reading(text, (*filter(None, [record]), *acts), language), situation

    def _setting(self, text: str, state: State) -> tuple[str | None, Lexicon | None, Situation]:
        """The system that the message names, if any, with its words or else those of the conversation's."""
        catalogue = self._services.catalogue
        names = {
            name: [own.title or one.title, *own.words]
            for name, one in catalogue.descriptions().items()
            for own in [one.languages.get(state.person.language, one)]
        }
        named = system_named(text, names, words_of(state.person.language))
        is_elsewhere = named not in (None, state.subject.system) and state.person.access == "public"
        visitor = State(person=Person(language=state.person.language), subject=Subject(system=named))
        viewer = visitor if is_elsewhere else state
        system = viewer.view(catalogue) if viewer.subject.system else None
        lexicon = self._lexicon(system, catalogue.current_version(system.name), state.person.tag) if system else None
        return named, lexicon, situation_of(state, system, self._services)

    def _new_lexicon(self, system: System, _current: str, language: str) -> Lexicon:
        current, original = self._services.catalogue.description(system.name), system.english
        description, terms = with_newer_words(original.description, original.terms_and_rules, current)
        return Lexicon(description, terms, current.languages.get(system.language.code, Translation()), language)

    async def _compared(self, act: Act, situation: Situation) -> Act:
        """With its likeness to each of the operator's answers: the cosine to the nearest of that answer's questions."""
        own, likeness = (await self._rasa.embed([act.text], keep=False))[0], []
        for answer in situation.answers:
            cosines = await self._rasa.embed(answer.questions) @ own
            is_alike = [
                act.label == "ask_operator" and bool(act.tags & await self._topic(one)) for one in answer.questions
            ]
            likeness.append(float(np.max(cosines + SAME_TOPIC * np.array(is_alike) * (1 - cosines))))
        return replace(act, likeness=tuple(likeness))

    async def _topic(self, question: str) -> set[str]:
        if question not in self._topics:
            self._topics[question] = {
                tag for act in (await self._rasa.parse(question, "start")).acts for tag in act.tags
            }
        return self._topics[question]


def context_of(situation: Situation) -> str:
    state = situation.state
    if situation.text is not None and state.awaiting == "nothing":
        return "text"
    awaited = "detail" if state.awaited.offered and not state.awaited.proposal else CONTEXTS.get(state.awaiting)
    topic = "sent" if state.discussed.has_just_sent else CONTEXTS.get(state.discussed.topic or "")
    return awaited or topic or ("reasons" if state.discussed.showing else "start")


def _language(parse: Parse, text: str, state: State) -> str:
    """The conversation's, unless the text is surely in another."""
    likeliest, confidence = next(iter(parse.languages.items()), (state.person.language, 1))
    is_telling = confidence >= SURE_OF_A_LANGUAGE and sum(map(str.isalpha, text)) >= SHORTEST_FOREIGN
    return (likeliest if likeliest in CODES else "") if is_telling else state.person.language


def _key(system: System, current: str, language: str) -> tuple[object, ...]:
    return system.versions.key, system.is_masked, current, language
