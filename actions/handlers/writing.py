"""The decision in writing."""

from datetime import date

from actions.handlers import recorded, talk
from actions.notices.notice import notice_of
from actions.replies.message import Link
from actions.state import Decided
from actions.store.tables import NoticeRow
from actions.store.tokens import hashed, new_token
from actions.turn import Turn


def in_writing(turn: Turn) -> None:
    state = turn.state
    if state.case is None:
        turn.say("notice.no_record")
        talk.offer_start(turn)
        return
    decided = state.decided or Decided(values=turn.system.record(state.case))
    if not (decided.reasons or decided.is_the_models(turn.system)):
        recorded.say_recorded(turn, decided)
        return
    notice, token = notice_of(turn.system, state.case, decided, turn.contact, date.today()), new_token()
    turn.made.append(NoticeRow(turn_id=turn.id, token_hash=hashed(token), content=notice.model_dump()))
    turn.say("notice.offer")
    turn.messages[-1].link = Link(label=turn.voice.text("notice.open"), url=f"{turn.house.url}/notices/{token}")
    turn.offer("why", "contest")
