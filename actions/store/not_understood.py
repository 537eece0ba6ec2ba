"""The messages that were not understood, for reviewers to work through."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, select, update

from actions.store.tables import Sessions, TurnRow


class NotUnderstood:
    """Each method takes the systems that the reviewer may see, or none for all."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions

    def latest(self, systems: Sequence[str], most: int, *, dealt_with: bool = False) -> Sequence[TurnRow]:
        query = select(TurnRow).where(*_listed(systems)).filter_by(dealt_with=dealt_with)
        with self._sessions() as session:
            return session.scalars(query.order_by(TurnRow.created_at.desc()).limit(most)).all()

    def find(self, systems: Sequence[str], turn: str) -> TurnRow | None:
        with self._sessions() as session:
            return session.scalar(select(TurnRow).where(*_listed(systems)).filter_by(id=turn))

    def mark(self, systems: Sequence[str], turns: Sequence[str], *, dealt_with: bool) -> int:
        marking = update(TurnRow).where(*_listed(systems), TurnRow.id.in_(turns)).values(dealt_with=dealt_with)
        with self._sessions.begin() as session:
            return len(session.scalars(marking.returning(TurnRow.id)).all())


def _listed(systems: Sequence[str]) -> list[ColumnElement[bool]]:
    listed = [TurnRow.answered.is_(True), TurnRow.not_understood.is_not(None)]
    return [*listed, *([TurnRow.system.in_(systems)] if systems else [])]
