"""One platform's chats: what has arrived from each and still waits, and which turns each is owed."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Select, Update, delete, func, select, tuple_, union, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from actions.store.tables import ArrivalRow, ChatRow, Sessions, TurnRow
from actions.store.tokens import hashed

MOST_WAITING = 20
OVERFLOW = "overflow"
NOTHING_SENT = -1


class Chats:
    def __init__(self, sessions: Sessions, channel: str) -> None:
        self._sessions, self._channel = sessions, channel

    def receive(self, address: str, key: str, kind: str, content: str, language: str | None = None) -> None:
        """Unless its key is known. When too much waits, one note of that stands for all that is left out."""
        # Hashed, since it outlives erasure and a platform may have built it from the person's id.
        key = hashed(f"{self._channel} {key}")
        row = ArrivalRow(key=key, channel=self._channel, address=address, kind=kind, content=content, language=language)
        try:
            with self._sessions.begin() as session:
                waiting = session.scalars(self._waiting(address)).all()
                if len(waiting) >= MOST_WAITING:
                    if waiting[-1].kind == OVERFLOW:
                        return
                    row.kind, row.content = OVERFLOW, ""
                row.conversation_id = session.scalar(self._current(address).with_only_columns(ChatRow.conversation_id))
                session.add(row)
        except IntegrityError:
            with self._sessions() as session:
                if not session.scalar(select(ArrivalRow.id).filter_by(key=key)):
                    raise

    def next_arrival(self, address: str) -> ArrivalRow | None:
        with self._sessions() as session:
            return session.scalar(self._waiting(address).limit(1))

    def current(self, address: str) -> ChatRow | None:
        with self._sessions() as session:
            return session.scalar(self._current(address))

    def begin(self, arrival: ArrivalRow, conversation: str, replaced: Sequence[str], *, settling: bool) -> None:
        """Turns the arrival's chat to a new conversation. The `replaced` ones send nothing there any more."""
        here = {"channel": self._channel, "address": arrival.address}
        chat = ChatRow(conversation_id=conversation, current=True, owed=0, sent=NOTHING_SENT, parts_sent=0, **here)
        with self._sessions.begin() as session:
            session.execute(delete(ChatRow).filter_by(**here).where(ChatRow.conversation_id.in_(replaced)))
            session.execute(update(ChatRow).filter_by(**here).values(current=False))
            session.execute(update(ArrivalRow).filter_by(**here).values(conversation_id=conversation))
            session.add(chat)
            if settling:
                _settle(session, arrival)

    def settle(self, arrival: ArrivalRow) -> None:
        with self._sessions.begin() as session:
            _settle(session, arrival)

    def resume_delivery(self, address: str) -> None:
        """Marks every turn so far as due for delivery, also those that were held back."""
        own = select(ChatRow.conversation_id).filter_by(channel=self._channel, address=address)
        last = select(TurnRow.conversation_id, func.max(TurnRow.number)).where(TurnRow.answered)
        last = last.where(TurnRow.conversation_id.in_(own)).group_by(TurnRow.conversation_id)
        with self._sessions.begin() as session:
            for conversation, number in session.execute(last).all():
                session.execute(mark_for_delivery(conversation, number))

    def behind(self, address: str) -> Sequence[ChatRow]:
        """The chat's conversations that have turns to send, the oldest first."""
        with self._sessions() as session:
            return session.scalars(self._behind().filter_by(address=address).order_by(ChatRow.created_at)).all()

    def unsent(self, chat: ChatRow) -> Sequence[TurnRow]:
        query = select(TurnRow).filter_by(conversation_id=chat.conversation_id, answered=True)
        with self._sessions() as session:
            return session.scalars(query.where(TurnRow.number > chat.sent).order_by(TurnRow.number)).all()

    def mark_sent(self, chat: ChatRow, turn: int, parts: int = 0) -> None:
        """That turn, and so many parts of the next, unless the chat has got further."""
        chat.sent, chat.parts_sent = turn, parts
        earlier = update(ChatRow).filter_by(id=chat.id).where(tuple_(ChatRow.sent, ChatRow.parts_sent) < (turn, parts))
        with self._sessions.begin() as session:
            session.execute(earlier.values(sent=turn, parts_sent=parts))

    def hold_back(self, chat: ChatRow) -> None:
        """Until the person writes again, or a turn is added."""
        with self._sessions.begin() as session:
            session.execute(update(ChatRow).filter_by(id=chat.id, owed=chat.owed).values(owed=ChatRow.sent))

    def due(self, most: int) -> list[str]:
        """The addresses that wait for something. Both halves are read from an index, however many chats there are."""
        # A range, because SQLite would walk every settled key to test for NULL.
        waiting = select(ArrivalRow.address).filter_by(channel=self._channel).where(ArrivalRow.address >= "")
        with self._sessions() as session:
            return list(session.scalars(union(self._behind().with_only_columns(ChatRow.address), waiting).limit(most)))

    def forget_keys(self, before: datetime) -> None:
        settled = delete(ArrivalRow).filter_by(channel=self._channel, address=None)
        with self._sessions.begin() as session:
            session.execute(settled.where(ArrivalRow.created_at < before))

    def _waiting(self, address: str) -> Select[ArrivalRow]:
        return select(ArrivalRow).filter_by(channel=self._channel, address=address).order_by(ArrivalRow.created_at)

    def _current(self, address: str) -> Select[ChatRow]:
        return select(ChatRow).filter_by(channel=self._channel, address=address, current=True)

    def _behind(self) -> Select[ChatRow]:
        return select(ChatRow).filter_by(channel=self._channel).where(ChatRow.owed > ChatRow.sent)


def mark_for_delivery(conversation: str, turn: int) -> Update:
    """To be run by whoever adds a turn, so that it is sent on if the conversation is held in a chat."""
    return update(ChatRow).filter_by(conversation_id=conversation).where(ChatRow.owed < turn).values(owed=turn)


def _settle(session: Session, arrival: ArrivalRow) -> None:
    emptied = dict.fromkeys(("address", "content", "conversation_id", "language"))
    session.execute(update(ArrivalRow).filter_by(id=arrival.id).values(emptied))
