"""Whether the process lives, and whether it could answer."""

import asyncio

from cachetools.func import ttl_cache
from fastapi import APIRouter
from fastapi.responses import JSONResponse
from sqlalchemy.exc import SQLAlchemyError

from actions.store.repository import Store
from bot.rasa_host.server import RasaServer

TIMEOUT_SECONDS = 5
REUSE_SECONDS = 1
"""Anybody may ask, and each check of the database writes to its disk."""


def health_routes(store: Store, rasa: RasaServer) -> APIRouter:
    router = APIRouter()
    check_store = ttl_cache(maxsize=1, ttl=REUSE_SECONDS)(store.check)

    async def database_takes_writes() -> bool:
        try:
            await asyncio.wait_for(asyncio.to_thread(check_store), TIMEOUT_SECONDS)
        except (SQLAlchemyError, TimeoutError):
            return False
        return True

    @router.get("/healthz")
    async def health() -> JSONResponse:
        has_database, rasa_lives = await asyncio.gather(database_takes_writes(), rasa.check())
        # Rasa is not ready without the database, but is not to blame for that.
        parts = {"database": has_database, "rasa": rasa.ready if has_database else rasa_lives}
        if down := [name for name, is_up in parts.items() if not is_up]:
            return JSONResponse({"status": "down", "detail": f"Not answering: {' and '.join(down)}."}, 503)
        return JSONResponse({"status": "ok"})

    @router.get("/livez")
    async def alive() -> dict[str, str]:
        return {"status": "alive"}

    return router
