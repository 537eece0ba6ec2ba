"""Removes conversations and cases from every table, and from the database's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sqlalchemy import Engine, Select, delete, exists, func, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from actions.errors import UserFacingError
from actions.store.database import failure_cause
from actions.store.links import in_force
from actions.store.reviews import requested
from actions.store.tables import CaseRow, ConversationRow, EventRow, LinkRow, ReviewRow, TurnRow
from actions.store.tracker import rasa_sender

AT_ONCE = 200


@dataclass(frozen=True)
class ToErase:
    conversations: Sequence[str]
    cases: Sequence[str] = ()
    """Row ids."""


class Erasure:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def of_conversation(self, conversation: str) -> ToErase:
        with Session(self._engine) as session:
            return ToErase(session.scalars(select(ConversationRow.id).filter_by(id=conversation)).all())

    def of_case(self, system: str | None, case: str) -> ToErase:
        """The case, and every conversation that was ever on it. The system is needed if several have the case."""
        with Session(self._engine) as session:
            known = {
                name
                for table in (CaseRow, TurnRow)
                for name in session.scalars(select(table.system).filter_by(case_id=case))
            }
            if system is None and len(known) > 1:
                names = ", ".join(sorted(map(str, known)))
                raise UserFacingError(f"Several systems have a case “{case}”. Name one with --system: {names}.")
            about = {"system": system or next(iter(known), ""), "case_id": case}
            conversations = session.scalars(select(TurnRow.conversation_id).filter_by(**about).distinct()).all()
            return ToErase(conversations, session.scalars(select(CaseRow.id).filter_by(**about)).all())

    def idle_since(self, moment: datetime) -> ToErase:
        """What retention removes. It spares whatever an open review rests on, and a case with a link in force."""
        under_review = _under_review().correlate(None)
        links = select(ConversationRow.link_id).where(ConversationRow.id.in_(under_review)).correlate(None)
        cases = (
            select(LinkRow.case_row_id).where(LinkRow.id.in_(links), LinkRow.case_row_id.is_not(None)).correlate(None)
        )
        disputed = exists().where(LinkRow.id == ConversationRow.link_id, LinkRow.case_row_id.in_(cases))
        active = exists().where(TurnRow.conversation_id == ConversationRow.id, TurnRow.created_at >= moment)
        idle = (ConversationRow.created_at < moment) & ~active & ~disputed & ConversationRow.id.not_in(under_review)
        kept = select(ConversationRow.link_id).where(~idle, ConversationRow.link_id.is_not(None)).correlate(None)
        needed = exists().where(LinkRow.case_row_id == CaseRow.id, in_force() | LinkRow.id.in_(kept))
        with Session(self._engine) as session:
            return ToErase(
                session.scalars(select(ConversationRow.id).where(idle)).all(),
                session.scalars(select(CaseRow.id).where(CaseRow.created_at < moment, ~needed)).all(),
            )

    def open_reviews(self, to_erase: ToErase) -> int:
        with Session(self._engine) as session:
            return sum(conversation in to_erase.conversations for conversation in session.scalars(_under_review()))

    def erase(self, to_erase: ToErase) -> None:
        """Deletes the conversations and cases. Every other table follows by its foreign keys."""
        for table, ids in ((ConversationRow, iter(to_erase.conversations)), (CaseRow, iter(to_erase.cases))):
            while some := list(islice(ids, AT_ONCE)):
                with Session(self._engine) as session, session.begin():
                    if table is ConversationRow:
                        _erase_trackers(session, some)
                    session.execute(delete(table).where(table.id.in_(some)))
        if to_erase.conversations or to_erase.cases:
            self.purge_files()

    def purge_files(self) -> None:
        """Rewrites SQLite's files, in whose free pages and write-ahead log deleted rows linger."""
        if self._engine.dialect.name != "sqlite":
            return
        try:
            with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.exec_driver_sql("VACUUM")
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except OperationalError as error:
            raise UserFacingError(
                "Erased rows may linger in the database's files, which could not be rewritten: "
                f"{failure_cause(error)}. That needs free space of twice their size. Make room, and erase again."
            ) from None
        if is_busy:
            raise UserFacingError(
                "The rows are erased, but a long reader keeps a copy in the database's -wal file until it ends."
            )


def _under_review() -> Select[str]:
    """The conversation of each open request."""
    return requested().where(ReviewRow.closed_at.is_(None)).with_only_columns(TurnRow.conversation_id)


def _erase_trackers(session: Session, conversations: Sequence[str]) -> None:
    query = select(TurnRow.conversation_id, func.max(TurnRow.number)).where(TurnRow.conversation_id.in_(conversations))
    for conversation, last in session.execute(query.group_by(TurnRow.conversation_id)).all():
        senders = {rasa_sender(conversation, turn) for turn in range(last + 1)}
        session.execute(delete(EventRow).where(EventRow.sender_id.in_(senders)))
