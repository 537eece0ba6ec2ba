"""Everything that is asked of the database.

A turn is begun by the gateway, drafted by the actions, and answered by the gateway in one write. Rasa's tracker shares
no transaction with it, so a conversation's state is always that of its last answered turn.
"""

import hashlib
import hmac
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Engine, Select, delete, select, text
from sqlalchemy.orm import sessionmaker

from actions.store.tables import ConversationRow, ExplanationRow, Row, TurnRow, new_id

OWN_COLUMNS = ("context", "requirements", "options", "seed")


class Store:
    def __init__(self, engine: Engine) -> None:
        self._sessions = sessionmaker(engine, expire_on_commit=False)

    def check(self) -> None:
        with self._sessions() as session:
            session.execute(text("SELECT 1 FROM conversations LIMIT 1"))

    def open_conversation(self) -> tuple[str, str]:
        """Its id and its token. Only the token's hash is kept."""
        token = secrets.token_urlsafe(32)
        row = ConversationRow(token_hash=_hashed(token))
        with self._sessions.begin() as session:
            session.add(row)
        return row.id, token

    def admits(self, conversation: str, token: str) -> bool:
        with self._sessions() as session:
            row = session.get(ConversationRow, conversation)
        return row is not None and hmac.compare_digest(row.token_hash, _hashed(token))

    def history(self, conversation: str) -> Sequence[TurnRow]:
        with self._sessions() as session:
            return session.scalars(_answered(conversation).order_by(TurnRow.number)).all()

    def last_turn(self, conversation: str, **matching: Any) -> TurnRow | None:
        """The last answered turn, or the one with a given `key` or `number`."""
        with self._sessions() as session:
            return session.scalar(
                _answered(conversation).filter_by(**matching).order_by(TurnRow.number.desc()).limit(1)
            )

    def begin_turn(self, turn: TurnRow) -> str:
        """Drops the draft that a crash may have left."""
        with self._sessions.begin() as session:
            session.execute(
                delete(TurnRow).filter_by(conversation_id=turn.conversation_id, number=turn.number, answered=False)
            )
            session.add(turn)
        return turn.id

    def turn(self, turn: str) -> TurnRow | None:
        with self._sessions() as session:
            return session.get(TurnRow, turn)

    def save_turn(self, turn: TurnRow, *made: Row) -> None:
        """With the explanations and reviews that it has made."""
        with self._sessions.begin() as session:
            session.add_all([turn, *made])

    def explanation(self, explanation: str) -> dict[str, Any]:
        """Its dictionary, with `id` and `parent`."""
        with self._sessions() as session:
            row = session.get_one(ExplanationRow, explanation)
        return {
            **row.result,
            **{name: getattr(row, name) for name in OWN_COLUMNS},
            "id": row.id,
            "parent": row.parent_id,
        }


def explanation_row(told: Mapping[str, Any], **columns: Any) -> ExplanationRow:
    rest = {name: value for name, value in told.items() if name not in OWN_COLUMNS}
    return ExplanationRow(id=new_id(), result=rest, **{name: told[name] for name in OWN_COLUMNS}, **columns)


def _answered(conversation: str) -> Select[TurnRow]:
    return select(TurnRow).filter_by(conversation_id=conversation, answered=True)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
