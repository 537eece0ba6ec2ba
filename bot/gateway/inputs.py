"""From what a person pressed or chose to the input of a turn."""

import re

from actions.dialogue.state import State
from actions.languages.language import language_of
from actions.replies.templates import capital
from actions.requests.request import Question, Request, Resolution
from actions.store.repository import Store
from actions.store.tables import TurnRow
from bot.gateway import views
from bot.gateway.refusals import BadInput, Worded
from bot.gateway.turns import UserInput

LONGEST_MESSAGE = 2000
BUTTON_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,3})")
OUT_OF_DATE = Request(intent="unclear", question=Question(kind="old_button"))


def switching(language: str) -> UserInput:
    request = Request(intent="set_language", choices={"language": language})
    return UserInput(capital(language_of(language).name), Resolution(requests=[request]))


def pressed(store: Store, last: TurnRow, button: str) -> UserInput:
    parts = BUTTON_ID.fullmatch(button)
    offering = store.last_turn(last.conversation_id, number=int(parts[1])) if parts else None
    if parts is None or offering is None or int(parts[2]) >= len(views.buttons(offering)):
        raise BadInput(Worded("no_button"))
    if offering.system not in (None, last.system):
        raise BadInput(Worded("other_system"))
    chosen = views.buttons(offering)[int(parts[2])]
    request = OUT_OF_DATE if _is_out_of_date(chosen.request, offering, last) else chosen.request
    values = {change.feature: change.set for change in request.changes if change.set is not None}
    return UserInput(chosen.label, Resolution(requests=[request], features=request.features, values=values))


def _is_out_of_date(request: Request, offering: TurnRow, last: TurnRow) -> bool:
    """An earlier "yes" must not answer a later question, nor one case's advice be tried on another."""
    if request.intent in ("affirm", "deny", "skip"):
        then, now = State(**offering.state).awaited, State(**last.state).awaited
        return (then.form, then.asking, then.proposal) != (now.form, now.asking, now.proposal)
    return bool(request.changes or request.limits) and offering.case_id != last.case_id
