"""What a reviewer works with: a request with its evidence, and the answer that closes it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from actions.dialogue.state import State
from actions.errors import UserFacingError
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from actions.store.repository import Store
from actions.store.tables import ReviewRow
from actions.systems.catalogue import Catalogue
from bot.gateway.export import audit_export, review_summary
from bot.gateway.refusals import BadInput
from bot.gateway.turn_limiter import TurnLimiter
from bot.gateway.turns import next_turn
from bot.gateway.views import ANSWER

LONGEST_ANSWER = 2500


@dataclass(frozen=True)
class ReviewService:
    store: Store
    catalogue: Catalogue
    limiter: TurnLimiter

    def evidence(self, review: ReviewRow) -> dict[str, Any]:
        conversations = [audit_export(self.store, one) for one in self.store.reviews.conversations(review)]
        return review_summary(review) | {"record": self._record(review), "conversations": conversations}

    async def answer(self, review: ReviewRow, answer: str, by: str) -> None:
        answer = answer.replace("\0", " ").strip()
        if not 0 < len(answer) <= LONGEST_ANSWER:
            raise BadInput(f"An answer must have from 1 to {LONGEST_ANSWER:,} characters.")
        conversations = await asyncio.to_thread(self.store.reviews.conversations, review)
        async with self.limiter.lock_conversations(conversations):
            await asyncio.to_thread(self._close, review, answer, by, conversations)

    def _close(self, review: ReviewRow, answer: str, by: str, conversations: list[str]) -> None:
        message = Message(text=ReplyRenderer().text("review.answer", reference=review.reference, answer=answer))
        turns = []
        for last in filter(None, map(self.store.last_turn, conversations)):
            turns.append(turn := next_turn(last.conversation_id, last.number + 1, last.state | {"under_review": False}))
            turn.intent, turn.messages, turn.answered = ANSWER, [message.model_dump()], True
        if not self.store.reviews.close(review, answer, by, turns):
            raise BadInput(
                f"Request {review.reference} has been {'withdrawn' if review.withdrawn else 'answered'} already."
            )

    def _record(self, review: ReviewRow) -> dict[str, Any] | None:
        """The case in the description's words, beside what the person says is right."""
        turn = self.store.turn(review.turn_id)
        state = State(**turn.state) if turn else State()
        if not state.system or not (state.case or state.details):
            return None
        try:
            system = self.catalogue.get(state.system, state.version)
            values = state.record(system) or state.details
            modelled = system.outcome(system.decide(values).decision)
        except UserFacingError:
            return None  # the transcript is still there to be read
        recorded, corrections = state.decided and state.decided.decision, review.corrections
        details = [
            {
                "label": capital(term.label),
                "value": term.show(values[name]),
                "stated": term.show(corrections[name]) if name in corrections else None,
            }
            for name, term in system.terms.items()
        ]
        return {
            "title": system.description.title,
            "version": system.versions.model,
            "model_says": modelled,
            "recorded": None if recorded is None else system.outcome(recorded),
            "reasons": state.decided.reasons if state.decided else [],
            "details": details
            or [{"label": capital(system.description.subject), "value": system.text_of(values), "stated": None}],
        }
