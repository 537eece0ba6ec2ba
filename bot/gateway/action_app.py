"""The web application through which Rasa calls the actions. It listens on loopback, and still asks for a secret."""

import hmac
from typing import Annotated, Any

from fastapi import FastAPI, Header, HTTPException, Request
from rasa_sdk.executor import ActionExecutor

from bot.dialogue.server import SECRET_HEADER


def action_app(executor: ActionExecutor, secret: str) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.post("/webhook")
    async def run(request: Request, given: Annotated[str, Header(alias=SECRET_HEADER)] = "") -> dict[str, Any]:
        if not hmac.compare_digest(given.encode(), secret.encode()):
            raise HTTPException(401, "Only Askwhy's own Rasa may call the actions.")
        result = await executor.run(await request.json())
        return result.model_dump() if result else {}

    return app
