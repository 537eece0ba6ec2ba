"""From what a person typed or pressed to the input of a turn."""

import re
from dataclasses import replace
from functools import partial
from threading import Lock

from cachetools import LRUCache, cached

from actions.dialogue.cases import ids_in_reach
from actions.dialogue.services import Services
from actions.dialogue.situation import Situation, situation_of
from actions.dialogue.state import State
from actions.languages.folders import ENGLISH
from actions.languages.language import language_of
from actions.replies.templates import capital
from actions.requests.reading import Reading
from actions.requests.request import Question, Request, Resolution
from actions.store.tables import TurnRow
from actions.systems.description import Description, Translation
from actions.systems.newer_words import with_newer_words
from actions.systems.system import System
from actions.systems.terms import Term
from bot.gateway import views
from bot.gateway.refusals import BadInput, Worded
from bot.gateway.turns import UserInput
from bot.understanding.bare_ids import with_marked_ids
from bot.understanding.detection import language_asked_for, language_written
from bot.understanding.glossed_reader import GlossedReader
from bot.understanding.reader import Reader

SystemNames = tuple[tuple[str, tuple[str, ...]], ...]

READERS_KEPT = 64
BUTTON_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,3})")
OUT_OF_DATE = Request(intent="unclear", question=Question(kind="old_button"))


class Inputs:
    def __init__(self, services: Services) -> None:
        self._services = services
        # By key, and not by the system itself, which would keep every version's table and model in memory.
        self._reader = cached(LRUCache(READERS_KEPT), key=_key, lock=Lock())(self._new_reader)

    def typed(self, last: TurnRow, text: str) -> UserInput:
        return UserInput(text, read=self.read(text, State(**last.state)))

    def read(self, text: str, state: State) -> tuple[Reading, Situation]:
        """With the words of the conversation's system, or of another that the message names."""
        system, proposed = self._system(state), _proposed_language(state)
        written = state.language if system and system.textual else language_written(text, state.language, proposed)
        reading = self._read(text, state, system, written)
        named = reading.whole.choices.get("system", state.system)
        if named != state.system and state.access == "public":
            elsewhere = State(system=named, language=state.language)
            system = self._system(elsewhere)
            reading = self._read(text, elsewhere, system, written)
        wanted = language_asked_for(reading.gloss or text)
        if written == proposed:  # to go on in the language is to accept the offer of it
            state, wanted = state.model_copy(update={"language": written, "proposal": None}), wanted or written
        return replace(reading, wanted=wanted), situation_of(state, system, self._services)

    def switching(self, language: str) -> UserInput:
        request = Request(intent="set_language", choices={"language": language})
        return UserInput(capital(language_of(language).name), Resolution(requests=[request]))

    def pressed(self, last: TurnRow, button: str) -> UserInput:
        parts = BUTTON_ID.fullmatch(button)
        offering = self._services.store.last_turn(last.conversation_id, number=int(parts[1])) if parts else None
        if parts is None or offering is None or int(parts[2]) >= len(views.buttons(offering)):
            raise BadInput(Worded("no_button"))
        if offering.system not in (None, last.system):
            raise BadInput(Worded("other_system"))
        pressed = views.buttons(offering)[int(parts[2])]
        request = OUT_OF_DATE if _is_out_of_date(pressed.request, offering, last) else pressed.request
        values = {change.feature: change.set for change in request.changes if change.set is not None}
        return UserInput(pressed.label, Resolution(requests=[request], features=request.features, values=values))

    def _system(self, state: State) -> System | None:
        return state.view(self._services.catalogue) if state.system else None

    def _read(self, text: str, state: State, system: System | None, language: str) -> Reading:
        store, catalogue = self._services.store, self._services.catalogue
        names = tuple((name, _names_of(one, language)) for name, one in catalogue.descriptions().items())
        reader = self._reader(system, system and catalogue.current_version(system.name), names, language)
        look_up, has_a_case = partial(ids_in_reach, store, catalogue, state), bool(state.case or state.details)
        is_free = state.form in (None, "context_form") and system is not None and not system.textual
        if is_free and (state.access == "staff" or not has_a_case):
            text = with_marked_ids(text, look_up, has_a_case=has_a_case or state.asked_of_many is not None)
        return reader.read(text, look_up)

    def _new_reader(
        self, system: System | None, _current: str | None, names: SystemNames, language: str
    ) -> Reader | GlossedReader:
        description, terms, own = None, dict[str, Term](), Translation()
        if system is not None:
            current, original = self._services.catalogue.description(system.name), system.english
            description, terms = with_newer_words(original.description, original.terms_and_rules, current)
            own = current.languages.get(language, own)
        if language == ENGLISH:
            return Reader(description, terms, dict(names))
        return GlossedReader(language, description, terms, own, dict(names))


def _names_of(description: Description, language: str) -> tuple[str, ...]:
    own = description if language == ENGLISH else description.languages.get(language, Translation())
    return own.title or description.title, *own.words


def _proposed_language(state: State) -> str | None:
    request = state.proposal
    return request.choices["language"] if request and request.intent == "set_language" else None


def _is_out_of_date(request: Request, offering: TurnRow, last: TurnRow) -> bool:
    """An earlier "yes" must not answer a later question, nor one case's advice be tried on another."""
    if request.intent in ("affirm", "deny", "skip"):
        then, now = State(**offering.state), State(**last.state)
        return (then.form, then.asking, then.proposal) != (now.form, now.asking, now.proposal)
    return bool(request.changes or request.limits) and offering.case_id != last.case_id


def _key(system: System | None, current: str | None, names: SystemNames, language: str) -> tuple[object, ...]:
    return system and (system.versions.key, system.is_masked), current, names, language
