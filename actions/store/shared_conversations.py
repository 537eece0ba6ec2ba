"""Takes a case out of a conversation that must stay, because it also holds an open request about another case."""

from collections.abc import Callable, Collection

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from actions.store.tables import ChatRow, ConversationRow, LinkRow, ReviewRow, TurnRow

IsErased = Callable[[str | None, str | None], bool]
"""Takes a system and a case's id."""


def named_cases(turn: TurnRow) -> list[str]:
    return [case for request in turn.progress["resolution"]["requests"] for case in request["cases"]]


def shown_cases(turn: TurnRow) -> list[str]:
    """The ids that a turn names, and those of the rows that its reply lists."""
    requests = turn.progress["resolution"]["requests"]
    lists_rows = any(
        one["intent"] == "mistakes" or one.get("choices", {}).get("statistic") == "rows" for one in requests
    )
    charts = [message["chart"] for message in turn.messages if lists_rows and message["chart"]]
    return [*named_cases(turn), *(row[0] for chart in charts if chart["type"] == "table" for row in chart["rows"])]


def keep_only(session: Session, conversation: str, reviews: Collection[ReviewRow], is_erased: IsErased) -> None:
    """Delete every turn but those that are about the requests' cases alone."""
    turns = session.scalars(select(TurnRow).filter_by(conversation_id=conversation).order_by(TurnRow.number)).all()
    spared, filing = {(one.system, one.case_id) for one in reviews}, {one.turn_id for one in reviews}
    kept = []
    for before, turn in zip([turns[0], *turns], turns, strict=False):
        # A turn that moves on from the case may first have answered about it.
        touched = [(before.system, before.case_id), *((turn.system, case) for case in shown_cases(turn))]
        is_clean = (turn.system, turn.case_id) in spared and not any(is_erased(*one) for one in touched)
        if is_clean or turn.id in filing:
            turn.state = turn.state | {
                "subject": turn.state.get("subject", {}) | {"own_case": ""},
                "discussed": turn.state.get("discussed", {}) | {"explanations": [], "showing": False},
            }
            kept.append(turn)
    session.flush()
    others = delete(TurnRow).filter_by(conversation_id=conversation).where(TurnRow.id.not_in(one.id for one in kept))
    session.execute(others)
    last = kept[-1].number
    chat = update(ChatRow).filter_by(conversation_id=conversation)
    session.execute(chat.where(ChatRow.sent > last).values(sent=last, parts_sent=0))
    session.execute(chat.where(ChatRow.owed > last).values(owed=last))
    # A staff link that was made for the case would otherwise go with it, and take the conversation along.
    link = select(ConversationRow.link_id).filter_by(id=conversation).scalar_subquery()
    session.execute(update(LinkRow).where(LinkRow.id == link, LinkRow.staff).values(case_row_id=None))
