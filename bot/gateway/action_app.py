"""The web application through which Rasa calls the actions. It is not public, and still asks for a secret."""

import hmac
import logging

from rasa_sdk.executor import ActionExecutor
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from actions.store.database import OUTAGES
from bot.rasa_host.server import SECRET_HEADER

logger = logging.getLogger(__name__)


def action_app(executor: ActionExecutor, secret: str) -> Starlette:
    async def run(request: Request) -> JSONResponse:
        if not hmac.compare_digest(request.headers.get(SECRET_HEADER, "").encode(), secret.encode()):
            return JSONResponse({"detail": "Only Askwhy's own Rasa may call the actions."}, 401)
        if request.method != "POST":
            return JSONResponse({})  # Rasa's health check
        try:
            result = await executor.run(await request.json())
        except (*OUTAGES, ClientDisconnect) as error:
            logger.warning("An action lost the database or Rasa", extra={"cause": type(error).__name__})
            return JSONResponse({}, 503)
        return JSONResponse(result.model_dump() if result else {})

    return Starlette(routes=[Route("/webhook", run, methods=["GET", "POST"])])
