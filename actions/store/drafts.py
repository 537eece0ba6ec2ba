"""A draft is a turn that is not yet answered. A crash can leave one behind."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from actions.store.tables import TurnRow


def add_turn(session: Session, turn: TurnRow) -> None:
    """Add a turn, in place of any stale draft with its number."""
    session.execute(delete(TurnRow).filter_by(conversation_id=turn.conversation_id, number=turn.number, answered=False))
    session.add(turn)
