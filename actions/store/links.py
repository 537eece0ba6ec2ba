"""Recorded cases, and the private links that open them."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import ColumnElement, select
from sqlalchemy.exc import IntegrityError

from actions.store.tables import CaseRow, LinkRow, Sessions, now
from actions.store.tokens import TOKEN_LENGTH, Digest, hashed, new_token


class Links:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions

    def case(self, system: str, case: str) -> CaseRow | None:
        with self._sessions() as session:
            return session.scalar(select(CaseRow).filter_by(system=system, case_id=case))

    def record(self, case: CaseRow) -> CaseRow:
        """The stored case, which is an earlier one if its id is taken."""
        with suppress(IntegrityError), self._sessions.begin() as session:
            session.add(case)
        stored = self.case(case.system, case.case_id)
        assert stored is not None
        return stored

    def issue(self, system: str, case: CaseRow | None, days: int, *, staff: bool) -> str:
        token, expiry = new_token(), now() + timedelta(days=days)
        with self._sessions.begin() as session:
            session.add(
                LinkRow(
                    token_hash=hashed(token),
                    system=system,
                    case_row_id=case and case.id,
                    staff=staff,
                    expires_at=expiry,
                )
            )
        return token

    def valid(self, link: str | Digest) -> tuple[LinkRow, CaseRow | None] | None:
        """By the whole link or by its token."""
        with self._sessions() as session:
            found = session.scalar(select(LinkRow).where(_is(link), in_force()))
            if found is None:
                return None
            return (found, session.get(CaseRow, found.case_row_id) if found.case_row_id else None)

    def revoke(self, link: str) -> int:
        return self._revoke(_is(link))

    def revoke_all(self, system: str, case: str | None) -> int:
        """The links to one case, or without a case the system's staff links."""
        if case is None:
            return self._revoke((LinkRow.system == system) & LinkRow.staff)
        return self._revoke(LinkRow.case_row_id.in_(select(CaseRow.id).filter_by(system=system, case_id=case)))

    def _revoke(self, which: ColumnElement[bool]) -> int:
        with self._sessions.begin() as session:
            links = session.scalars(select(LinkRow).where(which, in_force())).all()
            for link in links:
                link.revoked_at = now()
        return len(links)


def in_force() -> ColumnElement[bool]:
    return LinkRow.revoked_at.is_(None) & (LinkRow.expires_at > now())


def _is(link: str | Digest) -> ColumnElement[bool]:
    return LinkRow.token_hash == (link.token_hash if isinstance(link, Digest) else hashed(link.strip()[-TOKEN_LENGTH:]))
