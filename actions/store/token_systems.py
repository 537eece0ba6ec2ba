"""Finds the system that a token was issued for, even if the token opens nothing any more."""

from sqlalchemy import CompoundSelect, select, union_all

from actions.store.tables import ConversationRow, DownloadRow, LinkRow, NoticeRow, Sessions, TurnRow


def system_of_token(sessions: Sessions, digest: str, conversation: str | None = None) -> str | None:
    """By the hash of a link's, a notice's, a download's or `conversation`'s token. None if it is unknown, or erased."""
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
