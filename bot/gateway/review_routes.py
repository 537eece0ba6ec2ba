"""The review queue and the messages that were not understood, for an operator's key."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends

from actions.store.tables import KeyRow, ReviewRow
from bot.gateway.bodies import Body, Text
from bot.gateway.export import moment, review_summary
from bot.gateway.operator_keys import key_with_scope
from bot.gateway.refusals import NotFound
from bot.gateway.review_service import ReviewService

MOST_UNCLEAR = 200


class Answer(Body):
    answer: Text


def review_routes(review_service: ReviewService) -> APIRouter:
    router, store = APIRouter(), review_service.store
    reviewer = Depends(key_with_scope(store, "reviews"))

    def review_for(reference: str, key: Annotated[KeyRow, reviewer]) -> ReviewRow:
        review = store.reviews.find(reference) if reference.isalnum() else None
        if review is None or (key.systems and review.system not in key.systems):
            raise NotFound("There is no request with that reference.")
        return review

    @router.get("/api/reviews")
    def open_reviews(key: Annotated[KeyRow, reviewer]) -> dict[str, Any]:
        return {"reviews": [review_summary(review) for review in store.reviews.open(key.systems)]}

    @router.get("/api/reviews/{reference}")
    def evidence(review: Annotated[ReviewRow, Depends(review_for)]) -> dict[str, Any]:
        return review_service.evidence(review)

    @router.post("/api/reviews/{reference}/answer")
    async def answer(
        sent: Answer, review: Annotated[ReviewRow, Depends(review_for)], key: Annotated[KeyRow, reviewer]
    ) -> dict[str, Any]:
        await review_service.answer(review, sent.answer, key.name)
        return review_summary(await asyncio.to_thread(review_for, review.reference, key))

    @router.get("/api/unclear")
    def not_understood(key: Annotated[KeyRow, reviewer]) -> dict[str, Any]:
        turns = store.not_understood(key.systems, MOST_UNCLEAR)
        return {
            "messages": [
                {"text": turn.text, "system": turn.system, "intent": turn.intent, "at": moment(turn.created_at)}
                for turn in turns
            ]
        }

    return router
