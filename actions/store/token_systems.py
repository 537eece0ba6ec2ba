"""Finds the system that a token was issued for, even if the token opens nothing any more."""

from sqlalchemy import CompoundSelect, select, union_all

from actions.store.tables import ConversationRow, DownloadRow, LinkRow, NoticeRow, Sessions, TurnRow
from actions.store.tokens import hashed


def system_of_token(sessions: Sessions, token: str, conversation: str | None = None) -> str | None:
    """The token is a link's, a notice's, a download's, or that of `conversation`. None if it is unknown, or erased."""
    digest = hashed(token)
    query: CompoundSelect[str] = union_all(
        select(LinkRow.system).where(LinkRow.token_hash == digest),
        select(LinkRow.system)
        .join(ConversationRow)
        .where(ConversationRow.id == conversation, ConversationRow.token_hash == digest),
        *(select(TurnRow.system).join(row).where(row.token_hash == digest) for row in (NoticeRow, DownloadRow)),
    )
    with sessions() as session:
        system: str | None = session.scalar(query)
    return system
