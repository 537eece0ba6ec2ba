"""What the operator's keys open: recording cases, the review queue, and the metrics."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import Field, StrictBool, StrictFloat, StrictInt

from actions.operations.cases import link_url, post_case
from actions.store.tables import KeyRow, ReviewRow
from bot.gateway.export import moment, review_summary
from bot.gateway.inputs import WITHOUT_NUL, Bearer, Body, Name
from bot.gateway.metrics import Metrics
from bot.gateway.refusals import NotAdmitted, NotFound
from bot.gateway.review_service import ReviewService
from bot.settings import Settings

MOST_UNCLEAR = 200

Text = Annotated[str, Field(pattern=WITHOUT_NUL, coerce_numbers_to_str=False)]
Value = StrictBool | StrictInt | StrictFloat | Text | None


class Case(Body):
    system: Name
    values: dict[Name, Value]
    decision: Value = None
    reasons: list[Name] = Field(default=[], max_length=10)
    case: Name | None = None
    staff: bool = False


class Answer(Body):
    answer: Text


def operator_routes(review_service: ReviewService, metrics: Metrics, settings: Settings) -> APIRouter:
    router, store = APIRouter(), review_service.store

    def scope(name: str) -> Callable[..., KeyRow]:
        def key(bearer: Bearer) -> KeyRow:
            found = bearer and store.keys.valid(bearer.credentials)
            if not found:
                raise NotAdmitted("This needs a valid operator's key, in the header “Authorization: Bearer KEY”.")
            _check_scope(found, name)
            return found

        return key

    reviewer = Depends(scope("reviews"))

    def review_for(reference: str, key: Annotated[KeyRow, reviewer]) -> ReviewRow:
        review = store.reviews.find(reference) if reference.isalnum() else None
        if review is None or (key.systems and review.system not in key.systems):
            raise NotFound("There is no request with that reference.")
        return review

    @router.post("/api/cases")
    def record_case(case: Case, request: Request, key: Annotated[KeyRow, Depends(scope("cases"))]) -> dict[str, Any]:
        if key.systems and case.system not in key.systems:
            raise NotAdmitted(f"The key “{key.name}” is only for: {', '.join(key.systems)}.")
        if case.staff:
            _check_scope(key, "staff")
        row = post_case(
            store, review_service.catalogue.get(case.system), case.values, case.case, case.decision, case.reasons
        )
        token = store.links.issue(row.system, row, settings.link_days, staff=case.staff)
        return {
            "case": row.case_id,
            "link": link_url((settings.public_url or str(request.base_url)).rstrip("/"), token),
        }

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

    @router.get("/metrics", dependencies=[Depends(scope("metrics"))])
    def read_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return router


def _check_scope(key: KeyRow, scope: str) -> None:
    if scope not in key.scopes:
        raise NotAdmitted(f"The key “{key.name}” does not have the scope “{scope}”.")
