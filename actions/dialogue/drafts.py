"""A turn's draft is how the gateway and the actions share it: the requests still to come, and the reply so far."""

from typing import Any

from pydantic import BaseModel

from actions.dialogue.services import Services
from actions.dialogue.state import State
from actions.dialogue.turn import Turn
from actions.replies.message import Message
from actions.requests.request import Request, Resolution
from actions.store.tables import TurnRow


class Progress(BaseModel):
    """Stored as the turn's `progress`."""

    resolution: Resolution
    agenda: list[Request]
    """The requests that are still to be carried out."""
    done: int = 0


def next_of(row: TurnRow, services: Services) -> Turn:
    """The draft as a turn that is about to carry out its next request."""
    progress = Progress(**row.progress)
    return Turn(
        id=row.id,
        conversation=row.conversation_id,
        request=progress.agenda[0],
        resolution=progress.resolution,
        state=State(**row.state),
        services=services,
        agenda=progress.agenda[1:],
        messages=[Message(**one) for one in row.messages],
        explanation_id=row.explanation_id,
        probed=row.probed,
    )


def columns_after(turn: Turn, row: TurnRow) -> dict[str, Any]:
    progress = Progress(resolution=turn.resolution, agenda=turn.agenda, done=row.progress["done"] + 1)
    return {
        "progress": progress.model_dump(mode="json"),
        "messages": [message.model_dump(mode="json") for message in turn.messages],
        "state": turn.state.model_dump(mode="json"),
        "system": turn.state.subject.system,
        "case_id": turn.state.subject.case,
        "explanation_id": turn.explanation_id,
        "probed": turn.probed,
    }


def slots_of(state: State) -> dict[str, Any]:
    """What Rasa's rules choose by, besides the intent. They hold none of a person's values."""
    return {"awaiting": state.awaiting, "refinable": bool(state.discussed.explanations)}
