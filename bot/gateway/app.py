"""The public web application, and the form that its refusals take."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.cors import CORSMiddleware

from actions.systems.catalogue import Catalogue
from actions.systems.errors import DescriptionError, UnknownName
from bot.gateway.conversation_routes import conversation_routes
from bot.gateway.conversations import Conversations
from bot.gateway.demo_routes import demo_routes
from bot.gateway.refusals import BadInput, NotAdmitted, NotFound, Refusal, Unavailable

LARGEST_BODY = 64 * 1024

logger = logging.getLogger(__name__)


def public_app(conversations: Conversations, catalogue: Catalogue) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from elsewhere
    app.include_router(conversation_routes(conversations))
    app.include_router(demo_routes(catalogue))

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        await conversations.check()
        return {"status": "ok"}

    app.exception_handler(Refusal)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(UnknownName)(_unknown)
    app.exception_handler(400)(_unreadable)
    app.exception_handler(OperationalError)(_out_of_order)
    app.exception_handler(DescriptionError)(_out_of_order)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)
    # Any page may embed the widget. Access rests on a token and no cookie, so another origin gains nothing.
    app.add_middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["Authorization"]
    )
    return app


async def _refused(_request: Request, refusal: Refusal) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(refusal, NotAdmitted) else None
    return JSONResponse({"detail": str(refusal)}, refusal.status, headers)


async def _unknown(request: Request, error: UnknownName) -> JSONResponse:
    return await _refused(request, NotFound(str(error)))


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or len(fault["loc"]) == 1:
        return await _unreadable(request, error)
    return await _refused(request, BadInput(f"{fault['loc'][1]!a}: {fault['msg']}."))


async def _unreadable(request: Request, _error: Exception) -> JSONResponse:
    return await _refused(request, BadInput("The body must be a JSON object, sent as application/json in UTF-8."))


async def _out_of_order(request: Request, error: Exception) -> JSONResponse:
    logger.error("A request could not be served: %s", error)
    return await _refused(request, Unavailable())
