"""The public web application, and the form that its refusals take."""

import logging

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.cors import CORSMiddleware

from actions.errors import UserFacingError
from actions.store.database import OUTAGES
from actions.systems.errors import UnknownName
from actions.systems.values import BadValues
from bot.gateway.metrics import Metrics
from bot.gateway.refusals import BadInput, NotAdmitted, NotFound, Refusal, Unavailable
from bot.gateway.turn_limiter import Overloaded
from bot.settings import Settings

LARGEST_BODY = 64 * 1024

logger = logging.getLogger(__name__)


def public_app(routers: list[APIRouter], metrics: Metrics, settings: Settings) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from elsewhere
    for router in routers:
        app.include_router(router)

    async def refuse(_request: Request, error: Exception) -> JSONResponse:
        refusal = _as_refusal(error, settings.contact)
        metrics.refused(refusal.status)
        headers = {"WWW-Authenticate": "Bearer"} if isinstance(refusal, NotAdmitted) else {}
        headers |= {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
        return JSONResponse({"detail": str(refusal)}, refusal.status, headers)

    for kind in (UserFacingError, RequestValidationError, *OUTAGES, Overloaded, 400):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)
    # Access rests on a token and no cookie, so until origins are listed any page may show a public system.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.origins or ["*"],
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization"],
    )
    return app


def _as_refusal(error: Exception, contact: str) -> Refusal:
    match error:
        case Refusal():
            return error
        case UnknownName():
            return NotFound(str(error))
        case BadValues():
            return BadInput(str(error))
        case _ if isinstance(error, (UserFacingError, Overloaded, *OUTAGES)):
            logger.error("A request could not be served", exc_info=error)
            return Unavailable(contact)
        case RequestValidationError() if (fault := error.errors()[0])["type"] != "json_invalid" and fault["loc"][1:]:
            place = ".".join(map(str, fault["loc"][1:3]))
            return BadInput(f"{place!a}: {fault['msg']}.")
    return BadInput("The body must be a JSON object, sent as application/json in UTF-8.")
