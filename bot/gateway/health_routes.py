"""Whether the process lives, and whether it could answer."""

import asyncio

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from sqlalchemy.exc import SQLAlchemyError

from actions.store.repository import Store
from bot.rasa_host.server import RasaServer

PATIENCE_SECONDS = 5


def health_routes(store: Store, rasa: RasaServer) -> APIRouter:
    router = APIRouter()

    async def database_answers() -> bool:
        try:
            await asyncio.wait_for(asyncio.to_thread(store.check), PATIENCE_SECONDS)
        except (SQLAlchemyError, TimeoutError):
            return False
        return True

    @router.get("/healthz")
    async def health() -> JSONResponse:
        has_database, rasa_lives = await asyncio.gather(database_answers(), rasa.check())
        # Rasa is not ready without the database, but is not to blame for that.
        parts = {"database": has_database, "rasa": rasa.ready if has_database else rasa_lives}
        if down := [name for name, is_up in parts.items() if not is_up]:
            return JSONResponse({"status": "down", "detail": f"Not answering: {' and '.join(down)}."}, 503)
        return JSONResponse({"status": "ok"})

    @router.get("/livez")
    async def alive() -> dict[str, str]:
        return {"status": "alive"}

    return router
